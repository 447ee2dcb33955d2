package dialog

import (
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
		t.resendFirst()
		return true
	case c.has(understand.Plan) || c.Plan != policy.PlanWish{}:
		*w = wish{Kind: offerPlan, Plan: c.Plan}
	case c.has(understand.Settle):
		*w, t.Haggled = wish{Kind: offerSettlement}, true
	case c.Day.After(t.today), c.has(understand.Promise) && !c.Day.Equal(t.today):
		t.notePromise(c)
		return *w != before || c.wishesToPay()
	case c.Day.Equal(t.today) && (w.Kind == offerPromise || c.Amount != nil || w.Kind == "" && t.Verified):
		*w = wish{Kind: offerPayment, Amount: w.Amount, Sequel: c.Sequel}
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
	if c.Amount != nil && !c.Unkeepable {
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
	case c.has(understand.CannotPayAll) && !t.sympathised:
		t.offerLess(a)
	case t.Phase == phaseAmount && (c.Yes || wished) && t.Wish.Kind == "":
		t.takeSuggestion(a, c)
	case c.No:
		t.decline(a, c)
	case t.Phase == phaseDone:
		return t.wrapUp(c)
	default:
		return wished || t.Phase == phaseAmount && c.Yes
	}
	return true
}

// takeSuggestion takes a yes to what the agent last put forward: an amount, or else a plan.
func (t *turn) takeSuggestion(a *Account, c command) {
	switch {
	case t.chasingStopped(a) && c.Yes && !c.asksToPay(): // nothing was put forward, so "ok" offers nothing
	case a.Balance.Minor > 0 && t.suggestedAmount(a):
		t.Wish = wish{Kind: offerPayment}
	case c.Yes && t.mayOfferPlan(a):
		t.Wish = wish{Kind: offerPlan}
	}
}

// offerLess answers a borrower who cannot pay what was asked: with the plan if they have yet to hear it, or else a person.
func (t *turn) offerLess(a *Account) {
	t.Phase, t.Wish, t.Declined = phaseAmount, wish{}, true
	if t.mayOfferPlan(a) && !t.heard(offerPlan) {
		t.Wish.Kind = offerPlan
	} else {
		t.say("nothing_less")
		t.Aside = asidePerson
	}
}

// decline takes a no. The first asks what would suit. The second brings the plan,
// unless it is a "no thanks" or an offer has been heard and turned down.
func (t *turn) decline(a *Account, c command) {
	switch {
	case t.Wish.Kind == offerResend && t.sentLink() != nil, t.followsLink():
		t.keepLink()
		return
	case t.Phase == phaseConfirm || t.Phase == phaseDestination || t.Phase == phaseDay:
		t.say("withdrawn")
	case t.Phase != phaseDone && t.Declined && t.mayOfferPlan(a) && len(t.Heard) == 0 && !c.has(understand.NoThanks):
		t.offerLess(a)
		return
	case t.Phase == phaseDone || t.Declined || t.chasingStopped(a):
		t.sayGoodbye()
		return
	}
	t.Phase, t.Wish, t.Declined = phaseAmount, wish{}, true
}

// wrapUp takes what is said once something has been agreed.
func (t *turn) wrapUp(c command) bool {
	switch {
	case c.has(understand.AlreadyPaid, understand.PaymentArrived, understand.LinkLife) || c.Asks:
		return false
	case c.has(understand.Acknowledge) && t.Watching && !c.has(understand.Thanks):
		t.say("take_your_time")
		t.Waiting = true
	case c.has(understand.Acknowledge, understand.Thanks):
		t.sayGoodbye()
	case c.Yes:
		t.pose(phaseDone, "ask_what_else")
	default:
		return false
	}
	return true
}
