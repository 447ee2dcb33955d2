// Package jobs holds job arguments only, so that use cases can enqueue what workers run.
package jobs

// Send dispatches one recorded attempt.
type Send struct {
	AttemptID string `json:"attempt_id"`
}

// Kind implements river.JobArgs.
func (Send) Kind() string { return "send" }

// Sweep does whatever has fallen due. Due times live in our own tables, so a missed sweep loses nothing.
type Sweep struct{}

// Kind implements river.JobArgs.
func (Sweep) Kind() string { return "sweep" }
