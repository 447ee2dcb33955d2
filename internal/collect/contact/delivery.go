package contact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/settleline/settleline/internal/mail"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
	"github.com/settleline/settleline/telephony"
)

// TextProgressed acts on a text's delivery status.
func (s *Service) TextProgressed(ctx context.Context, status telephony.TextStatus) error {
	return s.settle(ctx, status.Ref, status.SID, func(tx *store.Tx, a *store.Attempt) error {
		if err := status.Err(); err != nil {
			return errors.Join(s.fail(tx, a, err), s.heedCarrier(tx, status.ErrorCode))
		}
		if status.Status == "delivered" {
			return s.delivered(tx, a)
		}
		a.Status, a.Outcome = store.AttemptSent, "sent"
		return tx.PutAttempt(*a)
	})
}

// heedCarrier acts on the delivery errors that are about us, not the recipient.
func (s *Service) heedCarrier(tx *store.Tx, code int) error {
	const filtered, unverifiedTollFree, unregistered = 30007, 30032, 30034
	switch code {
	case filtered:
		return s.openCase(tx, store.Attempt{Detail: "A carrier filtered a text as spam (Twilio error 30007)."}, "texts_filtered")
	case unverifiedTollFree, unregistered:
		note := fmt.Sprintf("Our number is not registered to send texts (Twilio error %d). Automatic texts are paused until outreach is switched on again.", code)
		return errors.Join(
			s.openCase(tx, store.Attempt{Detail: note}, "texts_unregistered"),
			changeSwitches(tx, s.Now(), func(sw *Switches) { sw.TextsPaused = true }),
		)
	}
	return nil
}

// EmailProgressed acts on a report from the mail service.
func (s *Service) EmailProgressed(ctx context.Context, report mail.Report) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		a, err := tx.LockAttempt(report.Ref)
		a.ProviderID = report.ID
		switch {
		case errors.Is(err, store.ErrNotFound):
			return nil
		case err != nil || a.Channel != policy.Email:
			return err
		case errors.Is(report.Err, mail.ErrComplained) || a.Status == store.AttemptFailed:
			return s.learn(tx, a, report.Err)
		case report.Err != nil: // a bounce may follow a delivery
			return s.fail(tx, &a, report.Err)
		case a.Status != store.AttemptDone:
			return s.delivered(tx, &a)
		}
		return nil
	})
}

func (s *Service) delivered(tx *store.Tx, a *store.Attempt) error {
	a.Status, a.Outcome = store.AttemptDone, "sent"
	return errors.Join(tx.PutAttempt(*a), log(tx, *a, "send_delivered", purposeOf(*a), s.Now()))
}

// CallProgressed acts on the status of a call.
func (s *Service) CallProgressed(ctx context.Context, status telephony.CallStatus) error {
	if status.Ref == "" && status.Status == "completed" {
		return s.DB.Write(ctx, func(tx *store.Tx) error { return s.bookInboundCall(tx, status.SID) })
	}
	return s.settle(ctx, status.Ref, status.SID, func(tx *store.Tx, a *store.Attempt) error {
		outcome, over := callOutcomes[status.Status]
		switch {
		case status.Status == "failed":
			return s.fail(tx, a, errors.New("the call could not be placed"))
		case !over:
			a.Status = store.AttemptSent
			return tx.PutAttempt(*a)
		}
		a.Status, a.Outcome = store.AttemptDone, cmp.Or(a.Outcome, outcome)
		return errors.Join(tx.PutAttempt(*a), log(tx, *a, "call_ended", a.Outcome, s.Now()))
	})
}

var callOutcomes = map[string]string{"completed": "answered", "busy": "busy", "no-answer": "no_answer", "canceled": "no_answer"}

// settle applies a callback, unless it is not ours or the attempt has already ended.
func (s *Service) settle(ctx context.Context, ref, sid string, apply func(*store.Tx, *store.Attempt) error) error {
	if ref == "" {
		return nil
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		a, err := tx.LockAttempt(ref)
		switch {
		case errors.Is(err, store.ErrNotFound):
			return nil
		case err != nil || a.Status == store.AttemptDone || a.Status == store.AttemptFailed:
			return err
		}
		a.ProviderID = sid
		return apply(tx, &a)
	})
}

