package dialog

import (
	"slices"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// readTerms reads an amount, a plan and a day.
func (r reader) readTerms(c *command) {
	discussed := r.Verified && r.Aside != asideWhen && c.Phone == "" &&
		slices.Contains([]phase{phaseAmount, phaseDay, phaseConfirm, phaseDone, phaseClosed}, r.Phase)
	r.readAmount(c, discussed)
	r.readPlan(c)

	timing := r.Aside == asideWhen || c.has(understand.Callback)
	dated := discussed || timing || c.wishesToPay() || c.has(understand.PayDay)
	if !dated || len(c.Answers) > 0 || c.has(understand.DueDate) || !timing && r.u.NamesOtherDay() {
		return
	}
	r.readDay(c)
	c.OnTop = r.u.AddsOn()
	if hour, status := r.u.TimeOfDay(); timing && status == understand.Found {
		c.Hour = hour
	}
}

// readAmount takes a bare number as money only where money is being discussed.
func (r reader) readAmount(c *command, discussed bool) {
	amount, status := r.u.Offer()
	digits, bare := r.u.Group()
	switch {
	case !amount.Marked && !discussed:
	case !amount.Marked && bare && (len(digits) > 1 && digits[0] == '0' || len(digits) >= 2*cardGroup):
		// Nobody writes money as 0151 or 4532 0151.
	case status == understand.Impossible:
		c.Fault = "refused_not_positive"
	case status == understand.Found || status == understand.Ambiguous:
		c.Amount = &amount
	}
}

var cycleDays = map[understand.Cycle]int{understand.Weekly: 7, understand.Fortnightly: 14, understand.Monthly: 30}

func (r reader) readPlan(c *command) {
	count, cycle, status := r.u.Instalments()
	_, sum := r.u.Amount()
	_, offer := r.u.Offer()
	if income := count == 0 && sum != understand.Absent && offer == understand.Absent; status == understand.Found && !income {
		c.Plan = policy.PlanWish{Count: count, CycleDays: cycleDays[cycle]}
	}
}

func (r reader) readDay(c *command) {
	date, status := r.u.Date(understand.Locale{DayFirst: r.region.DayFirst}, r.today)
	day := date.At(r.today.Location())
	switch {
	case c.Amount != nil && r.u.OffersNow():
		c.Day, c.Sequel = r.today, r.readSequel() // "200 today and the rest on Friday" is first of all a payment
	case status == understand.Found && day.Before(r.today):
		c.Fault = "past_date"
	case status == understand.Found:
		c.Day = day
	case status == understand.Impossible:
		c.Fault = "impossible_date"
	case status == understand.Ambiguous && (r.readingBack() || c.Amount != nil || r.u.NamesRest()) && c.Plan == policy.PlanWish{}:
		c.Intents = append(c.Intents, understand.Promise) // "make it next week" wants a day
	}
}
