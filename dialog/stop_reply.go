package dialog

import (
	"slices"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

// replyToStop answers the most urgent reason to stop, and reports whether that ends the turn.
func (t *turn) replyToStop(r stopRule, c command) (ends bool) {
	overheard := c.has(understand.ThirdParty) || t.reaching() && !c.Yes && !c.has(understand.Speaking)
	if r.hold == policy.HoldHardship && !overheard {
		return t.sympathise(r, c)
	}
	t.Stopped = t.Stopped || r.hold != "" && r.hold != policy.HoldHardship || r.intent == understand.WrongPerson
	switch {
	case r.intent == understand.Crisis:
		t.InCrisis, t.lines = true, append(t.lines, t.helpline("crisis"))
		t.toPerson("")
		t.Outcome = "crisis"
		return true
	case len(r.optOut) > 0 && t.Party == "" && !t.Verified:
		t.say("cannot_stop")
		if !slices.Contains(t.Deferred, policy.HoldCease) && !r.unverifies {
			t.Deferred = append(t.Deferred, policy.HoldCease)
		}
		return !c.has(understand.Human)
	}

	if t.bare = slices.ContainsFunc(t.events, func(e Event) bool { return e.Kind == OptedOut && e.Detail == string(policy.SMS) }); t.bare && !t.onCall() {
		t.lines = nil // a confirmation may say nothing else
	}
	t.say(t.stopLine(r, c, overheard))
	switch {
	case c.has(understand.Human) && (t.onCall() || !t.bare):
		t.toPerson("")
	case r.intent == understand.Dispute && (c.Reason == "" || c.Reason == "other") && !t.bare && !overheard:
		t.Aside, t.Outcome, t.Wish = asideReason, r.name, wish{}
		return true
	default:
		t.signOff()
	}
	t.close(r.name)
	return true
}

// stopLine picks words that tell nobody else of a debt, and promise no more than was done.
func (t *turn) stopLine(r stopRule, c command, overheard bool) string {
	anotherNumber := c.has(understand.OtherNumber) || c.Phone != "" && c.Phone != t.Party
	stopped := slices.ContainsFunc(t.events, func(e Event) bool { return e.Kind == OptedOut && e.To != t.Party })
	switch {
	case r.telling && overheard:
		return "passed_on"
	case len(r.optOut) > 0 && !r.unverifies && anotherNumber && !stopped:
		return "stopped_this_number"
	}
	return r.name
}

// sympathise acknowledges hardship, which is no dead end: unless the borrower names terms, it leads to a plan.
func (t *turn) sympathise(r stopRule, c command) (ends bool) {
	if r.intent == understand.Bereaved {
		t.say("condolences")
	} else {
		t.say("hardship")
	}
	if t.InCrisis && !c.asksToPay() {
		t.finish("crisis")
		return !c.has(understand.Human)
	}
	if t.Phase == phaseClosed {
		t.Phase = phaseAmount
	}
	if t.Outcome = "hardship"; !c.wishesToPay() && c.Day.IsZero() && !t.Stopped {
		t.Wish = wish{Kind: offerPlan}
	}
	t.sympathised = true
	return false
}

func (t *turn) helpline(key string) line {
	return line{Key: key, Vars: wording.Vars{"helpline": t.digits(t.region().Helpline)}, MustHear: true, Common: true}
}

// repeatHelpline adds the helpline to every text that follows a crisis.
func (t *turn) repeatHelpline() {
	given := slices.ContainsFunc(t.lines, func(l line) bool { return l.Vars["helpline"] != "" })
	if t.InCrisis && !t.onCall() && !given {
		t.lines = append(t.lines, t.helpline("crisis_again"))
	}
}

func keepDisclosures(lines []line) []line {
	return slices.DeleteFunc(lines, func(l line) bool { return !l.MustHear || l.Key == "miranda" })
}
