package payments

import (
	"context"
	"errors"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Card is passed to the processor, and is never stored, logged or echoed.
type Card struct {
	Holder, Number, CVV     string
	ExpiryMonth, ExpiryYear int
}

// String keeps a card out of any log that it strays into.
func (Card) String() string { return "[card]" }

// CardProcessor charges a card. Any error but a Decline or ErrNotCharged leaves the outcome unknown.
type CardProcessor interface {
	Charge(ctx context.Context, accountID string, amount policy.Money, card Card) (reference string, err error)
}

// ErrNotCharged means that the request surely never reached the processor.
var ErrNotCharged = errors.New("the processor could not be reached")

// Decline is a processor's refusal.
type Decline struct {
	Code string
	// Field is the form field at fault, if one is.
	Field string
	// Final reports that no card could pay this link.
	Final bool
}

func (d *Decline) Error() string { return "declined: " + d.Code }

const (
	mostDeclines  = 3
	chargeTimeout = 20 * time.Second
)

// PayByCard charges a link at most once, however many ask at the same moment.
// It returns the bill as it then stands, with a *Decline or ErrNotCharged if
// nothing was taken.
func (s *Service) PayByCard(ctx context.Context, token string, card Card) (Bill, error) {
	link, claimed, err := s.claim(ctx, token)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return Bill{}, err
	}
	if !claimed {
		return s.Bill(ctx, token)
	}

	// A closed browser must not abandon a charge that is under way.
	ctx = context.WithoutCancel(ctx)
	charging, cancel := context.WithTimeout(ctx, chargeTimeout)
	defer cancel()
	reference, chargeErr := s.Cards.Charge(charging, link.AccountID, link.Amount, card)
	if err := s.DB.Write(ctx, func(tx *store.Tx) error { return s.recordCharge(tx, token, reference, chargeErr) }); err != nil {
		return Bill{}, err
	}
	bill, err := s.Bill(ctx, token)
	if err == nil && bill.Standing == Payable {
		err = chargeErr
	}
	return bill, err
}

// claim rechecks the link and the balance under the lock, and marks the link as being charged.
func (s *Service) claim(ctx context.Context, token string) (link store.Link, claimed bool, err error) {
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		var account store.Account
		if link, account, err = lockLink(tx, token); err != nil {
			return err
		}
		standing, err := s.standing(tx, link, account)
		if claimed = err == nil && standing == Payable; !claimed {
			return err
		}
		link.Status = store.LinkCharging
		return tx.UpdateLink(link, s.Now())
	})
	return link, claimed, err
}

func (s *Service) recordCharge(tx *store.Tx, token, reference string, chargeErr error) error {
	link, account, err := lockLink(tx, token)
	if err != nil {
		return err
	}
	decline, declined := errors.AsType[*Decline](chargeErr)
	switch {
	case chargeErr == nil:
		return s.credit(tx, link, account, reference)
	case !declined && !errors.Is(chargeErr, ErrNotCharged):
		return s.markUnknown(tx, link, account)
	}

	links, err := tx.Links(account.ID)
	if err != nil {
		return err
	}
	if link.Status = store.LinkLive; links[len(links)-1].ID != link.ID {
		link.Status = store.LinkRetired // a newer one was made meanwhile
	}
	if !declined {
		return tx.UpdateLink(link, s.Now())
	}
	if link.Declines++; link.Declines >= mostDeclines || decline.Final {
		link.Status = store.LinkRetired
		err = s.openCase(tx, link, account, "payment_declined", decline.Code)
	}
	return errors.Join(err, tx.UpdateLink(link, s.Now()), s.log(tx, link, account, "payment_declined"))
}

// markUnknown blocks further payment on the account until staff have found out what happened.
func (s *Service) markUnknown(tx *store.Tx, link store.Link, account store.Account) error {
	s.Logger.Error("a charge's outcome is unknown", "link", link.ID)
	link.Status = store.LinkUnknown
	return errors.Join(
		tx.UpdateLink(link, s.Now()),
		tx.PlaceHold(store.Hold{BorrowerID: account.BorrowerID, AccountID: account.ID, Kind: policy.HoldPaymentUnknown, PlacedAt: s.Now()}),
		s.openCase(tx, link, account, "payment_unknown", "A charge of "+link.Amount.String()+" may have gone through."),
		s.log(tx, link, account, "payment_unknown"),
	)
}

func (s *Service) openCase(tx *store.Tx, link store.Link, account store.Account, kind, note string) error {
	return tx.OpenCase(store.Case{
		Kind: kind, BorrowerID: account.BorrowerID, AccountID: account.ID, ConversationID: link.ConversationID,
		Party: link.Address, Note: note, OpenedAt: s.Now(),
	})
}

// Sweep marks as unknown the charges that a crash left unfinished.
func (s *Service) Sweep(ctx context.Context) error {
	stuck, err := store.Get(ctx, s.DB, func(tx *store.Tx) ([]store.Link, error) {
		return tx.LinksIn(store.LinkCharging, s.Now().Add(-3*chargeTimeout))
	})
	for i := 0; i < len(stuck) && err == nil; i++ {
		err = s.DB.Write(ctx, func(tx *store.Tx) error {
			link, account, err := lockLink(tx, s.DB.LinkToken(stuck[i].ID))
			if err != nil || link.Status != store.LinkCharging {
				return err
			}
			return s.markUnknown(tx, link, account)
		})
	}
	return err
}
