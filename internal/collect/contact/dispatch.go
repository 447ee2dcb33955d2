package contact

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
	"github.com/settleline/settleline/telephony"
)

// ErrLater means that nothing was sent, and the attempt should be dispatched again soon.
var ErrLater = errors.New("the carrier is busy")

// Undelivered is the error for a send that the carrier refused, or may or may not have made.
type Undelivered struct{ error }

func (u Undelivered) Unwrap() error { return u.error }

const (
	// outreachValidFor keeps a text from waiting in Twilio's queue far into quiet hours.
	outreachValidFor = 5 * time.Minute
	// mostBusy is how long a busy carrier is retried.
	mostBusy = time.Hour
)

// Dispatch sends a queued attempt, and returns it as it then stands. It is
// safe to repeat: an attempt that has left the queue is not sent again.
func (s *Service) Dispatch(ctx context.Context, id string) (a store.Attempt, err error) {
	var claimed bool
	var refusal *Refusal
	err = s.DB.Write(ctx, func(tx *store.Tx) (err error) {
		if a, err = tx.LockAttempt(id); err != nil || a.Status != store.AttemptQueued {
			claimed = false
			return err
		}
		claimed = true
		refusal, err = s.claim(tx, &a)
		return err
	})
	switch {
	case err != nil || !claimed:
		return a, err
	case refusal != nil:
		return a, refusal
	}

	// From here the outcome must be recorded, whatever becomes of the caller.
	ctx = context.WithoutCancel(ctx)
	sid, sendErr := s.send(ctx, a)
	err = s.DB.Write(ctx, func(tx *store.Tx) (err error) {
		if a, err = tx.LockAttempt(id); err != nil || a.Status != store.AttemptSending {
			return err // a callback came first
		}
		return s.recordResult(tx, &a, sid, sendErr)
	})
	switch {
	case err != nil || sendErr == nil:
		return a, err
	case a.Status == store.AttemptQueued:
		return a, ErrLater
	}
	return a, Undelivered{sendErr}
}

// claim marks an attempt as leaving, or as refused.
func (s *Service) claim(tx *store.Tx, a *store.Attempt) (*Refusal, error) {
	rules, err := s.Blocks(tx, *a)
	if err != nil {
		return nil, err
	}
	if len(rules) == 0 {
		a.Status, a.SentAt = store.AttemptSending, s.Now()
		return nil, tx.PutAttempt(*a)
	}
	refusal := &Refusal{rules}
	a.Status, a.Detail = store.AttemptRefused, refusal.ids()
	if err := errors.Join(tx.PutAttempt(*a), log(tx, *a, "send_refused", a.Detail, s.Now())); err != nil {
		return nil, err
	}
	return refusal, s.linkUndelivered(tx, *a)
}

func (s *Service) send(ctx context.Context, a store.Attempt) (sid string, err error) {
	if a.Channel == policy.Voice {
		return s.Carrier.Call(ctx, a.Address, a.ID)
	}
	vars := wording.Vars{}
	maps.Copy(vars, a.Vars)
	if a.LinkID != "" {
		vars["link"] = strings.TrimSuffix(s.PublicURL, "/") + "/pay/" + s.DB.LinkToken(a.LinkID)
	}
	var validFor time.Duration
	if a.Purpose == policy.Outreach {
		validFor = outreachValidFor
	}
	return s.Carrier.Text(ctx, a.Address, s.Script.Text(a.Notice, vars), a.ID, validFor)
}

func (s *Service) recordResult(tx *store.Tx, a *store.Attempt, sid string, sendErr error) error {
	switch {
	case sendErr == nil:
		a.Status, a.ProviderID = store.AttemptSent, sid
		if a.Channel != policy.Voice {
			a.Outcome = "sent"
		}
	case errors.Is(sendErr, telephony.ErrBusy) && s.Now().Sub(a.CreatedAt) < mostBusy:
		a.Status, a.SentAt = store.AttemptQueued, time.Time{}
		return tx.PutAttempt(*a)
	case errors.Is(sendErr, telephony.ErrOutcomeUnknown):
		a.Status = store.AttemptUnknown
	default:
		return s.fail(tx, a, sendErr)
	}
	return errors.Join(tx.PutAttempt(*a), log(tx, *a, "send_"+string(a.Status), string(a.Purpose), s.Now()))
}

// Flush dispatches all that is queued, for a host that runs no workers.
func (s *Service) Flush(ctx context.Context) error {
	for {
		queued, err := store.Get(ctx, s.DB, func(tx *store.Tx) ([]store.Attempt, error) {
			return tx.AttemptsIn(store.AttemptQueued, s.Now())
		})
		if err != nil || len(queued) == 0 {
			return err
		}
		for _, a := range queued {
			if _, err := s.Dispatch(ctx, a.ID); !Settled(err) {
				return fmt.Errorf("sending: %w", err)
			}
		}
	}
}

// Settled reports whether an error from Dispatch leaves nothing to try again.
func Settled(err error) bool {
	_, refused := errors.AsType[*Refusal](err)
	_, undelivered := errors.AsType[Undelivered](err)
	return err == nil || refused || undelivered
}
