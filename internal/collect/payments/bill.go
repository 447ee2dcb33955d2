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
	shown, err := store.Get(ctx, s.DB, func(tx *store.Tx) (Bill, error) {
		b, err := lockToken(tx, token)
		if err != nil {
			return Bill{}, err
		}
		standing, err := s.standing(tx, b)
		return Bill{Standing: standing, Amount: b.Amount, Reference: b.Reference}, err
	})
	if errors.Is(err, store.ErrNotFound) {
		return Bill{Standing: Missing}, nil
	}
	return shown, err
}

var standings = map[store.LinkStatus]Standing{
	store.LinkPaid: Paid, store.LinkCharging: Working, store.LinkUnknown: Unknown, store.LinkRetired: Retired,
}

func (s *Service) standing(tx *store.Tx, b bill) (Standing, error) {
	if b.Status != store.LinkLive {
		return standings[b.Status], nil
	}
	holds, err := tx.Holds(b.account.BorrowerID)
	if err != nil {
		return "", err
	}
	links, err := tx.Links(b.AccountID)
	if err != nil {
		return "", err
	}
	switch {
	case slices.Contains(holds.On(b.AccountID), policy.HoldPaymentUnknown):
		return Unknown, nil
	case Unsettled(links):
		return Working, nil
	case s.asksTooMuch(b.Link, b.account), s.Policy.BarsPayment(holds.On(b.AccountID)):
		return Retired, nil
	case !s.Now().Before(b.ExpiresAt):
		return Expired, nil
	}
	return Payable, nil
}
