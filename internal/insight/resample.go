package insight

import "github.com/settleline/settleline/internal/insight/stats"

const segmentResamples = 200

// resampleSegments returns each comparison's resampled cases, by segment. It fits the
// segments again in every resample: holding them fixed makes the intervals too narrow.
func (a *analysis) resampleSegments(comparisons []comparison) []map[int][]stats.Fourfold {
	resampled := make([]map[int][]stats.Fourfold, len(comparisons))
	if len(a.names) < 2 {
		return resampled
	}
	cases := make([][]stats.Fourfold, len(comparisons))
	for c, comparison := range comparisons {
		resampled[c] = map[int][]stats.Fourfold{}
		for _, b := range a.sample {
			cases[c] = append(cases[c], comparison.count(b))
		}
	}
	drawn, tallies := make([]int, len(a.sample)), make([][]float64, len(a.sample))
	for range segmentResamples {
		for j := range drawn {
			drawn[j] = a.random.IntN(len(drawn))
			tallies[j] = a.tallies[drawn[j]]
		}
		membership := tallyShape().Refit(tallies, a.segments)
		for c := range comparisons {
			for segment := range a.names {
				var pooled stats.Fourfold
				for j, i := range drawn {
					pooled.Add(cases[c][i], membership[j][segment])
				}
				resampled[c][segment] = append(resampled[c][segment], pooled)
			}
		}
	}
	return resampled
}
