package planner

import (
	"cmp"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// outlook is all that a decision needs besides its own account.
type outlook struct {
	*Service
	evidence
	at       time.Time
	switches contact.Switches
	// usable, if set, leaves out the options that cannot be acted on now.
	usable func(o Option, currency string) bool
}

func (s *Service) survey(tx *store.Tx, at time.Time) (o *outlook, err error) {
	o = &outlook{Service: s, at: at}
	if o.switches, err = contact.ReadSwitches(tx); err != nil {
		return nil, err
	}
	o.evidence, err = readEvidence(tx, s.Contact.Policy, at)
	return o, err
}

func (o *outlook) plan(subject contact.Subject) Plan {
	send, advice := o.Contact.Describe(subject), o.advise(subject)
	local := o.at.In(o.Contact.Zone(send))
	overdue := daysOverdue(subject.Debt.DueDate, local)
	plan := Plan{AccountID: subject.Debt.ID, Balance: subject.Debt.Balance, Channel: None, Reason: Blocked, overdueBand: bandOf(overdue)}
	plan.avoidedLately = o.at.Sub(subject.Debt.LastAvoided) < avoidedEvery
	open := o.weigh(&plan, subject, send, advice)
	if len(open) == 0 {
		return plan
	}

	if o.callbackDue(subject) {
		wanted := func(c Option) bool { return c.Channel == cmp.Or(subject.BestChannel, policy.Voice) }
		plan.Channel, plan.Reason = open[max(0, slices.IndexFunc(open, wanted))].Channel, Callback
	} else if reason, until := o.wait(subject, advice, overdue, local); reason != "" {
		plan.Reason, plan.Until = reason, until
	} else {
		o.choose(&plan, open, advice)
	}
	return plan
}

func (o *outlook) advise(subject contact.Subject) (advice Advice) {
	if o.Advisor != nil {
		advice = o.Advisor.Advise(subject, o.at)
	}
	// What the borrower said outranks what was inferred.
	advice.Hour, advice.Channel = cmp.Or(subject.BestHour, advice.Hour), cmp.Or(advice.Channel, subject.BestChannel)
	return advice
}

// daysOverdue takes a debt with no due date to have just fallen due.
func daysOverdue(dueDate string, local time.Time) int {
	due, err := time.Parse(time.DateOnly, dueDate)
	if err != nil {
		return 1
	}
	return int(time.Date(local.Year(), local.Month(), local.Day(), 0, 0, 0, 0, time.UTC).Sub(due) / day)
}

// weigh fills in a plan's options, and returns those that are open.
func (o *outlook) weigh(plan *Plan, subject contact.Subject, send policy.Send, advice Advice) (open []Option) {
	const microsPerMinor = 10_000
	for i, channel := range Channels() {
		routed, blocked := o.Contact.Route(send, channel, subject.Reachable, o.at)
		if o.switches.Stopped {
			blocked = append(blocked, contact.RuleStopped)
		}
		option := Option{Channel: channel, Blocked: blocked, address: routed.To.Value, CostMicros: o.cost(channel, plan.Balance.Currency)}
		option.Chance = cmp.Or(advice.Chance[channel], o.chance(subject, channel, plan.overdueBand))
		option.ValueMicros = int64(float64(max(plan.Balance.Minor, 0)*microsPerMinor)*option.Chance+0.5) - option.CostMicros
		plan.Options[i] = option
		switch {
		case len(blocked) > 0:
		case len(o.rules.Blocks(routed, o.at.Add(contact.ClosingMargin))) > 0:
			plan.Reason = HoursEnding
		case o.usable != nil && !o.usable(option, plan.Balance.Currency):
			plan.Reason = Withheld
		default:
			open = append(open, option)
		}
	}
	return open
}

// callbackDue reports that the time which the borrower named has come, and nobody has been in touch since.
func (o *outlook) callbackDue(subject contact.Subject) bool {
	asked, at := subject.CallbackAskedAt, subject.CallbackAt
	if at.IsZero() || at.After(o.at) || o.at.Sub(at) > 2*day {
		return false
	}
	return !slices.ContainsFunc(subject.Contacts, func(c store.PastContact) bool {
		return c.At.After(asked) && (c.Outcome == "conversation" || !c.At.Before(at))
	})
}

// wait returns why an account is best left alone for now, if it is.
func (o *outlook) wait(subject contact.Subject, advice Advice, overdue int, local time.Time) (Reason, time.Time) {
	const lastUsefulHour = 17 // any later, and some borrowers' hours would close first
	hour := time.Date(local.Year(), local.Month(), local.Day(), min(advice.Hour, lastUsefulHour), 0, 0, 0, local.Location())
	switch rested := o.rested(subject.Contacts); {
	case subject.Debt.Arranged:
		return Arranged, time.Time{}
	case subject.Debt.LinkUntil.After(o.at):
		return LinkLive, subject.Debt.LinkUntil
	case overdue <= 0:
		return NotDue, time.Time{}
	case rested.After(o.at):
		return Resting, rested
	case hour.After(o.at):
		return BetterHour, hour
	}
	return "", time.Time{}
}

// rested returns when a person may be tried again, given how each contact went.
func (o *outlook) rested(contacts []store.PastContact) (until time.Time) {
	retry := o.rules.Planning.Retry
	for _, c := range contacts {
		wait := cmp.Or(retry[c.Outcome], retry["no_answer"]) // under way, or unknown
		switch c.Status {
		case store.AttemptFailed:
			wait = retry["failed"]
		case store.AttemptRefused:
			wait = retry["busy"]
		}
		if end := c.At.Add(wait); end.After(until) {
			until = end
		}
	}
	return until
}

func (o *outlook) choose(plan *Plan, open []Option, advice Advice) {
	const nearly = 0.8
	if plan.Reason = Best; o.Strategy != nil {
		plan.Channel = o.Strategy(open)
		return
	}
	plan.Channel = BestValue(open)
	if plan.AvoidedMicros = leastLoss(open); plan.AvoidedMicros > 0 || plan.Channel == None {
		plan.Reason = NotWorthIt
	}
	best := plan.Chosen().ValueMicros
	for _, option := range open {
		if option.Channel == advice.Channel && option.ValueMicros > 0 && float64(option.ValueMicros) >= nearly*float64(best) {
			plan.Channel = option.Channel
		}
	}
}
