package mixture

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestFitFindsAsManyClassesAsThereAre(t *testing.T) {
	const tosses = 20
	for _, c := range []struct{ coins, wantShares, wantHeads []float64 }{
		{[]float64{.4}, []float64{1}, []float64{.4}},
		{[]float64{.2, .8, .8, .8}, []float64{.75, .25}, []float64{.8, .2}},
	} {
		random, rows := rand.New(rand.NewPCG(1, 1)), make([][]float64, 600)
		for i := range rows {
			rows[i] = []float64{0, tosses}
			for range tosses {
				if random.Float64() < c.coins[i%len(c.coins)] {
					floats.Add(rows[i], []float64{1, -1})
				}
			}
		}
		m := Shape{2}.Fit(rows, 5, random)
		var heads []float64
		for _, chances := range m.Chances {
			heads = append(heads, chances[0])
		}
		if !floats.EqualApprox(m.Shares, c.wantShares, .03) || !floats.EqualApprox(heads, c.wantHeads, .03) {
			t.Errorf("coins %v: found %v in shares %v", c.coins, heads, m.Shares)
		}
		if unknown := m.Posterior([]float64{0, 0}); !floats.EqualApprox(unknown, m.Shares, 1e-9) {
			t.Errorf("a row with no evidence has chances %v, want the shares %v", unknown, m.Shares)
		}
	}
}
