package insight

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/settleline/settleline/internal/insight/chart"
	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/insight/learn"
	"github.com/settleline/settleline/internal/insight/mixture"
	"github.com/settleline/settleline/internal/insight/stats"
	"github.com/settleline/settleline/policy"
)

// forecaster is the chosen model, with what it needs to make features.
type forecaster struct {
	model    learn.Model
	segments mixture.Model
	// plain is each channel's rate of payment among the training borrowers.
	plain map[policy.Channel]stats.Mean
}

// examples are the judged contacts of some borrowers.
type examples struct {
	learn.Data
	borrowers []int
	channels  []policy.Channel
}

// The parts into which borrowers, never contacts, are split.
const (
	training = iota
	validation
	heldOut
	parts
)

// candidate is the best of one kind of model.
type candidate struct {
	kind, setting string
	model         learn.Model
	validation    stats.Scores
}

func (a *analysis) split() (borrowers [parts][]int) {
	for position, i := range a.random.Perm(len(a.sample)) {
		part := [...]int{training, training, training, validation, heldOut}[position%5]
		borrowers[part] = append(borrowers[part], i)
	}
	return borrowers
}

func (a *analysis) examplesOf(borrowers [parts][]int, segmentOf func(borrower int, tally []float64) []float64) (sets [parts]examples) {
	for part := range sets {
		e := &sets[part]
		for _, i := range borrowers[part] {
			b := a.sample[i]
			for _, c := range b.Contacts {
				if a.judged(c) {
					e.X = append(e.X, a.features(b, c, func(tally []float64) []float64 { return segmentOf(i, tally) }))
					e.Y = append(e.Y, stats.Indicator(b.PaidWithin(c.At, horizon)))
					e.borrowers, e.channels = append(e.borrowers, i), append(e.channels, c.Channel)
				}
			}
		}
	}
	return sets
}

func (e examples) tooFew() bool {
	paid := floats.Sum(e.Y)
	return min(paid, float64(len(e.Y))-paid) < leastCases
}

func (e examples) forecasts(m learn.Model) []stats.Forecast {
	forecasts := make([]stats.Forecast, len(e.X))
	for i, x := range e.X {
		forecasts[i] = stats.Forecast{Chance: m.Chance(x), Happened: e.Y[i] == 1}
	}
	return forecasts
}

// compete returns the best elastic net and the best boosting by validation PR-AUC, the winner first.
func compete(sets [parts]examples) [2]candidate {
	var best [2]candidate
	try := func(place int, kind, setting string, m learn.Model) {
		if scores := stats.Score(sets[validation].forecasts(m)); scores.PRAUC > best[place].validation.PRAUC {
			best[place] = candidate{kind, setting, m, scores}
		}
	}
	for _, penalty := range []float64{.01, .003, .001} {
		try(0, "elastic net", fmt.Sprint("penalty ", penalty), learn.ElasticNet(sets[training].Data, penalty, .5))
	}
	boosted := learn.Boost(sets[training].Data, 120)
	for _, trees := range []int{30, 60, 120} {
		try(1, "gradient boosting", fmt.Sprint(trees, " trees"), boosted.First(trees))
	}
	if best[1].validation.PRAUC > best[0].validation.PRAUC {
		slices.Reverse(best[:])
	}
	return best
}

func (a *analysis) predictPayment() []finding {
	scores := finding{name: "prediction", title: "Who will pay within seven days", table: columns("Forecast", "Validation PR-AUC", "Held-out contacts", "ROC-AUC", "PR-AUC", "Brier")}
	calibration := finding{name: "calibration", title: "Whether the chances can be believed", table: columns("Group", "Contacts", "Forecast", "Paid")}
	const needs = "%d contacted borrowers, and about %d week-old contacts that led to a payment and as many that did not"
	lacking := []finding{scores.lacking(needs, leastBorrowers, 5*leastCases), calibration.lacking(needs, leastBorrowers, 5*leastCases)}
	if len(a.sample) < leastBorrowers {
		return lacking
	}
	borrowers := a.split()
	segments := a.segmentsOf(borrowers[training])
	sets := a.examplesOf(borrowers, func(_ int, tally []float64) []float64 { return segments.Posterior(tally) })
	if slices.ContainsFunc(sets[:], examples.tooFew) {
		return lacking
	}
	candidates := compete(sets)
	a.forecaster = &forecaster{candidates[0].model, segments, sets[training].ratesByChannel()}
	a.judgeForecasts(&scores, candidates, sets[heldOut])
	if a.planted != nil {
		a.findCeiling(&scores, borrowers)
	}
	calibrate(&calibration, sets[heldOut].forecasts(a.forecaster.model))
	return []finding{scores, calibration}
}

// segmentsOf fits segments afresh, as the book's own have seen the held-out borrowers' futures.
func (a *analysis) segmentsOf(borrowers []int) mixture.Model {
	tallies := make([][]float64, len(borrowers))
	for j, i := range borrowers {
		tallies[j] = a.tallies[i]
	}
	return tallyShape().Fit(tallies, mostSegments, a.random)
}

func (e examples) ratesByChannel() map[policy.Channel]stats.Mean {
	rates := map[policy.Channel]stats.Mean{}
	for i, channel := range e.channels {
		rates[channel] = stats.Mean{Sum: rates[channel].Sum + e.Y[i], N: rates[channel].N + 1}
	}
	return rates
}

