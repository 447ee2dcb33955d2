package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The wanted values come from scikit-learn 1.9.1, statsmodels 0.15.0 and SciPy 1.17.1, by the calls that each check names.
func agree(t *testing.T, call string, got, want []float64, within float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, within) {
		t.Errorf("got %v, but %s gives %v", got, call, want)
	}
}

func forecasts(chances ...float64) (list []Forecast) {
	for i, happened := range []int{1, 1, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0} {
		list = append(list, Forecast{chances[i], happened == 1})
	}
	return list
}

func TestScoresWithTies(t *testing.T) {
	s := Score(forecasts(.9, .8, .8, .7, .6, .6, .6, .4, .3, .3, .2, .1))
	agree(t, "roc_auc_score, average_precision_score, brier_score_loss", []float64{s.ROCAUC, s.PRAUC, s.Brier}, []float64{0.7714286, 0.6976190, 0.2041667}, 1e-6)
}

func TestCalibrate(t *testing.T) {
	var got []float64
	for _, bin := range Calibrate(forecasts(.9, .85, .8, .7, .65, .6, .55, .4, .35, .3, .2, .1), 3) {
		got = append(got, bin.Observed, bin.Forecast)
	}
	agree(t, `calibration_curve(n_bins=3, strategy="quantile")`, got, []float64{.25, .2375, .25, .55, .75, .8125}, 1e-9)
}

func TestAdjustedRand(t *testing.T) {
	got := Cross([]int{0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2}, []int{1, 1, 1, 0, 0, 0, 2, 2, 2, 2, 3, 3}).AdjustedRand()
	agree(t, "adjusted_rand_score", []float64{got}, []float64{0.3473424}, 1e-6)
}

func TestCramersV(t *testing.T) {
	got, _ := Crosstab{{30, 10, 5}, {0, 0, 0}, {12, 25, 8}, {4, 9, 20}}.CramersV()
	agree(t, `association(method="cramer"), without the empty row`, []float64{got}, []float64{0.4266596}, 1e-6)
	if v, defined := (Crosstab{{3, 4}, {0, 0}}).CramersV(); defined {
		t.Errorf("one row gave %v", v)
	}
}

func TestBenjaminiHochberg(t *testing.T) {
	got := BenjaminiHochberg([]float64{.04, .001, .03, .6, .012, .03})
	agree(t, `multipletests(method="fdr_bh")`, got, []float64{.048, .006, .045, .6, .036, .045}, 1e-9)
}

// Each cluster is eight copies of one case. Taking them as independent would give 1.23 to 1.62.
func TestIntervalsAllowForClusters(t *testing.T) {
	var pooled Fourfold
	tables, means := make([]Fourfold, 400), make([]Mean, 400)
	for i := range tables {
		treated := i%2 == 1
		success := i%5 < 2 || treated && i%7 == 0
		for range 8 {
			tables[i].Count(treated, success)
			pooled.Count(treated, success)
			means[i].Add(Indicator(success))
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	r, m := pooled.OddsRatio(Resample(tables, random)), ClusteredMean(means, random)
	agree(t, `Logit`, []float64{r.Value}, []float64{1.41262}, 1e-3)
	agree(t, `Logit with cov_type="cluster"`, []float64{r.Low, r.High, r.P}, []float64{0.95004, 2.10044, 0.08787}, .05)
	agree(t, `OLS on a constant with cov_type="cluster"`, []float64{m.Value, m.Low, m.High}, []float64{0.4425, 0.39377, 0.49123}, .01)
}

func TestDrawsFillTheirInterval(t *testing.T) {
	ratio, random, draws := WaldRatio(math.Log(2), .3), rand.New(rand.NewPCG(1, 1)), make([]float64, 20_000)
	for i := range draws {
		draws[i] = ratio.Draw(random)
	}
	if got := Spread(draws); !floats.EqualApprox([]float64{got.Low, got.High}, []float64{ratio.Low, ratio.High}, .03) {
		t.Errorf("the draws span %v, want %v", got, ratio.Interval)
	}
}
