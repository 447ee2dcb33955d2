package store

import (
	"time"

	"github.com/settleline/settleline/policy"
)

// Event is one line of the append-only log. It must hold no personal text.
type Event struct {
	ID                                    int64
	At                                    time.Time
	Kind                                  string
	BorrowerID, AccountID, ConversationID string
	Turn                                  int
	Channel                               policy.Channel
	Amount                                policy.Money
	Detail                                string
}

const selectEvents = `SELECT id, at, kind, borrower_id, account_id, conversation_id, turn, channel, amount_minor, currency, detail FROM events `

func eventFields(e *Event) []any {
	return []any{&e.ID, &e.At, &e.Kind, &e.BorrowerID, &e.AccountID, &e.ConversationID, &e.Turn, &e.Channel,
		&e.Amount.Minor, &e.Amount.Currency, &e.Detail}
}

// Log appends an event.
func (tx *Tx) Log(e Event) error {
	return tx.exec(`INSERT INTO events (at, kind, borrower_id, account_id, conversation_id, turn, channel, amount_minor, currency, detail)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
		e.At, e.Kind, e.BorrowerID, e.AccountID, e.ConversationID, e.Turn, e.Channel, e.Amount.Minor, e.Amount.Currency, e.Detail)
}

// EventsOf returns a conversation's events in order.
func (tx *Tx) EventsOf(conversationID string) ([]Event, error) {
	return all(tx, eventFields, selectEvents+`WHERE conversation_id = $1 AND conversation_id <> '' ORDER BY id`, conversationID)
}

// EventsAfter returns a page of the whole log.
func (tx *Tx) EventsAfter(id int64, limit int) ([]Event, error) {
	return all(tx, eventFields, selectEvents+`WHERE id > $1 ORDER BY id LIMIT $2`, id, limit)
}
