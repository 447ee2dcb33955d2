package contact

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/mail"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
	"github.com/settleline/settleline/telephony"
)

// ErrLater means that nothing was sent, and the attempt should be dispatched again soon.
var ErrLater = errors.New("the carrier is busy")

// Deferral is the error for an attempt that stays queued until its turn or its hour comes.
type Deferral struct {
	Until time.Time
	// paced reports that it waits for its channel, as all behind it will.
	paced bool
}

func (d Deferral) Error() string { return "it waits until " + d.Until.Format(time.RFC3339) }

// Undelivered is the error for a send that the carrier refused, or may or may not have made.
type Undelivered struct {
	error
	// Refused reports that nothing left, so that another try cannot send twice.
	Refused bool
}

func (u Undelivered) Unwrap() error { return u.error }

const (
	// ClosingMargin is how long before the hours close the planner stops, and the longest that outreach may wait at Twilio.
	ClosingMargin = 5 * time.Minute
	// mostBusy is how long a busy carrier is retried, and how long the planner's choice stays good.
	mostBusy = time.Hour
)

// ticket is the gate's answer to a queued attempt.
type ticket struct {
	// granted lets it leave, and a text may wait at Twilio for validFor.
	granted  bool
	validFor time.Duration
	// denial is a *Refusal or a Deferral.
	denial error
}

// Dispatch sends a queued attempt, and returns it as it then stands. It is
// safe to repeat: an attempt that has left the queue is not sent again.
func (s *Service) Dispatch(ctx context.Context, id string) (a store.Attempt, err error) {
	var t ticket
	err = s.DB.Write(ctx, func(tx *store.Tx) (err error) {
		t = ticket{}
		if a, err = tx.LockAttempt(id); err == nil && a.Status == store.AttemptQueued {
			t, err = s.claim(tx, &a)
		}
		return err
	})
	if err != nil {
		return a, err
	} else if !t.granted {
		return a, t.denial
	}

	// From here the outcome must be recorded, whatever becomes of the caller.
	ctx = context.WithoutCancel(ctx)
	sid, sendErr := s.send(ctx, a, t.validFor)
	err = s.DB.Write(ctx, func(tx *store.Tx) (err error) {
		if a, err = tx.LockAttempt(id); err != nil {
			return err
		}
		return s.recordResult(tx, &a, sid, sendErr)
	})
	switch {
	case err != nil || sendErr == nil:
		return a, err
	case a.Status == store.AttemptQueued:
		return a, ErrLater
	}
	return a, Undelivered{sendErr, a.Status == store.AttemptFailed}
}

// claim marks an attempt as leaving or as refused, or leaves it queued.
func (s *Service) claim(tx *store.Tx, a *store.Attempt) (ticket, error) {
	now := s.Now()
	if a.DueAt.After(now) {
		return ticket{denial: Deferral{Until: a.DueAt}}, nil
	}
	send, rules, err := s.judge(tx, *a)
	if err != nil {
		return ticket{}, err
	}
	faults, err := s.inspect(tx, *a)
	if err != nil {
		return ticket{}, err
	}
	if a.Automatic && now.Sub(a.CreatedAt) > mostBusy {
		faults = append(faults, "outreach.late")
	}
	if len(rules) > 0 && len(faults) == 0 && isReminder(*a) {
		if until, ok := s.reminderTime(send, rules, now); ok {
			a.DueAt = until
			return ticket{denial: Deferral{Until: until}}, tx.PutAttempt(*a)
		}
	}
	if rules = append(rules, faults...); len(rules) > 0 {
		return s.refuse(tx, a, rules)
	}
	if turn, err := s.takeTurn(tx, *a, now); err != nil || turn.After(now) {
		return ticket{denial: Deferral{Until: turn, paced: true}}, err
	}
	a.Status, a.SentAt = store.AttemptSending, now
	return ticket{granted: true, validFor: s.validity(send, now)}, tx.PutAttempt(*a)
}

// reminderTime returns when to try a blocked reminder again, if waiting can help.
func (s *Service) reminderTime(send policy.Send, rules []policy.Rule, now time.Time) (time.Time, bool) {
	if slices.Contains(rules, RuleStopped) {
		now = now.Add(ClosingMargin)
	}
	until, ok := s.Policy.NextAllowed(send, now)
	return until, ok && until.After(s.Now())
}

