package store

import (
	"errors"
	"time"

	"github.com/settleline/settleline/policy"
)

// The books of costs.
const (
	Expense Book = "expense"
	Payable Book = "payable"
)

// CostKind says what was paid for.
type CostKind string

// The kinds of cost.
const (
	CostOfCall   CostKind = "call"
	CostOfText   CostKind = "text"
	CostOfEmail  CostKind = "email"
	CostOfSpeech CostKind = "speech"
	CostOfModel  CostKind = "model"
)

// Cost is money spent on collecting, in millionths of a currency's unit.
type Cost struct {
	Kind CostKind
	// Reference identifies it among its kind, so that it is booked only once.
	Reference string
	AccountID string
	Channel   policy.Channel
	Micros    int64
	Currency  string
	At        time.Time
}

// PostCost books a cost, unless it is nothing or is already booked.
func (tx *Tx) PostCost(c Cost) error {
	if c.Micros <= 0 {
		return nil
	}
	id, err := one(tx, column[int64], `INSERT INTO postings (source, reference, kind, account_id, channel, currency, scale, at)
		VALUES ($1, $2, $3, $4, $5, $6, 6, $7) ON CONFLICT (source, reference) DO NOTHING RETURNING id`,
		"cost of "+c.Kind, c.Reference, c.Kind, c.AccountID, c.Channel, c.Currency, c.At)
	if errors.Is(err, ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return tx.exec(`INSERT INTO entries (posting_id, book, amount) VALUES ($1, $2, $3), ($1, $4, $5)`, id, Expense, c.Micros, Payable, -c.Micros)
}
