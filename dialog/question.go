package dialog

import (
	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// answerQuestions answers side questions without losing the place, and reports whether there were any.
func (t *turn) answerQuestions(c command) bool {
	before := len(t.lines)
	if c.Attachment {
		t.openCase("attachment")
		t.say("picture")
	}
	switch {
	case c.has(understand.Robot):
		t.say("robot")
	case c.has(understand.ProofOnFile):
		t.say("cannot_share")
	case c.has(understand.Wary):
		t.say("wary")
	case c.has(understand.WhoIsThis, understand.AgentName) && t.Phase != phaseNew:
		t.say("who")
	case c.has(understand.PayByCard):
		t.say("card_by_link")
	case c.has(understand.Help) && !c.wishesToPay() && !t.sympathised:
		t.say("help")
	}
	if a := t.account(); c.Question != nil && (c.Question.Public || t.Verified) {
		t.say("custom", "answer", c.Question.Answer)
	} else if a != nil && t.Told {
		t.answerAboutAccount(a, c)
		t.answerAboutLink(a, c)
	} else if !t.Verified && !c.offersProof() && t.mustWait(c) {
		if t.reaching() {
			t.say("private_matter")
		} else {
			t.say("verify_first")
		}
	}
	if t.Verified && c.has(understand.PayDay) && !c.Day.IsZero() {
		t.record(Event{Kind: PayDayNoted, At: c.Day})
	}
	t.sawPayment()
	return len(t.lines) > before || t.sympathised || t.Verified && c.has(accountQuestions...)
}

// mustWait reports whether a command asks for something that only a verified borrower may have.
func (t *turn) mustWait(c command) bool {
	impatient := c.has(understand.Pay, understand.ResendLink) && (t.Phase == phaseName || t.Phase == phaseFactor)
	return c.Question != nil || c.has(accountQuestions...) || impatient && !t.sympathised
}

var accountQuestions = []understand.Intent{
	understand.Balance, understand.DueDate, understand.WhatFor, understand.MinimumPayment, understand.InterestRate,
	understand.PaymentArrived, understand.LinkLife,
}

func (t *turn) answerAboutAccount(a *Account, c command) {
	if c.has(understand.Balance) && c.Amount == nil {
		t.say("balance", "balance", t.money(a.Balance))
	}
	switch {
	case !c.has(understand.DueDate):
	case a.Agreed != nil:
		t.say("next_payment", "amount", t.money(a.Agreed.Amount), "date", t.day(a.Agreed.Due))
	case a.Due.IsZero():
		t.say("no_due_date")
	case t.date(a.Due).Before(t.today):
		t.say("was_due_on", "date", t.day(a.Due))
	default:
		t.say("due_on", "date", t.day(a.Due))
	}
	switch {
	case !c.has(understand.WhatFor):
	case a.Description == "":
		t.say("no_description")
	default:
		t.say("what_for", "description", a.Description)
	}
	if c.has(understand.MinimumPayment) {
		if plan, refusal := t.plan(a, policy.PlanWish{}); refusal == nil {
			t.say("least_payment", "amount", t.money(plan.Today))
		} else {
			t.say("balance", "balance", t.money(a.Balance))
		}
	}
	if c.has(understand.InterestRate, understand.CardDeclined) {
		t.say("cannot_answer")
	}
}
