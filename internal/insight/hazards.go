package insight

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/settleline/settleline/internal/insight/cox"
	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/insight/stats"
)

// waitToPay is the days from a borrower's first contact to their first payment.
// Its covariates are the strategies after the first, and then doublings of the balance.
func (a *analysis) waitToPay(b history.Borrower) cox.Subject {
	first := b.Contacts[0].At
	until, paid := b.PaymentAfter(first)
	if !paid {
		until = a.book.End
	}
	if b.EscalatedAt.Before(until) && !b.EscalatedAt.Before(first) {
		until, paid = b.EscalatedAt, false
	}
	return cox.Subject{Time: float64(until.Sub(first)) / float64(history.Day), Event: paid, Covariates: append(a.strategyOf(b), b.Size/math.Ln2)}
}

// strategyOf has an indicator for each strategy after the first.
func (a *analysis) strategyOf(b history.Borrower) (indicators []float64) {
	for s := 1; s < len(a.book.Strategies); s++ {
		indicators = append(indicators, stats.Indicator(b.Strategy == s))
	}
	return indicators
}

func (a *analysis) hazardsIn(segment int) (effects []effect) {
	const leastEventsPerCovariate = 10
	var subjects []cox.Subject
	var cases stats.Fourfold
	for i, b := range a.sample {
		if segment == everyone || floats.MaxIdx(a.membership[i]) == segment {
			subjects = append(subjects, a.waitToPay(b))
			cases.Count(false, subjects[len(subjects)-1].Event)
		}
	}
	for s := 1; s < len(a.book.Strategies); s++ {
		effects = append(effects, effect{treatment: strategyName(a.book.Strategies[s]), segment: segment, cases: cases})
	}
	effects = append(effects, effect{treatment: "Twice the balance", segment: segment, cases: cases})
	if cases[1] < float64(max(leastCases, leastEventsPerCovariate*len(effects))) {
		return effects
	}
	if fitted, err := cox.Fit(subjects); err == nil {
		for i, c := range fitted {
			effects[i].Ratio, effects[i].measured = stats.WaldRatio(c.Value, c.StandardError), true
		}
	}
	return effects
}

func strategyName(strategy string) string { return "Strategy: " + strategy }

func (a *analysis) measureHazards() finding {
	f := finding{name: "hazards", title: "What brings the first payment sooner"}
	f.table = columns("Factor", "Group", "Borrowers", "Paid", "Hazard ratio", "Low", "High", "p", "Adjusted p", "Finding")
	var effects []effect
	for _, group := range a.groups() {
		effects = append(effects, a.hazardsIn(group)...)
	}
	adjust(effects)
	for _, e := range effects {
		f.table.add(slices.Concat([]string{e.treatment, a.groupName(e.segment), whole(floats.Sum(e.cases[:])), whole(e.cases[1])}, e.cells())...)
	}
	forest, clearOnes := a.forest(effects, "Hazard ratio, with its 95% interval")
	if len(forest.Rows) == 0 {
		return f.lacking("at least %d borrowers who paid after a contact, some under each strategy", leastCases)
	}
	f.chart = forest
	f.sentence = fmt.Sprintf("A ratio above 1 means that borrowers pay sooner; strategies are compared with “%s”. Of %d ratios, %d clearly differ from 1.",
		a.book.Strategies[0], len(forest.Rows), len(clearOnes))
	return f
}
