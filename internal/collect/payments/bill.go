package payments

import (
	"context"
	"errors"
	"slices"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Bill is all that the holder of a link may see.
type Bill struct {
	Standing Standing
	Amount   policy.Money
	// Reference is the transaction ID, once paid.
	Reference string
}

// Standing is what can be done with a link.
type Standing string

// The standings of a link.
const (
	Payable Standing = "payable"
	Paid    Standing = "paid"
	Working Standing = "working"
	Unknown Standing = "unknown"
	Expired Standing = "expired"
	Retired Standing = "retired"
	Missing Standing = "missing"
)

// Bill describes the link that a token opens, and changes nothing.
func (s *Service) Bill(ctx context.Context, token string) (Bill, error) {
	bill, err := store.Get(ctx, s.DB, func(tx *store.Tx) (Bill, error) {
		link, account, err := lockLink(tx, token)
		if err != nil {
			return Bill{}, err
		}
		standing, err := s.standing(tx, link, account)
		return Bill{Standing: standing, Amount: link.Amount, Reference: link.Reference}, err
	})
	if errors.Is(err, store.ErrNotFound) {
		return Bill{Standing: Missing}, nil
	}
	return bill, err
}

// lockLink returns a link and its account as they are once the borrower's lock is held.
func lockLink(tx *store.Tx, token string) (store.Link, store.Account, error) {
	link, err := tx.LinkByToken(token)
	if err != nil {
		return link, store.Account{}, err
	}
	account, err := tx.LockAccount(link.AccountID)
	if err != nil {
		return link, account, err
	}
	link, err = tx.Link(link.ID)
	return link, account, err
}

func (s *Service) standing(tx *store.Tx, link store.Link, account store.Account) (Standing, error) {
	if link.Status != store.LinkLive {
		return map[store.LinkStatus]Standing{
			store.LinkPaid: Paid, store.LinkCharging: Working, store.LinkUnknown: Unknown, store.LinkRetired: Retired,
		}[link.Status], nil
	}
	holds, err := tx.Holds(account.BorrowerID)
	if err != nil {
		return "", err
	}
	links, err := tx.Links(account.ID)
	if err != nil {
		return "", err
	}
	inAdvance := account.Balance.Minor <= 0 && s.Policy.OffersFor(account.ID).PayZeroBalance
	switch {
	case slices.Contains(holds.On(account.ID), policy.HoldPaymentUnknown):
		return Unknown, nil
	case slices.ContainsFunc(links, func(l store.Link) bool { return l.Status == store.LinkCharging }):
		return Working, nil
	case !s.Now().Before(link.ExpiresAt):
		return Expired, nil
	case link.Amount.Minor > account.Balance.Minor && !inAdvance, s.Policy.BarsPayment(holds.On(account.ID)):
		return Retired, nil
	}
	return Payable, nil
}
