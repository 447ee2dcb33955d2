// Package jobs holds job arguments only, so that use cases can enqueue what workers run.
package jobs

// Send dispatches one recorded attempt.
type Send struct {
	AttemptID string `json:"attempt_id"`
}

// Kind implements river.JobArgs.
func (Send) Kind() string { return "send" }

// Redact erases a text that held a card number from Twilio's log.
type Redact struct {
	MessageSID string `json:"message_sid"`
}

// Kind implements river.JobArgs.
func (Redact) Kind() string { return "redact" }

// Sweep does whatever has fallen due. Due times live in our own tables, so a missed sweep loses nothing.
type Sweep struct{}

// Kind implements river.JobArgs.
func (Sweep) Kind() string { return "sweep" }
