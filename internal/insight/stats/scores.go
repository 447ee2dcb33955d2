// Package stats holds the scores, intervals and adjustments of the analysis.
package stats

import (
	"cmp"
	"slices"
)

// Forecast is a chance that was given, and whether the thing happened.
type Forecast struct {
	Chance   float64
	Happened bool
}

// SquaredError is the forecast's part in the Brier score.
func (f Forecast) SquaredError() float64 {
	miss := f.Chance - Indicator(f.Happened)
	return miss * miss
}

// Indicator is 1 for true and 0 for false.
func Indicator(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

// Scores say how good forecasts were.
type Scores struct {
	ROCAUC float64
	// PRAUC is the average precision.
	PRAUC float64
	Brier float64
}

// Score scores forecasts, which must include both outcomes.
func Score(forecasts []Forecast) (s Scores) {
	sorted := slices.SortedFunc(slices.Values(forecasts), func(a, b Forecast) int { return cmp.Compare(b.Chance, a.Chance) })
	var hits, misses, hitsAbove, missesAbove float64
	for i, f := range sorted {
		s.Brier += f.SquaredError()
		hits += Indicator(f.Happened)
		misses += Indicator(!f.Happened)
		if i+1 < len(sorted) && sorted[i+1].Chance == f.Chance {
			continue // equal chances share one threshold
		}
		s.ROCAUC += (misses - missesAbove) * (hits + hitsAbove) / 2
		s.PRAUC += (hits - hitsAbove) * hits / (hits + misses)
		hitsAbove, missesAbove = hits, misses
	}
	return Scores{s.ROCAUC / (hits * misses), s.PRAUC / hits, s.Brier / (hits + misses)}
}

// Bin is a group of forecasts with similar chances.
type Bin struct {
	N                  int
	Forecast, Observed float64
}

// Calibrate splits forecasts into bins of equal size, lowest chance first.
func Calibrate(forecasts []Forecast, count int) []Bin {
	sorted := slices.Clone(forecasts)
	slices.SortStableFunc(sorted, func(a, b Forecast) int { return cmp.Compare(a.Chance, b.Chance) })
	bins := make([]Bin, count)
	for i := range bins {
		part := sorted[i*len(sorted)/count : (i+1)*len(sorted)/count]
		bins[i].N = len(part)
		for _, f := range part {
			bins[i].Forecast += f.Chance / float64(len(part))
			bins[i].Observed += Indicator(f.Happened) / float64(len(part))
		}
	}
	return bins
}
