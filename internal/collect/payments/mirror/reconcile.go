package mirror

import (
	"errors"
	"fmt"
	"slices"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// record acts on the result of a look-up that began when the mirror was m.
func (s *Service) record(tx *store.Tx, m store.Mirror, answer book.Record, failure error) error {
	account, err := tx.LockAccount(m.AccountID)
	if err != nil {
		return err
	}
	if latest, err := tx.Mirror(account.ID); err != nil || latest != m {
		return err // another look-up came back first, and may be the newer
	}
	m.AskedAt = s.Now()
	var theirs policy.Money
	if failure == nil {
		theirs, failure = policy.ParseMoney(answer.Balance, account.Balance.Currency)
	}
	if failure != nil {
		return errors.Join(tx.PutMirror(m), s.doubt(tx, account, failure))
	}
	links, err := tx.Links(account.ID)
	if err != nil {
		return err
	}
	// While a charge is unsettled, their balance may include a payment that the ledger has yet to.
	if !payments.Unsettled(links) && (!m.Answered || theirs.Minor != m.BalanceMinor) {
		if m.SeenPosting, err = s.reconcile(tx, account, theirs, m.SeenPosting); err != nil {
			return err
		}
		m.Answered, m.BalanceMinor = true, theirs.Minor
	}
	if err := tx.PutMirror(m); err != nil {
		return err
	}
	if held, err := unconfirmed(tx, account); err != nil || !held {
		return err
	}
	return tx.ResolveMatter(account, HoldUnconfirmed, s.Now())
}

func unconfirmed(tx *store.Tx, account store.Account) (bool, error) {
	holds, err := tx.Holds(account.BorrowerID)
	return slices.Contains(holds.On(account.ID), HoldUnconfirmed), err
}

// doubt stops a balance being asked for. An outage mends itself, but a missing account needs staff.
func (s *Service) doubt(tx *store.Tx, account store.Account, failure error) error {
	if err := s.hold(tx, account, HoldUnconfirmed); err != nil || !errors.Is(failure, ErrNoAccount) {
		return err
	}
	return s.openCase(tx, account, string(HoldUnconfirmed), "The billing system does not know this account.")
}

// reconcile moves the ledger to their balance, less what we moved and they have
// yet to record. It returns the last of our postings that they are known to have.
func (s *Service) reconcile(tx *store.Tx, account store.Account, theirs policy.Money, seen int64) (int64, error) {
	ours, err := tx.OwnMovements([]string{account.ID})
	if err != nil {
		return seen, err
	}
	unseen := slices.DeleteFunc(ours, func(m store.Movement) bool { return m.ID <= seen })
	var pending int64
	for _, m := range unseen {
		pending += m.Minor
	}
	upTo, rest := seen, pending
	for i := 0; i < len(unseen) && theirs.Minor+rest != account.Balance.Minor; i++ {
		upTo, rest = unseen[i].ID, rest-unseen[i].Minor
	}
	switch {
	case theirs.Minor+rest == account.Balance.Minor:
		return upTo, nil
	case pending == 0 || theirs.Minor <= 0:
		return upTo, s.moveTo(tx, account, theirs.Minor)
	}
	// Their balance has moved by something else, and may or may not include ours. Take the lower reading.
	lower := policy.Money{Minor: max(0, theirs.Minor+min(0, pending)), Currency: theirs.Currency}
	note := fmt.Sprintf("The billing system has %s, which may not include the %s that we collected, so the balance is now %s.",
		theirs, policy.Money{Minor: -pending, Currency: theirs.Currency}, lower)
	return seen, errors.Join(s.moveTo(tx, account, lower.Minor), s.hold(tx, account, policy.HoldReview), s.openCase(tx, account, "balance_ambiguous", note))
}

func (s *Service) moveTo(tx *store.Tx, account store.Account, minor int64) error {
	p := store.Posting{
		Source: store.SourceSnapshot, Reference: store.NewID(), Kind: store.Charge, AccountID: account.ID, At: s.Now(),
		Amount: policy.Money{Minor: minor - account.Balance.Minor, Currency: account.Balance.Currency},
	}
	if p.Amount.Minor == 0 {
		return nil
	}
	if p.Amount.Minor < 0 {
		p.Kind, p.Amount.Minor = store.Credit, -p.Amount.Minor
	}
	_, err := tx.Post(p)
	return err
}

func (s *Service) hold(tx *store.Tx, account store.Account, kind policy.Hold) error {
	return tx.PlaceHold(store.Hold{BorrowerID: account.BorrowerID, AccountID: account.ID, Kind: kind, PlacedAt: s.Now()})
}

func (s *Service) openCase(tx *store.Tx, account store.Account, kind, note string) error {
	return tx.OpenCase(store.Case{Kind: kind, BorrowerID: account.BorrowerID, AccountID: account.ID, Note: note, OpenedAt: s.Now()})
}
