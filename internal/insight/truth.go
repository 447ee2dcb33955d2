package insight

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/settleline/settleline/internal/insight/chart"
	"github.com/settleline/settleline/internal/insight/stats"
	"github.com/settleline/settleline/internal/synthetic"
)

// recoverTruth scores the earlier stages against what was planted.
func (a *analysis) recoverTruth() []finding {
	if !a.summary.Synthetic {
		return nil
	}
	segments := finding{name: "truth_segments", title: "Were the planted segments found", table: columns("Method", "Groups", "Adjusted Rand index")}
	if a.membership == nil {
		return []finding{segments.lacking("%d borrowers", leastBorrowers)}
	}
	a.scoreSegments(&segments)
	var matches []int // for each planted segment, the found one that holds most of it
	for _, overlap := range stats.Cross(a.planted, likeliest(a.membership)) {
		matches = append(matches, floats.MaxIdx(overlap))
	}
	return []finding{segments, a.scoreRates(matches), a.scoreEffects(matches)}
}

func (a *analysis) scoreSegments(f *finding) {
	told, best := tallyShape().Estimate(a.tallies, certain(a.planted)), [][]float64{}
	for _, counts := range a.tallies {
		best = append(best, told.Posterior(counts))
	}
	bars := chart.Rows{X: chart.Axis{Label: "Adjusted Rand index"}}
	score := func(method string, membership [][]float64, used bool) *float64 {
		index := stats.Cross(a.planted, likeliest(membership)).AdjustedRand()
		f.table.add(method, whole(len(membership[0])), decimal(index, 3))
		bars.Rows = append(bars.Rows, chart.Row{Label: method, Value: index, Muted: !used})
		return figure(index)
	}
	s := &a.summary
	s.AdjustedRand = score("Segments, by likelihood", a.membership, true)
	s.AdjustedRandLouvain = score("Communities, by Louvain", certain(a.communities), false)
	s.AdjustedRandCeiling = score("Told each true segment's habits", best, false)
	f.chart = bars
	f.sentence = fmt.Sprintf("Where 1 is a perfect match and 0 is chance, the segments score %.2f and the communities %.2f. "+
		"Knowing the true habits gives %.2f, because some borrowers leave too short a history to place.", *s.AdjustedRand, *s.AdjustedRandLouvain, *s.AdjustedRandCeiling)
}

func (a *analysis) scoreRates(matches []int) finding {
	f := finding{name: "truth_rates", title: "Were the planted rates found", table: columns("Planted segment", "Found as", "Rate", "Planted", "Found")}
	bars := chart.Rows{X: chart.Axis{Label: "Mean distance from the planted rates, in points"}}
	var overall stats.Mean
	for k, match := range matches {
		s := synthetic.Segments()[k]
		planted := []float64{
			s.AnswersDay, s.AnswersEvening, s.Replies[synthetic.PaysNow], s.Replies[synthetic.Promises], s.Replies[synthetic.Objects],
			s.Replies[synthetic.Refuses], s.KeepsPromise, s.KeepsPromise + s.ReminderAdds,
		}
		found, _ := a.profileOf(a.membership, match)
		var miss stats.Mean
		for j, r := range found.rates() {
			f.table.add(s.Name, a.names[match], profileColumns("").Columns[2+j], percent(planted[j]), rate(r))
			if r.N >= leastCases {
				miss.Add(100 * math.Abs(r.Value()-planted[j]))
			}
		}
		if overall.Join(miss); miss.N > 0 {
			bars.Rows = append(bars.Rows, chart.Row{Label: s.Name, Value: miss.Value()})
		}
	}
	f.chart = bars
	f.sentence = fmt.Sprintf("The %.0f rates of the found segments lie %.1f points from the planted ones on average.", overall.N, overall.Value())
	return f
}

func plantedOddsRatio(s synthetic.Segment, treatment string) (ratio float64, planted bool) {
	odds := func(chance float64) float64 { return chance / (1 - chance) }
	ratio, planted = map[string]float64{
		eveningCall: odds(s.AnswersEvening) / odds(s.AnswersDay),
		reminder:    odds(s.KeepsPromise+s.ReminderAdds) / odds(s.KeepsPromise),
		weekendCall: 1,
	}[treatment]
	return ratio, planted
}

// scoreEffects also measures within the true segments, which tells a poor interval from a poor division.
func (a *analysis) scoreEffects(matches []int) finding {
	f := finding{name: "truth_effects", title: "Do the intervals cover the planted effects"}
	f.table = columns("Treatment", "Planted segment", "Planted odds ratio", "In the found segment", "Covered", "In the true segment", "Covered there")
	forest := chart.Rows{X: chart.Axis{Label: "Found odds ratio over planted (1 is exact)"}, Style: chart.Ratios}
	var covered, coveredKnown stats.Mean
	truth := certain(a.planted)
	for _, c := range a.comparisons() {
		for k, match := range matches {
			s := synthetic.Segments()[k]
			ratio, planted := plantedOddsRatio(s, c.treatment)
			if !planted {
				break
			}
			found := a.effectOf(c.treatment, match)
			found.measured = found.measured && (found.segment == match || len(a.names) == 1)
			row := append([]string{c.treatment, s.Name, decimal(ratio, 2)}, coverage(found, ratio, &covered)...)
			f.table.add(append(row, coverage(a.measure(c, truth, k, nil), ratio, &coveredKnown)...)...)
			if found.measured {
				forest.Rows = append(forest.Rows, chart.Row{
					Label: c.treatment + " · " + s.Name, Value: found.Value / ratio, Low: found.Low / ratio, High: found.High / ratio, Muted: !found.Covers(ratio),
				})
			}
		}
	}
	if covered.N == 0 || coveredKnown.N == 0 {
		return f.lacking("%d borrowers of one segment with a treatment and %[1]d without", leastCases)
	}
	a.summary.EffectsCovered, a.summary.EffectsCoveredKnown = figure(covered.Value()), figure(coveredKnown.Value())
	f.chart = forest
	f.sentence = fmt.Sprintf("%.0f of %.0f intervals (in colour) cover the planted effect, and %.0f of %.0f do when the true segments are known. The aim is 19 in 20.",
		covered.Sum, covered.N, coveredKnown.Sum, coveredKnown.N)
	return f
}

func coverage(e effect, planted float64, covered *stats.Mean) []string {
	if !e.measured {
		return []string{notEnough, ""}
	}
	covered.Add(stats.Indicator(e.Covers(planted)))
	return []string{fmt.Sprintf("%.2f (%.2f to %.2f)", e.Value, e.Low, e.High), yesNo(e.Covers(planted))}
}

func yesNo(is bool) string {
	if is {
		return "yes"
	}
	return "no"
}
