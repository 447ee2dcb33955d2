package contact

import (
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Blocks is the gate: it returns every rule that forbids an attempt now.
// Everything that leaves passes it, replies in TwiML included.
func (s *Service) Blocks(tx *store.Tx, a store.Attempt) ([]policy.Rule, error) {
	to, err := tx.Address(a.Address)
	if err != nil {
		return nil, err
	}
	send := policy.Send{Purpose: a.Purpose, Channel: a.Channel, To: to}
	if a.Purpose == policy.Outreach {
		if err := describeDebt(tx, a.AccountID, &send); err != nil {
			return nil, err
		}
	}
	return s.Policy.Blocks(send, s.Now()), nil
}

func describeDebt(tx *store.Tx, accountID string, send *policy.Send) error {
	account, err := tx.Account(accountID)
	if err != nil {
		return err
	}
	borrower, err := tx.Borrower(account.BorrowerID)
	if err != nil {
		return err
	}
	holds, err := tx.Holds(borrower.ID)
	send.Balance, send.Holds, send.Zones = account.Balance, holds.On(accountID), policy.Zones(borrower.TimeZone, borrower.Phones())
	return err
}
