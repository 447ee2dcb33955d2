package store

import "time"

// Case is a matter for staff.
type Case struct {
	ID, Kind                              string
	BorrowerID, AccountID, ConversationID string
	// Party is the number to call back.
	Party, Note     string
	OpenedAt, DueAt time.Time
}

// OpenCase adds a case. If one of its kind is open for the same conversation
// and account, that one gets the new note and due time instead.
func (tx *Tx) OpenCase(c Case) error {
	updated, err := tx.changed(`UPDATE cases SET note = COALESCE(NULLIF($4, ''), note), due_at = $5
		WHERE conversation_id = $1 AND account_id = $2 AND kind = $3 AND closed_at = 0`, c.ConversationID, c.AccountID, c.Kind, c.Note, c.DueAt)
	if err != nil || updated {
		return err
	}
	return tx.exec(`INSERT INTO cases (id, kind, borrower_id, account_id, conversation_id, party, note, opened_at, due_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		NewID(), c.Kind, c.BorrowerID, c.AccountID, c.ConversationID, c.Party, c.Note, c.OpenedAt, c.DueAt)
}

// OpenCases returns the cases that nobody has closed, oldest first.
func (tx *Tx) OpenCases() ([]Case, error) {
	return all(tx, func(c *Case) []any {
		return []any{&c.ID, &c.Kind, &c.BorrowerID, &c.AccountID, &c.ConversationID, &c.Party, &c.Note, &c.OpenedAt, &c.DueAt}
	}, `SELECT id, kind, borrower_id, account_id, conversation_id, party, note, opened_at, due_at
		FROM cases WHERE closed_at = 0 ORDER BY opened_at, kind`)
}
