// Package mirror keeps the book in step with a business's own billing system.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/conversation"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Directory looks accounts up in the billing system. It returns ErrNoAccount for an ID that it does not have.
type Directory interface {
	Lookup(ctx context.Context, accountID string) (book.Record, error)
}

// ErrNoAccount means that the billing system has no such account.
var ErrNoAccount = errors.New("the billing system has no such account")

// HoldUnconfirmed keeps a balance from being asked for until the billing system confirms it.
// It is not policy.HoldReview, so that lifting it cannot undo a pause that staff must end.
const HoldUnconfirmed policy.Hold = "balance_unconfirmed"

// Service is the use cases of the mirror.
type Service struct {
	DB        *store.DB
	Policy    *policy.Policy
	Book      *book.Service
	Directory Directory
	Now       func() time.Time
	Logger    *slog.Logger
}

const (
	// turnTime is as long as a borrower is kept waiting for the billing system.
	turnTime    = 4 * time.Second
	sweepTime   = 10 * time.Second
	freshFor    = time.Minute
	retryEvery  = 5 * time.Minute
	mostGuesses = 3
	mostAtOnce  = 8
)

// Refresh fetches what a turn is about to read. It fails only if it cannot
// tell whether the caller has an account at all, which beats saying that they have none.
func (s *Service) Refresh(ctx context.Context, r conversation.Refresh) error {
	needs, err := store.Get(ctx, s.DB, func(tx *store.Tx) (needs, error) { return s.needsOf(tx, r) })
	if err != nil {
		return err
	}
	asking, cancel := context.WithTimeout(ctx, turnTime)
	defer cancel()
	if err := s.adopt(asking, needs.strangers); err != nil && len(needs.borrowers) == 0 {
		return fmt.Errorf("looking an account up: %w", err)
	}
	var group errgroup.Group
	group.SetLimit(mostAtOnce)
	for _, m := range needs.stale {
		group.Go(func() error { return s.update(ctx, asking, m) })
	}
	return group.Wait()
}

type needs struct {
	borrowers []string
	// strangers are the IDs to look for, and stale the accounts to ask about again.
	strangers []string
	stale     []store.Mirror
}

func (s *Service) needsOf(tx *store.Tx, r conversation.Refresh) (n needs, err error) {
	if n.borrowers = []string{r.BorrowerID}; r.BorrowerID == "" {
		if n.borrowers, err = tx.BorrowersAt(r.Party); err != nil {
			return n, err
		}
	}
	guesses, err := tx.Strikes(r.Party, store.Guess, s.Now().Add(-24*time.Hour))
	if err == nil && !r.Verified && len(guesses) < s.Policy.Identity.Guesses {
		err = n.addReferences(tx, r.References)
	}
	for i := 0; i < len(n.borrowers) && err == nil; i++ {
		err = n.addStale(tx, n.borrowers[i], s.Now().Add(-freshFor))
	}
	return n, err
}

// addReferences follows the dialog, which takes the first reference that is in the book.
func (n *needs) addReferences(tx *store.Tx, references []string) error {
	for _, reference := range references {
		account, err := tx.AccountByReference(reference)
		switch {
		case err == nil:
			if n.strangers = nil; !slices.Contains(n.borrowers, account.BorrowerID) {
				n.borrowers = append(n.borrowers, account.BorrowerID)
			}
			return nil
		case !errors.Is(err, store.ErrNotFound):
			return err
		case len(n.borrowers) > 0 && store.Digits(reference) == reference:
			// From someone already found, bare digits are more likely a proof of identity.
		case len(n.strangers) < mostGuesses:
			n.strangers = append(n.strangers, reference)
		}
	}
	return nil
}

func (n *needs) addStale(tx *store.Tx, borrowerID string, askedBy time.Time) error {
	accounts, err := tx.AccountsOf(borrowerID)
	for i := 0; i < len(accounts) && err == nil; i++ {
		var m store.Mirror
		if m, err = tx.Mirror(accounts[i].ID); err == nil && !m.AskedAt.After(askedBy) {
			n.stale = append(n.stale, m)
		}
	}
	return err
}

// adopt adds to the book the first of some IDs that the billing system knows.
func (s *Service) adopt(ctx context.Context, ids []string) error {
	for _, id := range ids {
		record, err := s.Directory.Lookup(ctx, id)
		if errors.Is(err, ErrNoAccount) {
			continue
		} else if err != nil {
			s.Logger.Warn("the billing API did not answer a look-up", "error", err)
			return err
		}
		ctx := context.WithoutCancel(ctx)
		if err := s.Book.Add(ctx, record); err != nil {
			return err
		}
		return s.DB.Write(ctx, func(tx *store.Tx) error { return s.record(tx, store.Mirror{AccountID: record.AccountID}, record, nil) })
	}
	return nil
}

// update asks about an account while asking lasts, and records the answer or the lack of one.
func (s *Service) update(ctx, asking context.Context, m store.Mirror) error {
	record, failure := s.Directory.Lookup(asking, m.AccountID)
	if failure != nil {
		s.Logger.Warn("the billing API did not confirm a balance", "error", failure)
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error { return s.record(tx, m, record, failure) })
}

// Sweep asks again about the balances that could not be confirmed.
func (s *Service) Sweep(ctx context.Context) error {
	ids, err := store.Get(ctx, s.DB, func(tx *store.Tx) ([]string, error) { return tx.MirrorsHeld(HoldUnconfirmed, s.Now().Add(-retryEvery)) })
	asking, cancel := context.WithTimeout(ctx, sweepTime)
	defer cancel()
	for i := 0; i < len(ids) && err == nil && asking.Err() == nil; i++ {
		var m store.Mirror
		if m, err = store.Get(ctx, s.DB, func(tx *store.Tx) (store.Mirror, error) { return tx.Mirror(ids[i]) }); err == nil {
			err = s.update(ctx, asking, m)
		}
	}
	return err
}
