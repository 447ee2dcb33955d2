package dialog

import (
	"cmp"
	"time"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// noteWish adds what a command says of a payment to what was said before, so
// that "make it 600" keeps the date and "make it Friday" keeps the amount.
func (t *turn) noteWish(c command) bool {
	before := t.Wish
	w := &t.Wish
	switch {
	case c.has(understand.ResendLink):
		*w = wish{Kind: offerResend}
		return true
	case c.has(understand.Plan) || c.Plan != policy.PlanWish{}:
		*w = wish{Kind: offerPlan, Plan: c.Plan}
	case c.has(understand.Settle):
		*w = wish{Kind: offerSettlement}
	case c.Day.After(t.today):
		*w = wish{Kind: offerPromise, Amount: w.Amount, Day: c.Day}
	case c.has(understand.Promise) && !c.Day.Equal(t.today):
		*w = wish{Kind: offerPromise, Amount: w.Amount, Day: t.nextPayDay(c)}
	case c.Day.Equal(t.today) && (w.Kind == offerPromise || c.Amount != nil || w.Kind == "" && t.Verified):
		*w = wish{Kind: offerPayment, Amount: w.Amount}
	case c.Amount != nil && (w.Kind == "" || w.Kind == offerResend || c.Amount.Share.Den > 0 && w.Kind != offerPromise):
		*w = wish{Kind: offerPayment}
	}
	if c.Amount != nil {
		w.Amount = c.Amount
	}
	return *w != before || c.wishesToPay()
}

// nextPayDay returns the remembered pay day, if the borrower points to it without naming it.
func (t *turn) nextPayDay(c command) time.Time {
	if !c.has(understand.PayDay) || !t.Verified || t.borrower.PayDay == 0 {
		return time.Time{}
	}
	day := t.today.AddDate(0, 0, 1)
	for day.Day() != t.borrower.PayDay && (day.AddDate(0, 0, 1).Day() != 1 || day.Day() > t.borrower.PayDay) {
		day = day.AddDate(0, 0, 1)
	}
	return day
}

// negotiate takes a verified borrower's answer about an amount, a date, a number or a read-back.
func (t *turn) negotiate(c command) bool {
	a := t.account()
	if a == nil {
		return t.noteWish(c)
	}
	if w := t.Wish.Amount; w != nil && w.Alternative != 0 && c.Choice != 0 && (c.Amount == nil || c.Amount.Minor <= 200) {
		chosen := map[bool]int64{true: w.Minor, false: w.Alternative}[c.Choice == 1]
		c.Amount, c.Day = &understand.Amount{Minor: chosen}, time.Time{} // "the first" is no date here
	}
	readBack := t.Proposal
	wished := t.noteWish(c)
	redirected := t.redirect(c)
	if c.Amount != nil {
		t.offered = understand.KeepAmount
	}
	if !c.Day.IsZero() {
		t.offered |= understand.KeepDate
	}

	switch {
	case t.Phase == phaseConfirm && c.Yes && !redirected && t.confirm(a, readBack, c):
	case redirected || wished && (t.Wish.Kind != "" || t.Phase != phaseAmount):
		if t.Phase == phaseDone {
			t.Phase = phaseAmount
		}
	case t.Phase == phaseAmount && (c.Yes || wished) && a.Balance.Minor > 0 && t.Wish.Kind == "" && t.suggestedAmount(a):
		t.Wish = wish{Kind: offerPayment}
	case c.No:
		t.decline()
	case t.Phase == phaseDone && c.Yes:
		t.pose(phaseDone, "ask_what_else")
	case t.Phase == phaseDone && c.has(understand.Thanks):
		t.sayGoodbye()
	default:
		return wished || t.Phase == phaseAmount && c.Yes
	}
	return true
}

// redirect takes a new number for the link, or a wish to give one.
func (t *turn) redirect(c command) bool {
	number := newDestination(t.state, c, t.borrower)
	wantsAnother := c.has(understand.OtherNumber) || c.has(understand.WrongPerson) && t.Phase == phaseConfirm
	if number == "" && !wantsAnother {
		return false
	}
	t.SendTo, t.Wish.Elsewhere, t.Wish.Kind = cmp.Or(number, t.SendTo), number == "", cmp.Or(t.Wish.Kind, offerResend)
	return true
}

// decline takes a no. The first one asks what would suit; the next ends the conversation.
func (t *turn) decline() {
	switch {
	case t.Phase == phaseConfirm || t.Phase == phaseDestination || t.Phase == phaseDay:
		t.say("withdrawn")
	case t.Phase == phaseDone || t.Declined || t.chasingStopped(t.account()):
		t.sayGoodbye()
		return
	}
	t.Phase, t.Wish, t.Declined = phaseAmount, wish{}, true
}
