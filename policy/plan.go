package policy

import "time"

// Plan is a payment today followed by Later more, one every CycleDays. All the
// later ones are Each, except that the very last is Last.
type Plan struct {
	Today     Money `json:"today"`
	Each      Money `json:"each"`
	Last      Money `json:"last"`
	Later     int   `json:"later"`
	CycleDays int   `json:"cycle_days"`
}

// PlanWish is what a borrower asked of a plan. Zero fields are left to the policy.
type PlanWish struct {
	// Count includes today's payment.
	Count     int   `json:"count,omitempty"`
	EachMinor int64 `json:"each_minor,omitempty"`
	CycleDays int   `json:"cycle_days,omitempty"`
}

// Instalment is one dated payment of a plan.
type Instalment struct {
	Due    time.Time
	Amount Money
}

// Schedule returns a plan's payments, which sum to the balance it was made for.
func (p Plan) Schedule(start time.Time) []Instalment {
	schedule := []Instalment{{start, p.Today}}
	for n := 1; n <= p.Later; n++ {
		schedule = append(schedule, Instalment{start.AddDate(0, 0, n*p.CycleDays), p.Each})
	}
	schedule[p.Later].Amount = p.Last
	return schedule
}

// Plan returns the plan that a wish describes, or why there can be none.
func (o Offers) Plan(balance Money, wish PlanWish) (Plan, *Refusal) {
	least := max(o.floor(balance), int64(o.MinPayment))
	dueNow := max(balance.percent(o.DueNowPercent), least)
	longest := int(min(int64(o.MaxInstalments), 1+(balance.Minor-dueNow)/least))
	switch {
	case !o.PartialPayments || longest < 2 || wish.Count == 1 || wish.Count < 0 || wish.EachMinor < 0:
		return Plan{}, &Refusal{Reason: NoPlan}
	case wish.EachMinor > 0 && wish.EachMinor < least:
		return Plan{}, &Refusal{UnderFloor, balance.with(least)}
	case wish.EachMinor >= balance.Minor:
		return Plan{}, &Refusal{OverBalance, balance}
	}

	var plan Plan
	switch {
	case wish.EachMinor > 0:
		plan = planByAmount(balance, dueNow, wish.EachMinor, int64(o.MinPayment))
	case wish.Count > 0:
		plan = planByCount(balance, dueNow, wish.Count)
	default:
		plan = planByCount(balance, dueNow, max(2, min(longest, int((balance.Minor+dueNow/2)/dueNow))))
	}
	plan.CycleDays = o.CycleDays
	if wish.CycleDays > 0 {
		plan.CycleDays = wish.CycleDays
	}
	switch {
	case plan.Later < 1:
		return Plan{}, &Refusal{Reason: NoPlan}
	case plan.Later >= o.MaxInstalments || plan.Each.Minor < least || plan.CycleDays > o.CycleDays:
		return Plan{}, &Refusal{Reason: PlanTooLong}
	case plan.Today.Minor > int64(o.MaxPayment):
		return Plan{}, &Refusal{OverMaximum, balance.with(int64(o.MaxPayment))}
	}
	return plan, nil
}

// planByCount makes the later payments equal, and puts the odd cents in today's.
func planByCount(balance Money, dueNow int64, count int) Plan {
	later := int64(count - 1)
	each := min(balance.Minor/int64(count), (balance.Minor-dueNow)/later)
	return Plan{Today: balance.with(balance.Minor - each*later), Each: balance.with(each), Last: balance.with(each), Later: count - 1}
}

// planByAmount leaves the remainder to the last payment, or to today's if it is too small to be paid alone.
func planByAmount(balance Money, dueNow, each, minimum int64) Plan {
	today := max(dueNow, each)
	later, last := (balance.Minor-today)/each, (balance.Minor-today)%each
	if last >= minimum {
		later++
	} else {
		today, last = today+last, each
	}
	return Plan{Today: balance.with(today), Each: balance.with(each), Last: balance.with(last), Later: int(later)}
}
