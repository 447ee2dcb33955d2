package contact

import (
	"cmp"
	"context"
	"errors"

	"github.com/settleline/settleline/internal/jobs"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Reach makes one outbound contact about an account, now. The error is a
// *Refusal if a rule forbids it. An attempt that is still queued on return
// found the carrier busy, and a worker will try it again.
func (s *Service) Reach(ctx context.Context, accountID string, channel policy.Channel) (a store.Attempt, err error) {
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		subject, err := s.subjectOf(tx, accountID)
		if err != nil {
			return err
		}
		send, _ := s.Route(s.Describe(subject), channel, subject.Reachable, s.Now())
		a = outreach(subject, channel, send.To.Value)
		a.Status, a.CreatedAt = store.AttemptQueued, s.Now()
		return tx.PutAttempt(a)
	})
	if err != nil {
		return a, err
	}
	a, err = s.Dispatch(ctx, a.ID)
	if _, deferred := errors.AsType[Deferral](err); deferred || errors.Is(err, ErrLater) {
		err = s.DB.Write(ctx, func(tx *store.Tx) error { return tx.Enqueue(jobs.Send{AttemptID: a.ID}) })
	}
	return a, err
}

// QueuePlanned records outreach that the planner chose, and returns its attempt's ID.
func (s *Service) QueuePlanned(tx *store.Tx, subject Subject, channel policy.Channel, address string) (string, error) {
	a := outreach(subject, channel, address)
	a.Automatic = true
	return a.ID, enqueue(tx, a, s.Now())
}

// QueueChosen is QueuePlanned for outreach that staff chose, which goes while automatic outreach is off.
func (s *Service) QueueChosen(tx *store.Tx, subject Subject, channel policy.Channel, address string) (string, error) {
	a := outreach(subject, channel, address)
	return a.ID, enqueue(tx, a, s.Now())
}

// outreach returns a first contact, which reveals no amount.
func outreach(subject Subject, channel policy.Channel, address string) store.Attempt {
	a := store.Attempt{
		ID: store.NewID(), Purpose: policy.Outreach, Channel: channel, Address: address, BorrowerID: subject.ID, AccountID: subject.Debt.ID,
	}
	name := cmp.Or(subject.ContactName, subject.Name)
	switch {
	case channel == policy.SMS:
		a.Notice, a.Vars = "text_outreach", store.Vars{"name": name}
	case channel == policy.Email && subject.Business:
		a.Notice, a.Vars = invoiceNotice, store.Vars{"name": name, "invoice": cmp.Or(subject.Debt.InvoiceNumber, subject.Debt.ID)}
	case channel == policy.Email:
		a.Notice, a.Vars = "email_outreach", store.Vars{"name": name}
	}
	return a
}
