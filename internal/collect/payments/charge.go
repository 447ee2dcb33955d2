package payments

import (
	"context"
	"errors"
	"log/slog"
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

// LogValue does the same for structured logs.
func (c Card) LogValue() slog.Value { return slog.StringValue(c.String()) }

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
	if err := s.DB.Write(ctx, func(tx *store.Tx) error { return s.recordCharge(tx, link.ID, reference, chargeErr) }); err != nil {
		return Bill{}, err
	}
	return s.billAfter(ctx, token, chargeErr)
}

// billAfter returns a bill, with the failure of an attempt to pay if another can be made.
func (s *Service) billAfter(ctx context.Context, token string, failure error) (Bill, error) {
	shown, err := s.Bill(ctx, token)
	if err == nil && shown.Standing == Payable {
		err = failure
	}
	return shown, err
}

// claim rechecks the link and the balance under the lock, and marks the link as being charged.
func (s *Service) claim(ctx context.Context, token string) (b bill, claimed bool, err error) {
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		if b, err = lockToken(tx, token); err != nil {
			return err
		}
		standing, err := s.standing(tx, b)
		if claimed = err == nil && standing == Payable; !claimed {
			return err
		}
		b.Status = store.LinkCharging
		return tx.UpdateLink(b.Link, s.Now())
	})
	return b, claimed, err
}

func (s *Service) recordCharge(tx *store.Tx, linkID, reference string, chargeErr error) error {
	b, err := lockLink(tx, linkID)
	if err != nil {
		return err
	}
	decline, declined := errors.AsType[*Decline](chargeErr)
	switch {
	case declined:
		return s.recordDecline(tx, b, decline)
	case errors.Is(chargeErr, ErrNotCharged):
		s.Logger.Warn("a card could not be sent to the processor", "link", b.ID, "error", chargeErr)
		return s.release(tx, b.Link)
	case chargeErr != nil:
		return s.markUnknown(tx, b, mayHaveGone(b))
	}
	if booked, err := s.credit(tx, b, reference, b.Amount); err != nil || booked {
		return err
	}
	return s.markUnknown(tx, b, mayHaveGone(b)+" The processor gave it an earlier payment's ID.")
}

func mayHaveGone(b bill) string {
	return "A charge of " + b.Amount.String() + " may have gone through."
}

func (s *Service) recordDecline(tx *store.Tx, b bill, decline *Decline) error {
	if err := s.log(tx, b, "payment_declined"); err != nil {
		return err
	}
	if b.Declines++; b.Declines < mostDeclines && !decline.Final {
		return s.release(tx, b.Link)
	}
	return errors.Join(s.retire(tx, b.Link), s.openCase(tx, b, "payment_declined", decline.Code))
}
