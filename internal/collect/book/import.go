package book

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/sheet"
	"github.com/settleline/settleline/internal/spool"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

const (
	// batchRows is how many rows share their SQL statements.
	batchRows = 64
	// A transaction takes on no further batch once it is this old.
	writeBudget = 45 * time.Millisecond
	runAgain    = "run the same import again to finish"
)

// Import checks a whole CSV, TSV or xlsx file, and then loads it in short
// transactions. Running it again finishes an interrupted load, or changes
// nothing. The name is recorded as the source of the file's consents. With
// ErrBadRows, the report says what is wrong.
func (s *Service) Import(ctx context.Context, r io.Reader, name string, o ImportOptions) (Report, error) {
	if err := cmp.Or(o.settle(), checkMapping(&o)); err != nil {
		return Report{}, err
	}
	f, err := readFile(ctx, r, &o, s.Now())
	if err != nil {
		return Report{}, err
	}
	j := &job{Service: s, ImportOptions: o, file: f}
	j.report = Report{Kind: o.Kind, Rows: f.rows.Len(), Columns: map[string]string{}, Totals: []policy.Money{}}
	j.report.Problems, j.report.Notices = []Problem{}, []Notice{}
	f.describe(&j.report)
	switch o.Kind {
	case Accounts:
		err = j.importAccounts(ctx, name)
	case Transactions:
		err = importRows(ctx, j, newTransactions())
	case Contacts:
		err = importRows(ctx, j, contacts{zone: o.Zone})
	case Recalls:
		err = importRows(ctx, j, recalls{})
	}
	return j.report, err
}

// job is one import.
type job struct {
	*Service
	ImportOptions
	file   *file
	report Report
}

// entry is a row that has been understood.
type entry[T any] struct {
	Row                   int
	AccountID, BorrowerID string
	// Amount is the balance, or what a transaction adds to it.
	Amount policy.Money
	Value  T
}

// importer is what differs between the kinds of file.
type importer[T any] interface {
	// Parse completes an entry whose AccountID is read. onFile is nil if there is no such account.
	Parse(r *reading, e *entry[T], onFile *store.Listing)
	// Plan adds to a batch what the entries would change. It runs once to check them and again to load them.
	Plan(b *batch, entries []entry[T]) error
}

func importRows[T any](ctx context.Context, j *job, kind importer[T]) error {
	entries, err := check(ctx, j, kind)
	if err != nil || j.DryRun {
		return err
	}
	return load(ctx, j, kind, entries)
}

// check reports what a load would do, and returns the entries that it would take.
func check[T any](ctx context.Context, j *job, kind importer[T]) (*spool.Spool[entry[T]], error) {
	var accepted spool.Spool[entry[T]]
	done := 0
	err := j.file.rows.Each(func(rows []sheet.Row) error {
		err := j.DB.Read(ctx, func(tx *store.Tx) error {
			for part := range slices.Chunk(rows, 4*batchRows) {
				if err := checkBatch(tx, j, kind, part, &accepted); err != nil {
					return err
				}
			}
			return nil
		})
		done += len(rows)
		j.Progress(Progress{Stage: Checking, Done: done, Total: j.report.Rows})
		return err
	})
	j.file.rows = spool.Spool[sheet.Row]{}
	slices.SortStableFunc(j.report.Problems, func(a, b Problem) int { return a.Row - b.Row })
	if err == nil && j.report.Rejected > 0 && !j.SkipBadRows {
		err = ErrBadRows
	}
	return &accepted, err
}

