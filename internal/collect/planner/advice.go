package planner

import (
	"time"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// modelChance is 0 unless the analysis found that its model beats the plain rate.
func modelChance(advice store.Recommendation, channel policy.Channel) float64 {
	switch channel {
	case policy.Voice:
		return advice.VoiceChance
	case policy.SMS:
		return advice.SMSChance
	default:
		return advice.EmailChance
	}
}

// preferredChannel is chosen if it is worth nearly as much as the best. The borrower's own outranks what was inferred.
func preferredChannel(subject contact.Subject) policy.Channel {
	if advice := subject.Debt.Advice; subject.BestChannel == "" && advice.ChannelProven {
		return advice.Channel
	}
	return subject.BestChannel
}

// timeCall puts a call off to the time of day that the analysis advises, unless the borrower has named their own.
func (o *outlook) timeCall(plan *Plan, subject contact.Subject) {
	if plan.Channel != policy.Voice || subject.BestHour > 0 {
		return
	}
	var until time.Time
	switch advised, evening := subject.Debt.Advice.Time, !o.at.Before(plan.evening); {
	case advised == store.Evening && !evening:
		until = plan.evening
	case advised == store.Daytime && evening:
		until = atHour(plan.evening.AddDate(0, 0, 1), 8)
	default:
		return
	}
	// Someone who is never available then must not wait for ever.
	if _, blocked := o.Contact.Route(o.Contact.Describe(subject), policy.Voice, subject.Reachable, until); len(blocked) == 0 {
		plan.Channel, plan.Reason, plan.Until = None, BetterHour, until
	}
}