func (f *forecaster) plainForecasts(e examples) []stats.Forecast {
	forecasts := make([]stats.Forecast, len(e.Y))
	for i, channel := range e.channels {
		forecasts[i] = stats.Forecast{Chance: (f.plain[channel].Sum + .5) / (f.plain[channel].N + 1), Happened: e.Y[i] == 1}
	}
	return forecasts
}

// gain is how much lower the model's Brier score is than the plain rate's.
func (a *analysis) gain(held examples, model, plain []stats.Forecast) stats.Interval {
	var clusters []stats.Mean
	for i, borrower := range held.borrowers {
		if i == 0 || borrower != held.borrowers[i-1] {
			clusters = append(clusters, stats.Mean{})
		}
		clusters[len(clusters)-1].Add(plain[i].SquaredError() - model[i].SquaredError())
	}
	return stats.ClusteredMean(clusters, a.random)
}

// addScores puts held-out forecasts in a finding's table and chart.
func addScores(f *finding, name, validation string, forecasts []stats.Forecast, chosen bool) stats.Scores {
	s := stats.Score(forecasts)
	f.table.add(name, validation, whole(len(forecasts)), decimal(s.ROCAUC, 3), decimal(s.PRAUC, 3), decimal(s.Brier, 3))
	bars, _ := f.chart.(chart.Rows)
	bars.X.Label = "ROC-AUC on held-out borrowers (0.5 is guessing)"
	bars.Rows = append(bars.Rows, chart.Row{Label: name, Value: s.ROCAUC, Muted: !chosen})
	f.chart = bars
	return s
}

func (c candidate) addScores(f *finding, prefix string, held examples, chosen bool) stats.Scores {
	return addScores(f, prefix+c.kind+", "+c.setting, decimal(c.validation.PRAUC, 3), held.forecasts(c.model), chosen)
}

func (a *analysis) judgeForecasts(f *finding, candidates [2]candidate, held examples) {
	chosen, plainForecasts := candidates[0], a.forecaster.plainForecasts(held)
	scores := chosen.addScores(f, "Chosen: ", held, true)
	candidates[1].addScores(f, "Not chosen: ", held, false)
	plain := addScores(f, "The channel's plain rate", "", plainForecasts, false)

	s := &a.summary
	s.Model, s.ROCAUC, s.PRAUC, s.Brier, s.BrierPlainRate = chosen.kind, figure(scores.ROCAUC), figure(scores.PRAUC), figure(scores.Brier), figure(plain.Brier)
	s.ModelBeatsRate = a.gain(held, held.forecasts(chosen.model), plainForecasts).Low > 0
	verdict := "does not clearly beat the plain rate's %.3f, so its chances are not offered to the planner."
	if s.ModelBeatsRate {
		verdict = "clearly beats the plain rate's %.3f, so its chances are fit for the planner."
	}
	f.sentence = fmt.Sprintf("Among borrowers it had never seen, the model ranks a contact that led to payment above one that did not %s of the time. Its Brier error of %.3f ",
		percent(scores.ROCAUC), scores.Brier) + fmt.Sprintf(verdict, plain.Brier)
}

// findCeiling runs the same contest twice more: knowing each segment's true habits,
// and then also which one each borrower is in, which no history shows at first.
func (a *analysis) findCeiling(f *finding, borrowers [parts][]int) {
	contest := func(told string, segmentOf func(int, []float64) []float64) stats.Scores {
		sets := a.examplesOf(borrowers, segmentOf)
		return compete(sets)[0].addScores(f, told, sets[heldOut], false)
	}
	truth := certain(a.planted)
	habits := tallyShape().Estimate(a.tallies, truth)
	within := contest("Told the segments' habits: ", func(_ int, tally []float64) []float64 { return habits.Posterior(tally) })
	ceiling := contest("Told the true segment: ", func(i int, _ []float64) []float64 { return truth[i] })
	a.summary.ROCAUCTrueHabits, a.summary.ROCAUCCeiling, a.summary.BrierCeiling = figure(within.ROCAUC), figure(ceiling.ROCAUC), figure(ceiling.Brier)
}

func calibrate(f *finding, forecasts []stats.Forecast) {
	model, miss := chart.Series{Name: "The model"}, 0.0
	for i, bin := range stats.Calibrate(forecasts, min(10, len(forecasts)/leastCases)) {
		f.table.add(whole(i+1), whole(bin.N), percent(bin.Forecast), percent(bin.Observed))
		model.X, model.Y = append(model.X, bin.Forecast), append(model.Y, bin.Observed)
		miss += max(bin.Forecast-bin.Observed, bin.Observed-bin.Forecast) * float64(bin.N) / float64(len(forecasts))
	}
	ends := []float64{0, max(floats.Max(model.X), floats.Max(model.Y))}
	f.chart = chart.Lines{
		X: chart.Axis{Label: "Forecast chance", Percent: true}, Y: chart.Axis{Label: "Paid within seven days", Percent: true},
		Series: []chart.Series{model, {Name: "Perfect", X: ends, Y: ends, Guide: true}},
	}
	f.sentence = fmt.Sprintf("In %d groups of held-out contacts, the forecast missed the share that paid by %.1f points on average.", len(model.X), 100*miss)
}

// chance is the model's chance that a contact made now leads to a payment.
func (a *analysis) chance(b history.Borrower, channel policy.Channel, slot history.Slot) float64 {
	next := history.Contact{At: a.book.End, Slot: slot, Channel: channel}
	return a.forecaster.model.Chance(a.features(b, next, a.forecaster.segments.Posterior))
}
