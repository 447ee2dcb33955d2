package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	resamples = 1000
	// Z95 is the half-width of a 95% interval, in standard errors.
	Z95 = 1.959963984540054
)

// Interval is an estimate and its 95% interval.
type Interval struct{ Value, Low, High float64 }

// Covers reports whether a value lies in the interval.
func (i Interval) Covers(value float64) bool { return i.Low <= value && value <= i.High }

// Spread returns the mean of some draws, and the range of the middle 95%.
func Spread(draws []float64) Interval {
	sorted := slices.Sorted(slices.Values(draws))
	return Interval{stat.Mean(sorted, nil), stat.Quantile(.025, stat.Empirical, sorted, nil), stat.Quantile(.975, stat.Empirical, sorted, nil)}
}

// Ratio is an odds or hazard ratio, with the p-value of its being 1.
type Ratio struct {
	Interval
	P float64
}

// WaldRatio returns a ratio from its logarithm and that logarithm's standard error.
func WaldRatio(log, standardError float64) Ratio {
	p := 2 * distuv.UnitNormal.Survival(math.Abs(log/standardError))
	if math.IsNaN(p) {
		p = 1
	}
	return Ratio{Interval{math.Exp(log), math.Exp(log - Z95*standardError), math.Exp(log + Z95*standardError)}, p}
}

// Draw returns a ratio from the log-normal distribution that has the interval as its middle 95%.
func (r Ratio) Draw(random *rand.Rand) float64 {
	return r.Value * math.Exp(random.NormFloat64()*math.Log(r.High/r.Low)/(2*Z95))
}

// Fourfold counts cases: untreated failures and successes, then treated failures and successes.
type Fourfold [4]float64

// Count adds one case.
func (f *Fourfold) Count(treated, success bool) { f[int(2*Indicator(treated)+Indicator(success))]++ }

// Add adds a weighted table.
func (f *Fourfold) Add(other Fourfold, weight float64) {
	for i := range f {
		f[i] += weight * other[i]
	}
}

// Rates returns the success rates without and with the treatment.
func (f Fourfold) Rates() (untreated, treated float64) {
	return f[1] / (f[0] + f[1]), f[3] / (f[2] + f[3])
}

// logOdds adds a half to each cell, so that a resample with an empty one stays finite.
func (f Fourfold) logOdds() float64 {
	return math.Log((f[3] + .5) * (f[0] + .5) / ((f[2] + .5) * (f[1] + .5)))
}

// OddsRatio returns the table's ratio, with the standard error that some resamples of it show.
func (f Fourfold) OddsRatio(resampled []Fourfold) Ratio {
	logs := make([]float64, len(resampled))
	for i, table := range resampled {
		logs[i] = table.logOdds()
	}
	return WaldRatio(f.logOdds(), stat.StdDev(logs, nil))
}

// Resample pools tables drawn from whole clusters, as one borrower's cases are not independent.
func Resample(clusters []Fourfold, random *rand.Rand) []Fourfold {
	resampled := make([]Fourfold, resamples)
	for i := range resampled {
		for range clusters {
			resampled[i].Add(clusters[random.IntN(len(clusters))], 1)
		}
	}
	return resampled
}

// Mean is a running mean.
type Mean struct{ Sum, N float64 }

// Add adds a value.
func (m *Mean) Add(value float64) { m.Sum, m.N = m.Sum+value, m.N+1 }

// Join adds another mean's values.
func (m *Mean) Join(other Mean) { m.Sum, m.N = m.Sum+other.Sum, m.N+other.N }

// Value is the mean, or NaN if there are no values.
func (m Mean) Value() float64 { return m.Sum / m.N }

// ClusteredMean pools one mean per cluster, with an interval from resampling whole clusters.
func ClusteredMean(clusters []Mean, random *rand.Rand) Interval {
	draws := make([]float64, resamples)
	for i := range draws {
		var sum Mean
		for range clusters {
			sum.Join(clusters[random.IntN(len(clusters))])
		}
		draws[i] = sum.Value()
	}
	var pooled Mean
	for _, c := range clusters {
		pooled.Join(c)
	}
	spread := Spread(draws)
	return Interval{pooled.Value(), spread.Low, spread.High}
}
