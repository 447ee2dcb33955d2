// Package mixture finds latent classes in counts, by expectation-maximisation.
// It weighs evidence: two calls say less about a borrower than twenty do.
package mixture

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Shape gives the number of possible answers to each question. A row of counts
// holds how often each answer was seen, one question after another.
type Shape []int

// Model is some classes, the largest first if it came from Fit.
type Model struct {
	Shares []float64
	// Chances holds each class's chance of each answer.
	Chances    [][]float64
	logChances [][]float64
}

// Posterior returns the chance that a row belongs to each class.
func (m Model) Posterior(row []float64) []float64 {
	posterior := make([]float64, len(m.Shares))
	m.weigh(row, posterior)
	return posterior
}

func (m Model) weigh(row, posterior []float64) (logLikelihood float64) {
	for k := range posterior {
		posterior[k] = floats.Dot(row, m.logChances[k])
	}
	most := floats.Max(posterior)
	for k := range posterior {
		posterior[k] = m.Shares[k] * math.Exp(posterior[k]-most)
	}
	sum := floats.Sum(posterior)
	floats.Scale(1/sum, posterior)
	return most + math.Log(sum)
}

// Estimate returns the model for rows whose membership of each class is given.
func (s Shape) Estimate(rows, membership [][]float64) Model {
	const prior = 0.5 // Jeffreys': no answer is ever impossible
	var m Model
	for k := range membership[0] {
		size, chances := prior, slices.Repeat([]float64{prior}, len(rows[0]))
		for i, row := range rows {
			size += membership[i][k]
			floats.AddScaled(chances, membership[i][k], row)
		}
		rest := chances
		for _, answers := range s {
			floats.Scale(1/floats.Sum(rest[:answers]), rest[:answers])
			rest = rest[answers:]
		}
		logs := make([]float64, len(chances))
		for j, chance := range chances {
			logs[j] = math.Log(chance)
		}
		m.Shares, m.Chances, m.logChances = append(m.Shares, size), append(m.Chances, chances), append(m.logChances, logs)
	}
	floats.Scale(1/floats.Sum(m.Shares), m.Shares)
	return m
}

// Fit adds classes for as long as the Bayesian information criterion improves.
func (s Shape) Fit(rows [][]float64, mostClasses int, random *rand.Rand) Model {
	const starts = 4
	perClass := float64(s.freedom(rows)+1) * math.Log(float64(len(rows))) / 2
	best, bestScore := Model{}, math.Inf(-1)
	for classes := 1; classes <= mostClasses && len(best.Shares) == classes-1; classes++ {
		for range starts {
			if m, fit := s.climb(rows, scatter(len(rows), classes, random)); fit-perClass*float64(classes) > bestScore {
				best, bestScore = m, fit-perClass*float64(classes)
			}
		}
	}
	return best.largestFirst()
}

// freedom counts one class's free parameters. An answer that nobody gave has none.
func (s Shape) freedom(rows [][]float64) (free int) {
	totals := make([]float64, len(rows[0]))
	for _, row := range rows {
		floats.Add(totals, row)
	}
	for _, answers := range s {
		free += max(0, floats.Count(func(n float64) bool { return n > 0 }, totals[:answers])-1)
		totals = totals[answers:]
	}
	return free
}

// Refit fits other rows starting from a model, so that each class keeps its place. It returns their membership.
func (s Shape) Refit(rows [][]float64, from Model) (membership [][]float64) {
	for _, row := range rows {
		membership = append(membership, from.Posterior(row))
	}
	s.climb(rows, membership)
	return membership
}

func scatter(rows, classes int, random *rand.Rand) [][]float64 {
	membership := make([][]float64, rows)
	for i := range membership {
		membership[i] = make([]float64, classes)
		membership[i][random.IntN(classes)] = 1
	}
	return membership
}

// climb improves the membership in place.
func (s Shape) climb(rows, membership [][]float64) (m Model, logLikelihood float64) {
	const leastSteps, mostSteps, tolerancePerRow = 20, 300, 1e-5
	for step := range mostSteps {
		before := logLikelihood
		m, logLikelihood = s.Estimate(rows, membership), 0
		for i, row := range rows {
			logLikelihood += m.weigh(row, membership[i])
		}
		if step >= leastSteps && logLikelihood-before < tolerancePerRow*float64(len(rows)) {
			break
		}
	}
	return m, logLikelihood
}

func (m Model) largestFirst() (sorted Model) {
	order := make([]int, len(m.Shares))
	floats.Argsort(slices.Clone(m.Shares), order)
	for _, k := range slices.Backward(order) {
		sorted.Shares = append(sorted.Shares, m.Shares[k])
		sorted.Chances, sorted.logChances = append(sorted.Chances, m.Chances[k]), append(sorted.logChances, m.logChances[k])
	}
	return sorted
}
