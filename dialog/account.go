package dialog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// longestList is as many accounts as anyone can choose among by ear.
const longestList = 5

// account returns the account in hand. It is the only way to a balance, and is shut until verification.
func (t *turn) account() *Account {
	if !t.Verified {
		return nil
	}
	at := slices.IndexFunc(t.borrower.Accounts, func(a Account) bool { return a.ID == t.Account })
	if at < 0 {
		return nil
	}
	return &t.borrower.Accounts[at]
}

func (t *turn) owing() []Account {
	return slices.DeleteFunc(slices.Clone(t.borrower.Accounts), func(a Account) bool { return a.Balance.Minor <= 0 })
}

// unsettled returns the other accounts for which nothing has been agreed yet.
func (t *turn) unsettled() []Account {
	return slices.DeleteFunc(t.owing(), func(a Account) bool {
		return a.ID == t.Account || slices.Contains(t.Settled, a.ID) || len(a.Holds) > 0
	})
}

// choose moves a verified borrower to another of their accounts.
func (t *turn) choose(c command) bool {
	owing := t.owing()
	picked := slices.IndexFunc(owing, func(a Account) bool {
		return a.ID != t.Account && slices.ContainsFunc(c.References, func(ref string) bool {
			return ref == policy.Reference(a.ID) || t.Phase == phaseChoose && len(ref) > 2 && strings.HasSuffix(a.ID, ref)
		})
	})
	if picked < 0 && t.Phase == phaseChoose {
		picked = pick(owing[:min(len(owing), longestList)], c)
	}
	switch others := t.unsettled(); {
	case picked >= 0:
		t.switchTo(owing[picked].ID)
		if c.Amount != nil && c.Amount.Marked {
			t.noteWish(c)
		}
	case t.Phase == phaseDone && c.Yes && !t.Watching && len(others) > 0:
		t.switchTo(others[0].ID)
	case c.has(understand.OtherAccount) && len(owing) < 2:
		t.say("only_account")
	case c.has(understand.OtherAccount):
		t.switchTo("")
	default:
		return false
	}
	return true
}

// pick finds an account by its place in the list, or by a word that only its description has.
func pick(listed []Account, c command) int {
	if c.Choice == -1 {
		return len(listed) - 1
	}
	if c.Choice > 0 && c.Choice <= len(listed) {
		return c.Choice - 1
	}
	for _, word := range c.Words {
		described := func(a Account) bool { return slices.Contains(understand.Parse(a.Description).Words(), word) }
		if at := slices.IndexFunc(listed, described); at >= 0 && len(word) > 2 && !slices.ContainsFunc(listed[at+1:], described) {
			return at
		}
	}
	return -1
}

func (t *turn) switchTo(id string) {
	if t.Account != "" {
		t.Wish, t.Rest, t.Heard = wish{}, wish{}, nil
	}
	t.Account, t.Phase, t.Told, t.Declined, t.Watching = id, phaseAmount, false, false, false
}

// askAboutAccount carries a verified borrower from the balance to a read-back.
func (t *turn) askAboutAccount() {
	if t.account() == nil && !t.pickAccount() {
		return
	}
	a := t.account()
	if t.policy.BarsPayment(t.holds(a)) {
		t.say("payment_barred")
		t.Phase, t.Aside, t.Wish = phaseDone, asidePerson, wish{}
		return
	}
	if !t.Told {
		t.Phase = phaseAmount
		if !t.tellAccount(a) {
			return
		}
	}
	switch {
	case t.Wish.Kind != "" && t.propose(a):
	case t.Phase == phaseDone:
		t.askWhatElse()
	default:
		t.askAmount(a)
	}
}

// pickAccount takes the only account that could be meant, or asks which.
func (t *turn) pickAccount() bool {
	switch owing := t.owing(); {
	case len(t.borrower.Accounts) == 0:
		t.toPerson("no_account")
		return false
	case len(owing) == 0:
		t.Account = t.borrower.Accounts[0].ID
	case len(owing) == 1:
		t.Account = owing[0].ID
	default:
		t.pose(phaseChoose, "account_list", "count", strconv.Itoa(len(owing)))
		for i, a := range owing[:min(len(owing), longestList)] {
			label := cmp.Or(a.Description, t.phrase("account_label", map[string]string{"id": a.ID}))
			t.pose(phaseChoose, "account_choice", "position", strconv.Itoa(i+1), "label", label, "balance", t.money(a.Balance))
		}
		t.pose(phaseChoose, "ask_which")
		return false
	}
	return true
}

