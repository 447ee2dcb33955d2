package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"

	"github.com/settleline/settleline/policy"
)

// Attempt is one call, text or email. It is recorded before it is sent, and sent at most once.
type Attempt struct {
	ID                                    string
	Purpose                               policy.Purpose
	Channel                               policy.Channel
	Inbound                               bool
	Address                               string
	BorrowerID, AccountID, ConversationID string
	// Notice is the line of the wording file to send, filled from Vars and the link, if any.
	Notice string
	Vars   Vars
	LinkID string
	Status AttemptStatus
	// Outcome is no_answer, busy, voicemail, answered, conversation or sent.
	Outcome string
	// Detail is the rules that refused it, or the provider's error.
	Detail            string
	ProviderID        string
	CreatedAt, SentAt time.Time
	// Automatic reports that the planner chose it.
	Automatic bool
	// DueAt, if set, is the earliest that it may be sent.
	DueAt time.Time
}

// AttemptStatus is how far an attempt has got.
type AttemptStatus string

// An attempt is queued, then refused or sending. Sending ends as sent, failed or
// unknown. A callback settles sent or unknown as done or failed; an unknown
// one that none settles is lost.
const (
	AttemptQueued  AttemptStatus = "queued"
	AttemptRefused AttemptStatus = "refused"
	AttemptSending AttemptStatus = "sending"
	AttemptSent    AttemptStatus = "sent"
	AttemptUnknown AttemptStatus = "unknown"
	AttemptLost    AttemptStatus = "lost"
	AttemptDone    AttemptStatus = "done"
	AttemptFailed  AttemptStatus = "failed"
)

// Vars are the values of a notice's placeholders.
type Vars map[string]string

// Value implements driver.Valuer.
func (v Vars) Value() (driver.Value, error) {
	text, err := json.Marshal(v)
	return string(text), err
}

// Scan implements sql.Scanner.
func (v *Vars) Scan(src any) error { return json.Unmarshal(fmt.Appendf(nil, "%s", src), v) }

const (
	attemptColumns = `id, purpose, channel, inbound, address, borrower_id, account_id, conversation_id, notice, vars, link_id,
		status, outcome, detail, provider_id, created_at, sent_at`
	selectAttempts = `SELECT ` + attemptColumns + `, automatic, due_at FROM attempts `
)

func attemptFields(a *Attempt) []any {
	return []any{&a.ID, &a.Purpose, &a.Channel, &a.Inbound, &a.Address, &a.BorrowerID, &a.AccountID, &a.ConversationID,
		&a.Notice, &a.Vars, &a.LinkID, &a.Status, &a.Outcome, &a.Detail, &a.ProviderID, &a.CreatedAt, &a.SentAt, &a.Automatic, &a.DueAt}
}

// PutAttempt adds an attempt, or records its progress.
func (tx *Tx) PutAttempt(a Attempt) error {
	return tx.exec(`INSERT INTO attempts (`+attemptColumns+`, automatic, due_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19)
		ON CONFLICT (id) DO UPDATE SET conversation_id = excluded.conversation_id, status = excluded.status,
			outcome = excluded.outcome, detail = excluded.detail, provider_id = excluded.provider_id, sent_at = excluded.sent_at,
			due_at = excluded.due_at`,
		a.ID, a.Purpose, a.Channel, a.Inbound, a.Address, a.BorrowerID, a.AccountID, a.ConversationID,
		a.Notice, a.Vars, a.LinkID, a.Status, a.Outcome, a.Detail, a.ProviderID, a.CreatedAt, a.SentAt, a.Automatic, a.DueAt)
}

// Attempt returns one attempt.
func (tx *Tx) Attempt(id string) (Attempt, error) {
	return one(tx, attemptFields, selectAttempts+`WHERE id = $1`, id)
}

// LockAttempt returns an attempt once the locks of its address and borrower are held.
func (tx *Tx) LockAttempt(id string) (Attempt, error) {
	a, err := tx.Attempt(id)
	if err != nil || tx.db.pool == nil {
		return a, err
	}
	if err := tx.Lock(a.Address, a.BorrowerID); err != nil {
		return a, err
	}
	return tx.Attempt(id)
}

// AttemptsIn returns the attempts of a status that were not sent after a moment, oldest first.
func (tx *Tx) AttemptsIn(status AttemptStatus, sentBy time.Time) ([]Attempt, error) {
	return all(tx, attemptFields, selectAttempts+`WHERE status = $1 AND sent_at <= $2 ORDER BY position`, status, sentBy)
}

// AttemptsOn returns a borrower's attempts since a moment, oldest first.
func (tx *Tx) AttemptsOn(borrowerID string, since time.Time) ([]Attempt, error) {
	return all(tx, attemptFields, selectAttempts+`WHERE borrower_id = $1 AND created_at >= $2 ORDER BY created_at, position`, borrowerID, since)
}

// LastOutreachText returns the latest outreach that was texted to a number after a moment.
func (tx *Tx) LastOutreachText(address string, after time.Time) (Attempt, error) {
	return one(tx, attemptFields, selectAttempts+`WHERE address = $1 AND created_at > $2 AND purpose = 'outreach' AND channel = 'sms'
		AND sent_at > 0 ORDER BY position DESC LIMIT 1`, address, after)
}

// Backlog counts the planner's attempts on a channel that have yet to leave.
func (tx *Tx) Backlog(channel policy.Channel) (int, error) {
	return one(tx, column[int], `SELECT COUNT(*) FROM attempts WHERE status = 'queued' AND automatic AND channel = $1`, channel)
}

// CallsUnderWay counts the calls placed after a moment that have not ended.
func (tx *Tx) CallsUnderWay(after time.Time) (int, error) {
	return one(tx, column[int], `SELECT COUNT(*) FROM attempts
		WHERE status IN ('sending', 'sent', 'unknown') AND sent_at > $1 AND channel = 'voice'`, after)
}

// LockPace returns when a channel's next send may leave, and keeps other nodes from taking that turn.
func (tx *Tx) LockPace(channel policy.Channel) (time.Time, error) {
	if err := tx.Lock("pace of " + string(channel)); err != nil {
		return time.Time{}, err
	}
	return one(tx, column[time.Time], `SELECT COALESCE(MAX(next_at), 0) FROM pace WHERE channel = $1`, channel)
}

// PutPace sets when a channel's next send may leave.
func (tx *Tx) PutPace(channel policy.Channel, next time.Time) error {
	return tx.exec(`INSERT INTO pace (channel, next_at) VALUES ($1, $2) ON CONFLICT (channel) DO UPDATE SET next_at = excluded.next_at`, channel, next)
}
