package twilio

import (
	"context"
	"time"
)

const (
	// overlapTail is how long after both sides spoke at once an instant call stays
	// in real time, since how soon the server yields is then what matters.
	overlapTail = 600 * time.Millisecond
	instantBeat = 5 * time.Millisecond
	pongTimeout = 2 * time.Second
)

// pass lets one frame go by.
func (s *stream) pass(ctx context.Context) error {
	c := s.call
	c.mu.Lock()
	frame := s.frames
	overlapping := len(s.buffered) > 0 && s.lastOverlap > 0 && frame-s.lastOverlap < framesIn(overlapTail)
	c.mu.Unlock()
	if !c.t.cfg.Instant {
		return c.await(ctx, func() bool { return s.frames > frame || s.stopped })
	}
	if overlapping {
		if err := sleep(ctx, frameTime); err != nil {
			return err
		}
	}
	c.update(s.tick)
	if frame%10 == 0 {
		s.catchUp(ctx)
	}
	return ctx.Err()
}

// passWhile lets frames go by while the stream lasts and cond, which runs under the lock, holds.
func (s *stream) passWhile(ctx context.Context, cond func() bool) error {
	for s.holds(cond) {
		if err := s.pass(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *stream) passFrames(ctx context.Context, n int) error {
	return s.passWhile(ctx, func() bool { n--; return n >= 0 })
}

func (s *stream) holds(cond func() bool) bool {
	s.call.mu.Lock()
	defer s.call.mu.Unlock()
	return !s.stopped && cond()
}

// beat gives the server a moment: a frame in real time. An instant call sends no
// audio, and waits on a ping as well as the clock, so that a beat stretches with the machine's load.
func (s *stream) beat(ctx context.Context) error {
	if !s.call.t.cfg.Instant {
		return s.pass(ctx)
	}
	s.catchUp(ctx)
	return sleep(ctx, instantBeat)
}

// lull waits for a number of beats, and reports whether the server sent nothing in them.
func (s *stream) lull(ctx context.Context, beats int) (quiet bool, err error) {
	var before int
	unchanged := func() bool { return s.commands == before && len(s.buffered) == 0 }
	s.call.update(func() { before = s.commands })
	for ; beats > 0 && s.holds(unchanged); beats-- {
		if err := s.beat(ctx); err != nil {
			return false, err
		}
	}
	return s.holds(unchanged), nil
}

// catchUp waits until the server has read all that was sent. It gives up quietly, as a pong may be lost.
func (s *stream) catchUp(ctx context.Context) {
	var pongs int
	s.call.update(func() { pongs, s.outbox = s.pongs, append(s.outbox, nil) })
	ctx, cancel := context.WithTimeout(ctx, pongTimeout)
	defer cancel()
	_ = s.call.await(ctx, func() bool { return s.pongs > pongs || s.stopped })
}
