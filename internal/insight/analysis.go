// Package insight learns from a book's history what works, and says what does not.
// Each stage has a file; the numerical methods are in the packages below.
package insight

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/insight/chart"
	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/insight/mixture"
	"github.com/settleline/settleline/internal/insight/network"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/synthetic"
)

const (
	// mostBorrowers is the most that are analysed. A larger book is sampled.
	mostBorrowers = 10_000
	// leastBorrowers and leastCases are the fewest that a model and a rate may rest on.
	leastBorrowers = 100
	leastCases     = 20
)

// Options say what to analyse.
type Options struct {
	// Synthetic is a number of invented borrowers to analyse in place of the book.
	Synthetic int
	Seed      uint64
	// Progress, if set, is told the name of each stage as it starts.
	Progress func(stage string)
}

// analysis is what the stages have found so far.
type analysis struct {
	book   history.Book
	random *rand.Rand
	// sample is the contacted borrowers, or some of them. The other slices are in its order.
	sample    []history.Borrower
	contacted int
	// planted is each borrower's true segment. Only a synthetic book has it.
	planted []int

	tallies     [][]float64
	graph       network.Graph
	communities []int
	betweenness []float64
	segments    mixture.Model
	names       []string
	membership  [][]float64
	effects     []effect
	forecaster  *forecaster
	advice      []store.Recommendation
	summary     Summary
}

// finding is a section before its chart is drawn.
type finding struct {
	name, title, sentence string
	chart                 chart.Chart
	table                 Table
}

// lacking returns the finding of a stage that has too little to go on.
func (f finding) lacking(needs string, args ...any) finding {
	f.sentence, f.chart = "Not enough yet: this needs "+fmt.Sprintf(needs, args...)+".", nil
	return f
}

// Synthetic analyses invented borrowers, and scores each method against what was planted in them.
func Synthetic(ctx context.Context, o Options) (Results, error) {
	population := synthetic.Population(o.Synthetic, o.Seed)
	a := newAnalysis(synthetic.Campaign(population, time.Date(2026, time.January, 5, 0, 0, 0, 0, time.UTC)), o.Seed)
	a.summary.Synthetic = true
	segments, truth := synthetic.Segments(), map[string]int{}
	for _, b := range population {
		truth[b.ID] = slices.Index(segments, b.Segment)
	}
	for _, b := range a.sample {
		a.planted = append(a.planted, truth[b.ID])
	}
	return a.run(ctx, o.Progress)
}

func newAnalysis(book history.Book, seed uint64) *analysis {
	a := &analysis{book: book, random: rand.New(rand.NewPCG(seed, 1))}
	for _, b := range book.Borrowers {
		if len(b.Contacts) > 0 {
			a.sample = append(a.sample, b)
		}
	}
	if a.contacted = len(a.sample); a.contacted > mostBorrowers {
		a.random.Shuffle(a.contacted, func(i, j int) { a.sample[i], a.sample[j] = a.sample[j], a.sample[i] })
		a.sample = a.sample[:mostBorrowers]
	}
	for _, b := range a.sample {
		a.tallies = append(a.tallies, tally(b, book.End))
	}
	a.summary = Summary{Seed: seed, AsOf: book.End.UTC(), Borrowers: len(book.Borrowers), Contacted: a.contacted, Analysed: len(a.sample)}
	return a
}

func (a *analysis) run(ctx context.Context, progress func(string)) (r Results, err error) {
	for _, stage := range []struct {
		name string
		run  func() []finding
	}{
		{"behaviour", a.describeBehaviour},
		{"segments", a.findSegments},
		{"effects", a.measureEffects},
		{"prediction", a.predictPayment},
		{"planted truth", a.recoverTruth},
		{"flow", a.traceFlow},
		{"robustness", a.testRobustness},
		{"scenarios", a.playScenarios},
		{"recommendations", a.recommend},
	} {
		if err := ctx.Err(); err != nil {
			return r, err
		}
		if progress != nil {
			progress(stage.name)
		}
		for _, f := range stage.run() {
			if err := r.add(f, a.summary.Synthetic); err != nil {
				return r, fmt.Errorf("drawing %s: %w", f.name, err)
			}
		}
	}
	r.Summary, r.borrowers, r.advice = a.summary, a.borrowerTable(), a.advice
	return r, nil
}
