package twilio

import (
	"context"
	"sync"
	"time"
)

// monitor is a lock whose holders can wait, under a context, for a change.
type monitor struct {
	mu      sync.Mutex
	changed chan struct{}
}

// update runs f under the lock and wakes the waiters.
func (m *monitor) update(f func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	f()
	m.wake()
}

// wake needs the lock.
func (m *monitor) wake() {
	if m.changed != nil {
		close(m.changed)
		m.changed = nil
	}
}

// await waits until ready, which runs under the lock, returns true.
func (m *monitor) await(ctx context.Context, ready func() bool) error {
	for {
		m.mu.Lock()
		if ready() {
			m.mu.Unlock()
			return nil
		}
		if m.changed == nil {
			m.changed = make(chan struct{})
		}
		changed := m.changed
		m.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
