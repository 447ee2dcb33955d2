package dialog

import (
	"slices"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// stopRule is what follows from one reason to stop. Each also opens a case
// under its name, which is the key of its reply too.
type stopRule struct {
	intent understand.Intent
	name   string
	hold   policy.Hold
	// pauses applies the hold on the unverified word of a number on file.
	pauses bool
	// oneAccount holds only the account in hand, not all the borrower's.
	oneAccount bool
	// optOut is what stops at the speaker's own number.
	optOut []policy.Channel
	// unverifies forgets a verification, since someone else may have the phone.
	unverifies bool
	// telling marks a reply that would let someone else know of a debt.
	telling bool
}

var (
	callsOnly     = []policy.Channel{policy.Voice}
	callsAndTexts = []policy.Channel{policy.Voice, policy.SMS}
)

// stopRules is in order of urgency. Every rule that applies takes effect, and the first gives the reply.
var stopRules = []stopRule{
	{intent: understand.Crisis, name: "crisis", hold: policy.HoldCrisis, pauses: true},
	{intent: understand.Deceased, name: "deceased", hold: policy.HoldDeceased, pauses: true, unverifies: true},
	{intent: understand.Bankruptcy, name: "bankruptcy", hold: policy.HoldBankruptcy, pauses: true},
	{intent: understand.Attorney, name: "attorney", hold: policy.HoldAttorney, pauses: true},
	{intent: understand.Minor, name: "minor", hold: policy.HoldMinor, optOut: callsOnly, unverifies: true},
	{intent: understand.Cease, name: "stopped_all", hold: policy.HoldCease, optOut: callsAndTexts},
	{intent: understand.WrongPerson, name: "wrong_person", optOut: callsAndTexts, unverifies: true},
	{intent: understand.Fraud, name: "fraud", hold: policy.HoldFraud, pauses: true},
	{intent: understand.AlreadyPaid, name: "already_paid", hold: policy.HoldAlreadyPaid, pauses: true, oneAccount: true, telling: true},
	{intent: understand.Dispute, name: "dispute", hold: policy.HoldDispute, pauses: true, oneAccount: true, telling: true},
	{intent: understand.StopTexts, name: "stopped_texts", optOut: []policy.Channel{policy.SMS}},
	{intent: understand.StopCalls, name: "stopped_calls", optOut: callsOnly},
	{intent: understand.Refusal, name: "refusal", hold: policy.HoldRefusal, oneAccount: true, optOut: callsOnly},
	{intent: understand.Bereaved, name: "hardship", hold: policy.HoldHardship, pauses: true, telling: true},
	{intent: understand.Hardship, name: "hardship", hold: policy.HoldHardship, telling: true},
	{intent: understand.Abuse, name: "abuse", hold: policy.HoldAbuse},
	{intent: understand.ThirdParty, name: "third_party", unverifies: true},
}

// stop applies every reason to stop in a command, and reports whether that ends the turn.
func (t *turn) stop(c command) bool {
	rules := slices.DeleteFunc(slices.Clone(stopRules), func(r stopRule) bool { return !c.has(r.intent) || t.meansOtherwise(r, c) })
	if len(rules) == 0 {
		return false
	}
	for _, rule := range rules {
		t.enforce(rule, c)
	}
	if slices.ContainsFunc(rules, func(r stopRule) bool { return r.unverifies }) {
		t.Verified, t.Told, t.Claim, t.FailedName, t.lines = false, false, policy.Claim{}, "", keepDisclosures(t.lines)
	}
	return t.replyToStop(rules[0], c)
}

// meansOtherwise spots words that are a stop anywhere but here.
func (t *turn) meansOtherwise(r stopRule, c command) bool {
	// Whoever has proved to be the borrower, or asks to pay as the borrower, is alive.
	bereaved := c.has(understand.Bereaved) && (t.Verified || c.asksToPay()) && !c.has(understand.ThirdParty)
	switch r.intent {
	case understand.Deceased, understand.Hardship:
		return bereaved
	case understand.Bereaved:
		return !bereaved
	case understand.ThirdParty: // whoever picked up may yet fetch the borrower
		return t.reaching()
	case understand.AlreadyPaid: // of the link just sent, unless they insist
		link := t.sentLink()
		return link != nil && (link.Paid || !t.SaidPaid && c.Fault != "past_date")
	case understand.Dispute: // it is the reason for the one just recorded
		return t.Aside == asideReason
	case understand.Refusal:
		return c.has(understand.Promise, understand.Hardship) || c.Amount != nil && t.Verified
	}
	return false
}

func (t *turn) enforce(r stopRule, c command) {
	t.openCase(r.name)
	if r.intent == understand.Dispute && c.Reason != "" && c.Reason != "other" {
		t.record(Event{Kind: DisputeReason, Detail: c.Reason})
	}
	switch {
	case r.hold == "":
	case t.Verified:
		t.hold(r)
	case r.pauses && len(t.line.Borrowers) > 0:
		t.pause(r.hold)
	case !slices.Contains(t.Deferred, r.hold) && !r.unverifies:
		t.Deferred = append(t.Deferred, r.hold)
	}
	for _, channel := range r.optOut {
		numbers := []string{t.Party}
		if t.Verified && !r.unverifies && (channel == policy.Voice || t.Party == "") {
			numbers = append(numbers, t.borrower.Phones...)
		}
		slices.Sort(numbers)
		for _, number := range slices.Compact(numbers) {
			if number != "" {
				t.record(Event{Kind: OptedOut, Detail: string(channel), To: number})
			}
		}
	}
}

func (t *turn) hold(r stopRule) {
	held := Event{Kind: Held, Detail: string(r.hold), Borrower: t.Borrower}
	if r.oneAccount {
		held.Account = t.Account
	}
	t.events = append(t.events, held)
}

// pause holds those who have the speaker's number on file, and nobody that the speaker merely named.
func (t *turn) pause(hold policy.Hold) {
	for _, id := range t.line.Borrowers {
		t.events = append(t.events, Event{Kind: Held, Detail: string(hold), Borrower: id})
	}
}

func (t *turn) applyDeferred() {
	for _, rule := range stopRules {
		if at := slices.Index(t.Deferred, rule.hold); at >= 0 {
			t.Deferred = slices.Delete(t.Deferred, at, at+1)
			t.hold(rule)
		}
	}
}

func (t *turn) openCase(matter string) { t.record(Event{Kind: CaseOpened, Detail: matter}) }
