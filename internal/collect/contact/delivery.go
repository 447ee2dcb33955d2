package contact

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
	"github.com/settleline/settleline/telephony"
)

// TextProgressed acts on a text's delivery status.
func (s *Service) TextProgressed(ctx context.Context, status telephony.TextStatus) error {
	return s.settle(ctx, status.Ref, status.SID, func(tx *store.Tx, a *store.Attempt) error {
		if err := status.Err(); err != nil {
			return s.fail(tx, a, err)
		}
		if a.Status, a.Outcome = store.AttemptSent, "sent"; status.Status == "delivered" {
			a.Status = store.AttemptDone
		}
		return tx.PutAttempt(*a)
	})
}

// CallProgressed acts on the status of a call that we placed.
func (s *Service) CallProgressed(ctx context.Context, status telephony.CallStatus) error {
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

// fail records a send that did not arrive, and learns what it can about the address.
func (s *Service) fail(tx *store.Tx, a *store.Attempt, cause error) error {
	s.Logger.Warn("send failed", "attempt", a.ID, "channel", a.Channel, "purpose", a.Purpose)
	a.Status, a.Outcome, a.Detail = store.AttemptFailed, "", cause.Error()
	if err := errors.Join(tx.PutAttempt(*a), log(tx, *a, "send_failed", string(a.Purpose), s.Now())); err != nil {
		return err
	}
	for standing, sign := range map[store.Standing]error{store.OptedOut: telephony.ErrOptedOut, store.Unreachable: telephony.ErrUnreachable} {
		if !errors.Is(cause, sign) {
			continue
		}
		learnt := store.Permission{Address: a.Address, Channel: a.Channel, Standing: standing, Source: "carrier", At: s.Now()}
		if _, err := tx.AddPermission(learnt); err != nil {
			return err
		}
	}
	return s.linkUndelivered(tx, *a)
}

// linkUndelivered tells staff, and the borrower if a text without a link can reach them.
func (s *Service) linkUndelivered(tx *store.Tx, a store.Attempt) error {
	if a.Purpose != policy.RequestedLink {
		return nil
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
	if err := errors.Join(tx.PutAttempt(a), log(tx, a, "send_lost", string(a.Purpose), s.Now())); err != nil || a.LinkID == "" {
		return err
	}
	if link, err := tx.Link(a.LinkID); err != nil || link.Status != store.LinkLive {
		return err
	}
	return s.openCase(tx, a, "link_unconfirmed")
}
