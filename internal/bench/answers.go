package main

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// breathingSpace follows each answer, so that Whisper has the cores to itself.
	breathingSpace = 300 * time.Millisecond
	// sharedLines is how many calls take turns with the answers, where a call can give several.
	sharedLines = 4
)

// answered is an exchange, and what came after it.
type answered struct {
	exchange
	// broken means that the reply fell silent in its middle.
	broken   bool
	verified bool
}

// playAnswers says each clip to a server. With a crowding of 1 only one is being said at any
// moment. Those with a pause are not timed, so they go twice as close.
func (b *bench) playAnswers(ctx context.Context, s *server, clips []clip, crowding float64) ([]answered, error) {
	starts := make([]time.Duration, len(clips)+1)
	for i, c := range clips {
		room := time.Duration(float64(c.length()+breathingSpace) / crowding)
		if c.paused {
			room /= 2
		}
		starts[i+1] = starts[i] + room
	}
	if s.book == nil {
		return answerOnSharedLines(ctx, s, clips, starts)
	}
	answers, err := b.answerOnOwnLines(ctx, s, clips, starts)
	if err != nil {
		return nil, err
	}
	return answers, s.book.check(ctx, answers)
}

// answerOnOwnLines makes a call for each clip. All take equally long to reach the question.
func (b *bench) answerOnOwnLines(ctx context.Context, s *server, clips []clip, starts []time.Duration) ([]answered, error) {
	answers := make([]answered, len(clips))
	group, ctx := errgroup.WithContext(ctx)
	for i, c := range clips {
		group.Go(func() error {
			if err := sleep(ctx, starts[i]); err != nil {
				return err
			}
			l, err := dial(ctx, s.url, phone(i))
			if err != nil {
				return err
			}
			defer l.hangUp()
			if _, err := l.answer(ctx, b.name); err != nil {
				return err
			}
			answers[i], err = l.answer(ctx, c)
			return err
		})
	}
	return answers, group.Wait()
}

// answerOnSharedLines opens its calls first and one by one, since Pipecat stalls them all while it loads a new one's models.
func answerOnSharedLines(ctx context.Context, s *server, clips []clip, starts []time.Duration) ([]answered, error) {
	var (
		answers = make([]answered, len(clips))
		began   atomic.Pointer[time.Time]
	)
	group, ctx := errgroup.WithContext(ctx)
	for n := range sharedLines {
		l, err := dial(ctx, s.url, phone(n))
		group.Go(func() error {
			if err != nil {
				return err
			}
			defer l.hangUp()
			for err == nil && began.Load() == nil {
				err = l.send(ctx, silence)
			}
			for i := n; i < len(clips) && err == nil; i += sharedLines {
				if err = l.stayQuiet(ctx, began.Load().Add(starts[i])); err == nil {
					answers[i], err = l.answer(ctx, clips[i])
				}
			}
			return err
		})
	}
	began.Store(new(time.Now()))
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return answers, nil
}

// answer says a clip, and hears the whole reply.
func (l *line) answer(ctx context.Context, c clip) (answered, error) {
	began := time.Now()
	e, err := l.say(ctx, c)
	if err == nil {
		err = l.hearOut(ctx)
	}
	return answered{exchange: e, broken: len(l.onsetsAfter(began.Add(c.length()))) > 1}, err
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
