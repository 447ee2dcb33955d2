package llm

import (
	"context"
	"errors"
	"sync"
	"time"
)

// ErrPaused is returned at once while a model that kept failing is left alone.
var ErrPaused = errors.New("the model is paused after repeated failures")

const (
	failuresBeforePause = 3
	pause               = 30 * time.Second
)

// breaker spares each borrower the wait for a model that is down.
type breaker struct {
	now func() time.Time

	mu       sync.Mutex
	failures int
	until    time.Time
}

// allow lets one request through after each pause, to see whether the model is back.
func (b *breaker) allow() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.failures < failuresBeforePause {
		return true
	}
	if b.now().Before(b.until) {
		return false
	}
	b.until = b.now().Add(pause)
	return true
}

func (b *breaker) record(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case err == nil:
		b.failures = 0
	case !errors.Is(err, context.Canceled): // a caller who hangs up says nothing of the model
		b.failures++
		b.until = b.now().Add(pause)
	}
}
