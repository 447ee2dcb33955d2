// Package history is what the analysis may know of a book: contacts, promises
// and payments, each with its time. It has no field for a name, age or place.
package history

import (
	"math"
	"slices"
	"time"

	"github.com/settleline/settleline/policy"
)

// Day is 24 hours.
const Day = 24 * time.Hour

// Book is every borrower's history up to a moment.
type Book struct {
	Borrowers []Borrower
	// Strategies are the ways in which borrowers were worked. The others are compared with the first.
	Strategies []string
	End        time.Time
}

// Borrower is one borrower's history. Each list is oldest first.
type Borrower struct {
	ID       string
	Accounts []string
	// Strategy is an index into Book.Strategies.
	Strategy int
	// Size is the logarithm of the opening balance over the median of its currency. It is known from OpenedAt.
	Size     float64
	OpenedAt time.Time
	Contacts []Contact
	Promises []Promise
	Payments []time.Time
	// RecoveredAt is when all was paid, and EscalatedAt when the agent had to stop. Either may be zero.
	RecoveredAt, EscalatedAt time.Time
}

// Contact is one attempt to reach a borrower, or one time that they came to us.
type Contact struct {
	// At is on the borrower's own clock, unless Slot is UnknownSlot.
	At      time.Time
	Slot    Slot
	Channel policy.Channel
	Inbound bool
	Replies []Reply
}

// Slot is a part of the borrower's day.
type Slot int

// The slots.
const (
	UnknownSlot Slot = iota
	Morning
	Afternoon
	Evening
)

// SlotOf returns the slot of a time on the borrower's clock.
func SlotOf(t time.Time) Slot {
	switch {
	case t.Hour() < 12:
		return Morning
	case t.Hour() < 17:
		return Afternoon
	}
	return Evening
}

// Reply is something that a borrower said.
type Reply struct {
	At      time.Time
	Outcome Outcome
}

// Outcome is what a contact came to. Within one contact, a higher one outweighs a lower.
type Outcome int

// The outcomes.
const (
	Unanswered Outcome = iota
	// Answered is a conversation whose words are not on record, as an imported one.
	Answered
	Talked
	Objected
	Refused
	AskedForPerson
	Promised
	AgreedToPay
	Disputed
	Outcomes
)

// Outcome returns the weightiest of the contact's replies.
func (c Contact) Outcome() Outcome {
	outcome := Unanswered
	for _, r := range c.Replies {
		outcome = max(outcome, r.Outcome)
	}
	return outcome
}

// Reached reports whether the borrower took part.
func (c Contact) Reached() bool { return len(c.Replies) > 0 }

// Heard reports whether we know what they said.
func (c Contact) Heard() bool { return c.Outcome() > Answered }

// IsTimedCall reports a call of ours whose local time is known.
func (c Contact) IsTimedCall() bool {
	return c.Channel == policy.Voice && !c.Inbound && c.Slot != UnknownSlot
}

// Promise is a promise to pay, or the first instalment of a plan. What has not happened is zero.
type Promise struct {
	// Due is the start of the promised day.
	MadeAt, Due                    time.Time
	RemindedAt, KeptAt, ReplacedAt time.Time
}

// Deadline is the end of the day after the promised one.
func (p Promise) Deadline() time.Time { return p.Due.Add(2 * Day) }

// Kept reports whether it was paid by its deadline.
func (p Promise) Kept() bool { return !p.KeptAt.IsZero() }

// Reminded reports whether a reminder was sent.
func (p Promise) Reminded() bool { return !p.RemindedAt.IsZero() }

// Judged reports whether the promise stood until its deadline, and that has passed.
func (p Promise) Judged(now time.Time) bool { return p.ReplacedAt.IsZero() && !p.Deadline().After(now) }

// Open reports whether the agent is still working the borrower.
func (b Borrower) Open() bool { return b.RecoveredAt.IsZero() && b.EscalatedAt.IsZero() }

// PaymentAfter returns the first payment after a moment.
func (b Borrower) PaymentAfter(t time.Time) (time.Time, bool) {
	i := slices.IndexFunc(b.Payments, t.Before)
	if i < 0 {
		return time.Time{}, false
	}
	return b.Payments[i], true
}

// PaidWithin reports whether a payment followed a moment within a span.
func (b Borrower) PaidWithin(t time.Time, span time.Duration) bool {
	at, paid := b.PaymentAfter(t)
	return paid && at.Sub(t) <= span
}

// Before returns the history as it stood just before a moment. Features are
// made from this alone, which keeps the future out of them.
func (b Borrower) Before(t time.Time) Borrower {
	known := func(at time.Time) time.Time {
		if at.Before(t) {
			return at
		}
		return time.Time{}
	}
	then := Borrower{ID: b.ID, Strategy: b.Strategy, OpenedAt: known(b.OpenedAt), RecoveredAt: known(b.RecoveredAt), EscalatedAt: known(b.EscalatedAt)}
	if !then.OpenedAt.IsZero() {
		then.Size = b.Size
	}
	then.Payments = until(b.Payments, t, func(at time.Time) time.Time { return at })
	then.Contacts = slices.Clone(until(b.Contacts, t, func(c Contact) time.Time { return c.At }))
	for i, c := range then.Contacts {
		then.Contacts[i].Replies = until(c.Replies, t, func(r Reply) time.Time { return r.At })
	}
	for _, p := range until(b.Promises, t, func(p Promise) time.Time { return p.MadeAt }) {
		then.Promises = append(then.Promises, Promise{p.MadeAt, p.Due, known(p.RemindedAt), known(p.KeptAt), known(p.ReplacedAt)})
	}
	return then
}

func until[T any](items []T, t time.Time, at func(T) time.Time) []T {
	n := 0
	for n < len(items) && at(items[n]).Before(t) {
		n++
	}
	return items[:n:n]
}

// SetSizes gives each borrower a Size from their opening balance. Comparing
// within a currency keeps the country out of it.
func (book *Book) SetSizes(opening []policy.Money) {
	amounts := map[string][]int64{}
	for _, m := range opening {
		if m.Minor > 0 {
			amounts[m.Currency] = append(amounts[m.Currency], m.Minor)
		}
	}
	for _, list := range amounts {
		slices.Sort(list)
	}
	for i, m := range opening {
		if list := amounts[m.Currency]; m.Minor > 0 {
			book.Borrowers[i].Size = math.Log(float64(m.Minor) / float64(list[len(list)/2]))
		}
	}
}
