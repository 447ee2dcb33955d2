package contact

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/settleline/settleline/internal/jobs"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Reach makes one outbound contact about an account, now. The error is a
// *Refusal if a rule forbids it. An attempt that is still queued on return
// found the carrier busy, and a worker will try it again.
func (s *Service) Reach(ctx context.Context, accountID string, channel policy.Channel) (store.Attempt, error) {
	a := store.Attempt{ID: store.NewID(), Purpose: policy.Outreach, Channel: channel, AccountID: accountID, Status: store.AttemptQueued}
	err := s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := s.address(tx, &a); err != nil {
			return err
		}
		a.CreatedAt = s.Now()
		return tx.PutAttempt(a)
	})
	if errors.Is(err, store.ErrNotFound) {
		return a, fmt.Errorf("account %q: %w", accountID, err)
	} else if err != nil {
		return a, err
	}
	a, err = s.Dispatch(ctx, a.ID)
	if errors.Is(err, ErrLater) {
		err = s.DB.Write(ctx, func(tx *store.Tx) error { return tx.Enqueue(jobs.Send{AttemptID: a.ID}) })
	}
	return a, err
}

// address picks the first of the borrower's numbers that the rules allow, or
// else the first of all, so that the refusal can name its reasons.
func (s *Service) address(tx *store.Tx, a *store.Attempt) error {
	account, err := tx.Account(a.AccountID)
	if err != nil {
		return err
	}
	borrower, err := tx.Borrower(account.BorrowerID)
	if err != nil {
		return err
	}
	a.BorrowerID = borrower.ID
	if a.Channel == policy.SMS {
		a.Notice, a.Vars = "text_outreach", store.Vars{"name": cmp.Or(borrower.ContactName, borrower.Name)}
	}
	phones := borrower.Phones()
	for _, a.Address = range phones {
		if rules, err := s.Blocks(tx, *a); err != nil || len(rules) == 0 {
			return err
		}
	}
	a.Address = cmp.Or(phones...)
	return nil
}
