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
	// scarcities says how tight the day's budget is in each currency.
	scarcities map[string]float64
}

func (s *Service) survey(tx *store.Tx, at time.Time) (o *outlook, err error) {
	o = &outlook{Service: s, at: at}
	if o.switches, err = contact.ReadSwitches(tx); err != nil {
		return nil, err
	}
	o.evidence, err = readEvidence(tx, s.Contact.Policy, at)
	return o, err
}

// eveningHour is the latest hour worth waiting for. Any later, and some borrowers' hours would close first.
const eveningHour = 17

func (o *outlook) plan(subject contact.Subject) Plan {
	send := o.Contact.Describe(subject)
	local := o.at.In(o.Contact.Zone(send))
	overdue := daysOverdue(subject.Debt.DueDate, local)
	plan := Plan{
		AccountID: subject.Debt.ID, Balance: subject.Debt.Balance, Channel: None, Reason: Blocked,
		overdueBand: bandOf(overdue), avoidedLately: o.at.Sub(subject.Debt.LastAvoided) < avoidedEvery, evening: atHour(local, eveningHour),
	}
	if o.weigh(&plan, subject, send); len(plan.open) == 0 {
		return plan
	}

	if o.callbackDue(subject) {
		wanted := func(c Option) bool { return c.Channel == cmp.Or(subject.BestChannel, policy.Voice) }
		plan.Channel, plan.Reason = plan.open[max(0, slices.IndexFunc(plan.open, wanted))].Channel, Callback
	} else if reason, until := o.wait(subject, overdue, local); reason != "" {
		plan.Reason, plan.Until = reason, until
	} else {
		o.choose(&plan, preferredChannel(subject))
		o.timeCall(&plan, subject)
	}
	return plan
}

func atHour(local time.Time, hour int) time.Time {
	return time.Date(local.Year(), local.Month(), local.Day(), hour, 0, 0, 0, local.Location())
}

// daysOverdue takes a debt with no due date to have just fallen due.
func daysOverdue(dueDate string, local time.Time) int {
	due, err := time.Parse(time.DateOnly, dueDate)
	if err != nil {
		return 1
	}
	return int(time.Date(local.Year(), local.Month(), local.Day(), 0, 0, 0, 0, time.UTC).Sub(due) / day)
}

// weigh fills in a plan's options, and notes those that are open.
func (o *outlook) weigh(plan *Plan, subject contact.Subject, send policy.Send) {
	const microsPerMinor = 10_000
	for i, channel := range Channels() {
		routed, blocked := o.Contact.Route(send, channel, subject.Reachable, o.at)
		if o.switches.Stopped {
			blocked = append(blocked, contact.RuleStopped)
		}
		option := Option{Channel: channel, Blocked: blocked, address: routed.To.Value, CostMicros: o.cost(channel, plan.Balance.Currency)}
		option.Chance = cmp.Or(modelChance(subject.Debt.Advice, channel), o.chance(subject, channel, plan.overdueBand))
		option.ValueMicros = int64(float64(max(plan.Balance.Minor, 0)*microsPerMinor)*option.Chance+0.5) - option.CostMicros
		plan.Options[i] = option
		switch {
		case len(blocked) > 0:
		case len(o.rules.Blocks(routed, o.at.Add(contact.ClosingMargin))) > 0:
			plan.Reason = HoursEnding
		case o.usable != nil && !o.usable(option, plan.Balance.Currency):
			plan.Reason = Withheld
		default:
			plan.open = append(plan.open, option)
		}
	}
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
func (o *outlook) wait(subject contact.Subject, overdue int, local time.Time) (Reason, time.Time) {
	hour := atHour(local, min(subject.BestHour, eveningHour))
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

func (o *outlook) choose(plan *Plan, preferred policy.Channel) {
	const nearly = 0.8
	if plan.Reason = Best; o.Strategy != nil {
		plan.Channel = o.Strategy(plan.open)
		return
	}
	scarcity := o.scarcities[plan.Balance.Currency]
	best := bestOf(plan.open, scarcity)
	plan.Channel, plan.AvoidedMicros = best.Channel, leastLoss(plan.open)
	if plan.AvoidedMicros > 0 || plan.Channel == None {
		plan.Reason = NotWorthIt
	}
	for _, option := range plan.open {
		if worth := option.worth(scarcity); option.Channel == preferred && worth > 0 && worth >= nearly*best.worth(scarcity) {
			plan.Channel = option.Channel
		}
	}
}
