package store

import "time"

// Workload counts what is in hand.
type Workload struct {
	Cases []CaseLoad
	Sends []SendCount
}

// SendCount is the attempts of a status on a channel.
type SendCount struct {
	Channel, Status string
	Count           int
}

// Workload counts the open cases, and the attempts that are queued or left after a moment.
func (tx *Tx) Workload(sentAfter time.Time) (w Workload, err error) {
	if w.Cases, err = tx.CountCases(); err != nil {
		return w, err
	}
	w.Sends, err = all(tx, func(s *SendCount) []any { return []any{&s.Channel, &s.Status, &s.Count} },
		`SELECT channel, status, COUNT(*) FROM attempts
		WHERE status = 'queued' OR status IN ('sending', 'sent', 'unknown', 'lost', 'done', 'failed') AND sent_at > $1 GROUP BY channel, status`, sentAfter)
	return w, err
}
