package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// turnPeriod is how often each caller in a crowd speaks.
const turnPeriod = 5 * time.Second

// crowded is how a server bore a number of calls at once.
type crowded struct {
	calls int
	gaps  []time.Duration
	// cores is the server's share of the processor, and ownCores that of the load generator and the stand-in.
	cores, ownCores float64
	// resident is the server's memory, in bytes, while every call was up.
	resident int
}

// holdCrowd keeps calls up, each saying one clip every turnPeriod. They arrive evenly over
// one period, and the server's use is measured while all are talking. A lost call is an error.
func holdCrowd(ctx context.Context, s *server, c clip, firstCaller, calls, turns int) (crowded, error) {
	var (
		result   = crowded{calls: calls}
		gaps     = make([][]time.Duration, calls)
		greeted  sync.WaitGroup
		measured atomic.Bool
	)
	group, ctx := errgroup.WithContext(ctx)
	greeted.Add(calls)
	for i := range calls {
		group.Go(func() error {
			time.Sleep(turnPeriod * time.Duration(i) / time.Duration(calls))
			l, err := dial(ctx, s.url, phone(firstCaller+i))
			greeted.Done()
			if err != nil {
				return err
			}
			defer l.hangUp()
			gaps[i], err = l.keepTalking(ctx, c, &measured)
			return err
		})
	}
	group.Go(func() error {
		defer measured.Store(true)
		greeted.Wait()
		return result.measure(ctx, s.pid, time.Duration(turns)*turnPeriod)
	})
	if err := group.Wait(); err != nil {
		return crowded{}, err
	}
	result.gaps = slices.Concat(gaps...)
	return result, nil
}

func (l *line) keepTalking(ctx context.Context, c clip, enough *atomic.Bool) (gaps []time.Duration, err error) {
	for err == nil && !enough.Load() {
		next := time.Now().Add(turnPeriod)
		var e exchange
		e, err = l.say(ctx, c)
		gaps = append(gaps, e.gap)
		for err == nil && !enough.Load() && time.Now().Before(next) {
			err = l.send(ctx, silence)
		}
	}
	return gaps, err
}

func (c *crowded) measure(ctx context.Context, pid int, window time.Duration) error {
	if pid == 0 {
		return sleep(ctx, window)
	}
	before, errBefore := usageOf(pid)
	ownBefore, errOwnBefore := usageOf(os.Getpid())
	if err := errors.Join(errBefore, errOwnBefore, sleep(ctx, window)); err != nil {
		return err
	}
	after, errAfter := usageOf(pid)
	ownAfter, errOwnAfter := usageOf(os.Getpid())
	c.cores, c.ownCores, c.resident = after.coresSince(before), ownAfter.coresSince(ownBefore), after.resident
	return errors.Join(errAfter, errOwnAfter)
}
