package visit

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Dispute holds an account for staff. Like the other objections it needs no verification, since the email went to
// an address on file. With no accountID it is about the emailed account.
func (s *Service) Dispute(ctx context.Context, who Visitor, accountID string) (View, error) {
	return s.act(ctx, who, func(v *visit) error { return v.object(accountID, policy.HoldDispute) })
}

// AlreadyPaid is Dispute for a visitor who says that they have paid.
func (s *Service) AlreadyPaid(ctx context.Context, who Visitor, accountID string) (View, error) {
	return s.act(ctx, who, func(v *visit) error { return v.object(accountID, policy.HoldAlreadyPaid) })
}

func (v *visit) object(accountID string, kind policy.Hold) error {
	if accountID == "" {
		accountID = v.account.ID
	} else if _, err := v.bill(accountID); err != nil {
		return err
	}
	return v.hold(accountID, kind, string(kind))
}

// Stop ends all contact with the borrower, on every channel.
func (s *Service) Stop(ctx context.Context, who Visitor) (View, error) {
	return s.act(ctx, who, func(v *visit) error {
		return errors.Join(v.hold("", policy.HoldCease, "stopped_all"), s.optOut(v.tx, v.email))
	})
}

// hold places a hold and opens its case, unless the same one is in force.
func (v *visit) hold(accountID string, kind policy.Hold, matter string) error {
	holds, err := v.tx.Holds(v.borrower.ID)
	if err != nil || slices.Contains(holds.On(accountID), kind) {
		return err
	}
	about := cmp.Or(accountID, v.account.ID)
	return errors.Join(
		v.tx.PlaceHold(store.Hold{BorrowerID: v.borrower.ID, AccountID: accountID, Kind: kind, PlacedAt: v.now}),
		v.tx.OpenCase(store.Case{Kind: matter, BorrowerID: v.borrower.ID, AccountID: about, Party: v.email.Address, OpenedAt: v.now}),
		v.log(store.Event{Kind: string(dialog.Held), AccountID: accountID, Detail: string(kind)}),
		v.log(store.Event{Kind: string(dialog.CaseOpened), AccountID: about, Detail: matter}),
	)
}

// Unsubscribe stops email to the address that was sent a token. It asks for nothing else.
func (s *Service) Unsubscribe(ctx context.Context, token string) error {
	return s.Contact.DB.Write(ctx, func(tx *store.Tx) error {
		email, err := s.Contact.EmailOf(tx, contact.UnsubscribePage, token)
		if err != nil {
			return err
		}
		return s.optOut(tx, email)
	})
}

func (s *Service) optOut(tx *store.Tx, email store.Attempt) error {
	return s.Contact.Suppress(tx, store.Permission{Address: email.Address, Channel: policy.Email, Standing: store.OptedOut, Source: "asked"})
}
