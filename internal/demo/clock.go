package demo

import (
	"sync/atomic"
	"time"
)

// clock runs at the real speed from a moment of the demo's own.
type clock struct{ offset atomic.Int64 }

// newClock starts on a Tuesday, after every sample bill has fallen due, at 9 AM in Honolulu and 2 PM in New York.
func newClock() *clock {
	c := &clock{}
	c.set(time.Date(2026, time.December, 1, 19, 0, 0, 0, time.UTC))
	return c
}

func (c *clock) now() time.Time { return time.Now().Add(time.Duration(c.offset.Load())).UTC() }

func (c *clock) set(t time.Time) { c.offset.Store(int64(time.Until(t))) }