// validity keeps an outreach text from waiting in Twilio's queue into quiet hours, which begin on the minute.
func (s *Service) validity(send policy.Send, now time.Time) time.Duration {
	if send.Purpose != policy.Outreach {
		return 0
	}
	end := now.Truncate(time.Minute).Add(time.Minute)
	for end.Add(time.Minute).Sub(now) <= ClosingMargin && len(s.Policy.Blocks(send, end)) == 0 {
		end = end.Add(time.Minute)
	}
	return end.Sub(now)
}

func (s *Service) refuse(tx *store.Tx, a *store.Attempt, rules []policy.Rule) (ticket, error) {
	refusal := &Refusal{rules}
	a.Status, a.Detail = store.AttemptRefused, refusal.ids()
	if err := errors.Join(tx.PutAttempt(*a), log(tx, *a, "send_refused", a.Detail, s.Now())); err != nil {
		return ticket{}, err
	}
	return ticket{denial: refusal}, s.linkUndelivered(tx, *a)
}

func (s *Service) send(ctx context.Context, a store.Attempt, validFor time.Duration) (sid string, err error) {
	switch a.Channel {
	case policy.Voice:
		return s.Carrier.Call(ctx, a.Address, a.ID)
	case policy.Email:
		return s.Mailer.Send(ctx, s.email(a))
	default:
		return s.Carrier.Text(ctx, a.Address, s.text(a), a.ID, validFor)
	}
}

func (s *Service) recordResult(tx *store.Tx, a *store.Attempt, sid string, sendErr error) error {
	busy := errors.Is(sendErr, telephony.ErrBusy) || errors.Is(sendErr, mail.ErrBusy)
	unknown := errors.Is(sendErr, telephony.ErrOutcomeUnknown) || errors.Is(sendErr, mail.ErrOutcomeUnknown)
	switch {
	case a.Status != store.AttemptSending: // a callback came first
		return s.departed(tx, *a, "send_sent")
	case sendErr == nil:
		a.Status, a.ProviderID = store.AttemptSent, sid
		if a.Channel != policy.Voice {
			a.Outcome = "sent"
		}
	case busy && s.Now().Sub(a.CreatedAt) < mostBusy || busy && s.Now().Sub(a.DueAt) < mostBusy:
		a.Status, a.SentAt = store.AttemptQueued, time.Time{}
		return tx.PutAttempt(*a)
	case unknown:
		a.Status = store.AttemptUnknown
	default:
		return s.fail(tx, a, sendErr)
	}
	return errors.Join(tx.PutAttempt(*a), s.departed(tx, *a, "send_"+string(a.Status)))
}

// departed logs an attempt at the moment that the gate let it out, and books its cost.
func (s *Service) departed(tx *store.Tx, a store.Attempt, kind string) error {
	return errors.Join(log(tx, a, kind, purposeOf(a), a.SentAt), s.BookCost(tx, a.Channel, a.ID, a.AccountID))
}

// Flush dispatches all that is due, for a host that runs no workers. What waits for its turn or its hour stays queued.
func (s *Service) Flush(ctx context.Context) error {
	for moved := true; moved; {
		queued, err := store.Get(ctx, s.DB, func(tx *store.Tx) ([]store.Attempt, error) {
			return tx.AttemptsIn(store.AttemptQueued, s.Now())
		})
		if err != nil {
			return err
		}
		if moved, err = s.dispatchEach(ctx, queued); err != nil {
			return fmt.Errorf("sending: %w", err)
		}
	}
	return nil
}

func (s *Service) dispatchEach(ctx context.Context, queued []store.Attempt) (moved bool, err error) {
	full := map[policy.Channel]bool{}
	for _, a := range queued {
		if a.DueAt.After(s.Now()) || a.Automatic && full[a.Channel] {
			continue
		}
		_, err := s.Dispatch(ctx, a.ID)
		if deferral, ok := errors.AsType[Deferral](err); ok {
			full[a.Channel] = full[a.Channel] || deferral.paced
		} else if moved = true; !Settled(err) {
			return moved, err
		}
	}
	return moved, nil
}

// Settled reports whether an error from Dispatch leaves nothing to try again.
func Settled(err error) bool {
	_, refused := errors.AsType[*Refusal](err)
	_, undelivered := errors.AsType[Undelivered](err)
	return err == nil || refused || undelivered
}