// fail records a send that did not arrive.
func (s *Service) fail(tx *store.Tx, a *store.Attempt, cause error) error {
	s.Logger.Warn("send failed", "attempt", a.ID, "channel", a.Channel, "purpose", a.Purpose)
	a.Status, a.Outcome, a.Detail = store.AttemptFailed, "", cause.Error()
	if err := errors.Join(tx.PutAttempt(*a), log(tx, *a, "send_failed", purposeOf(*a), s.Now()), s.learn(tx, *a, cause)); err != nil {
		return err
	}
	return s.linkUndelivered(tx, *a)
}

// learn records what a failure shows of the address.
func (s *Service) learn(tx *store.Tx, a store.Attempt, cause error) error {
	learnt := store.Permission{Address: a.Address, Channel: a.Channel, Source: "carrier"}
	switch {
	case errors.Is(cause, telephony.ErrOptedOut), errors.Is(cause, mail.ErrComplained):
		learnt.Standing = store.OptedOut
	case errors.Is(cause, telephony.ErrUnreachable), errors.Is(cause, mail.ErrBounced):
		learnt.Standing = store.Unreachable
	default:
		return nil
	}
	return s.Suppress(tx, learnt)
}

// linkUndelivered sends a link by email when its text did not arrive. Failing
// that it tells staff, and the borrower if a text without a link can reach them.
func (s *Service) linkUndelivered(tx *store.Tx, a store.Attempt) error {
	if a.Purpose != policy.RequestedLink {
		return nil
	}
	if link, err := tx.Link(a.LinkID); err != nil || link.Channel == policy.Email {
		return err // it was agreed on the email's own page, which went straight to it
	}
	if a.Channel == policy.SMS {
		email, err := s.LinkEmail(tx, a.BorrowerID)
		if err != nil {
			return err
		}
		if email != "" {
			a.Address, a.Detail, a.ProviderID, a.SentAt = email, "", "", time.Time{}
			return Queue(tx, a, s.Now())
		}
	}
	err := errors.Join(tx.MarkLinkUndelivered(a.LinkID), s.openCase(tx, a, "link_undelivered"))
	if err != nil || a.Status == store.AttemptRefused {
		return err
	}
	tell := store.Attempt{
		Purpose: policy.Reply, Address: a.Address, Notice: "text_link_failed",
		BorrowerID: a.BorrowerID, AccountID: a.AccountID, ConversationID: a.ConversationID,
	}
	if thread, err := tx.Conversation(a.ConversationID); err == nil && thread.Channel == policy.SMS {
		tell.Address = thread.Party
	}
	if store.IsEmail(tell.Address) {
		return nil
	}
	return Queue(tx, tell, s.Now())
}

func (s *Service) openCase(tx *store.Tx, a store.Attempt, kind string) error {
	return tx.OpenCase(store.Case{
		Kind: kind, BorrowerID: a.BorrowerID, AccountID: a.AccountID, ConversationID: a.ConversationID,
		Party: a.Address, Note: a.Detail, OpenedAt: s.Now(),
	})
}

// callbackWait is how long a callback has to settle a send whose outcome is unknown.
const callbackWait = 10 * time.Minute

// Sweep gives up on sends that a crash or a time-out left unknown. None is sent
// again; a link among them goes to staff.
func (s *Service) Sweep(ctx context.Context) error {
	for _, status := range []store.AttemptStatus{store.AttemptSending, store.AttemptUnknown} {
		stuck, err := store.Get(ctx, s.DB, func(tx *store.Tx) ([]store.Attempt, error) {
			return tx.AttemptsIn(status, s.Now().Add(-callbackWait))
		})
		for i := 0; i < len(stuck) && err == nil; i++ {
			err = s.DB.Write(ctx, func(tx *store.Tx) error { return s.giveUp(tx, stuck[i]) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) giveUp(tx *store.Tx, seen store.Attempt) error {
	a, err := tx.LockAttempt(seen.ID)
	if err != nil || a.Status != seen.Status {
		return err
	}
	a.Status, a.Detail = store.AttemptLost, "the carrier never said whether this was sent"
	if err := errors.Join(tx.PutAttempt(a), log(tx, a, "send_lost", purposeOf(a), s.Now())); err != nil || a.LinkID == "" {
		return err
	}
	if link, err := tx.Link(a.LinkID); err != nil || link.Status != store.LinkLive {
		return err
	}
	return s.openCase(tx, a, "link_unconfirmed")
}
