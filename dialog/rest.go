package dialog

import (
	"cmp"
	"slices"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// "100 now and the rest on the 15th" is a link and then a promise, each with its own read-back.

// readSequel reads the later part of an offer for now.
func (r reader) readSequel() *wish {
	later, ok := r.u.Sequel()
	if !ok {
		return nil
	}
	w := wish{Kind: offerPromise, OnTop: true}
	switch amount, status := later.Offer(); {
	case later.NamesRest():
	case status != understand.Found && status != understand.Ambiguous, amount.Share.Den > 0 && later.AddsOn():
		return nil
	default:
		w.Amount = &amount
	}
	switch date, status := later.Date(understand.Locale{DayFirst: r.region.DayFirst}, r.today); {
	case status == understand.Found:
		w.Day = date.At(r.today.Location())
	case status == understand.Absent && !later.NamesRest():
		return nil
	}
	return &w // and a day that is missing will be asked for
}

// notePromise takes a day. It keeps the other terms of the wish in hand, or else of the sequel that was agreed.
func (t *turn) notePromise(c command) {
	base, day := t.Wish, c.Day
	if !day.After(t.today) {
		day = t.nextPayDay(c)
	}
	if base.Kind == "" {
		base = t.Rest
	}
	if c.OnTop && base.Kind == offerPayment { // "and the rest on Friday", at the payment's read-back
		t.Wish.Sequel = &wish{Kind: offerPromise, Amount: c.Amount, Day: day, OnTop: true}
		return
	}
	if c.OnTop {
		base.Amount = nil
	}
	t.Wish = wish{Kind: offerPromise, Amount: cmp.Or(c.Amount, base.Amount), Day: day, OnTop: base.OnTop || c.OnTop}
}

// resendFirst asks for the link again, and comes back to a sequel that is yet to be agreed.
func (t *turn) resendFirst() {
	pending := t.Wish
	pending.Elsewhere = false
	resend := wish{Kind: offerResend}
	if t.followsLink() {
		resend.Sequel = &pending
	}
	t.Wish = resend
}

// sequelTo returns what is still wished for once a payment is agreed.
func (t *turn) sequelTo(a *Account, p proposal) wish {
	rest := a.Balance.Minor - p.Amount.Minor
	if t.Wish.Sequel == nil || p.Kind != offerPayment || rest <= 0 {
		return wish{}
	}
	w := *t.Wish.Sequel
	// A share is fixed now, since the balance will fall when the link is paid.
	if w.Amount != nil && w.Amount.Share.Den > 0 {
		w.Amount = &understand.Amount{Minor: min(rest, shareOf(a.Balance, w.Amount.Share))}
	}
	return w
}

// onTopOf returns the unpaid link's amount, if the wish is a promise that comes on top of it.
func (t *turn) onTopOf() policy.Money {
	if !t.followsLink() {
		return policy.Money{}
	}
	if at := slices.IndexFunc(t.events, func(e Event) bool { return e.Kind == LinkAgreed }); at >= 0 {
		return t.events[at].Amount // the facts predate it
	}
	if link := t.sentLink(); link != nil && !link.Paid {
		return link.Amount
	}
	return policy.Money{}
}

// followsLink reports whether the wish adds to a payment that this conversation agreed.
func (t *turn) followsLink() bool {
	return t.Wish.OnTop && t.Outcome == "link_sent" && slices.Contains(t.Settled, t.Account)
}

// keepLink drops the wish, and leaves the link that was sent as it is.
func (t *turn) keepLink() {
	t.say("link_stands")
	t.Phase, t.Wish, t.Watching = phaseDone, wish{}, t.onCall() && len(t.unsettled()) == 0
}

// shareOf rounds up to the cent.
func shareOf(m policy.Money, share understand.Share) int64 {
	return (m.Minor*int64(share.Num) + int64(share.Den) - 1) / int64(share.Den)
}
