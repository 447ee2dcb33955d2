package insight

import (
	"slices"
	"time"

	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/insight/mixture"
	"github.com/settleline/settleline/policy"
)

// A tally counts a borrower's answers to some questions. These are where each
// question's counts begin. One with two answers has no before yes.
const (
	dayCalls           = 0
	eveningCalls       = dayCalls + 2
	messages           = eveningCalls + 2
	unremindedPromises = messages + 2
	remindedPromises   = unremindedPromises + 2
	replies            = remindedPromises + 2
	payDelays          = replies + int(history.Outcomes)
	balanceSizes       = payDelays + bands
	tallyLength        = balanceSizes + bands

	bands = 5
	yes   = 1
)

func tallyShape() mixture.Shape {
	return mixture.Shape{2, 2, 2, 2, 2, int(history.Outcomes), bands, bands}
}

func tally(b history.Borrower, now time.Time) []float64 {
	counts := make([]float64, tallyLength)
	note := func(question int, is bool) {
		if is {
			question += yes
		}
		counts[question]++
	}
	for _, c := range b.Contacts {
		switch {
		case c.IsTimedCall() && c.Slot == history.Evening:
			note(eveningCalls, c.Reached())
		case c.IsTimedCall():
			note(dayCalls, c.Reached())
		case !c.Inbound && c.Channel != policy.Voice:
			note(messages, c.Reached())
		}
		if c.Heard() {
			counts[replies+int(c.Outcome())]++
		}
		if band, paid := delayBand(b, c); paid {
			counts[payDelays+band]++
		}
	}
	for _, p := range b.Promises {
		switch {
		case !p.Judged(now) && !p.Kept():
		case p.Reminded():
			note(remindedPromises, p.Kept())
		default:
			note(unremindedPromises, p.Kept())
		}
	}
	if !b.OpenedAt.IsZero() {
		band, _ := slices.BinarySearch([]float64{-.45, -.15, .15, .45}, b.Size)
		counts[balanceSizes+band]++
	}
	return counts
}

// delayBand says how soon a borrower paid after agreeing to pay at once.
func delayBand(b history.Borrower, c history.Contact) (band int, paid bool) {
	i := slices.IndexFunc(c.Replies, func(r history.Reply) bool { return r.Outcome == history.AgreedToPay })
	if i < 0 {
		return 0, false
	}
	at, paid := b.PaymentAfter(c.Replies[i].At)
	band, _ = slices.BinarySearch([]time.Duration{20 * time.Minute, time.Hour, 3 * time.Hour, 8 * time.Hour}, at.Sub(c.Replies[i].At))
	return band, paid
}

// habits are a group's chance of each answer in a tally.
type habits []float64

func (h habits) of(question int) float64 { return h[question+yes] }

func (h habits) says(outcome history.Outcome) float64 { return h[replies+int(outcome)] }
