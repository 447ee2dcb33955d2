// Package planner decides whom to contact, when and how, and can show why.
package planner

import (
	"context"
	"sync"
	"time"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Service is the use cases of planning. Its database, rules and clock are those of Contact.
type Service struct {
	Contact *contact.Service
	// Strategy, if set, replaces the choice by value.
	Strategy Strategy

	mu   sync.Mutex
	work worklist
}

// None is the channel of a plan that sends nothing.
const None policy.Channel = "none"

// Channels returns the channels in the order of a plan's options.
func Channels() [3]policy.Channel { return [3]policy.Channel{policy.Voice, policy.SMS, policy.Email} }

// Plan is what the planner would do about one account at one moment.
type Plan struct {
	AccountID string
	Balance   policy.Money
	Channel   policy.Channel
	Reason    Reason
	// Until is when a wait ends, if that is known.
	Until   time.Time
	Options [3]Option
	// AvoidedMicros is the least that a call or text would have lost, when neither is worth it.
	AvoidedMicros int64

	overdueBand   int
	avoidedLately bool
	// open is the options that could be acted on, and evening is when the borrower's evening begins that day.
	open    []Option
	evening time.Time
}

// Option is one channel's sums, in millionths of the account's currency, and the rules against it.
type Option struct {
	Channel                 policy.Channel
	Chance                  float64
	CostMicros, ValueMicros int64
	Blocked                 []policy.Rule
	// NextAllowed is set only by Explain. It is zero if waiting will not lift the blocks.
	NextAllowed time.Time

	address string
}

// Chosen returns the option of the plan's channel, or the zero Option.
func (p Plan) Chosen() Option {
	for _, o := range p.Options {
		if o.Channel == p.Channel {
			return o
		}
	}
	return Option{}
}

// Reason is why a plan has its channel.
type Reason string

// The reasons.
const (
	Best        Reason = "best_value"
	Callback    Reason = "callback"
	NotWorthIt  Reason = "not_worth_a_call_or_text"
	Blocked     Reason = "blocked"
	NotDue      Reason = "not_yet_due"
	Arranged    Reason = "promise_or_plan"
	LinkLive    Reason = "link_live"
	Resting     Reason = "recently_contacted"
	BetterHour  Reason = "waiting_for_best_hour"
	HoursEnding Reason = "hours_closing"
	Withheld    Reason = "budget_or_pilot"
)

// Each calls fn with the plan of every account, borrower by borrower. It sends nothing, and ignores the pilot and the budget.
func (s *Service) Each(ctx context.Context, at time.Time, fn func(Plan) error) error {
	return s.Contact.DB.Read(ctx, func(tx *store.Tx) error {
		o, err := s.survey(tx, at)
		if err != nil {
			return err
		}
		return o.each(tx, func(subject contact.Subject) error { return fn(o.plan(subject)) })
	})
}

func (o *outlook) each(tx *store.Tx, fn func(contact.Subject) error) error {
	const pageSize = 2000
	for after := ""; ; {
		page, err := tx.DossiersAfter(after, pageSize, contact.Recent(o.at))
		if err != nil || len(page) == 0 {
			return err
		}
		for i := range page {
			for _, debt := range page[i].Debts {
				if err := fn(contact.Subject{Dossier: &page[i], Debt: debt}); err != nil {
					return err
				}
			}
		}
		after = page[len(page)-1].ID
	}
}

// Explain returns the plans of some accounts, with when each channel is next allowed.
func (s *Service) Explain(ctx context.Context, at time.Time, accountIDs ...string) ([]Plan, error) {
	return store.Get(ctx, s.Contact.DB, func(tx *store.Tx) (plans []Plan, err error) {
		o, err := s.survey(tx, at)
		if err != nil {
			return nil, err
		}
		for _, id := range accountIDs {
			subject, err := contact.SubjectOf(tx, id, contact.Recent(at))
			if err != nil {
				return nil, err
			}
			plan := o.plan(subject)
			for i, option := range plan.Options {
				send, _ := s.Contact.Route(s.Contact.Describe(subject), option.Channel, subject.Reachable, at)
				plan.Options[i].NextAllowed, _ = s.Contact.Policy.NextAllowed(send, at)
			}
			plans = append(plans, plan)
		}
		return plans, nil
	})
}

// Days returns what automatic outreach spent and the loss that it avoided, for each of the business's days in a period.
func (s *Service) Days(ctx context.Context, from, through time.Time) ([]store.OutreachDay, error) {
	return store.Get(ctx, s.Contact.DB, func(tx *store.Tx) ([]store.OutreachDay, error) { return tx.OutreachDays(s.day(from), s.day(through)) })
}

func (s *Service) day(t time.Time) string { return s.onStaffClock(t).Format(time.DateOnly) }

func (s *Service) onStaffClock(t time.Time) time.Time {
	return t.In(s.Contact.Policy.Staff.Zone.Location)
}
