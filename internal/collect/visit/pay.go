package visit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Why a payment cannot begin.
var (
	ErrNotAmount    = errors.New("that is not an amount in the account's currency")
	ErrTooManyLinks = errors.New("the account has had all its links for today")
)

// OutOfRange is the error for an amount that the policy refuses.
type OutOfRange struct{ Least, Most policy.Money }

func (r OutOfRange) Error() string {
	return fmt.Sprintf("the amount must be from %s to %s", r.Least, r.Most)
}

// Pay returns the address of the payment page for an amount, as typed. It is
// empty if the visitor is not verified, or if no payment can be taken.
func (s *Service) Pay(ctx context.Context, who Visitor, accountID, typed string) (address string, view View, err error) {
	view, err = s.act(ctx, who, func(v *visit) error {
		if !v.verified {
			return nil
		}
		bill, err := v.bill(accountID)
		if err != nil || bill.Barred || bill.Balance.Minor <= 0 {
			return err
		}
		amount, err := v.allowed(bill, typed)
		if err != nil {
			return err
		}
		link, err := v.linkFor(bill, amount)
		address = s.Contact.PayURL(link.ID)
		return err
	})
	return address, view, err
}

func (v *visit) allowed(bill Bill, typed string) (policy.Money, error) {
	amount, err := (&cell.Amounts{Decimal: '.'}).Read(typed)
	if err != nil || !slices.Contains([]string{"", "$", bill.Balance.Currency}, amount.Currency) {
		return amount, ErrNotAmount
	}
	amount.Currency = bill.Balance.Currency
	offers := v.rules.OffersFor(bill.ID)
	if offers.Payment(bill.Balance, amount) == nil {
		return amount, nil
	}
	limits := OutOfRange{Least: policy.Money{Minor: 1, Currency: amount.Currency}, Most: bill.Balance}
	limits.Most.Minor = min(limits.Most.Minor, int64(offers.MaxPayment))
	if refusal := offers.Payment(bill.Balance, limits.Least); refusal != nil {
		limits.Least.Minor = min(max(refusal.Limit.Minor, int64(offers.MinPayment)), limits.Most.Minor)
	}
	return amount, limits
}

// linkFor makes a link, unless a live one asks for the same, as after a second press of the button.
func (v *visit) linkFor(bill Bill, amount policy.Money) (store.Link, error) {
	links, err := v.tx.Links(bill.ID)
	if err != nil {
		return store.Link{}, err
	}
	today := 0
	for _, link := range links {
		if link.Status == store.LinkLive && link.Amount == amount && link.ExpiresAt.After(v.now.Add(time.Hour)) {
			return link, nil
		}
		if !link.Reminder && v.now.Sub(link.CreatedAt) < 24*time.Hour {
			today++
		}
	}
	if today >= v.rules.Links.PerDay {
		return store.Link{}, ErrTooManyLinks
	}
	err = errors.Join(
		v.log(store.Event{Kind: string(dialog.LinkAgreed), AccountID: bill.ID, Amount: amount}),
		v.Payments.IssueLink(v.tx, payments.LinkRequest{AccountID: bill.ID, Channel: policy.Email, Address: v.email.Address, Amount: amount}),
	)
	if err != nil {
		return store.Link{}, err
	}
	if links, err = v.tx.Links(bill.ID); err != nil {
		return store.Link{}, err
	}
	return links[len(links)-1], nil
}
