package learn

import (
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The wanted values are scikit-learn 1.9.1's on these rows.
func fixedRows() (d Data) {
	for i := range 200 {
		label := 0.0
		if i*37%17+2*(i%7)-i*i%11+3*(i%2) > 13 {
			label = 1
		}
		d.X, d.Y = append(d.X, []float64{float64(i % 7), float64(i * i % 11), float64(i % 2), float64(i * 3 % 13 * 100)}), append(d.Y, label)
	}
	return d
}

// LogisticRegression(solver="saga", C=1/(200*penalty), l1_ratio=mix, tol=1e-12) after
// StandardScaler, with the intercept and weights turned back to the features' own scales.
func TestElasticNetAgreesWithScikitLearn(t *testing.T) {
	for _, c := range []struct {
		penalty, mix float64
		want         []float64
	}{
		{.01, .5, []float64{-0.1993539, 0.4832539, -0.3185820, -0.0869691, -0.0008795}},
		{.1, .5, []float64{-0.5086542, 0.2605325, -0.1556229, 0, -0.0002061}},
		{.05, 1, []float64{-0.5389763, 0.3338652, -0.2037939, 0, -0.0002520}},
		{.05, 0, []float64{-0.1979646, 0.3773183, -0.2419371, -0.1150108, -0.0007365}},
	} {
		m := ElasticNet(fixedRows(), c.penalty, c.mix)
		if got := append([]float64{m.Intercept}, m.Weights...); !floats.EqualApprox(got, c.want, 1e-6) {
			t.Errorf("penalty %v, mix %v: got %v, want %v", c.penalty, c.mix, got, c.want)
		}
	}
}

func TestAConstantFeatureGetsNoWeight(t *testing.T) {
	d := fixedRows()
	for _, row := range d.X {
		row[2] = 0.1
	}
	if m := ElasticNet(d, .01, .5); m.Weights[2] != 0 || !(m.Weights[0] > 0) {
		t.Errorf("the weights are %v", m.Weights)
	}
}

// HistGradientBoostingClassifier(max_iter=20, max_depth=3, learning_rate=0.1,
// l2_regularization=5, min_samples_leaf=20, early_stopping=False), on the first six rows.
func TestBoostingAgreesWithScikitLearn(t *testing.T) {
	d, want := fixedRows(), []float64{0.4623774, 0.4871318, 0.2325578, 0.2024133, 0.3945435, 0.6180099}
	m := Boost(d, 30).First(20)
	var got []float64
	for _, x := range d.X[:len(want)] {
		got = append(got, m.Chance(x))
	}
	if !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
}
