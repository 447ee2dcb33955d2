package store

import (
	"time"
)

// Thread is a conversation as staff see it: without its state, and with its borrower's name.
type Thread struct {
	Conversation
	Name string
	// TakenBy is who took it over from the agent, if anyone did.
	TakenBy string
}

// An unverified conversation names no account, so it is shown under its borrower's first.
const selectThreads = `SELECT c.id, c.channel, c.party, c.attempt_id, c.borrower_id,
	COALESCE(NULLIF(c.account_id, ''), (SELECT MIN(id) FROM accounts WHERE borrower_id = c.borrower_id), ''),
	c.verified, c.turns, c.outcome, c.summary, c.started_at, c.updated_at, c.ended_at, COALESCE(b.name, ''), c.taken_by
	FROM conversations c LEFT JOIN borrowers b ON b.id = c.borrower_id `

func threadFields(t *Thread) []any {
	return []any{&t.ID, &t.Channel, &t.Party, &t.AttemptID, &t.BorrowerID, &t.AccountID,
		&t.Verified, &t.Turns, &t.Outcome, &t.Summary, &t.StartedAt, &t.UpdatedAt, &t.EndedAt, &t.Name, &t.TakenBy}
}

// ThreadByID returns one conversation.
func (tx *Tx) ThreadByID(id string) (Thread, error) {
	return one(tx, threadFields, selectThreads+`WHERE c.id = $1`, id)
}

// ThreadsOf returns a borrower's conversations, newest first, with those that named nobody and came from a number
// that only this borrower has on file.
func (tx *Tx) ThreadsOf(borrowerID string) ([]Thread, error) {
	return all(tx, threadFields, selectThreads+`WHERE c.id IN (SELECT id FROM conversations WHERE borrower_id = $1
			UNION SELECT id FROM conversations WHERE borrower_id || '' = '' AND party IN (SELECT address FROM addresses mine
				WHERE borrower_id = $1 AND NOT EXISTS (SELECT 1 FROM addresses WHERE address = mine.address AND borrower_id <> $1)))
		ORDER BY c.started_at DESC, c.id`, borrowerID)
}

// CallsInProgress returns the calls that have not ended and had a turn after a moment, newest first.
func (tx *Tx) CallsInProgress(after time.Time) ([]Thread, error) {
	return all(tx, threadFields, selectThreads+`WHERE c.updated_at > $1 AND c.channel = 'voice' AND c.ended_at = 0 ORDER BY c.started_at DESC, c.id`, after)
}

// ThreadsBefore returns a page of conversations, the last active first, from just past the one with an activity time and an ID.
func (tx *Tx) ThreadsBefore(updatedAt time.Time, id string, limit int) ([]Thread, error) {
	return all(tx, threadFields, selectThreads+`WHERE c.updated_at <= $1 AND (c.updated_at < $1 OR c.id < $2)
		ORDER BY c.updated_at DESC, c.id DESC LIMIT $3`, updatedAt, id, limit)
}

// TakenThreads returns the open threads that staff hold and that were active after a moment, the last active first.
func (tx *Tx) TakenThreads(after time.Time) ([]Thread, error) {
	return all(tx, threadFields, selectThreads+`WHERE c.updated_at > $1 AND c.taken_by <> '' AND c.ended_at = 0 ORDER BY c.updated_at DESC`, after)
}

// TakeThread gives a thread to a member of staff.
func (tx *Tx) TakeThread(id, by string) error {
	return tx.exec(`UPDATE conversations SET taken_by = $2 WHERE id = $1`, id, by)
}

// TakenBy returns who took a conversation over, or "".
func (tx *Tx) TakenBy(id string) (string, error) {
	return one(tx, column[string], `SELECT COALESCE(MAX(taken_by), '') FROM conversations WHERE id = $1`, id)
}

// Pulse returns a number that changes soon after anything that a live page shows. It reads only the ends of indexes.
func (tx *Tx) Pulse(recent time.Time) (int64, error) {
	return one(tx, column[int64], `SELECT CAST((SELECT COALESCE(MAX(id), 0) FROM events) + (SELECT COALESCE(MAX(id), 0) FROM postings)
		+ (SELECT COALESCE(MAX(position), 0) FROM attempts) + (SELECT COALESCE(MAX(id), 0) FROM staff_actions WHERE outcome <> '')
		+ (SELECT COALESCE(SUM(turns + CASE ended_at WHEN 0 THEN 0 ELSE 1 END), 0) FROM conversations WHERE updated_at > $1) AS BIGINT)`, recent)
}
