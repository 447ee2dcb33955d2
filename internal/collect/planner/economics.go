package planner

import (
	"math"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

const (
	day = 24 * time.Hour
	// A contact is judged once it is settleTime old, is credited with a payment
	// up to creditTime later, and is forgotten after memory.
	settleTime, creditTime, memory = 3 * day, 30 * day, 180 * day
	// The prior weighs as much as bookWeight of our own contacts, and the book's rate as much as ownWeight of the borrower's.
	bookWeight, ownWeight = 100, 8
	// enoughCosts is how many booked contacts make an average that replaces the setting.
	enoughCosts = 50
)

// overdueBands divides debts by days overdue. Each band's prior is a share of the first's.
var overdueBands = []struct {
	from  int
	share float64
}{{0, 1}, {30, 0.8}, {60, 0.65}, {90, 0.5}, {180, 0.3}}

func bandOf(daysOverdue int) (band int) {
	for band+1 < len(overdueBands) && daysOverdue >= overdueBands[band+1].from {
		band++
	}
	return band
}

// evidence is what the whole book's records say of chances and costs.
type evidence struct {
	rules   *policy.Policy
	asOf    time.Time
	results []store.ContactResult
	costs   []store.ChannelCost
}

func readEvidence(tx *store.Tx, rules *policy.Policy, at time.Time) (e evidence, err error) {
	e.rules, e.asOf = rules, at
	if e.results, err = tx.ContactResults(store.Period{From: at.Add(-memory), Through: at.Add(-settleTime)}, at, creditTime); err != nil {
		return e, err
	}
	e.costs, err = tx.ChannelCosts(store.Period{From: at.Add(-creditTime), Through: at})
	return e, err
}

// smooth returns a rate of success, pulled toward a prior that counts as weight tries.
func smooth(prior float64, weight, wins, tries int) float64 {
	return (prior*float64(weight) + float64(min(wins, tries))) / float64(weight+tries)
}

func (e evidence) chance(subject contact.Subject, channel policy.Channel, band int) float64 {
	rate := e.rules.Planning.Prior[channel] * overdueBands[band].share
	if i := slices.IndexFunc(e.results, func(r store.ContactResult) bool { return r.Channel == channel && r.OverdueBand == band }); i >= 0 {
		rate = smooth(rate, bookWeight, e.results[i].Paid, e.results[i].Tried)
	}
	var wins, tries int
	for _, c := range subject.Contacts {
		if c.Channel == channel && c.Purpose == policy.Outreach && c.Status != store.AttemptRefused {
			tries++
		}
	}
	for _, paidBy := range subject.PaidBy {
		if paidBy == channel {
			wins++
		}
	}
	return smooth(rate, ownWeight, wins, tries)
}

func (e evidence) cost(channel policy.Channel, currency string) int64 {
	for _, c := range e.costs {
		if c.Channel == channel && c.Currency == currency && c.Contacts >= enoughCosts {
			return c.Micros / c.Contacts
		}
	}
	return contact.Micros(e.rules.CostsIn(currency).Of(channel))
}

// Strategy picks one of the options that are open, of which there is at least one, or None.
type Strategy func(open []Option) policy.Channel

// worth is an option's value, less what its cost would earn elsewhere when the budget is scarce.
func (o Option) worth(scarcity float64) float64 {
	return float64(o.ValueMicros) - scarcity*float64(o.CostMicros)
}

// bestOf picks the option worth the most. A call or a text must be worth more than nothing; email need not.
func bestOf(open []Option, scarcity float64) Option {
	best := Option{Channel: None}
	for _, o := range open {
		if (o.worth(scarcity) > 0 || o.Channel == policy.Email) && (best.Channel == None || o.worth(scarcity) > best.worth(scarcity)) {
			best = o
		}
	}
	return best
}

// scarcityOf returns what each unit of cost must earn for the day's choices to
// just use up a budget. It is 0 if the budget buys every account its best.
// Without it, calls to the first to wake would take all the money.
func scarcityOf(choices [][]Option, budget int64) float64 {
	costAt := func(scarcity float64) (cost int64) {
		for _, open := range choices {
			cost += bestOf(open, scarcity).CostMicros
		}
		return cost
	}
	if costAt(0) <= budget {
		return 0
	}
	low, high := 1e-3, 1e9
	for range 24 {
		if middle := math.Sqrt(low * high); costAt(middle) > budget {
			low = middle
		} else {
			high = middle
		}
	}
	if costAt(high) < budget/2 {
		return low // many accounts are worth the same, and the budget itself must choose among them
	}
	return high
}

// Always is the strategy of using one channel for everyone, whatever it is worth. The rules and the budget still bind it.
func Always(channel policy.Channel) Strategy {
	return func(open []Option) policy.Channel {
		if slices.ContainsFunc(open, func(o Option) bool { return o.Channel == channel }) {
			return channel
		}
		return None
	}
}

// leastLoss returns what the better of a call and a text would lose, if each that is open would lose something.
func leastLoss(open []Option) (loss int64) {
	for _, o := range open {
		switch {
		case o.Channel == policy.Email:
		case o.ValueMicros > 0:
			return 0
		case loss == 0 || -o.ValueMicros < loss:
			loss = -o.ValueMicros
		}
	}
	return loss
}
