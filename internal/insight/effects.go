package insight

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/settleline/settleline/internal/insight/chart"
	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/insight/stats"
	"github.com/settleline/settleline/policy"
)

const (
	// everyone stands in place of a segment for the whole book.
	everyone       = -1
	falseDiscovery = 0.05
	leastPerCell   = 5
)

// The treatments that other stages ask about.
const (
	eveningCall = "Evening call"
	reminder    = "Reminder"
	weekendCall = "Weekend call"
	textMessage = "Text, not call"
	email       = "Email, not call"
)

// comparison asks whether a treatment changes an outcome.
type comparison struct {
	treatment, outcome string
	count              func(history.Borrower) stats.Fourfold
}

// effect is the answer to a comparison, in one segment.
type effect struct {
	treatment, outcome string
	segment            int
	cases              stats.Fourfold
	// measured is false if the cases are too few. Then there is no ratio.
	measured bool
	stats.Ratio
	adjustedP float64
}

func (e effect) isClear() bool { return e.measured && e.adjustedP < falseDiscovery }

func (e effect) verdict() string {
	switch {
	case !e.measured:
		return notEnough
	case !e.isClear():
		return "no clear effect"
	case e.Value > 1:
		return "higher"
	}
	return "lower"
}

func (a *analysis) comparisons() []comparison {
	const answered, paid = "answered", "paid in seven days"
	list := []comparison{
		{eveningCall, answered, answers(func(c history.Contact) bool { return c.Slot == history.Evening })},
		{reminder, "kept as promised", a.promisesKept},
		{weekendCall, answered, answers(func(c history.Contact) bool { return c.At.Weekday() == time.Saturday || c.At.Weekday() == time.Sunday })},
		{textMessage, paid, a.paidByChannel(policy.SMS)},
		{email, paid, a.paidByChannel(policy.Email)},
	}
	for s := 1; s < len(a.book.Strategies); s++ {
		list = append(list, comparison{strategyName(a.book.Strategies[s]), paid, a.paidByStrategy(s)})
	}
	return list
}

func answers(treated func(history.Contact) bool) func(history.Borrower) stats.Fourfold {
	return func(b history.Borrower) (cases stats.Fourfold) {
		for _, c := range b.Contacts {
			if c.IsTimedCall() {
				cases.Count(treated(c), c.Reached())
			}
		}
		return cases
	}
}

// promisesKept leaves out promises paid before a reminder was due, which would count against reminders.
func (a *analysis) promisesKept(b history.Borrower) (cases stats.Fourfold) {
	for _, p := range b.Promises {
		if p.Judged(a.book.End) && (!p.Kept() || !p.KeptAt.Before(p.Due)) {
			cases.Count(p.Reminded(), p.Kept())
		}
	}
	return cases
}

func (a *analysis) paidByChannel(channel policy.Channel) func(history.Borrower) stats.Fourfold {
	return func(b history.Borrower) (cases stats.Fourfold) {
		for _, c := range b.Contacts {
			if a.judged(c) && (c.Channel == channel || c.Channel == policy.Voice) {
				cases.Count(c.Channel == channel, b.PaidWithin(c.At, horizon))
			}
		}
		return cases
	}
}

func (a *analysis) paidByStrategy(strategy int) func(history.Borrower) stats.Fourfold {
	return func(b history.Borrower) (cases stats.Fourfold) {
		for _, c := range b.Contacts {
			if a.judged(c) && (b.Strategy == strategy || b.Strategy == 0) {
				cases.Count(b.Strategy == strategy, b.PaidWithin(c.At, horizon))
			}
		}
		return cases
	}
}

// measure weighs each borrower's cases by their chance of being in the segment.
// Unless it is given resamples, it draws its own and takes the membership as certain.
func (a *analysis) measure(c comparison, membership [][]float64, segment int, resampled []stats.Fourfold) effect {
	e := effect{treatment: c.treatment, outcome: c.outcome, segment: segment}
	var clusters []stats.Fourfold
	var untreated, treated float64 // borrowers
	for i, b := range a.sample {
		weight := 1.0
		if segment != everyone {
			weight = membership[i][segment]
		}
		var own stats.Fourfold
		if own.Add(c.count(b), weight); weight > .001 && own != (stats.Fourfold{}) {
			clusters = append(clusters, own)
			e.cases.Add(own, 1)
			untreated += weight * stats.Indicator(own[0]+own[1] > 0)
			treated += weight * stats.Indicator(own[2]+own[3] > 0)
		}
	}
	if e.measured = min(untreated, treated) >= leastCases && slices.Min(e.cases[:]) >= leastPerCell; e.measured {
		if resampled == nil {
			resampled = stats.Resample(clusters, a.random)
		}
		e.Ratio = e.cases.OddsRatio(resampled)
	}
	return e
}

