package store

import (
	"errors"
	"fmt"
	"time"

	"github.com/settleline/settleline/policy"
)

// Book is one side of the ledger.
type Book string

// The books. An account's balance is its share of Receivable.
const (
	Receivable Book = "receivable"
	Billed     Book = "billed"
	Cash       Book = "cash"
	Forgiven   Book = "forgiven"
	Commission Book = "commission"
)

// PostingKind says what moved money, and so between which books.
type PostingKind string

// The kinds of posting.
const (
	Charge   PostingKind = "charge"
	Credit   PostingKind = "credit"
	Payment  PostingKind = "payment"
	Reversal PostingKind = "reversal"
	WriteOff PostingKind = "write_off"
	// A Refund or a Chargeback takes a payment back, and a Reinstatement undoes either.
	Refund        PostingKind = "refund"
	Chargeback    PostingKind = "chargeback"
	Reinstatement PostingKind = "reinstatement"
	// A CommissionFee comes out of the cash collected, and leaves the debt alone.
	CommissionFee PostingKind = "commission"
)

var postingBooks = map[PostingKind]struct{ debit, credit Book }{
	Charge:   {Receivable, Billed},
	Credit:   {Billed, Receivable},
	Payment:  {Cash, Receivable},
	Reversal: {Receivable, Cash},
	WriteOff: {Forgiven, Receivable},

	Refund:        {Receivable, Cash},
	Chargeback:    {Receivable, Cash},
	Reinstatement: {Cash, Receivable},
	CommissionFee: {Commission, Cash},
}

// Posting is one movement of money on an account.
type Posting struct {
	// Source and Reference identify it, so that it is booked only once.
	Source, Reference string
	Kind              PostingKind
	AccountID         string
	// Channel is the one that earned it, if any did.
	Channel policy.Channel
	Amount  policy.Money
	At      time.Time
}

// Post books a posting and moves the account's balance with it. It reports
// false, and does nothing, if the posting was already booked.
func (tx *Tx) Post(p Posting) (bool, error) {
	books, known := postingBooks[p.Kind]
	if !known || p.Amount.Minor <= 0 {
		return false, fmt.Errorf("cannot post a %s of %s", p.Kind, p.Amount)
	}
	id, err := one(tx, column[int64], `INSERT INTO postings (source, reference, kind, account_id, channel, currency, scale, at)
		VALUES ($1, $2, $3, $4, $5, $6, 2, $7) ON CONFLICT (source, reference) DO NOTHING RETURNING id`,
		p.Source, p.Reference, p.Kind, p.AccountID, p.Channel, p.Amount.Currency, p.At)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	err = tx.exec(`INSERT INTO entries (posting_id, book, amount) VALUES ($1, $2, $3), ($1, $4, $5)`,
		id, books.debit, p.Amount.Minor, books.credit, -p.Amount.Minor)
	if err != nil {
		return false, err
	}
	var change int64
	switch Receivable {
	case books.debit:
		change = p.Amount.Minor
	case books.credit:
		change = -p.Amount.Minor
	}
	moved, err := tx.changed(`UPDATE accounts SET balance_minor = balance_minor + $2 WHERE id = $1 AND currency = $3`,
		p.AccountID, change, p.Amount.Currency)
	if err == nil && !moved {
		err = fmt.Errorf("there is no %s account %s", p.Amount.Currency, p.AccountID)
	}
	return moved, err
}

// Paid returns all that has been paid on an account, less what was taken back.
func (tx *Tx) Paid(accountID string) (int64, error) {
	return one(tx, column[int64], `SELECT CAST(COALESCE(SUM(e.amount), 0) AS BIGINT) FROM postings p JOIN entries e ON e.posting_id = p.id
		WHERE p.account_id = $1 AND e.book = 'cash' AND p.kind <> 'commission'`, accountID)
}

// Postings returns what has moved an account's balance, oldest first.
func (tx *Tx) Postings(accountID string) ([]Posting, error) {
	return all(tx, func(p *Posting) []any {
		return []any{&p.Source, &p.Reference, &p.Kind, &p.AccountID, &p.Channel, &p.Amount.Minor, &p.Amount.Currency, &p.At}
	}, `SELECT p.source, p.reference, p.kind, p.account_id, p.channel, ABS(e.amount), p.currency, p.at
		FROM postings p JOIN entries e ON e.posting_id = p.id AND e.book = 'receivable' WHERE p.account_id = $1 ORDER BY p.id`, accountID)
}
