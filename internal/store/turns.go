package store

import "time"

// Turn is one input and its reply.
type Turn struct {
	ConversationID string
	Number         int
	At             time.Time
	MessageSID     string
	Kind           string
	Interrupted    bool
	// Said is the borrower's words, masked.
	Said string
	// Reply is a dialog.Reply in JSON.
	Reply string
	// StateAfter describes the dialog's state for developers.
	StateAfter string
}

const selectTurns = `SELECT conversation_id, number, at, message_sid, kind, interrupted, said, reply, state_after FROM turns `

func turnFields(t *Turn) []any {
	return []any{&t.ConversationID, &t.Number, &t.At, &t.MessageSID, &t.Kind, &t.Interrupted, &t.Said, &t.Reply, &t.StateAfter}
}

// AddTurn appends to a transcript.
func (tx *Tx) AddTurn(t Turn) error {
	return tx.exec(`INSERT INTO turns (conversation_id, number, at, message_sid, kind, interrupted, said, reply, state_after)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		t.ConversationID, t.Number, t.At, t.MessageSID, t.Kind, t.Interrupted, t.Said, t.Reply, t.StateAfter)
}

// Turn returns one turn of a conversation. The first is 1.
func (tx *Tx) Turn(conversationID string, number int) (Turn, error) {
	return one(tx, turnFields, selectTurns+`WHERE conversation_id = $1 AND number = $2`, conversationID, number)
}

// Turns returns a conversation's transcript.
func (tx *Tx) Turns(conversationID string) ([]Turn, error) {
	return all(tx, turnFields, selectTurns+`WHERE conversation_id = $1 ORDER BY number`, conversationID)
}

// TurnOfText returns the turn that answered a text.
func (tx *Tx) TurnOfText(messageSID string) (Turn, error) {
	return one(tx, turnFields, selectTurns+`WHERE message_sid = $1 AND message_sid <> ''`, messageSID)
}

// TurnsSince counts a conversation's turns after a moment.
func (tx *Tx) TurnsSince(conversationID string, after time.Time) (int, error) {
	return one(tx, column[int], `SELECT COUNT(*) FROM turns WHERE conversation_id = $1 AND at > $2`, conversationID, after)
}

// KeywordReply returns the answer that a STOP, START or HELP was given.
func (tx *Tx) KeywordReply(messageSID string) (string, error) {
	return one(tx, column[string], `SELECT reply FROM keyword_texts WHERE message_sid = $1`, messageSID)
}

// AddKeywordText records a STOP, START or HELP and its answer.
func (tx *Tx) AddKeywordText(messageSID, party, reply string, at time.Time) error {
	return tx.exec(`INSERT INTO keyword_texts (message_sid, party, at, reply) VALUES ($1, $2, $3, $4)`, messageSID, party, at, reply)
}

// KeywordRepliesSince counts the keywords from a number that were answered after a moment.
func (tx *Tx) KeywordRepliesSince(party string, after time.Time) (int, error) {
	return one(tx, column[int], `SELECT COUNT(*) FROM keyword_texts WHERE party = $1 AND at > $2 AND reply <> ''`, party, after)
}
