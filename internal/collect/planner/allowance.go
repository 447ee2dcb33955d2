package planner

import (
	"context"
	"time"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// allowance is what automatic outreach may still do.
type allowance struct {
	rules    *policy.Policy
	switches contact.Switches
	mailer   bool
	// room is how many more may be queued on each channel before the queue is over a minute long.
	room map[policy.Channel]int
	// spent is today's so far, in millionths, and recovered is yesterday's, in minor units.
	spent, recovered map[string]int64
	accounts         int
}

func (s *Service) readAllowance(tx *store.Tx) (a *allowance, err error) {
	a = &allowance{
		rules: s.Contact.Policy, mailer: s.Contact.Mailer != nil,
		room: map[policy.Channel]int{None: mostPerStep}, spent: map[string]int64{}, recovered: map[string]int64{},
	}
	if a.switches, err = contact.ReadSwitches(tx); err != nil || !a.switches.On {
		return a, err
	}
	for _, channel := range Channels() {
		queued, err := tx.Backlog(channel)
		if err != nil {
			return nil, err
		}
		a.room[channel] = s.queueLength(channel) - queued
	}
	return a, s.readSpending(tx, a)
}

func (s *Service) queueLength(channel policy.Channel) int {
	const callsPerLine = 3 // about as many as one line gets through in a minute
	pace := s.Contact.Pace
	switch rate := pace.PerMinute[channel]; {
	case rate == 0:
		return mostPerStep
	case channel == policy.Voice && pace.CallsAtOnce > 0:
		return min(rate, callsPerLine*pace.CallsAtOnce)
	default:
		return min(rate, mostPerStep)
	}
}

func (s *Service) readSpending(tx *store.Tx, a *allowance) error {
	now := s.onStaffClock(s.Contact.Now())
	days, err := tx.OutreachDays(s.day(now), s.day(now))
	if err != nil {
		return err
	}
	for _, d := range days {
		a.spent[d.Currency] = d.SpentMicros
		a.accounts += d.Accounts
	}
	midnight := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	recovered, err := tx.RecoveredIn(store.Period{From: midnight.AddDate(0, 0, -1), Through: midnight.Add(-time.Millisecond)})
	for _, m := range recovered {
		a.recovered[m.Currency] = max(m.Minor, 0)
	}
	return err
}

func (a *allowance) budget(currency string) int64 {
	costs := a.rules.CostsIn(currency)
	return contact.Micros(costs.DailyBudget + float64(a.recovered[currency])/100*costs.RecoveredPercent/100)
}

// scarcities weighs the choices still to be made today, in each currency, against what is left of its budget.
func (a *allowance) scarcities(choices map[string][][]Option) map[string]float64 {
	if a.switches.PilotAccounts > 0 {
		return nil // most of those choices will not be made
	}
	scarcities := map[string]float64{}
	for currency, open := range choices {
		scarcities[currency] = scarcityOf(open, a.budget(currency)-a.spent[currency])
	}
	return scarcities
}

func (a *allowance) admits(o Option, currency string) bool {
	return a.switches.Admits(o.address, o.Channel) && (a.mailer || o.Channel != policy.Email) &&
		(a.switches.PilotAccounts == 0 || a.accounts < a.switches.PilotAccounts) &&
		a.spent[currency]+o.CostMicros <= a.budget(currency)
}

func (a *allowance) spend(plan Plan) {
	a.room[plan.Channel]--
	if plan.Channel != None {
		a.spent[plan.Balance.Currency] += plan.Chosen().CostMicros
		a.accounts++
	}
}

// Budget returns today's budget in a currency, and how much of it is spent, in millionths.
func (s *Service) Budget(ctx context.Context, currency string) (budget, spent int64, err error) {
	a := &allowance{rules: s.Contact.Policy, spent: map[string]int64{}, recovered: map[string]int64{}}
	err = s.Contact.DB.Read(ctx, func(tx *store.Tx) error { return s.readSpending(tx, a) })
	return a.budget(currency), a.spent[currency], err
}
