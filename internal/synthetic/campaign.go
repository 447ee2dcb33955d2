package synthetic

import (
	"time"

	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/policy"
)

const (
	mostAttempts = 24
	campaignDays = 84
	// settlingDays lets the last promises fall due.
	settlingDays = 9
	instalments  = 10
)

// strategy is a way of working a borrower: when to call, and how often to remind.
type strategy struct {
	name           string
	slotChances    []float64
	reminderChance float64
}

// Campaign calls each borrower for twelve weeks from a midnight, under one of
// three strategies given at random, and returns what happened in their order.
func Campaign(borrowers []*Borrower, start time.Time) history.Book {
	strategies := []strategy{
		{"standard", []float64{.35, .45, .20}, .30},
		{"reminder first", []float64{.35, .45, .20}, 1},
		{"evening contact", []float64{.10, .10, .80}, .30},
	}
	book := history.Book{End: start.AddDate(0, 0, campaignDays+settlingDays)}
	for _, s := range strategies {
		book.Strategies = append(book.Strategies, s.name)
	}
	var opening []policy.Money
	for _, b := range borrowers {
		given := b.random.IntN(len(strategies))
		c := chase{b, strategies[given], history.Borrower{ID: b.ID, Accounts: []string{b.ID}, Strategy: given, OpenedAt: start}}
		c.run(start)
		book.Borrowers = append(book.Borrowers, c.log)
		opening = append(opening, policy.Money{Minor: b.BalanceMinor})
	}
	book.SetSizes(opening)
	return book
}

// chase is the working of one borrower.
type chase struct {
	*Borrower
	strategy strategy
	log      history.Borrower
}

func (c *chase) run(start time.Time) {
	// First calls are spread over a week, so that no weekday has more of them.
	for day := c.between(0, 6); day < campaignDays && len(c.log.Contacts) < mostAttempts && c.log.Open(); {
		day += c.call(start.AddDate(0, 0, day))
	}
}

// call makes one attempt on a day, and returns the days until the next.
func (c *chase) call(day time.Time) int {
	slotStarts := [...]int{9, 12, eveningFrom, 20}
	slot := c.choose(c.strategy.slotChances)
	at := day.Add(time.Duration(c.between(60*slotStarts[slot], 60*slotStarts[slot+1]-1)) * time.Minute)
	contact := history.Contact{At: at, Slot: history.SlotOf(at), Channel: policy.Voice}
	wait := c.between(2, 4)
	if c.PicksUp(at.Hour()) {
		var outcome history.Outcome
		outcome, wait = c.talk(day, at)
		contact.Replies = []history.Reply{{At: at, Outcome: outcome}}
	}
	c.log.Contacts = append(c.log.Contacts, contact)
	return wait
}

const daysAfterPayment = 5

func (c *chase) talk(day, at time.Time) (outcome history.Outcome, wait int) {
	switch c.Says() {
	case PaysNow:
		c.pay(at)
		return history.AgreedToPay, daysAfterPayment
	case Promises:
		return history.Promised, c.promise(day, at)
	case Objects:
		return history.Objected, c.between(3, 6)
	case Refuses:
		return history.Refused, c.between(5, 8)
	case AsksForPerson:
		c.log.EscalatedAt = at
		return history.AskedForPerson, 0
	default:
		c.log.EscalatedAt = at
		return history.Disputed, 0
	}
}

func (c *chase) promise(day, at time.Time) (wait int) {
	days := c.PromiseDays()
	p := history.Promise{MadeAt: at, Due: day.AddDate(0, 0, days)}
	if c.random.Float64() < c.strategy.reminderChance {
		p.RemindedAt = p.Due.Add(-12 * time.Hour)
	}
	wait = days + c.between(1, 3)
	if c.KeepsPromise(p.Reminded()) {
		p.KeptAt, wait = c.pay(p.Due.Add(9*time.Hour)), days+daysAfterPayment
	}
	c.log.Promises = append(c.log.Promises, p)
	return wait
}

func (c *chase) pay(from time.Time) time.Time {
	at := from.Add(c.PayDelay())
	if c.log.Payments = append(c.log.Payments, at); len(c.log.Payments) == instalments {
		c.log.RecoveredAt = at
	}
	return at
}
