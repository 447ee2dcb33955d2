package payments

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

const longestSchedule = 36

// Agree records a promise or a plan in place of any current one of its kind, and
// confirms it in writing. The caller holds the borrower's lock, and has put the
// terms to policy.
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
	agreement := store.Agreement{
		ID: store.NewID(), AccountID: accountID, Kind: kind, Status: store.Current, Address: address,
		Balance: account.Balance, PaidBefore: paid, MadeAt: s.Now(), Instalments: instalments,
	}
	if err := tx.AddAgreement(agreement); err != nil || address == "" {
		return err
	}
	notice, vars := s.confirmation(agreement)
	return s.notify(tx, bill{store.Link{Address: address}, account}, notice, vars)
}

func (s *Service) confirmation(a store.Agreement) (notice string, vars store.Vars) {
	if last := a.Instalments[len(a.Instalments)-1]; a.Kind == store.Promise {
		return "text_promise", store.Vars{"amount": last.Amount.String(), "date": wording.Day(last.Due, s.Now())}
	}
	total, schedule := policy.Money{Currency: a.Balance.Currency}, make([]string, len(a.Instalments))
	for i, instalment := range a.Instalments {
		total.Minor += instalment.Amount.Minor
		schedule[i] = instalment.Due.Format("Jan 2 ") + instalment.Amount.String()
	}
	// A text holds 1,600 characters. The payments left out are all alike, and evenly spaced.
	if len(schedule) > longestSchedule {
		schedule = slices.Replace(schedule, longestSchedule-1, len(schedule)-1, "...")
	}
	return "text_plan", store.Vars{"total": total.String(), "count": strconv.Itoa(len(a.Instalments)), "schedule": strings.Join(schedule, "; ")}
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
	const secondThoughts = day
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
