package store

import (
	"errors"
	"time"

	"github.com/settleline/settleline/policy"
)

// Record is what has happened across the whole book, with no names and no
// text. Each list is oldest first, and only the fields that its query names are set.
type Record struct {
	Accounts []Account
	// Clocks are of the borrowers who have been contacted.
	Clocks   []Clock
	Attempts []Attempt
	Events   []Event
	// Postings are charges and payments.
	Postings []Posting
	Promises []FirstInstalment
	// Holds are those in force.
	Holds []Hold
}

// Clock is what tells a borrower's local time.
type Clock struct{ BorrowerID, TimeZone, Phone string }

// FirstInstalment is the earliest payment of an agreement.
type FirstInstalment struct {
	AccountID   string
	Minor       int64
	MadeAt, Due time.Time
}

// Record reads the book's record, with the events of some kinds.
func (tx *Tx) Record(eventKinds []string) (r Record, err error) {
	var errs [7]error
	r.Accounts, errs[0] = all(tx, func(a *Account) []any { return []any{&a.ID, &a.BorrowerID, &a.Balance.Minor, &a.Balance.Currency} },
		`SELECT id, borrower_id, balance_minor, currency FROM accounts ORDER BY created_at, id`)
	r.Clocks, errs[1] = all(tx, func(c *Clock) []any { return []any{&c.BorrowerID, &c.TimeZone, &c.Phone} },
		`SELECT id, time_zone, COALESCE((SELECT address FROM addresses WHERE borrower_id = b.id AND address NOT LIKE '%@%' ORDER BY position LIMIT 1), '')
		FROM borrowers b WHERE id IN (SELECT borrower_id FROM attempts)`)
	r.Attempts, errs[2] = all(tx, func(a *Attempt) []any {
		return []any{&a.BorrowerID, &a.AccountID, &a.Channel, &a.Inbound, &a.Notice, &a.Outcome, &a.SentAt}
	}, `SELECT borrower_id, account_id, channel, inbound, notice, outcome, sent_at FROM attempts
		WHERE status IN ('sent', 'done') AND outcome <> '' AND (purpose = $1 OR inbound) ORDER BY sent_at, position`, policy.Outreach)
	r.Events, errs[3] = allIn(tx, func(e *Event) []any { return []any{&e.At, &e.Kind, &e.BorrowerID, &e.Channel, &e.Detail} },
		`SELECT at, kind, borrower_id, channel, detail FROM events WHERE kind IN (...) ORDER BY at, id`, eventKinds)
	r.Postings, errs[4] = all(tx, func(p *Posting) []any {
		return []any{&p.Kind, &p.AccountID, &p.Amount.Minor, &p.Amount.Currency, &p.At}
	},
		`SELECT p.kind, p.account_id, ABS(e.amount), p.currency, p.at FROM postings p JOIN entries e ON e.posting_id = p.id AND e.book = 'receivable'
		WHERE p.kind IN ('charge', 'payment') ORDER BY p.at, p.id`)
	r.Promises, errs[5] = all(tx, func(i *FirstInstalment) []any { return []any{&i.AccountID, &i.Minor, &i.MadeAt, &i.Due} },
		`SELECT g.account_id, i.amount_minor, g.made_at, i.due_at FROM agreements g JOIN instalments i ON i.agreement_id = g.id
		WHERE i.due_date = (SELECT MIN(due_date) FROM instalments WHERE agreement_id = g.id) ORDER BY g.made_at, g.position`)
	r.Holds, errs[6] = all(tx, func(h *Hold) []any { return []any{&h.BorrowerID, &h.AccountID, &h.PlacedAt} },
		`SELECT borrower_id, account_id, placed_at FROM holds WHERE lifted_at = 0 ORDER BY placed_at`)
	return r, errors.Join(errs[:]...)
}
