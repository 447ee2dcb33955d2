// Package cox fits proportional hazards, with Efron's treatment of ties.
package cox

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// ErrNoEstimate means that the data do not pin the coefficients down, as when a group has no events.
var ErrNoEstimate = errors.New("the partial likelihood has no maximum")

// Subject is one wait, which ended in the event or was cut short.
type Subject struct {
	Time       float64
	Event      bool
	Covariates []float64
}

// Coefficient is a log hazard ratio.
type Coefficient struct{ Value, StandardError float64 }

// Fit returns a coefficient for each covariate, by Newton's method.
func Fit(subjects []Subject) ([]Coefficient, error) {
	const mostSteps, tolerance = 15, 1e-8
	latestFirst := slices.SortedFunc(slices.Values(subjects), func(a, b Subject) int { return cmp.Compare(b.Time, a.Time) })
	beta := make([]float64, len(subjects[0].Covariates))
	for range mostSteps {
		score, information := derivatives(latestFirst, beta)
		var covariance mat.Dense
		if covariance.Inverse(information) != nil {
			break
		}
		var step mat.VecDense
		step.MulVec(&covariance, mat.NewVecDense(len(score), score))
		floats.Add(beta, step.RawVector().Data)
		if step.Norm(2) < tolerance {
			fitted := make([]Coefficient, len(beta))
			for i := range fitted {
				fitted[i] = Coefficient{beta[i], math.Sqrt(covariance.At(i, i))}
			}
			return fitted, nil
		}
	}
	return nil, ErrNoEstimate
}

// moments are the risk-weighted sums of 1, x and xx' over some subjects.
type moments struct {
	weight        float64
	first, second []float64
}

func newMoments(p int) moments { return moments{0, make([]float64, p), make([]float64, p*p)} }

func (m *moments) add(x []float64, risk float64) {
	m.weight += risk
	floats.AddScaled(m.first, risk, x)
	for i := range x {
		floats.AddScaled(m.second[i*len(x):(i+1)*len(x)], risk*x[i], x)
	}
}

func derivatives(latestFirst []Subject, beta []float64) (score []float64, information *mat.Dense) {
	p := len(beta)
	score, information = make([]float64, p), mat.NewDense(p, p, nil)
	atRisk, tied, events := newMoments(p), newMoments(p), 0
	for i, s := range latestFirst {
		risk := math.Exp(floats.Dot(beta, s.Covariates))
		if atRisk.add(s.Covariates, risk); s.Event {
			tied.add(s.Covariates, risk)
			floats.Add(score, s.Covariates)
			events++
		}
		if events == 0 || i+1 < len(latestFirst) && latestFirst[i+1].Time == s.Time {
			continue
		}
		for k := range events {
			gone := float64(k) / float64(events)
			weight := atRisk.weight - gone*tied.weight
			mean := func(j int) float64 { return (atRisk.first[j] - gone*tied.first[j]) / weight }
			for a := range p {
				score[a] -= mean(a)
				for b := range p {
					information.Set(a, b, information.At(a, b)+(atRisk.second[a*p+b]-gone*tied.second[a*p+b])/weight-mean(a)*mean(b))
				}
			}
		}
		tied, events = newMoments(p), 0
	}
	return score, information
}
