package config

import (
	"cmp"
	"strings"
)

// OperationSettings configures how the server is run. docs/operations.md describes them.
type OperationSettings struct {
	LogLevel string `envconfig:"SETTLELINE_LOG_LEVEL"`
	LogFile  string `envconfig:"SETTLELINE_LOG_FILE"`
	// TranscriptDays is how long transcripts are kept. With 0 they are kept for good.
	TranscriptDays Count `envconfig:"SETTLELINE_TRANSCRIPT_DAYS"`
	// Drain is how long live streams may go on after a signal.
	Drain Duration `envconfig:"SETTLELINE_DRAIN"`
}

// Serving returns all that the server needs.
func Serving() []Need {
	return []Need{Twilio, Payments, Speech, Model, Email, Database, Staff, logging}
}

func logging(s Settings, f *Faults) {
	f.oneOf("SETTLELINE_LOG_LEVEL", cmp.Or(strings.ToLower(s.LogLevel), "info"), "debug", "info", "warn", "error")
}
