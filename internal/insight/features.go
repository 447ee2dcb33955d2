package insight

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/insight/stats"
	"github.com/settleline/settleline/policy"
)

// horizon is how long after a contact a payment counts toward it.
const horizon = 7 * history.Day

// judged reports a contact of ours whose horizon has passed.
func (a *analysis) judged(c history.Contact) bool {
	return !c.Inbound && !c.At.Add(horizon).After(a.book.End)
}

// features describe a contact about to be made. They use its time and channel,
// and the history before it. segmentOf turns a tally into segment chances.
func (a *analysis) features(b history.Borrower, next history.Contact, segmentOf func(tally []float64) []float64) []float64 {
	past := b.Before(next.At)
	counts := tally(past, next.At)
	smoothed := func(hits, misses float64) float64 { return (hits + 1) / (hits + misses + 2) }
	share := func(question int) float64 { return smoothed(counts[question+yes], counts[question]) }
	kept := smoothed(counts[unremindedPromises+yes]+counts[remindedPromises+yes], counts[unremindedPromises]+counts[remindedPromises])

	setting := append(a.strategyOf(past),
		stats.Indicator(next.Slot == history.Evening), stats.Indicator(next.Channel == policy.SMS), stats.Indicator(next.Channel == policy.Email))
	x := append(slices.Clone(setting),
		stats.Indicator(next.Slot == history.Morning), past.Size, share(dayCalls), share(eveningCalls), share(messages), kept,
		smoothed(counts[replies+int(history.AgreedToPay)], floats.Sum(counts[replies:payDelays])-counts[replies+int(history.AgreedToPay)]),
		math.Log1p(float64(len(past.Contacts))), math.Log1p(float64(len(past.Payments))),
		stats.Indicator(promiseAhead(past, next.At)), paidRecently(past, next.At))
	for _, chance := range segmentOf(counts) {
		x = append(x, chance)
		for _, is := range setting {
			x = append(x, chance*is)
		}
	}
	return x
}

func promiseAhead(past history.Borrower, now time.Time) bool {
	return slices.ContainsFunc(past.Promises, func(p history.Promise) bool {
		return !p.Kept() && p.ReplacedAt.IsZero() && p.Due.Add(history.Day).After(now)
	})
}

// paidRecently falls from 1, for a payment just made, toward 0.
func paidRecently(past history.Borrower, now time.Time) float64 {
	if len(past.Payments) == 0 {
		return 0
	}
	return math.Exp(-float64(now.Sub(past.Payments[len(past.Payments)-1])) / float64(2*horizon))
}
