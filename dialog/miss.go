package dialog

import (
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/settleline/settleline/dialog/internal/understand"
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

// miss answers an input that moved nothing on.
func (t *turn) miss(c command) {
	switch {
	case t.InCrisis && !t.onCall(): // it may be about anything, so money is dropped
		t.finish("crisis")
		return
	case c.Fault != "":
		t.say(c.Fault)
		if t.Phase == phaseConfirm { // a correction that cannot be used still withdraws what it corrects
			t.Wish, t.Declined = wish{}, true
		}
	case c.Asks && t.Verified:
		t.say("cannot_answer")
	case c.Hedged:
		t.say("not_yet_agreed")
	default:
		t.say("miss")
	}
	t.countMiss()
}

// countMiss offers more help with each miss in a row.
func (t *turn) countMiss() {
	t.Misses++
	t.record(Event{Kind: NotUnderstood, Detail: string(t.Phase)})
	switch {
	case t.Misses >= mostMisses:
		t.lines, t.Proposal = keepDisclosures(t.lines), nil
		t.toPerson("not_understood")
	case t.Misses >= missesBeforePerson:
		t.Aside = asidePerson
	case t.Misses == missesBeforeHints && t.onCall():
		t.lines = append(t.lines, t.hints()...)
	}
}

// countRepeat counts a miss when an answer brings the same reply again, so that no exchange can go round for ever.
func (t *turn) countRepeat(c command, before state) {
	if c.Kind != Words && c.Kind != Keys {
		return
	}
	// Two questions may fairly have one answer.
	questions := slices.DeleteFunc(slices.Clone(accountQuestions), func(i understand.Intent) bool { return !c.has(i) })
	digest := fnv.New32a()
	_, _ = fmt.Fprint(digest, questions, t.lines, t.question) // a hash takes every write
	t.Replied = digest.Sum32()

	wanted := c.has(understand.Repeat, understand.Slower, understand.Faster) || t.Waiting || c.Card && t.Stray <= wholeCard
	if t.Replied == before.Replied && t.Misses == 0 && t.Phase != phaseClosed && !t.mute && !wanted {
		t.Misses = before.Misses
		t.countMiss()
		t.askAside()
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

// guardAgainstLoops goes quiet when a thread is going nowhere, as it would with an auto-responder.
func (t *turn) guardAgainstLoops(before state) {
	if t.onCall() {
		return
	}
	moved := t.Borrower != before.Borrower || t.Claim.Name != before.Claim.Name || t.Account != before.Account ||
		t.Outcome != before.Outcome && t.Outcome != "callback" ||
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
