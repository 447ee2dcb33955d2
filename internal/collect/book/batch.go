package book

import (
	"slices"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// batch is a few rows' view of the book, and the changes that they call for.
type batch struct {
	tx      *store.Tx
	now     time.Time
	columns layout
	// checking is set when the changes will not be made, so that later batches will not see them.
	checking bool
	onFile   map[string]*store.Listing
	// byReference gives the ID of the account with a policy.Reference.
	byReference map[string]string
	holds       map[string]store.Holds

	load     store.Load
	rejected map[int]bool
	Tally
}

func newBatch(tx *store.Tx, now time.Time, columns layout, accountIDs []string) (*batch, error) {
	listings, err := tx.ListingsByReference(collect(accountIDs, policy.Reference))
	b := &batch{
		tx: tx, now: now, columns: columns,
		onFile: map[string]*store.Listing{}, byReference: map[string]string{}, rejected: map[int]bool{},
	}
	for i, l := range listings {
		b.onFile[l.ID], b.byReference[policy.Reference(l.ID)] = &listings[i], l.ID
	}
	return b, err
}

// readHolds must come before held and hold.
func (b *batch) readHolds() (err error) {
	var borrowers []string
	for _, account := range b.onFile {
		borrowers = append(borrowers, account.BorrowerID)
	}
	b.holds, err = b.tx.HoldsOf(borrowers)
	return err
}

func (b *batch) held(a *store.Listing, kind policy.Hold) bool {
	return slices.Contains(b.holds[a.BorrowerID].On(a.ID), kind)
}

// hold places a hold on an account, and reports whether it is new.
func (b *batch) hold(a *store.Listing, kind policy.Hold) bool {
	if b.held(a, kind) {
		return false
	}
	b.place(store.Hold{BorrowerID: a.BorrowerID, AccountID: a.ID, Kind: kind})
	return true
}

func (b *batch) place(hold store.Hold) {
	hold.PlacedAt = b.now
	b.holds[hold.BorrowerID], b.load.Holds = append(b.holds[hold.BorrowerID], hold), append(b.load.Holds, hold)
}

// reject refuses one row for one or more reasons.
func (b *batch) reject(problems ...Problem) {
	b.rejected[problems[0].Row] = true
	b.Rejected++
	b.Problems = append(b.Problems, problems...)
}

func (b *batch) rejectCell(row int, column, reason string) {
	b.reject(Problem{Row: row, Column: b.columns.headerOf(column), Reason: reason})
}

func (b *batch) notice(row int, a *store.Listing, kind NoticeKind, text string) {
	b.Notices = append(b.Notices, Notice{Row: row, AccountID: a.ID, Kind: kind, Text: text})
}

// refer is notice for something that staff must look into.
func (b *batch) refer(row int, a *store.Listing, kind NoticeKind, text string) {
	b.notice(row, a, kind, text)
	b.load.Cases = append(b.load.Cases, store.Case{Kind: string(kind), BorrowerID: a.BorrowerID, AccountID: a.ID, Note: text, OpenedAt: b.now})
}

// adjust books a change to a balance, up or down.
func (b *batch) adjust(a *store.Listing, source, reference string, change int64) {
	if change == 0 {
		return
	}
	kind := store.Charge
	if change < 0 {
		kind, change = store.Credit, -change
	}
	b.load.Postings = append(b.load.Postings, store.Posting{
		Source: source, Reference: reference, Kind: kind, AccountID: a.ID, Amount: moneyOf(a, change), At: b.now,
	})
}

func moneyOf(a *store.Listing, minor int64) policy.Money {
	return policy.Money{Minor: minor, Currency: a.Balance.Currency}
}

func collect[T any](items []T, field func(T) string) []string {
	values := make([]string, len(items))
	for i, item := range items {
		values[i] = field(item)
	}
	return values
}

func accountIDs[T any](entries []entry[T]) []string {
	return collect(entries, func(e entry[T]) string { return e.AccountID })
}

func borrowerIDs[T any](entries []entry[T]) []string {
	return collect(entries, func(e entry[T]) string { return e.BorrowerID })
}
