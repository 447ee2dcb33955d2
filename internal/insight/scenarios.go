package insight

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/settleline/settleline/internal/insight/chart"
	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/insight/stats"
	"github.com/settleline/settleline/policy"
)

const (
	realizations = 200
	// scenarioCalls is how many more calls each open borrower gets: by day and with no reminder, unless treated.
	scenarioCalls = 4
	// treatedShare of the open borrowers get the intervention.
	treatedShare = 0.2
)

// targeting ranks the open borrowers, as positions in their list.
type targeting struct {
	name string
	rank func() []int
}

func (a *analysis) targetings(open []int) []targeting {
	by := func(score func(i int) float64) func() []int {
		scores := make([]float64, len(open))
		for j, i := range open {
			scores[j] = score(i)
		}
		order := stats.Rank(scores)
		return func() []int { return order }
	}
	return []targeting{
		{"Highest risk", by(func(i int) float64 { return -a.chance(a.sample[i], policy.Voice, history.Afternoon) })},
		{"Most reachable", by(func(i int) float64 {
			t := a.tallies[i]
			return (t[dayCalls+yes] + t[eveningCalls+yes] + 1) / (floats.Sum(t[dayCalls:messages]) + 2)
		})},
		{"Most central", by(func(i int) float64 { return a.betweenness[i] })},
		{"At random", func() []int { return a.random.Perm(len(open)) }},
	}
}

// prospects are the chances that decide whether a call ends in a payment.
type prospects struct{ answers, paysNow, promises, keeps float64 }

// luck is the random numbers of one call, which every scenario shares.
type luck struct{ answer, reply, keep float64 }

func (p prospects) pays(l luck) float64 {
	return stats.Indicator(l.answer < p.answers && (l.reply < p.paysNow || l.reply < p.paysNow+p.promises && l.keep < p.keeps))
}

func (p prospects) treated(treatment string, oddsRatio float64) prospects {
	chance := &p.keeps
	if treatment == eveningCall {
		chance = &p.answers
	}
	*chance = *chance * oddsRatio / (1 - *chance + *chance*oddsRatio)
	return p
}

// realize draws the effects once, and returns the extra payments that each treatment would bring from each open borrower.
func (a *analysis) realize(open []int, treatments []string) (extra [][]float64) {
	usual, changed := make([]prospects, len(a.names)), make([][]prospects, len(a.names))
	for k := range usual {
		h := habits(a.segments.Chances[k])
		usual[k] = prospects{h.of(dayCalls), h.says(history.AgreedToPay), h.says(history.Promised), h.of(unremindedPromises)}
		for _, treatment := range treatments {
			changed[k] = append(changed[k], usual[k].treated(treatment, a.effectOf(treatment, k).Draw(a.random)))
		}
	}
	for range treatments {
		extra = append(extra, make([]float64, len(open)))
	}
	for j, i := range open {
		k := a.drawSegment(i)
		for range scenarioCalls {
			l := luck{a.random.Float64(), a.random.Float64(), a.random.Float64()}
			for t := range treatments {
				extra[t][j] += changed[k][t].pays(l) - usual[k].pays(l)
			}
		}
	}
	return extra
}

func (a *analysis) drawSegment(borrower int) int {
	left := a.random.Float64()
	for k, chance := range a.membership[borrower] {
		if left -= chance; left < 0 {
			return k
		}
	}
	return 0
}

// play returns the extra payments in each realization, by treatment and then by targeting.
func (a *analysis) play(open []int, k int, treatments []string, targetings []targeting) [][]float64 {
	totals := make([][]float64, len(treatments)*len(targetings))
	for range realizations {
		for t, extra := range a.realize(open, treatments) {
			for r, rule := range targetings {
				var total float64
				for _, j := range rule.rank()[:k] {
					total += extra[j]
				}
				totals[t*len(targetings)+r] = append(totals[t*len(targetings)+r], total)
			}
		}
	}
	return totals
}

func (a *analysis) playScenarios() []finding {
	f := finding{name: "scenarios", title: "Whom to give the extra effort"}
	f.table = columns("Intervention", "Chosen by", "Borrowers", "Extra payments", "Low", "High", "Beats random")
	var open []int
	for i, b := range a.sample {
		if b.Open() {
			open = append(open, i)
		}
	}
	treatments := slices.DeleteFunc([]string{eveningCall, reminder}, func(t string) bool { return !a.effectOf(t, everyone).measured })
	pooled := a.pooledRates()
	if agreed := pooled[agreesToPay].Sum + pooled[promises].Sum; a.graph == nil || a.forecaster == nil || len(treatments) == 0 || len(open) < leastCases || agreed < leastCases {
		return []finding{f.lacking("segments, a model, %d open borrowers, %[1]d recorded agreements to pay, and a measured effect of evening calls or reminders", leastCases)}
	}
	k, targetings := int(treatedShare*float64(len(open))), a.targetings(open)
	totals, ranges := a.play(open, k, treatments, targetings), chart.Rows{X: chart.Axis{Label: "Extra payments, with the middle 95% of realizations"}, Style: chart.Ranges}
	var best chart.Row
	for i, draws := range totals {
		t, r := i/len(targetings), i%len(targetings)
		spread, atRandom := stats.Spread(draws), r == len(targetings)-1
		wins := ""
		if !atRandom {
			lead := floats.SubTo(make([]float64, realizations), draws, totals[(t+1)*len(targetings)-1])
			wins = percent(float64(floats.Count(func(d float64) bool { return d > 0 }, lead)) / realizations)
		}
		f.table.add(treatments[t], targetings[r].name, whole(k), decimal(spread.Value, 1), whole(spread.Low), whole(spread.High), wins)
		row := chart.Row{Label: treatments[t] + " · " + targetings[r].name, Value: spread.Value, Low: spread.Low, High: spread.High, Muted: atRandom}
		if ranges.Rows = append(ranges.Rows, row); i == 0 || row.Value > best.Value {
			best = row
		}
	}
	f.chart = ranges
	f.sentence = fmt.Sprintf("In %d simulations of the next %d calls, with %s of %s open borrowers treated, “%s” brings the most: %.0f extra payments (%.0f to %.0f). "+
		"Where ranges overlap, the order is uncertain.", realizations, scenarioCalls, count(k), count(len(open)), best.Label, best.Value, best.Low, best.High)
	return []finding{f}
}
