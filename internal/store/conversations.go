package store

import (
	"fmt"
	"time"

	"github.com/settleline/settleline/policy"
)

// Conversation is a call, or a thread of texts.
type Conversation struct {
	// ID is the call's SID, or that of the thread's first text.
	ID      string
	Channel policy.Channel
	Party   string
	// AttemptID is set if the business made the first move.
	AttemptID             string
	BorrowerID, AccountID string
	Verified              bool
	// State is the dialog's, and is encrypted at rest.
	State []byte
	// Turns is the number of the latest turn, and so the conversation's version.
	Turns            int
	Outcome, Summary string

	StartedAt, UpdatedAt, EndedAt time.Time
}

const selectConversations = `SELECT id, channel, party, attempt_id, borrower_id, account_id, verified, state, turns,
	outcome, summary, started_at, updated_at, ended_at FROM conversations `

func conversationFields(c *Conversation) []any {
	return []any{&c.ID, &c.Channel, &c.Party, &c.AttemptID, &c.BorrowerID, &c.AccountID, &c.Verified, &c.State, &c.Turns,
		&c.Outcome, &c.Summary, &c.StartedAt, &c.UpdatedAt, &c.EndedAt}
}

func (tx *Tx) conversation(where string, args ...any) (Conversation, error) {
	c, err := one(tx, conversationFields, selectConversations+where, args...)
	if err != nil {
		return c, err
	}
	if c.State, err = tx.db.key.Open(c.ID, c.State); err != nil {
		return c, fmt.Errorf("decrypting a conversation's state: %w", err)
	}
	return c, nil
}

// Conversation returns one conversation.
func (tx *Tx) Conversation(id string) (Conversation, error) {
	return tx.conversation(`WHERE id = $1`, id)
}

// Thread returns the open text thread with a number, if it was active after a moment.
func (tx *Tx) Thread(party string, activeAfter time.Time) (Conversation, error) {
	return tx.conversation(`WHERE party = $1 AND channel = 'sms' AND updated_at > $2 AND ended_at = 0 ORDER BY updated_at DESC LIMIT 1`,
		party, activeAfter)
}

// PutConversation adds a conversation or moves it on. A payment stays its outcome once made.
func (tx *Tx) PutConversation(c Conversation) error {
	return tx.exec(`INSERT INTO conversations (id, channel, party, attempt_id, borrower_id, account_id, verified, state, turns,
			outcome, summary, started_at, updated_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
		ON CONFLICT (id) DO UPDATE SET borrower_id = excluded.borrower_id, account_id = excluded.account_id,
			verified = excluded.verified, state = excluded.state, turns = excluded.turns, summary = excluded.summary,
			outcome = CASE conversations.outcome WHEN 'paid' THEN 'paid' ELSE excluded.outcome END, updated_at = excluded.updated_at`,
		c.ID, c.Channel, c.Party, c.AttemptID, c.BorrowerID, c.AccountID, c.Verified, tx.db.key.Seal(c.ID, c.State), c.Turns,
		c.Outcome, c.Summary, c.StartedAt, c.UpdatedAt)
}

// AttachStream claims a live call for a media stream, and reports whether this was the first claim.
func (tx *Tx) AttachStream(id string) (bool, error) {
	return tx.changed(`UPDATE conversations SET attached = TRUE WHERE id = $1 AND NOT attached AND ended_at = 0 AND turns = 1`, id)
}

// EndConversation records the end of a call or a thread. ifUnfinished becomes its outcome if it had reached none.
func (tx *Tx) EndConversation(id, ifUnfinished string, now time.Time) error {
	return tx.exec(`UPDATE conversations SET ended_at = $3, outcome = CASE outcome WHEN 'unfinished' THEN $2 ELSE outcome END
		WHERE id = $1 AND ended_at = 0`, id, ifUnfinished, now)
}

// MarkConversationPaid records that a conversation's link was paid.
func (tx *Tx) MarkConversationPaid(id string) error {
	return tx.exec(`UPDATE conversations SET outcome = 'paid' WHERE id = $1`, id)
}
