package payments

import (
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Agree records a promise or a plan in place of any current one of its kind.
// The caller holds the borrower's lock, and has put the terms to policy.
func (s *Service) Agree(tx *store.Tx, accountID string, kind store.AgreementKind, address string, instalments []policy.Instalment) error {
	account, err := tx.Account(accountID)
	if err != nil {
		return err
	}
	agreements, paid, err := agreementsAndPaid(tx, accountID)
	if err != nil {
		return err
	}
	for _, earlier := range agreements {
		if earlier.Status == store.Current && (earlier.Kind == kind || kind == store.Plan) {
			if err := tx.SetAgreementStatus(earlier.ID, store.Replaced); err != nil {
				return err
			}
		}
	}
	return tx.AddAgreement(store.Agreement{
		ID: store.NewID(), AccountID: accountID, Kind: kind, Status: store.Current, Address: address,
		Balance: account.Balance, PaidBefore: paid, MadeAt: s.Now(), Instalments: instalments,
	})
}

// Commitments is what an account's agreements mean for a new offer.
type Commitments struct {
	// Next is the earliest agreed payment not yet made.
	Next *policy.Instalment
	// PromisedSince is when the oldest promise since the last kept one was made.
	PromisedSince time.Time
	// PlanSpent reports a plan that was begun or slept on, and not seen through.
	PlanSpent bool
}

// Commitments reads an account's agreements against the ledger.
func (s *Service) Commitments(tx *store.Tx, accountID string) (c Commitments, err error) {
	const secondThoughts = 24 * time.Hour
	agreements, paid, err := agreementsAndPaid(tx, accountID)
	for _, a := range agreements {
		if next := nextInstalment(a, paid); a.Status == store.Current && next != nil && (c.Next == nil || next.Due.Before(c.Next.Due)) {
			c.Next = next
		}
		switch {
		case a.Status == store.Kept && a.Kind == store.Promise:
			c.PromisedSince = time.Time{}
		case a.Status == store.Kept:
			c.PromisedSince, c.PlanSpent = time.Time{}, false
		case a.Kind == store.Plan:
			c.PlanSpent = c.PlanSpent || paid > a.PaidBefore || s.Now().Sub(a.MadeAt) > secondThoughts
		case c.PromisedSince.IsZero():
			c.PromisedSince = a.MadeAt
		}
	}
	return c, err
}

func agreementsAndPaid(tx *store.Tx, accountID string) ([]store.Agreement, int64, error) {
	agreements, err := tx.Agreements(accountID)
	if err != nil {
		return nil, 0, err
	}
	paid, err := tx.Paid(accountID)
	return agreements, paid, err
}

// nextInstalment returns what is left of the first instalment that payments since the agreement do not cover.
func nextInstalment(a store.Agreement, paid int64) *policy.Instalment {
	paid -= a.PaidBefore
	for _, instalment := range a.Instalments {
		if paid < instalment.Amount.Minor {
			instalment.Amount.Minor -= max(paid, 0)
			return &instalment
		}
		paid -= instalment.Amount.Minor
	}
	return nil
}

// reviewAgreements marks as kept those that the ledger now covers.
func (s *Service) reviewAgreements(tx *store.Tx, accountID string) error {
	agreements, paid, err := agreementsAndPaid(tx, accountID)
	for i := 0; i < len(agreements) && err == nil; i++ {
		if a := agreements[i]; a.Status == store.Current && nextInstalment(a, paid) == nil {
			err = tx.SetAgreementStatus(a.ID, store.Kept)
		}
	}
	return err
}
