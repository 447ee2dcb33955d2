package dialog

import (
	"cmp"
	"slices"

	"github.com/settleline/settleline/dialog/internal/understand"
)

var asideQuestions = map[aside]string{asidePerson: "ask_person", asideText: "ask_by_text", asideWhen: "ask_when", asideReason: "ask_reason"}

// divert handles whatever takes the turn away from the open question, and reports whether anything did.
func (t *turn) divert(c command) bool {
	if c.Card {
		t.declineCard(c)
	}
	newTerms := c.Amount != nil || !c.Day.IsZero() || c.has(understand.Promise)
	switch {
	case c.has(understand.Human):
		t.toPerson("wants_person")
	case c.Card:
	case c.has(understand.OtherLanguage):
		t.say("other_language")
		t.toPerson("other_language")
	case c.has(understand.NoRecording) && t.onCall():
		t.say("no_recording")
		t.toPerson("no_recording")
	case t.Aside == asideReason && (c.has(understand.Dispute) || c.Amount == nil && !c.has(understand.Balance, understand.DueDate, understand.Repeat)):
		t.noteReason(c)
	case t.reaching() && c.has(understand.Fetching, understand.NotAvailable):
		return t.reach(c)
	case c.has(understand.Driving) && t.onCall() && t.line.Textable:
		t.Aside = asideText
	case c.has(understand.CarryOn) && (t.Aside == asideWhen || c.has(understand.Callback)) && !newTerms && c.Hour == 0:
		t.Aside = ""
	case c.has(understand.Callback, understand.Driving) && !c.has(understand.Promise) && c.Amount == nil:
		t.postpone(c)
	case c.has(understand.Cancel) && !newTerms && t.Phase != phaseClosed:
		t.say("cancelled")
		t.signOff()
		t.finish("cancelled")
	default:
		return t.keepPlace(c)
	}
	return true
}

func (t *turn) noteReason(c command) {
	t.record(Event{Kind: DisputeReason, Detail: cmp.Or(c.Reason, "other")})
	t.say("reason_noted")
	t.signOff()
	t.close("dispute")
}

// keepPlace handles requests that leave the conversation where it is.
func (t *turn) keepPlace(c command) bool {
	switch {
	case c.offersProof() && !t.Verified || c.Amount != nil:
		return false
	case c.has(understand.ResendLink) && t.Phase == phaseDone: // "I didn't get it" is now about the link
		return false
	case c.has(understand.Repeat, understand.Slower, understand.Faster):
		t.Slow = t.Slow && !c.has(understand.Faster) || c.has(understand.Slower)
		if len(t.lines) == 0 {
			t.lines = slices.Clone(t.Said)
		}
	case c.has(understand.HoldOn) && t.Phase != phaseNew && t.Phase != phaseClosed:
		t.say("take_your_time")
		t.Waiting = true
	default:
		return false
	}
	return true
}

// answerAside takes the answer to a question that was asked over the open one. Other business drops that question.
func (t *turn) answerAside(c command, otherMatter bool) bool {
	asked := t.Aside
	t.Aside = ""
	plain := !c.wishesToPay() && (t.Verified || !c.offersProof())
	switch {
	case asked == "":
		return false
	case asked == asideWhen && (c.Day.After(t.today) && c.Amount == nil || c.Hour != 0 || plain && !otherMatter):
		t.bookCallback(c)
	case asked == asidePerson && c.Yes && plain:
		t.toPerson("wants_person")
	case asked == asideText && c.Yes:
		t.record(Event{Kind: MovedToText, To: t.Party})
		t.say("moved_to_text")
		kept := t.Wish
		t.close("moved_to_text")
		t.Wish = kept
	case asked == asideText && c.No:
		t.bookCallback(c)
	case c.No && plain:
		if t.deadEnd() {
			t.sayGoodbye()
		}
	default:
		return false
	}
	return true
}

// deadEnd reports whether only a person could help from here.
func (t *turn) deadEnd() bool {
	switch {
	case t.borrower == nil:
		return max(t.Guesses, t.line.Guesses) >= t.policy.Identity.Guesses
	case !t.Verified:
		return t.triesLeft() <= 0
	}
	return t.account() != nil && t.policy.BarsPayment(t.holds(t.account()))
}

// reopen decides what a text means to a closed thread, and reports whether it carries on.
func (t *turn) reopen(c command) bool {
	business := c.wishesToPay() || c.offersProof() || c.Attachment || c.Question != nil ||
		c.has(understand.Balance, understand.DueDate, understand.WhatFor, understand.OtherAccount, understand.PaymentArrived, understand.LinkLife)
	switch {
	case t.InCrisis && !c.asksToPay():
		if c.Attachment {
			t.openCase("attachment")
		}
	case t.sentLink() != nil && !t.Stopped && c.asksAfterPayment():
		t.Phase = phaseDone
		return true
	case !business && (c.has(understand.Thanks, understand.Goodbye) || c.Yes || c.No):
		t.mute = true
	case !business && (t.Stopped || t.Outcome == "callback" && !c.has(understand.Greeting)):
		if !t.answerQuestions(c) {
			t.say("with_the_team")
			t.mute, t.Reassured = t.Reassured, true
		}
	default:
		t.Phase, t.Told, t.Declined, t.Reassured = phaseNew, false, false, false
		return true
	}
	return false
}
