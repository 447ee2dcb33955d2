// Package learn fits models of a chance: elastic net and gradient boosting.
package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Data is rows of features, and for each a label of 0 or 1. Both labels must occur.
type Data struct {
	X [][]float64
	Y []float64
}

func (d Data) column(j int) []float64 {
	values := make([]float64, len(d.X))
	for i, row := range d.X {
		values[i] = row[j]
	}
	return values
}

func (d Data) baseLogOdds() float64 {
	rate := stat.Mean(d.Y, nil)
	return math.Log(rate / (1 - rate))
}

// Model gives the chance of label 1.
type Model interface{ Chance(x []float64) float64 }

func logistic(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// Linear is a logistic model, on the features' own scales.
type Linear struct {
	Intercept float64
	Weights   []float64
}

// Chance implements Model.
func (m Linear) Chance(x []float64) float64 { return logistic(m.Intercept + floats.Dot(m.Weights, x)) }

// ElasticNet minimises the mean log loss plus penalty × (mix × |w|₁ + (1 − mix) × |w|²/2)
// over standardised features, by coordinate descent on Newton's quadratic.
func ElasticNet(d Data, penalty, mix float64) Linear {
	const mostSteps, tolerance = 30, 1e-6
	z, means, spreads := standardise(d)
	beta := make([]float64, 1+len(means))
	beta[0] = d.baseLogOdds()
	for range mostSteps {
		slope, curvature := quadratic(z, d.Y, beta)
		before := append([]float64(nil), beta...)
		descend(beta, slope, curvature, penalty*mix, penalty*(1-mix))
		if floats.Distance(beta, before, math.Inf(1)) < tolerance {
			break
		}
	}
	weights := floats.DivTo(make([]float64, len(means)), beta[1:], spreads)
	return Linear{beta[0] - floats.Dot(weights, means), weights}
}

// standardise returns a column of ones followed by each feature with mean 0 and variance 1.
func standardise(d Data) (z *mat.Dense, means, spreads []float64) {
	p := len(d.X[0])
	z, means, spreads = mat.NewDense(len(d.X), 1+p, nil), make([]float64, p), make([]float64, p)
	for j := range p {
		if means[j], spreads[j] = stat.PopMeanStdDev(d.column(j), nil); !(spreads[j] > 1e-9) {
			spreads[j] = math.Inf(1) // a constant becomes 0, and gets no weight
		}
	}
	for i, x := range d.X {
		row := z.RawRowView(i)
		row[0] = 1
		floats.Div(floats.SubTo(row[1:], x, means), spreads)
	}
	return z, means, spreads
}

// quadratic returns the gradient and the Hessian of the mean log loss.
func quadratic(z *mat.Dense, y, beta []float64) (slope []float64, curvature *mat.Dense) {
	n, p := float64(len(y)), len(beta)
	slope, curvature = make([]float64, p), mat.NewDense(p, p, nil)
	for i := range y {
		row := z.RawRowView(i)
		chance := logistic(floats.Dot(row, beta))
		floats.AddScaled(slope, (chance-y[i])/n, row)
		for j, value := range row {
			floats.AddScaled(curvature.RawRowView(j), value*max(chance*(1-chance), 1e-5)/n, row)
		}
	}
	return slope, curvature
}

func descend(beta, slope []float64, curvature *mat.Dense, lasso, ridge float64) {
	const mostSweeps, tolerance = 2000, 1e-8
	for range mostSweeps {
		largest := 0.0
		for j := range beta {
			pull := curvature.At(j, j)*beta[j] - slope[j]
			next := math.Copysign(max(math.Abs(pull)-lasso, 0), pull) / (curvature.At(j, j) + ridge)
			if j == 0 {
				next = pull / curvature.At(0, 0) // the intercept is not penalised
			}
			floats.AddScaled(slope, next-beta[j], curvature.RawRowView(j))
			largest, beta[j] = max(largest, math.Abs(next-beta[j])), next
		}
		if largest < tolerance {
			return
		}
	}
}
