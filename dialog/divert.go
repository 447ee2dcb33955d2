package dialog

import (
	"cmp"
	"slices"
	"time"

	"github.com/settleline/settleline/dialog/internal/understand"
)

var asideQuestions = map[aside]string{asidePerson: "ask_person", asideText: "ask_by_text", asideWhen: "ask_when", asideReason: "ask_reason"}

// divert handles whatever takes the turn away from the open question, and reports whether anything did.
func (t *turn) divert(c command) bool {
	reaching := t.Phase == phaseReach || t.Phase == phaseFetching
	switch {
	case c.Card:
		t.record(Event{Kind: CardDeclined})
		t.say("card_declined")
		if t.Stray > c.Stray { // an earlier group may have passed for an amount
			t.Wish = wish{}
		}
	case t.Aside == asideReason:
		t.record(Event{Kind: DisputeReason, Detail: cmp.Or(c.Reason, "other")})
		t.say("reason_noted")
		t.signOff()
		t.close("dispute")
	case c.has(understand.Human):
		t.toPerson("wants_person")
	case c.has(understand.OtherLanguage):
		t.say("other_language")
		t.toPerson("other_language")
	case c.has(understand.NoRecording) && t.onCall():
		t.say("no_recording")
		t.toPerson("no_recording")
	case reaching && c.has(understand.Fetching, understand.NotAvailable):
		return t.reach(c)
	case c.has(understand.Driving) && t.onCall() && t.line.Textable:
		t.Aside = asideText
	case c.has(understand.Callback, understand.Driving) && !c.has(understand.Promise):
		t.postpone(c)
	case c.has(understand.Cancel) && c.Amount == nil && t.Phase != phaseClosed:
		t.say("cancelled")
		t.signOff()
		t.finish("cancelled")
	default:
		return t.keepPlace(c)
	}
	return true
}

// keepPlace handles requests that leave the conversation where it is.
func (t *turn) keepPlace(c command) bool {
	switch {
	case c.offersProof() && !t.Verified || c.Amount != nil:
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

// answerAside takes the answer to a question that was asked over the open one.
func (t *turn) answerAside(c command) bool {
	asked := t.Aside
	t.Aside = ""
	plain := !c.wishesToPay() && (t.Verified || !c.offersProof())
	switch {
	case asked == "":
		return false
	case asked == asideWhen:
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

// toPerson transfers a call if someone is there to take it, and books a callback otherwise.
func (t *turn) toPerson(matter string) {
	if matter != "" && matter != "wants_person" {
		t.openCase(matter)
	}
	if t.onCall() && t.policy.Staff.Available(t.now) {
		t.record(Event{Kind: Transferred})
		t.say("transferring")
		t.close("transferred")
		t.Transfer = true
		return
	}
	t.askStaffToCall()
}

func (t *turn) transferFailed() {
	t.Transfer, t.lines = false, nil
	t.say("nobody_answered")
	t.askStaffToCall()
}

func (t *turn) askStaffToCall() {
	t.openCase("callback")
	if t.Party == "" && (t.borrower == nil || len(t.borrower.Phones) == 0) {
		t.say("no_way_to_call")
	} else {
		t.say("callback_booked")
	}
	t.signOff()
	t.close("callback")
}

// postpone takes a bad time. The agent may ask for a better one, but not to carry on.
func (t *turn) postpone(c command) {
	if c.Day.IsZero() && c.Hour == 0 && t.Aside != asideWhen {
		t.Aside = asideWhen
		return
	}
	t.bookCallback(c)
}

func (t *turn) bookCallback(c command) {
	const usualHour = 10
	day := t.today
	if c.Day.After(day) {
		day = c.Day
	}
	at := time.Date(day.Year(), day.Month(), day.Day(), cmp.Or(c.Hour, usualHour), 0, 0, 0, t.today.Location())
	named := c.Hour != 0 || c.Day.After(t.today)
	if !at.After(t.now) || !named {
		at = at.AddDate(0, 0, 1)
	}
	booked := Event{Kind: CallbackBooked, To: t.Party, At: at}
	if c.Hour != 0 {
		booked.Detail = "hour_given"
	}
	t.record(booked)
	if named {
		t.say("callback_at", "date", t.day(at), "time", at.Format("3 PM"))
	} else {
		t.say("callback_later")
	}
	t.signOff()
	t.close("callback")
}

// reopen decides what a text means to a closed thread, and reports whether it carries on.
func (t *turn) reopen(c command) bool {
	business := c.wishesToPay() || c.offersProof() || c.Attachment || c.Question != nil ||
		c.has(understand.Balance, understand.DueDate, understand.WhatFor, understand.OtherAccount)
	switch {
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