func checkBatch[T any](tx *store.Tx, j *job, kind importer[T], rows []sheet.Row, accepted *spool.Spool[entry[T]]) error {
	ids := collect(rows, func(row sheet.Row) string { return j.file.text(row, "account_id") })
	b, err := newBatch(tx, j.Now(), j.file.layout, ids)
	if err != nil {
		return err
	}
	b.checking = true
	entries := make([]entry[T], 0, len(rows))
	for _, row := range rows {
		r, e := &reading{file: j.file, row: row}, entry[T]{Row: row.Number}
		if row.Flaw != "" {
			r.fail("", row.Flaw)
		} else {
			parseRow(r, &e, b, kind, j.Kind == Accounts)
		}
		switch {
		case r.unsettled != nil:
			return r.unsettled
		case r.problems != nil:
			b.reject(r.problems...)
		default:
			entries = append(entries, e)
		}
	}
	if err := kind.Plan(b, entries); err != nil {
		return err
	}
	j.report.add(b.Tally)
	for _, e := range entries {
		if !b.rejected[e.Row] {
			j.report.total(e.Amount)
			err = cmp.Or(err, accepted.Add(e))
		}
	}
	return err
}

func parseRow[T any](r *reading, e *entry[T], b *batch, kind importer[T], mayBeNew bool) {
	e.AccountID = required(r, "account_id", cell.Identifier)
	onFile, twin := b.onFile[e.AccountID], b.byReference[policy.Reference(e.AccountID)]
	switch {
	case onFile != nil:
		e.BorrowerID = onFile.BorrowerID
	case twin != "":
		r.fail("account_id", fmt.Sprintf("differs only in case or punctuation from account %q in the book, and a caller could not tell them apart; use that spelling, or another ID", twin))
	case e.AccountID != "" && !mayBeNew:
		r.fail("account_id", "is not an account in the book; correct it, or import its account first")
	}
	if onFile != nil || mayBeNew {
		kind.Parse(r, e, onFile)
	}
}

// load replaces the check's forecast with what really happens.
func load[T any](ctx context.Context, j *job, kind importer[T], entries *spool.Spool[entry[T]]) error {
	j.report.Tally = Tally{Rejected: j.report.Rejected, Problems: j.report.Problems, Notices: []Notice{}}
	done := 0
	err := entries.Each(func(block []entry[T]) error {
		before := done
		return inSteps(ctx, j.DB, block, writer(j, kind), func(tally Tally, taken int) {
			j.report.add(tally)
			done = before + taken
			j.Progress(Progress{Stage: Loading, Done: done, Total: entries.Len()})
		})
	})
	if err != nil {
		return fmt.Errorf("stopped after %d of %d rows; %s: %w", done, entries.Len(), runAgain, err)
	}
	j.report.Loaded = true
	return nil
}

// inSteps writes items in short transactions. It gives after the tally of each, and the count of items so far.
func inSteps[T any](ctx context.Context, db *store.DB, items []T, write func(*store.Tx, []T) (Tally, error), after func(Tally, int)) error {
	for done := 0; done < len(items); {
		var tally Tally
		var taken int
		err := db.Step(ctx, func(tx *store.Tx) error {
			tally, taken = Tally{}, 0
			began := time.Now() // the real clock, since other writers wait in real time
			for part := range slices.Chunk(items[done:], batchRows) {
				written, err := write(tx, part)
				tally.add(written)
				if taken += len(part); err != nil || time.Since(began) > writeBudget {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		done += taken
		after(tally, done)
	}
	return nil
}

func writer[T any](j *job, kind importer[T]) func(*store.Tx, []entry[T]) (Tally, error) {
	return func(tx *store.Tx, entries []entry[T]) (Tally, error) {
		return writeBatch(tx, j.Now(), j.file.layout, kind, entries)
	}
}

// writeBatch is the one path by which a row enters the book.
func writeBatch[T any](tx *store.Tx, now time.Time, columns layout, kind importer[T], entries []entry[T]) (Tally, error) {
	if err := tx.LockAll(borrowerIDs(entries)); err != nil {
		return Tally{}, err
	}
	b, err := newBatch(tx, now, columns, accountIDs(entries))
	if err != nil {
		return Tally{}, err
	}
	if err := kind.Plan(b, entries); err != nil {
		return Tally{}, err
	}
	return b.Tally, tx.Apply(b.load)
}
