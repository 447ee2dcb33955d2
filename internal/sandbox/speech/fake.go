package speech

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"
)

// ErrDown is what a service answers while it is switched to fail.
var ErrDown = errors.New("the stand-in speech service is down")

// Service is what the two stand-ins share. Its zero value answers at once.
type Service struct {
	// Delay is how long each request takes. Set it before the first one.
	Delay time.Duration

	down     atomic.Bool
	requests atomic.Int64
}

// SetDown makes requests fail with ErrDown, or work again.
func (s *Service) SetDown(down bool) { s.down.Store(down) }

// Requests counts the requests so far, failed ones included.
func (s *Service) Requests() int { return int(s.requests.Load()) }

func (s *Service) serve(ctx context.Context) error {
	s.requests.Add(1)
	if s.Delay > 0 {
		select {
		case <-time.After(s.Delay):
		case <-ctx.Done():
		}
	}
	if s.down.Load() {
		return ErrDown
	}
	return ctx.Err()
}

// Transcriber hears audio from Encode.
type Transcriber struct{ Service }

// Transcribe returns the text in mu-law audio.
func (t *Transcriber) Transcribe(ctx context.Context, ulaw []byte) (string, error) {
	if err := t.serve(ctx); err != nil {
		return "", err
	}
	return Decode(ulaw), nil
}

// Voice speaks audio that Decode can read.
type Voice struct{ Service }

// Speak returns text as mu-law audio.
func (v *Voice) Speak(ctx context.Context, text string) (io.ReadCloser, error) {
	if err := v.serve(ctx); err != nil {
		return nil, err
	}
	return io.NopCloser(bytes.NewReader(Encode(text))), nil
}
