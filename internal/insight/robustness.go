package insight

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/settleline/settleline/internal/insight/chart"
	"github.com/settleline/settleline/internal/insight/stats"
)

const (
	randomRemovals = 30
	// mostSources is how many borrowers the shortest paths of betweenness start from.
	mostSources = 1000
)

func (a *analysis) testRobustness() []finding {
	f := finding{name: "robustness", title: "Whether the network hangs on a few borrowers"}
	f.table = columns("Removed", "Largest part, by betweenness", "At random: mean", "Least", "Most")
	if a.graph == nil {
		return []finding{f.lacking("the network of similar borrowers")}
	}
	n := len(a.graph)
	a.betweenness = a.graph.Betweenness(a.random.Perm(n)[:min(n, mostSources)])
	ranked, draws := stats.Rank(a.betweenness), make([][]int, randomRemovals)
	for i := range draws {
		draws[i] = a.random.Perm(n)
	}
	targeted, random := chart.Series{Name: "By betweenness"}, chart.Series{Name: "At random"}
	f.sentence = "Removing the borrowers who bridge groups never splits the network much more than removing others at random."
	split := false
	for tenths := range 10 {
		left := func(order []int) float64 { return float64(a.graph.LargestWithout(order[:n*tenths/10])) / float64(n) }
		var byChance []float64
		for _, order := range draws {
			byChance = append(byChance, left(order))
		}
		removed, byRank, mean, least, most := float64(tenths)/10, left(ranked), stat.Mean(byChance, nil), slices.Min(byChance), slices.Max(byChance)
		f.table.add(percent(removed), percent(byRank), percent(mean), percent(least), percent(most))
		targeted.X, targeted.Y = append(targeted.X, removed), append(targeted.Y, byRank)
		random.X, random.Y, random.Low, random.High = targeted.X, append(random.Y, mean), append(random.Low, least), append(random.High, most)
		if !split && byRank < least-.05 {
			split, f.sentence = true, fmt.Sprintf("The network first splits when the %s who most bridge groups are removed: its largest part is then %s of borrowers, against %s after random removal.",
				percent(removed), percent(byRank), percent(mean))
		}
	}
	f.sentence += " A link means similar behaviour, not acquaintance."
	if n > mostSources {
		f.sentence += fmt.Sprintf(" Betweenness is estimated from the paths of %s sampled borrowers.", count(mostSources))
	}
	f.chart = chart.Lines{X: chart.Axis{Label: "Borrowers removed", Percent: true}, Y: chart.Axis{Label: "Largest connected part", Percent: true}, Series: []chart.Series{targeted, random}}
	return []finding{f}
}
