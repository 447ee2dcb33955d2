package dialog

import (
	"time"

	"github.com/settleline/settleline/policy"
)

// propose puts the wish to policy and reads back what it allows. It reports
// false if the wish was refused, which leaves the amount to be asked again.
func (t *turn) propose(a *Account) bool {
	t.Watching = false
	if t.askForMissingTerms(a) {
		return true
	}
	p, refusal := t.judge(a)
	if refusal != nil {
		t.refuse(a, p, refusal)
		// A settlement or a plan that asks too much is answered with the one that is allowed.
		if refusal.Reason != policy.OverDiscount && refusal.Reason != policy.PlanTooLong {
			return t.abandon(refusal.Reason == policy.TooLate && !t.lastPromiseDay(a).Before(t.today.AddDate(0, 0, 1)))
		}
		t.Wish = wish{Kind: t.Wish.Kind}
		if p, refusal = t.judge(a); refusal != nil {
			return t.abandon(false)
		}
	} else {
		t.accepted = t.offered
	}
	if p.Kind != offerPromise && a.LinksToday >= t.policy.Links.PerDay {
		t.say("too_many_links")
		t.Phase, t.Wish = phaseDone, wish{}
		return false
	}
	if p.Kind != offerPromise {
		t.explainNoText()
		if t.ByEmail = p.To != "" && p.To == t.borrower.Email; p.To == "" {
			t.SendTo, t.Wish.Elsewhere = "", true
			t.pose(phaseDestination, "ask_destination")
			return true
		}
	}
	t.Proposal = &p
	t.readBack(a, p)
	return true
}

func (t *turn) askForMissingTerms(a *Account) bool {
	switch amount := t.Wish.Amount; {
	case t.foreign(a):
		t.say("wrong_currency", "currency", a.Balance.Currency)
		t.Wish = wish{}
		t.pose(phaseAmount, "ask_other_amount")
	case amount != nil && amount.Alternative != 0:
		first, second := a.Balance, a.Balance
		first.Minor, second.Minor = amount.Minor, amount.Alternative
		t.pose(phaseAmount, "ask_which_amount", "first", t.money(first), "second", t.money(second))
	case t.Wish.Kind == offerPromise && !t.Wish.Day.After(t.today):
		t.pose(phaseDay, "ask_day")
	default:
		return false
	}
	return true
}

// foreign reports that the amount was given in another currency than the account's.
func (t *turn) foreign(a *Account) bool {
	return t.Wish.Amount != nil && t.Wish.Amount.Currency != "" && t.Wish.Amount.Currency != a.Balance.Currency
}

func (t *turn) abandon(askAnotherDay bool) bool {
	if askAnotherDay {
		t.Wish.Day = time.Time{}
		t.pose(phaseDay, "ask_day")
		return true
	}
	if t.followsLink() {
		t.keepLink()
		t.askWhatElse()
		return true
	}
	t.Phase, t.Wish, t.Declined = phaseAmount, wish{}, true
	return false
}

// judge returns the proposal that the wish stands for, and why policy refuses it if it does.
func (t *turn) judge(a *Account) (proposal, *policy.Refusal) {
	w, offers := t.Wish, t.policy.OffersFor(a.ID)
	p := proposal{Kind: w.Kind, To: t.linkAddress()}
	p.Amount, _ = t.suggestion(a)
	owed := a.Balance
	if w.OnTop {
		owed.Minor -= t.onTopOf().Minor
		p.Amount = owed
	}
	if w.Kind == offerResend {
		p.Kind = offerPayment
		if a.Link != nil && !a.Link.Paid {
			p.Amount = a.Link.Amount
			if a.Link.Settles {
				p.Kind = offerSettlement
			}
		}
	}
	if w.Kind == offerSettlement {
		p.Amount = offers.LeastSettlement(a.Balance)
	}
	if w.Amount != nil {
		p.Amount.Minor = w.Amount.Minor
		if share := w.Amount.Share; share.Den > 0 {
			p.Amount.Minor = shareOf(owed, share)
		}
	}
	// Once a settlement is on the table, a sum that is enough for one is a counter-offer.
	if w.Kind == offerPayment && t.heard(offerSettlement) && p.Amount.Minor < a.Balance.Minor && offers.Settlement(a.Balance, p.Amount) == nil {
		p.Kind = offerSettlement
	}

	if p.Kind == offerSettlement && w.Amount != nil && p.Amount == a.Balance { // to "settle" it all is to pay it
		p.Kind = offerPayment
	}

	switch p.Kind {
	case offerPromise:
		p.Day, p.To = w.Day.Format(time.DateOnly), ""
		return p, offers.Promise(owed, p.Amount, t.promisedSince(a), t.date(w.Day))
	case offerSettlement:
		return p, offers.Settlement(a.Balance, p.Amount)
	case offerPlan:
		if w.Amount != nil {
			w.Plan.EachMinor = p.Amount.Minor
		}
		plan, refusal := t.plan(a, w.Plan)
		if refusal == nil {
			p.Plan, p.Amount = plan, plan.Today
		}
		return p, refusal
	}
	p.Kind = offerPayment
	return p, offers.Payment(a.Balance, p.Amount)
}

// plan refuses a second plan, which on a smaller balance would be an easier one.
func (t *turn) plan(a *Account, w policy.PlanWish) (policy.Plan, *policy.Refusal) {
	if a.PlanSpent || a.Balance.Minor <= 0 {
		return policy.Plan{}, &policy.Refusal{Reason: policy.NoPlan}
	}
	return t.policy.OffersFor(a.ID).Plan(a.Balance, w)
}

func (t *turn) promisedSince(a *Account) time.Time {
	if a.PromisedSince.IsZero() {
		return t.today
	}
	return midnight(a.PromisedSince.In(t.today.Location()))
}

func (t *turn) lastPromiseDay(a *Account) time.Time {
	return t.policy.OffersFor(a.ID).LastPromiseDay(t.promisedSince(a))
}

func (t *turn) refuse(a *Account, p proposal, r *policy.Refusal) {
	if r.Reason == policy.OverBalance || r.Reason == policy.OverMaximum {
		p.Amount = policy.Money{} // a number that large may be a part of a card's
	}
	t.record(Event{Kind: OfferRefused, Detail: string(r.Reason), Amount: p.Amount})
	if r.Limit.Minor > 0 {
		t.record(Event{Kind: LimitApplied, Detail: string(r.Reason), Amount: r.Limit})
	}
	switch last := t.lastPromiseDay(a); r.Reason {
	case policy.TooLate:
		if last.After(t.today) {
			t.say("refused_too_late", "date", t.day(last))
			return
		}
		t.say("refused_no_promise")
		t.Aside = asidePerson
	case policy.UnderFloor, policy.NoPlan, policy.NoPromise:
		t.say("refused_" + string(r.Reason))
		t.Aside = asidePerson
	case policy.NothingOwed, policy.NotPositive, policy.NoSettlement, policy.PlanTooLong:
		t.say("refused_" + string(r.Reason))
	default:
		t.say("refused_"+string(r.Reason), "limit", t.money(r.Limit))
	}
}
