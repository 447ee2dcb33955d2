package dialog

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/settleline/settleline/internal/wording"
)

func (t *turn) readBack(a *Account, p proposal) {
	l := line{Key: "read_" + string(p.Kind), MustHear: true, Vars: wording.Vars{
		"amount": t.money(p.Amount), "balance": t.money(a.Balance), "destination": t.describe(p.To),
	}}
	switch plan := p.Plan; p.Kind {
	case offerPayment:
		if rest := a.Balance; t.Haggled && p.Amount.Minor < rest.Minor {
			rest.Minor -= p.Amount.Minor
			l.Key, l.Vars["rest"] = "read_part_payment", t.money(rest)
		}
	case offerPromise:
		l.Vars["date"] = t.day(t.Wish.Day)
		if link := t.onTopOf(); link.Minor > 0 {
			l.Key, l.Vars["today"] = "read_promise_on_top", t.money(link)
		}
	case offerPlan:
		l.Vars["count"], l.Vars["days"] = strconv.Itoa(plan.Later), strconv.Itoa(plan.CycleDays)
		l.Vars["each"], l.Vars["last"] = t.money(plan.Each), t.money(plan.Last)
		if plan.Later == 1 {
			l.Key = "read_plan_of_two"
		} else if plan.Last != plan.Each {
			l.Key = "read_plan_uneven"
		}
	}
	if !t.heard(p.Kind) {
		t.Heard = append(t.Heard, p.Kind)
	}
	t.record(Event{Kind: ReadBack, Detail: string(p.Kind), Amount: p.Amount})
	t.question = []line{l}
	if len(t.lines) == 0 && t.onCall() {
		t.question = []line{{Key: "all_right"}, l} // cached audio, to play while the rest is made
	}
	t.pose(phaseConfirm, "ask_confirm")
}

func (t *turn) heard(kind offerKind) bool { return slices.Contains(t.Heard, kind) }

// confirm takes a yes. It counts only for a read-back that was heard, and that
// policy would still give word for word.
func (t *turn) confirm(a *Account, readBack *proposal, c command) bool {
	if readBack == nil || t.Wish.Kind == "" || t.Wish.Amount != nil && t.Wish.Amount.Alternative != 0 || c.Fault != "" {
		return c.Fault == ""
	}
	p, refusal := t.judge(a)
	capped := p.Kind != offerPromise && a.LinksToday >= t.policy.Links.PerDay
	switch {
	case refusal != nil || p != *readBack || t.foreign(a) || capped || t.policy.BarsPayment(t.holds(a)):
		return true // the next question says what has changed
	case c.Interrupted:
		t.say("hear_it_out")
		return true
	}

	t.accepted = t.offered
	link := t.onTopOf()
	switch p.Kind {
	case offerPromise:
		t.record(Event{Kind: PromiseAgreed, Amount: p.Amount, At: t.date(t.Wish.Day), OnTopOf: link})
		t.say("promise_made")
	case offerPlan:
		t.record(Event{Kind: PlanAgreed, Amount: a.Balance, Plan: p.Plan, At: t.today, To: p.To})
		fallthrough
	default:
		t.record(Event{Kind: LinkAgreed, Detail: string(p.Kind), Amount: p.Amount, To: p.To})
		t.lines = append(t.lines, line{Key: "link_sent", Vars: wording.Vars{"amount": t.money(p.Amount)}, Common: t.onCall()})
	}
	t.Outcome = map[offerKind]string{offerPayment: "link_sent", offerPromise: "promise", offerPlan: "plan", offerSettlement: "settlement"}[p.Kind]
	t.Agreed = fmt.Sprintf("Agreed a %s, with %s due %s.", p.Kind, t.money(p.Amount), cmp.Or(p.Day, "now"))
	if link.Minor > 0 {
		t.Outcome, t.Agreed = "link_sent", fmt.Sprintf("Agreed %s now, and %s due %s.", t.money(link), t.money(p.Amount), p.Day)
	}
	if t.Wish.OnTop {
		t.Rest = t.Wish
	} else if t.Wish.Kind != offerResend {
		t.Rest = wish{}
	}
	t.Phase, t.Wish, t.Declined, t.Heard, t.SaidPaid = phaseDone, t.sequelTo(a, p), false, nil, false
	t.Settled, t.Watching = append(t.Settled, a.ID), t.onCall() && t.Outcome != "promise" && len(t.unsettled()) == 0
	return true
}