// groups returns everyone, and then each segment if there are several.
func (a *analysis) groups() []int {
	groups := []int{everyone}
	for k := 0; k < len(a.names) && len(a.names) > 1; k++ {
		groups = append(groups, k)
	}
	return groups
}

func (a *analysis) groupName(segment int) string {
	if segment == everyone {
		return "Everyone"
	}
	return a.names[segment]
}

// effectOf returns a treatment's effect in a segment, or on everyone if the segment has too few cases.
func (a *analysis) effectOf(treatment string, segment int) (found effect) {
	for _, e := range a.effects {
		if e.treatment == treatment && (e.segment == everyone || e.segment == segment && e.measured) {
			found = e
		}
	}
	return found
}

func adjust(effects []effect) {
	var measured []int
	var p []float64
	for i, e := range effects {
		if e.measured {
			measured, p = append(measured, i), append(p, e.P)
		}
	}
	for j, adjusted := range stats.BenjaminiHochberg(p) {
		effects[measured[j]].adjustedP = adjusted
	}
}

func (a *analysis) measureEffects() []finding {
	comparisons := a.comparisons()
	resampled := a.resampleSegments(comparisons)
	for i, c := range comparisons {
		for _, group := range a.groups() {
			e := a.measure(c, a.membership, group, resampled[i][group])
			if a.effects = append(a.effects, e); group == everyone && !e.measured {
				break
			}
		}
	}
	adjust(a.effects)
	return []finding{a.showEffects(), a.measureAssociations(), a.measureHazards()}
}

func (a *analysis) showEffects() finding {
	f := finding{name: "effects", title: "What makes a difference"}
	f.table = columns("Treatment", "Outcome", "Group", "n", "Without", "With", "Odds ratio", "Low", "High", "p", "Adjusted p", "Finding")
	for _, e := range a.effects {
		rates := []string{"", ""}
		if without, with := e.cases.Rates(); e.measured {
			rates = []string{percent(without), percent(with)}
		}
		f.table.add(slices.Concat([]string{e.treatment, e.outcome, a.groupName(e.segment), whole(floats.Sum(e.cases[:]))}, rates, e.cells())...)
	}
	forest, clearOnes := a.forest(a.effects, "Odds ratio, with its 95% interval")
	if len(forest.Rows) == 0 {
		return f.lacking("%d borrowers with a treatment and %[1]d without", leastCases)
	}
	f.chart, f.sentence = forest, fmt.Sprintf("Of %d comparisons, %d show a clear effect (in colour) and %d do not.", len(forest.Rows), len(clearOnes), len(forest.Rows)-len(clearOnes))
	if len(clearOnes) > 0 {
		e := slices.MaxFunc(clearOnes, func(x, y effect) int { return cmp.Compare(x.gap(), y.gap()) })
		without, with := e.cases.Rates()
		f.sentence += fmt.Sprintf(" The largest is “%s” for “%s”: the share %s goes from %s to %s.", e.treatment, a.groupName(e.segment), e.outcome, percent(without), percent(with))
	}
	if !a.summary.Synthetic {
		f.sentence += " Treatments were not given at random, so a difference need not be a cause."
	}
	return f
}

func (e effect) gap() float64 {
	without, with := e.cases.Rates()
	return max(with-without, without-with)
}

func (e effect) cells() []string {
	if !e.measured {
		return []string{"", "", "", "", "", notEnough}
	}
	return []string{decimal(e.Value, 2), decimal(e.Low, 2), decimal(e.High, 2), pValue(e.P), pValue(e.adjustedP), e.verdict()}
}

// forest charts the measured effects, and returns those that are clear.
func (a *analysis) forest(effects []effect, axis string) (forest chart.Rows, clearOnes []effect) {
	forest = chart.Rows{X: chart.Axis{Label: axis}, Style: chart.Ratios}
	for _, e := range effects {
		if e.measured {
			forest.Rows = append(forest.Rows, chart.Row{Label: e.treatment + " · " + a.groupName(e.segment), Value: e.Value, Low: e.Low, High: e.High, Muted: !e.isClear()})
		}
		if e.isClear() {
			clearOnes = append(clearOnes, e)
		}
	}
	return forest, clearOnes
}
