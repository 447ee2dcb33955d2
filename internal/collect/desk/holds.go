package desk

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// HoldChange names a hold, and why it is placed or lifted.
type HoldChange struct {
	Hold   policy.Hold `json:"hold"`
	Reason string      `json:"reason"`
}

var (
	accountHolds  = []policy.Hold{policy.HoldReview, policy.HoldDispute, policy.HoldAlreadyPaid, policy.HoldRefusal}
	personalHolds = []policy.Hold{
		policy.HoldHardship, policy.HoldCease, policy.HoldAttorney, policy.HoldBankruptcy,
		policy.HoldDeceased, policy.HoldFraud, policy.HoldMinor, policy.HoldCrisis,
	}
)

// StaffHolds returns the holds that staff may place.
func StaffHolds() []policy.Hold { return slices.Concat(accountHolds, personalHolds) }

// PlaceHold stops the chasing of an account, or of all its borrower's if the hold is about the person.
func (s *Service) PlaceHold(ctx context.Context, accountID string, c HoldChange) error {
	if _, err := Explanation("a reason", c.Reason); err != nil {
		return err
	}
	if !slices.Contains(StaffHolds(), c.Hold) {
		return rejectf("the hold must be one of %v", StaffHolds())
	}
	return s.change(ctx, accountID, func(tx *store.Tx, a store.Account) error {
		hold := store.Hold{BorrowerID: a.BorrowerID, Kind: c.Hold, PlacedAt: s.Now()}
		if slices.Contains(accountHolds, c.Hold) {
			hold.AccountID = a.ID
		}
		return errors.Join(tx.PlaceHold(hold), s.log(tx, a, "held", string(c.Hold), policy.Money{}))
	})
}

// LiftHold ends every hold of a kind that binds an account.
func (s *Service) LiftHold(ctx context.Context, accountID string, c HoldChange) error {
	if _, err := Explanation("a reason", c.Reason); err != nil {
		return err
	}
	if c.Hold == policy.HoldPaymentUnknown {
		return rejectf("that hold ends when you settle the charge as paid or unpaid")
	}
	return s.change(ctx, accountID, func(tx *store.Tx, a store.Account) error {
		holds, err := tx.Holds(a.BorrowerID)
		if err != nil {
			return err
		}
		holds = slices.DeleteFunc(holds, func(h store.Hold) bool { return h.Kind != c.Hold || h.AccountID != "" && h.AccountID != a.ID })
		if len(holds) == 0 {
			return rejectf("the account has no such hold")
		}
		for _, hold := range holds {
			if err := tx.LiftHold(hold.ID, s.Now()); err != nil {
				return err
			}
		}
		return s.log(tx, a, "hold_lifted", string(c.Hold), policy.Money{})
	})
}

// Reason is why staff did something.
type Reason struct {
	Reason string `json:"reason"`
}

var failures = []store.Strike{store.OnFileFailure, store.StrangerFailure}

func (s *Service) lockedOut(tx *store.Tx, borrowerID string) (bool, error) {
	for _, kind := range failures {
		if times, err := tx.Strikes(borrowerID, kind, time.Time{}); err != nil || s.Policy.Identity.TriesLeft(times, s.Now()) == 0 {
			return err == nil, err
		}
	}
	return false, nil
}

// LiftLockout gives a borrower their tries at verification back.
func (s *Service) LiftLockout(ctx context.Context, accountID string, r Reason) error {
	if _, err := Explanation("a reason", r.Reason); err != nil {
		return err
	}
	return s.change(ctx, accountID, func(tx *store.Tx, a store.Account) error {
		if locked, err := s.lockedOut(tx, a.BorrowerID); err != nil {
			return err
		} else if !locked {
			return rejectf("the borrower is not locked out")
		}
		for _, kind := range failures {
			if err := tx.ClearStrikes(a.BorrowerID, kind); err != nil {
				return err
			}
		}
		return s.log(tx, a, "lockout_lifted", "", policy.Money{})
	})
}

// OptOut is a request, made to staff, that an address be left alone.
type OptOut struct {
	Address string `json:"address" doc:"One of the borrower's addresses"`
}

// OptOut stops every channel to one of a borrower's addresses.
func (s *Service) OptOut(ctx context.Context, accountID string, o OptOut) error {
	addresses, err := store.Get(ctx, s.DB, func(tx *store.Tx) ([]string, error) {
		subject, err := s.subject(tx, accountID)
		if err != nil {
			return nil, err
		}
		return subject.Addresses, nil
	})
	if err != nil {
		return err
	}
	if !slices.Contains(addresses, o.Address) {
		return rejectf("that address is not on file")
	}
	return s.Contact.SuppressAddress(ctx, o.Address, store.OptedOut)
}
