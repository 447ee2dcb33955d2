package insight

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/settleline/settleline/internal/insight/chart"
	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/insight/stats"
	"github.com/settleline/settleline/policy"
)

// The rates that describe a borrower.
const (
	answersMorning = iota
	answersAfternoon
	answersEvening
	answersMessages
	agreesToPay
	promises
	objects
	refuses
	keepsPromises
	rateCount
)

func rateNames() [rateCount]string {
	return [...]string{
		"Morning calls answered", "Afternoon calls answered", "Evening calls answered", "Texts and email answered",
		"Conversations agreeing to pay now", "Conversations with a promise", "Conversations with an objection", "Conversations with a refusal",
		"Promises kept",
	}
}

type rates [rateCount]stats.Mean

func (a *analysis) ratesOf(b history.Borrower) (r rates) {
	for _, c := range b.Contacts {
		switch {
		case c.IsTimedCall():
			r[answersMorning+c.Slot-history.Morning].Add(stats.Indicator(c.Reached()))
		case !c.Inbound && c.Channel != policy.Voice:
			r[answersMessages].Add(stats.Indicator(c.Reached()))
		}
		if c.Heard() {
			for i, outcome := range []history.Outcome{history.AgreedToPay, history.Promised, history.Objected, history.Refused} {
				r[agreesToPay+i].Add(stats.Indicator(c.Outcome() == outcome))
			}
		}
	}
	for _, p := range b.Promises {
		if p.Judged(a.book.End) {
			r[keepsPromises].Add(stats.Indicator(p.Kept()))
		}
	}
	return r
}

func (a *analysis) pooledRates() (pooled rates) {
	for _, b := range a.sample {
		for i, r := range a.ratesOf(b) {
			pooled[i].Join(r)
		}
	}
	return pooled
}

// reached is the share of all contacts that became a conversation.
func (a *analysis) reached() (share stats.Mean) {
	for _, b := range a.sample {
		for _, c := range b.Contacts {
			share.Add(stats.Indicator(c.Reached()))
		}
	}
	return share
}

func (a *analysis) describeBehaviour() []finding {
	f := finding{name: "behaviour", title: "How borrowers behave", table: columns("Measure", "Cases", "Rate")}
	pooled, bars := a.pooledRates(), chart.Rows{X: chart.Axis{Percent: true}}
	for i, r := range pooled {
		f.table.add(rateNames()[i], whole(r.N), rate(r))
		if r.N >= leastCases {
			bars.Rows = append(bars.Rows, chart.Row{Label: rateNames()[i], Value: r.Value()})
		}
	}
	if len(bars.Rows) == 0 {
		return []finding{f.lacking("%d calls at one time of day, or as many texts", leastCases)}
	}
	reached := a.reached()
	f.chart = bars
	f.sentence = fmt.Sprintf("%s borrowers had %s contacts, %.1f each, and %s of those became a conversation.",
		count(len(a.sample)), count(int(reached.N)), reached.N/float64(len(a.sample)), percent(reached.Value()))
	return []finding{f}
}

// vectors describes each borrower by their rates and their volume of contact, standardised.
func (a *analysis) vectors() [][]float64 {
	const priorCases = 2 // draws a rate from few cases toward the book's
	pooled, vectors := a.pooledRates(), make([][]float64, len(a.sample))
	for i, b := range a.sample {
		for j, r := range a.ratesOf(b) {
			vectors[i] = append(vectors[i], (r.Sum+priorCases*pooled[j].Sum/max(pooled[j].N, 1))/(r.N+priorCases))
		}
		vectors[i] = append(vectors[i], math.Log(float64(len(b.Contacts))))
	}
	column := make([]float64, len(vectors))
	for j := range vectors[0] {
		for i, v := range vectors {
			column[i] = v[j]
		}
		mean, spread := stat.MeanStdDev(column, nil)
		for _, v := range vectors {
			v[j] = (v[j] - mean) / max(spread, 1e-3)
		}
	}
	return vectors
}

// borrowerTable gives counts, since one borrower's few cases make no rate.
func (a *analysis) borrowerTable() Table {
	table := columns("Borrower", "Segment", "Contacts", "Payments")
	for _, name := range rateNames() {
		table.Columns = append(table.Columns, name, name+": out of")
	}
	for i, b := range a.sample {
		row := []string{b.ID, notEnough, whole(len(b.Contacts)), whole(len(b.Payments))}
		if a.membership != nil {
			row[1] = a.names[floats.MaxIdx(a.membership[i])]
		}
		for _, r := range a.ratesOf(b) {
			row = append(row, whole(r.Sum), whole(r.N))
		}
		table.add(row...)
	}
	return table
}
