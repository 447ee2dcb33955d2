package insight

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/settleline/settleline/internal/insight/chart"
	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/insight/network"
	"github.com/settleline/settleline/internal/insight/stats"
)

const (
	neighbours   = 20
	mostSegments = 8
)

func (a *analysis) findSegments() []finding {
	segments := finding{name: "segments", title: "Segments", table: profileColumns("Segment")}
	communities := finding{name: "communities", title: "Communities of similar borrowers", table: profileColumns("Community")}
	if len(a.sample) < leastBorrowers || a.reached().Sum < leastBorrowers {
		const needs = "%[1]d contacted borrowers and %[1]d conversations"
		return []finding{segments.lacking(needs, leastBorrowers), communities.lacking(needs, leastBorrowers)}
	}
	a.fitSegments(&segments)
	a.findCommunities(&communities)
	return []finding{segments, communities}
}

// fitSegments makes the division that the later stages use.
func (a *analysis) fitSegments(f *finding) {
	a.segments = tallyShape().Fit(a.tallies, mostSegments, a.random)
	for _, counts := range a.tallies {
		a.membership = append(a.membership, a.segments.Posterior(counts))
	}
	a.names = a.profile(a.membership, &f.table)
	a.summary.Segments = new(len(a.names))
	if len(a.names) == 1 {
		f.sentence = "These borrowers do not fall into distinct segments: one set of habits explains them as well as several."
		return
	}
	bars := chart.Rows{X: chart.Axis{Label: "Share of borrowers", Percent: true}}
	for k, name := range a.names {
		bars.Rows = append(bars.Rows, chart.Row{Label: name, Value: a.segments.Shares[k]})
	}
	f.chart = bars
	f.sentence = fmt.Sprintf("Borrowers are best explained by %d sets of habits. The largest, “%s”, holds %s of them.",
		len(a.names), a.names[0], percent(a.segments.Shares[0]))
}

func (a *analysis) findCommunities(f *finding) {
	var modularity float64
	a.graph = network.Nearest(a.vectors(), neighbours)
	a.communities, modularity = a.graph.Louvain(a.random)
	// A larger graph is slower to rewire, and its modularity varies less.
	null := make([]float64, min(10, max(2, 10_000/len(a.sample))))
	for i := range null {
		_, null[i] = a.graph.Rewired(a.random).Louvain(a.random)
	}
	a.summary.Modularity, a.summary.ModularityNull = figure(modularity), figure(stat.Mean(null, nil))
	names := a.profile(certain(a.communities), &f.table)
	f.chart = chart.Rows{X: chart.Axis{Label: "Modularity"}, Rows: []chart.Row{
		{Label: "This network", Value: modularity},
		{Label: "Rewired at random", Value: stat.Mean(null, nil), Muted: true},
	}}
	f.sentence = fmt.Sprintf("Joining each borrower to the %d most alike gives %d communities, with modularity %.2f against %.2f for %d random rewirings. "+
		"Any network of nearest neighbours beats its rewirings, so this alone does not show that the groups are real.",
		neighbours, len(names), modularity, stat.Mean(null, nil), len(null))
}

// certain turns labels into memberships of 0 or 1.
func certain(labels []int) [][]float64 {
	membership, groups := make([][]float64, len(labels)), slices.Max(labels)+1
	for i, label := range labels {
		membership[i] = make([]float64, groups)
		membership[i][label] = 1
	}
	return membership
}

func likeliest(membership [][]float64) []int {
	labels := make([]int, len(membership))
	for i, chances := range membership {
		labels[i] = floats.MaxIdx(chances)
	}
	return labels
}

// profile is the rates of a group, in the order of profileColumns.
type profile struct {
	day, evening, payNow, promise, object, refuse, keepsAlone, keepsReminded stats.Mean
}

func profileColumns(group string) Table {
	return columns(group, "Borrowers", "Answer by day", "Answer by evening", "Pay now", "Promise", "Object", "Refuse", "Keep, no reminder", "Keep, reminded")
}

func (p profile) rates() []stats.Mean {
	return []stats.Mean{p.day, p.evening, p.payNow, p.promise, p.object, p.refuse, p.keepsAlone, p.keepsReminded}
}

func (a *analysis) profileOf(membership [][]float64, group int) (p profile, borrowers float64) {
	counts := make([]float64, tallyLength)
	for i, own := range a.tallies {
		floats.AddScaled(counts, membership[i][group], own)
		borrowers += membership[i][group]
	}
	of := func(question int) stats.Mean {
		return stats.Mean{Sum: counts[question+yes], N: counts[question] + counts[question+yes]}
	}
	says := func(outcome history.Outcome) stats.Mean {
		return stats.Mean{Sum: counts[replies+int(outcome)], N: floats.Sum(counts[replies:payDelays])}
	}
	return profile{
		of(dayCalls), of(eveningCalls), says(history.AgreedToPay), says(history.Promised), says(history.Objected), says(history.Refused),
		of(unremindedPromises), of(remindedPromises),
	}, borrowers
}

// profile adds a row for each group to a table, and returns the groups' names.
func (a *analysis) profile(membership [][]float64, table *Table) (names []string) {
	taken := map[string]int{}
	for group := range membership[0] {
		p, borrowers := a.profileOf(membership, group)
		name := p.name()
		if taken[name]++; taken[name] > 1 {
			name = fmt.Sprintf("%s (%d)", name, taken[name])
		}
		row := []string{name, whole(borrowers)}
		for _, r := range p.rates() {
			row = append(row, rate(r))
		}
		table.add(row...)
		names = append(names, name)
	}
	return names
}

// name says what a group most tends to say, and when they can be reached.
func (p profile) name() string {
	name := "Mixed replies"
	switch {
	case p.promise.N < leastCases:
		name = "Replies unknown"
	case p.payNow.Value() >= .35:
		name = "Prompt payers"
	case p.refuse.Value() >= .3:
		name = "Refusers"
	case p.object.Value() >= .3:
		name = "Objectors"
	case p.promise.Value() >= .45:
		name = "Promisers"
	}
	switch day, evening := p.day.Value(), p.evening.Value(); {
	case min(p.day.N, p.evening.N) < leastCases:
	case evening > day+.2:
		name += ", answer evenings"
	case day > evening+.2:
		name += ", answer by day"
	case max(day, evening) < .25:
		name += ", hard to reach"
	}
	return name
}
