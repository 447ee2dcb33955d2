package store

import (
	"time"

	"github.com/settleline/settleline/policy"
)

// Entry is one side of a posting or a cost. Micros is in millionths of the currency's unit; a credit is negative.
type Entry struct {
	PostingID                          int64
	At                                 time.Time
	Kind, Source, Reference, AccountID string
	Channel                            policy.Channel
	Book                               Book
	Currency                           string
	Micros                             int64
}

const (
	entryMicros  = `CASE p.scale WHEN 2 THEN e.amount * 10000 ELSE e.amount END`
	summedMicros = `CAST(SUM(` + entryMicros + `) AS BIGINT)`
	fromEntries  = ` FROM postings p JOIN entries e ON e.posting_id = p.id `
)

// EntriesAfter returns the entries of a page of postings, in the order of booking.
func (tx *Tx) EntriesAfter(postingID int64, postings int) ([]Entry, error) {
	return all(tx, func(e *Entry) []any {
		return []any{&e.PostingID, &e.At, &e.Kind, &e.Source, &e.Reference, &e.AccountID, &e.Channel, &e.Book, &e.Currency, &e.Micros}
	}, `SELECT p.id, p.at, p.kind, p.source, p.reference, p.account_id, p.channel, e.book, p.currency, `+entryMicros+fromEntries+
		`WHERE p.id IN (SELECT id FROM postings WHERE id > $1 ORDER BY id LIMIT $2) ORDER BY p.id, e.amount DESC`, postingID, postings)
}

// Flow is the sum of like entries in a quarter of an hour, which no time zone's midnight divides.
type Flow struct {
	Start    time.Time
	Kind     string
	Channel  policy.Channel
	Book     Book
	Currency string
	Micros   int64
}

// Flows returns what moved cash, commission, write-offs and expenses from one moment up to another.
func (tx *Tx) Flows(from, to time.Time) ([]Flow, error) {
	return all(tx, func(f *Flow) []any { return []any{&f.Start, &f.Kind, &f.Channel, &f.Book, &f.Currency, &f.Micros} },
		`SELECT p.at / 900000 * 900000, p.kind, p.channel, e.book, p.currency, `+summedMicros+fromEntries+
			`WHERE p.at >= $1 AND p.at < $2 AND e.book IN ('cash', 'commission', 'forgiven', 'expense') GROUP BY 1, 2, 3, 4, 5`, from, to)
}

// CountPostings returns how many postings and costs the ledger holds.
func (tx *Tx) CountPostings() (int64, error) {
	return one(tx, column[int64], `SELECT COUNT(*) FROM postings`)
}

// UnbalancedPostings returns the postings that are not one debit and an equal credit.
func (tx *Tx) UnbalancedPostings() ([]int64, error) {
	return all(tx, column[int64], `SELECT p.id FROM postings p LEFT JOIN entries e ON e.posting_id = p.id
		GROUP BY p.id HAVING COUNT(e.amount) <> 2 OR SUM(e.amount) <> 0 ORDER BY p.id`)
}

// MisplacedPostings returns the postings of debt that have no account in their currency.
func (tx *Tx) MisplacedPostings() ([]int64, error) {
	return all(tx, column[int64], `SELECT p.id FROM postings p LEFT JOIN accounts a ON a.id = p.account_id AND a.currency = p.currency
		WHERE p.scale = 2 AND a.id IS NULL ORDER BY p.id`)
}

// Drift is an account whose balance is not the sum of its entries.
type Drift struct {
	AccountID   string
	Balance     policy.Money
	LedgerMinor int64
}

// Drifts returns every drifted account.
func (tx *Tx) Drifts() ([]Drift, error) {
	return all(tx, func(d *Drift) []any {
		return []any{&d.AccountID, &d.Balance.Minor, &d.Balance.Currency, &d.LedgerMinor}
	},
		`SELECT a.id, a.balance_minor, a.currency, CAST(COALESCE(owed.minor, 0) AS BIGINT) FROM accounts a
		LEFT JOIN (SELECT p.account_id, SUM(e.amount) AS minor`+fromEntries+`WHERE e.book = 'receivable' GROUP BY p.account_id) owed
		ON owed.account_id = a.id WHERE a.balance_minor <> COALESCE(owed.minor, 0) ORDER BY a.id`)
}

// UnbookedLinks returns the links that are marked as paid and have no payment in the ledger.
func (tx *Tx) UnbookedLinks() ([]string, error) {
	return all(tx, column[string], `SELECT l.id FROM links l WHERE l.status = 'paid' AND NOT EXISTS
		(SELECT 1 FROM postings p WHERE p.account_id = l.account_id AND p.kind = 'payment' AND p.reference = l.reference) ORDER BY l.id`)
}
