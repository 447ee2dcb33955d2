package book

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/settleline/settleline/policy"
)

// ErrBadRows is returned, with a report that lists them, when bad rows refuse a file.
var ErrBadRows = errors.New("nothing was loaded, because the file has bad rows; mend them, or load the rest with --skip-bad-rows")

// Report is what an import did or, in a dry run, would do.
type Report struct {
	Kind Kind `json:"kind"`
	// Loaded is false for a dry run and for a refused file.
	Loaded bool `json:"loaded"`
	Rows   int  `json:"rows"`
	// Columns gives the header from which each column was read, and Ignored the other headers.
	Columns map[string]string `json:"columns"`
	Ignored []string          `json:"ignored_headers"`
	Tally
	// Totals are the sums of the accepted rows' balances, or of what their transactions add to balances.
	Totals []policy.Money `json:"totals"`
	Closed int            `json:"closed"`
	// Unreachable counts accounts with no address that may be used, Unverifiable those with
	// nothing to verify by, and Unzoned those with nothing that gives a time zone.
	Unreachable  int `json:"unreachable"`
	Unverifiable int `json:"unverifiable"`
	Unzoned      int `json:"unzoned"`
}

// Tally is what became of rows.
type Tally struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	Rejected  int `json:"rejected"`
	// Problems are why rows were rejected, and Notices what else staff should know.
	Problems []Problem `json:"problems"`
	Notices  []Notice  `json:"notices"`
}

// Problem is one fault of a row. It never repeats a cell's value.
type Problem struct {
	Row int `json:"row"`
	// Column is the header in the file, or empty for a fault of the whole row.
	Column string `json:"column"`
	Reason string `json:"reason"`
}

func (p Problem) String() string {
	if p.Column == "" {
		return fmt.Sprintf("row %d: %s", p.Row, p.Reason)
	}
	return fmt.Sprintf("row %d, column %q: %s", p.Row, p.Column, p.Reason)
}

// Notice is something about an accepted row, or with no Row about the file.
type Notice struct {
	Row       int        `json:"row,omitempty"`
	AccountID string     `json:"account_id,omitempty"`
	Kind      NoticeKind `json:"kind"`
	Text      string     `json:"text"`
}

func (n Notice) String() string {
	if n.Row == 0 {
		return n.Text
	}
	return fmt.Sprintf("row %d, account %s: %s", n.Row, n.AccountID, n.Text)
}

// NoticeKind sorts notices. One that opens a case is that case's kind too.
type NoticeKind string

// The kinds of notice.
const (
	BalanceChanged    NoticeKind = "balance_changed"
	BalanceBooked     NoticeKind = "balance_booked"
	BalanceAmbiguous  NoticeKind = "balance_ambiguous"
	ClosedButListed   NoticeKind = "closed_but_listed"
	Marked            NoticeKind = "marked"
	NothingClosed     NoticeKind = "nothing_closed"
	OwnPayment        NoticeKind = "own_payment"
	OwnPaymentDiffers NoticeKind = "own_payment_differs"
	Overpayment       NoticeKind = "overpayment"
)

func (t *Tally) add(other Tally) {
	t.Added, t.Updated = t.Added+other.Added, t.Updated+other.Updated
	t.Unchanged, t.Rejected = t.Unchanged+other.Unchanged, t.Rejected+other.Rejected
	t.Problems, t.Notices = append(t.Problems, other.Problems...), append(t.Notices, other.Notices...)
}

func (r *Report) total(amount policy.Money) {
	if amount.Currency == "" {
		return
	}
	at, found := slices.BinarySearchFunc(r.Totals, amount.Currency, func(m policy.Money, c string) int { return strings.Compare(m.Currency, c) })
	if !found {
		r.Totals = slices.Insert(r.Totals, at, policy.Money{Currency: amount.Currency})
	}
	r.Totals[at].Minor += amount.Minor
}
