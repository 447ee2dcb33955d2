package dialog

import (
	"cmp"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

const (
	// After this many misses in a row the agent offers the keypad, offers a person, and gives up.
	missesBeforeHints, missesBeforePerson, mostMisses = 2, 3, 6
	// mostStalls is how many texts in a row are answered with nothing moving on.
	mostStalls = 14
	// silencePrompts is how often a silent caller is asked whether they are there.
	silencePrompts = 2
	// A caller who is paying is checked on every watchPeriod, for watchChecks times.
	watchPeriod, watchChecks = 5 * time.Second, 36
)

func (t *turn) miss(c command) {
	t.Misses++
	t.record(Event{Kind: NotUnderstood, Detail: string(t.Phase)})
	if t.Misses >= mostMisses {
		t.toPerson("not_understood")
		return
	}
	t.say(cmp.Or(c.Fault, "miss"))
	if c.Fault != "" && t.Phase == phaseConfirm { // a correction that cannot be used still withdraws what it corrects
		t.Wish, t.Declined = wish{}, true
	}
	switch {
	case t.Misses >= missesBeforePerson:
		t.Aside = asidePerson
	case t.Misses == missesBeforeHints && t.onCall():
		t.lines = append(t.lines, t.hints()...)
	}
}

func (t *turn) hints() []line {
	switch t.Phase {
	case phaseName:
		return t.nameHints()
	case phaseReach, phaseConfirm, phaseDone:
		return []line{{Key: "try_keyed_yes"}}
	case phaseDay, phaseFetching:
		return nil
	}
	hints := []line{{Key: "try_keypad"}}
	if t.Phase == phaseFactor && slices.Contains(t.Factors, policy.BirthDate) {
		order := "month_then_day"
		if t.region().DayFirst {
			order = "day_then_month"
		}
		hints = append(hints, line{Key: "try_keyed_date", Vars: wording.Vars{"order": t.phrase(order, nil)}, Common: true})
	}
	return hints
}

func (t *turn) silence() {
	t.Silences++
	t.Waiting = false
	switch {
	case t.sawPayment():
	case t.Watching && t.Silences < watchChecks:
		t.Waiting = true
	case t.Watching:
		t.sayGoodbye()
	case t.Silences > silencePrompts:
		t.say("no_answer")
		t.finish("silence")
	default:
		t.say("still_there")
	}
}

// countDigits keeps the tally by which a card number split over turns is known.
func (t *turn) countDigits(c command) {
	t.CardSeen = c.Card
	if c.Stray == 0 {
		t.Stray = 0
	}
	t.Stray += c.Stray
}

// guardAgainstLoops goes quiet when a thread is going nowhere, as it would with an auto-responder.
func (t *turn) guardAgainstLoops(before state) {
	if t.onCall() {
		return
	}
	moved := t.Borrower != before.Borrower || t.Claim.Name != before.Claim.Name || t.Account != before.Account || t.Outcome != before.Outcome ||
		t.Proposal != nil && (before.Proposal == nil || *t.Proposal != *before.Proposal) ||
		slices.ContainsFunc(t.events, func(e Event) bool {
			return slices.Contains([]EventKind{Verified, VerificationFailed, LinkAgreed, PromiseAgreed, OptedOut}, e.Kind) || e.Detail == "crisis"
		})
	if t.Stalls++; moved {
		t.Stalls = 0
	}
	if t.mute = t.mute || t.Stalls > mostStalls; t.mute {
		t.Proposal = nil // nothing unsaid may be confirmed
		if before.Phase == phaseNew && t.Phase != phaseClosed {
			t.Phase = phaseNew // and the greeting is still owed
		}
	}
}
