package insight

import (
	"fmt"

	"github.com/settleline/settleline/internal/insight/chart"
	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/insight/stats"
)

type association struct {
	name  string
	table stats.Crosstab
}

func (a *analysis) crosstabs() []association {
	slots, weekdays := stats.NewCrosstab(int(history.Evening)+1, 2), stats.NewCrosstab(7, 2)
	strategies, slotReplies := stats.NewCrosstab(max(1, len(a.book.Strategies)), 2), stats.NewCrosstab(int(history.Evening)+1, int(history.Outcomes))
	for _, b := range a.sample {
		for _, c := range b.Contacts {
			if reached := int(stats.Indicator(c.Reached())); c.IsTimedCall() {
				slots[c.Slot][reached]++
				weekdays[c.At.Weekday()][reached]++
				slotReplies[c.Slot][c.Outcome()] += stats.Indicator(c.Heard())
			}
			if a.judged(c) {
				strategies[b.Strategy][int(stats.Indicator(b.PaidWithin(c.At, horizon)))]++
			}
		}
	}
	return []association{
		{"Time of day and answering", slots}, {"Day of the week and answering", weekdays},
		{"Time of day and what is said", slotReplies}, {"Strategy and paying", strategies},
	}
}

func (a *analysis) measureAssociations() finding {
	const leastPairs = 200 // Cramér's V of a smaller table is mostly noise
	f := finding{name: "associations", title: "How closely things go together", table: columns("Pair", "n", "Cramér's V")}
	bars, strongest := chart.Rows{X: chart.Axis{Label: "Cramér's V"}}, chart.Row{Value: -1}
	for _, pair := range a.crosstabs() {
		v, defined := pair.table.CramersV()
		if !defined || pair.table.Total() < leastPairs {
			f.table.add(pair.name, whole(pair.table.Total()), notEnough)
			continue
		}
		f.table.add(pair.name, whole(pair.table.Total()), decimal(v, 3))
		row := chart.Row{Label: pair.name, Value: v, Muted: v < .1}
		if bars.Rows = append(bars.Rows, row); v > strongest.Value {
			strongest = row
		}
	}
	if len(bars.Rows) == 0 {
		return f.lacking("%d contacts, made at different times", leastPairs)
	}
	f.chart = bars
	f.sentence = fmt.Sprintf("On a scale from 0 to 1, where under 0.1 is negligible, the closest pair is “%s” at %.2f.", strongest.Label, strongest.Value)
	return f
}
