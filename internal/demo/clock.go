package demo

import "time"

// clock runs at the real speed from a moment of the demo's own.
type clock struct{ offset time.Duration }

// newClock starts on a Tuesday, after every sample bill has fallen due, at 9 AM in Honolulu and 2 PM in New York.
func newClock() *clock {
	return &clock{offset: time.Until(time.Date(2026, time.December, 1, 19, 0, 0, 0, time.UTC))}
}

func (c *clock) now() time.Time { return time.Now().Add(c.offset).UTC() }
