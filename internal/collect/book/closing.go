package book

import (
	"context"
	"errors"
	"fmt"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// A snapshot that would close more than this many accounts, and more than it lists, is more likely cut short than true.
const manyClosures = 50

// recalls imports accounts that the business has taken back.
type recalls struct{}

func (recalls) Parse(r *reading, e *entry[string], _ *store.Listing) {
	e.Value = optional(r, "reason", cell.Text)
}

func (recalls) Plan(b *batch, entries []entry[string]) error {
	return holdAll(b, entries, policy.HoldRecalled)
}

// closures are recalls of the accounts that a snapshot leaves out.
type closures struct{ recalls }

func (closures) Plan(b *batch, entries []entry[string]) error {
	return holdAll(b, entries, policy.HoldClosed)
}

func holdAll(b *batch, entries []entry[string], kind policy.Hold) error {
	if err := b.readHolds(); err != nil {
		return err
	}
	for _, e := range entries {
		if !b.hold(b.onFile[e.AccountID], kind) {
			b.Unchanged++
			continue
		}
		b.Added++
		if e.Value != "" {
			b.load.RecallReasons = append(b.load.RecallReasons, store.RecallReason{AccountID: e.AccountID, Text: e.Value})
		}
	}
	return nil
}

// absentAccounts returns the open accounts that a checked snapshot does not list.
func (j *job) absentAccounts(ctx context.Context, a *accounts) (absent []entry[string], err error) {
	const pageSize = 5000
	if !j.Snapshot || a.identified < j.report.Rows {
		return nil, nil
	}
	err = j.DB.Read(ctx, func(tx *store.Tx) error {
		for after := ""; ; {
			page, err := tx.OpenAccountsAfter(after, pageSize)
			if err != nil || len(page) == 0 {
				return err
			}
			for _, account := range page {
				if _, listed := a.seen[policy.Reference(account.ID)]; !listed {
					absent = append(absent, entry[string]{AccountID: account.ID, BorrowerID: account.BorrowerID})
				}
				after = account.ID
			}
		}
	})
	switch {
	case err != nil || j.CloseMany:
		return absent, err
	case j.report.Rows == 0:
		return nil, errors.New("the snapshot has no rows; if every account is really closed, add --close-many")
	case len(absent) > max(manyClosures, j.report.Rows):
		return nil, fmt.Errorf("the snapshot lists %d accounts and would close %d; if it is complete, add --close-many", j.report.Rows, len(absent))
	}
	return absent, nil
}

func (j *job) closeAccounts(ctx context.Context, absent []entry[string]) error {
	if j.DryRun {
		j.report.Closed = len(absent)
		return nil
	}
	err := inSteps(ctx, j.DB, absent, writer(j, closures{}), func(tally Tally, done int) {
		j.report.Closed += tally.Added
		j.Progress(Progress{Stage: Closing, Done: done, Total: len(absent)})
	})
	if err != nil {
		return fmt.Errorf("stopped while closing absent accounts; %s: %w", runAgain, err)
	}
	return nil
}