// tellAccount opens the account, and reports whether there is more to discuss.
func (t *turn) tellAccount(a *Account) bool {
	t.Told = true
	t.record(Event{Kind: BalanceTold, Amount: a.Balance})
	offers := t.policy.OffersFor(a.ID)
	if a.Balance.Minor <= 0 {
		t.say("nothing_owed", "balance", t.money(a.Balance))
		switch {
		case len(t.unsettled()) > 0:
			t.Phase, t.Wish = phaseDone, wish{}
		case !offers.PayZeroBalance:
			t.say("goodbye")
			t.finish("nothing_owed")
			return false
		}
		return true
	}
	if amount, instalment := t.suggestion(a); instalment && a.Agreed == nil {
		t.say("todays_instalment", "amount", t.money(amount))
	} else {
		t.say("balance", "balance", t.money(a.Balance))
	}
	if t.chasingStopped(a) {
		t.say("on_hold")
	} else if a.Agreed != nil {
		t.say("next_payment", "amount", t.money(a.Agreed.Amount), "date", t.day(a.Agreed.Due))
	}
	return true
}

// suggestion returns the amount that a plain yes would pay, and whether it is an instalment.
func (t *turn) suggestion(a *Account) (amount policy.Money, instalment bool) {
	offers := t.policy.OffersFor(a.ID)
	if a.Agreed != nil && a.Agreed.Amount.Minor < a.Balance.Minor {
		return a.Agreed.Amount, true
	}
	if plan, refusal := offers.Plan(a.Balance, policy.PlanWish{}); offers.OpenWith == "instalment" && refusal == nil {
		return plan.Today, true
	}
	return a.Balance, false
}

// holds returns an account's holds, with those that this turn added.
func (t *turn) holds(a *Account) []policy.Hold {
	holds := slices.Clone(a.Holds)
	for _, e := range t.events {
		if e.Kind == Held {
			holds = append(holds, policy.Hold(e.Detail))
		}
	}
	return holds
}

// chasingStopped reports whether the borrower may pay but must not be asked to.
func (t *turn) chasingStopped(a *Account) bool {
	return t.Stopped || slices.ContainsFunc(t.holds(a), func(h policy.Hold) bool { return h != policy.HoldHardship })
}

// suggestedAmount reports whether the open question is one that a plain yes answers.
func (t *turn) suggestedAmount(a *Account) bool {
	return !t.Declined || !t.policy.OffersFor(a.ID).PartialPayments
}

// mayOfferPlan reports whether the agent may bring up a plan that nobody asked for.
func (t *turn) mayOfferPlan(a *Account) bool {
	_, refusal := t.plan(a, policy.PlanWish{})
	return refusal == nil && !t.chasingStopped(a)
}

func (t *turn) askAmount(a *Account) {
	offers := t.policy.OffersFor(a.ID)
	_, instalment := t.suggestion(a)
	switch {
	case a.Balance.Minor <= 0:
		t.pose(phaseAmount, "ask_advance")
	case t.chasingStopped(a):
		t.pose(phaseAmount, "ask_if_paying")
	case !offers.PartialPayments:
		t.pose(phaseAmount, "ask_full")
	case t.Declined:
		if t.mayOfferPlan(a) {
			t.pose(phaseAmount, "plan_available")
		}
		t.pose(phaseAmount, "ask_other_amount")
	case instalment:
		t.pose(phaseAmount, "ask_instalment")
	default:
		t.pose(phaseAmount, "ask_amount")
	}
}

func (t *turn) askWhatElse() {
	switch {
	case len(t.question) > 0:
	case len(t.unsettled()) > 0 && !t.Watching:
		t.pose(phaseDone, "ask_more_accounts")
	case t.onCall() || len(t.lines) == 0:
		t.pose(phaseDone, "ask_more")
	}
}

// date returns a calendar date, given in any zone, as the start of that day for the borrower.
func (t *turn) date(day time.Time) time.Time {
	return time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, t.today.Location())
}
