// Package outreach runs the River workers: sends, and the sweep of what has fallen due.
package outreach

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/riverqueue/river"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/jobs"
	"github.com/settleline/settleline/internal/store"
)

// Sweep does whatever has fallen due in one use case. It must be safe to repeat, and to run on two nodes at once.
type Sweep func(context.Context) error

// Workers is a River client that has been given its jobs.
type Workers = river.Client[*sql.Tx]

const (
	sweepPeriod = 30 * time.Second
	// longestSnooze bounds how late a deferred send can be if the clock is moved.
	longestSnooze = 5 * time.Minute
)

// New returns workers that have yet to be started.
func New(db *store.DB, sender *contact.Service, sweeps []Sweep, logger *slog.Logger) (*Workers, error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[jobs.Send]) error {
		_, err := sender.Dispatch(ctx, job.Args.AttemptID)
		deferral, deferred := errors.AsType[contact.Deferral](err)
		switch {
		case deferred: // the jitter spreads out those that wait for the same turn
			return river.JobSnooze(min(max(deferral.Until.Sub(sender.Now()), 0), longestSnooze) + rand.N(2*time.Second))
		case errors.Is(err, contact.ErrLater):
			return river.JobSnooze(time.Second + rand.N(2*time.Second))
		case contact.Settled(err):
			return nil
		}
		return err
	}))
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[jobs.Sweep]) error {
		for _, sweep := range sweeps {
			if err := sweep(ctx); err != nil && ctx.Err() == nil {
				logger.Error("a sweep failed, and the next will try again", "error", err)
			}
		}
		return nil
	}))
	river.AddWorker(workers, redactor(sender.Carrier))
	sweep := func() (river.JobArgs, *river.InsertOpts) { return jobs.Sweep{}, &river.InsertOpts{MaxAttempts: 1} }
	return river.NewClient(db.JobDriver(), &river.Config{
		Workers:      workers,
		Queues:       map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 20}},
		PeriodicJobs: []*river.PeriodicJob{river.NewPeriodicJob(river.PeriodicInterval(sweepPeriod), sweep, &river.PeriodicJobOpts{RunOnStart: true})},
		// A caller is waiting for their link.
		FetchCooldown:        20 * time.Millisecond,
		FetchPollInterval:    500 * time.Millisecond,
		JobTimeout:           45 * time.Second,
		RescueStuckJobsAfter: time.Minute,
		Logger:               slog.New(warningsOnly{logger.Handler()}),
	})
}

// warningsOnly hides River's routine chatter.
type warningsOnly struct{ slog.Handler }

func (w warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
