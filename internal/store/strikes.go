package store

import "time"

// Strike is a kind of failure that is counted against a limit.
type Strike string

// A guess is counted against a phone number, and the others against a borrower.
const (
	Guess           Strike = "guess"
	OnFileFailure   Strike = "on_file"
	StrangerFailure Strike = "stranger"
)

// AddStrike counts one failure.
func (tx *Tx) AddStrike(subject string, kind Strike, at time.Time) error {
	return tx.exec(`INSERT INTO strikes (subject, kind, at) VALUES ($1, $2, $3)`, subject, kind, at)
}

// Strikes returns the times of failures after a moment, oldest first.
func (tx *Tx) Strikes(subject string, kind Strike, after time.Time) ([]time.Time, error) {
	return all(tx, column[time.Time], `SELECT at FROM strikes WHERE subject = $1 AND kind = $2 AND at > $3 ORDER BY at`, subject, kind, after)
}

// ClearStrikes starts a count again.
func (tx *Tx) ClearStrikes(subject string, kind Strike) error {
	return tx.exec(`DELETE FROM strikes WHERE subject = $1 AND kind = $2`, subject, kind)
}
