package payments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// News is something that the processor has vouched for. At most one field is set.
type News struct {
	Session  *Session
	Clawback *store.Clawback
}

// Hear acts on news, and ignores what is not about our own payments. News only
// ever moves a record forward, so its order and repeats make no difference.
func (s *Service) Hear(ctx context.Context, news News) error {
	switch {
	case news.Session != nil:
		return s.DB.Write(ctx, func(tx *store.Tx) error { return s.hearSession(tx, *news.Session) })
	case news.Clawback != nil:
		return s.DB.Write(ctx, func(tx *store.Tx) error { return s.hearClawback(tx, *news.Clawback) })
	}
	return nil
}

var checkoutOrder = []store.CheckoutStatus{
	store.CheckoutNew, store.CheckoutOpen, store.CheckoutExpired, store.CheckoutPending, store.CheckoutFailed, store.CheckoutPaid,
}

// lockCheckout returns a checkout and its link as they are once the borrower's lock is held.
func lockCheckout(tx *store.Tx, c store.Checkout) (bill, store.Checkout, error) {
	b, err := lockLink(tx, c.LinkID)
	if err != nil {
		return b, c, err
	}
	c, err = tx.Checkout(c.ID)
	return b, c, err
}

func (s *Service) hearSession(tx *store.Tx, session Session) error {
	// The payment is locked first, so that it and a clawback of it cannot miss each other.
	if err := tx.Lock(session.PaymentID); err != nil {
		return err
	}
	c, err := tx.CheckoutOfSession(session.ID, session.CheckoutID)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	b, c, err := lockCheckout(tx, c)
	if err != nil {
		return err
	}
	c.SessionID, c.CheckedAt = session.ID, s.Now()
	if slices.Index(checkoutOrder, session.Status) <= slices.Index(checkoutOrder, c.Status) {
		return tx.PutCheckout(c)
	}
	c.Status, c.URL, c.PaymentID = session.Status, session.URL, cmp.Or(session.PaymentID, c.PaymentID)
	if err := tx.PutCheckout(c); err != nil {
		return err
	}
	switch {
	case c.Status == store.CheckoutPaid:
		return s.recordPaid(tx, b, c, session.Amount)
	case b.Status == store.LinkPaid, b.Status == store.LinkUnknown:
		return nil
	case c.Status == store.CheckoutPending:
		b.Status = store.LinkCharging
		return errors.Join(tx.UpdateLink(b.Link, s.Now()), s.log(tx, b, "payment_pending"))
	case c.Status == store.CheckoutFailed:
		return s.recordFailed(tx, b)
	}
	return nil
}

// recordPaid books whatever arrived, even through a link that was retired.
func (s *Service) recordPaid(tx *store.Tx, b bill, c store.Checkout, paid policy.Money) error {
	if paid.Currency != b.Amount.Currency || paid.Minor <= 0 || c.PaymentID == "" {
		return s.markUnknown(tx, b, fmt.Sprintf("Session %s asked for %s, and reports %s paid.", c.SessionID, b.Amount, paid))
	}
	if booked, err := s.credit(tx, b, c.PaymentID, paid); err != nil || !booked {
		return err
	}
	if paid != b.Amount {
		if err := s.openCase(tx, b, "payment_differs", fmt.Sprintf("The link asked for %s, and %s was paid.", b.Amount, paid)); err != nil {
			return err
		}
	}
	if fee := (policy.Money{Minor: min(c.CommissionMinor, paid.Minor), Currency: paid.Currency}); fee.Minor > 0 {
		if _, err := tx.Post(s.posting(b, store.CommissionFee, "commission on "+c.PaymentID, fee)); err != nil {
			return err
		}
	}
	return s.bookClawbacks(tx, c)
}

// recordFailed tells a borrower who thinks that they have paid, and lets them try again.
func (s *Service) recordFailed(tx *store.Tx, b bill) error {
	if err := s.notify(tx, b, "text_payment_failed", store.Vars{"amount": b.Amount.String()}); err != nil {
		return err
	}
	if b.Status == store.LinkRetired {
		return s.log(tx, b, "payment_declined")
	}
	return s.recordDecline(tx, b, &Decline{Code: "delayed_payment_failed"})
}

func (s *Service) hearClawback(tx *store.Tx, clawback store.Clawback) error {
	if err := tx.Lock(clawback.PaymentID); err != nil {
		return err
	}
	if err := tx.NoteClawback(clawback, s.Now()); err != nil {
		return err
	}
	c, err := tx.CheckoutOfPayment(clawback.PaymentID)
	if errors.Is(err, store.ErrNotFound) {
		return nil // it is booked with its payment, if that proves to be ours
	} else if err != nil {
		return err
	}
	return s.bookClawbacks(tx, c)
}

// bookClawbacks books as much of each refund and dispute of a checkout's payment as has happened.
func (s *Service) bookClawbacks(tx *store.Tx, c store.Checkout) error {
	b, err := lockLink(tx, c.LinkID)
	if err != nil {
		return err
	}
	clawbacks, err := tx.Clawbacks(c.PaymentID)
	for i := 0; i < len(clawbacks) && err == nil; i++ {
		if err = s.postClawback(tx, b, clawbacks[i]); err == nil && !clawbacks[i].Referred {
			err = s.referClawback(tx, b, clawbacks[i])
		}
	}
	if err != nil {
		return err
	}
	return s.review(tx, b.AccountID)
}

func (s *Service) postClawback(tx *store.Tx, b bill, c store.Clawback) error {
	if b.Status != store.LinkPaid || c.Amount.Currency != b.Amount.Currency {
		return nil // staff are told, and nothing can be booked
	}
	b.Amount = c.Amount
	steps := []store.Posting{s.posting(b, c.Kind, c.ID, c.Amount), s.posting(b, store.Reinstatement, "undoing "+c.ID, c.Amount)}
	for _, step := range steps[:c.Stage] {
		booked, err := tx.Post(step)
		if err == nil && booked {
			err = s.log(tx, b, "payment_"+string(step.Kind))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// referClawback keeps money that was given back or disputed from being chased before staff have seen it.
func (s *Service) referClawback(tx *store.Tx, b bill, c store.Clawback) error {
	account, err := tx.Account(b.AccountID)
	if err != nil {
		return err
	}
	kind, hold := "payment_disputed", policy.HoldDispute
	if c.Kind == store.Refund {
		kind, hold = "payment_refunded", policy.HoldReview
		if account.Balance.Minor <= 0 && c.Stage == store.ClawbackTaken && c.Amount.Currency == account.Balance.Currency {
			return tx.MarkClawbackReferred(c.ID) // an overpayment was returned
		}
	}
	return errors.Join(
		tx.MarkClawbackReferred(c.ID),
		s.hold(tx, b, hold),
		s.openCase(tx, b, kind, fmt.Sprintf("%s of payment %s is the subject of %s %s.", c.Amount, c.PaymentID, c.Kind, c.ID)),
	)
}
