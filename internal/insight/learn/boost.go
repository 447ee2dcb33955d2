package learn

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	mostBins     = 32
	treeDepth    = 3
	leastLeaf    = 20
	learningRate = 0.1
	leafRidge    = 5
)

// Boosted is a sum of small trees.
type Boosted struct {
	base  float64
	trees []*node
}

// node is a leaf if it has no children.
type node struct {
	feature      int
	limit, value float64
	low, high    *node
}

// Chance implements Model.
func (m Boosted) Chance(x []float64) float64 {
	sum := m.base
	for _, n := range m.trees {
		for n.low != nil {
			if x[n.feature] <= n.limit {
				n = n.low
			} else {
				n = n.high
			}
		}
		sum += n.value
	}
	return logistic(sum)
}

// First returns the model as it stood after some of its trees.
func (m Boosted) First(trees int) Boosted { return Boosted{m.base, m.trees[:trees]} }

// Boost fits trees to the log loss by Newton steps, splitting at quantiles of each feature.
func Boost(d Data, trees int) Boosted {
	m := Boosted{base: d.baseLogOdds()}
	g := newGrower(d)
	floats.AddConst(m.base, g.logOdds)
	rows := make([]int, len(d.X))
	for range trees {
		for i := range rows {
			chance := logistic(g.logOdds[i])
			rows[i], g.pulls[i] = i, pull{d.Y[i] - chance, chance * (1 - chance), 1}
		}
		m.trees = append(m.trees, g.grow(rows, treeDepth))
	}
	return m
}

// pull is the loss's slope and curvature, summed over some rows.
type pull struct{ slope, curvature, rows float64 }

func (p pull) plus(o pull) pull {
	return pull{p.slope + o.slope, p.curvature + o.curvature, p.rows + o.rows}
}
func (p pull) less(o pull) pull {
	return pull{p.slope - o.slope, p.curvature - o.curvature, p.rows - o.rows}
}
func (p pull) step() float64 { return p.slope / (p.curvature + leafRidge) }
func (p pull) gain() float64 { return p.slope * p.step() }

type grower struct {
	// limits and bins are by feature. A row is in the first bin whose limit it does not pass.
	limits  [][]float64
	bins    [][]uint8
	pulls   []pull
	logOdds []float64
}

func newGrower(d Data) *grower {
	g := &grower{pulls: make([]pull, len(d.X)), logOdds: make([]float64, len(d.X))}
	for j := range d.X[0] {
		values := d.column(j)
		sorted := slices.Sorted(slices.Values(values))
		limits := make([]float64, mostBins-1)
		for b := range limits {
			limits[b] = sorted[(b+1)*len(sorted)/mostBins]
		}
		limits = slices.Compact(limits)
		bins := make([]uint8, len(values))
		for i, value := range values {
			bin, _ := slices.BinarySearch(limits, value)
			bins[i] = uint8(bin)
		}
		g.limits, g.bins = append(g.limits, limits), append(g.bins, bins)
	}
	return g
}

// grow returns a tree for some rows, which it reorders, and adds the tree's values to their log odds.
func (g *grower) grow(rows []int, depth int) *node {
	var total pull
	for _, i := range rows {
		total = total.plus(g.pulls[i])
	}
	if depth > 0 {
		if feature, bin, found := g.bestSplit(rows, total); found {
			low := 0
			for at, i := range rows {
				if int(g.bins[feature][i]) <= bin {
					rows[low], rows[at] = i, rows[low]
					low++
				}
			}
			return &node{feature: feature, limit: g.limits[feature][bin], low: g.grow(rows[:low], depth-1), high: g.grow(rows[low:], depth-1)}
		}
	}
	leaf := &node{value: learningRate * total.step()}
	for _, i := range rows {
		g.logOdds[i] += leaf.value
	}
	return leaf
}

func (g *grower) bestSplit(rows []int, total pull) (feature, bin int, found bool) {
	best := total.gain()
	for j, bins := range g.bins {
		var histogram [mostBins]pull
		for _, i := range rows {
			histogram[bins[i]] = histogram[bins[i]].plus(g.pulls[i])
		}
		var low pull
		for b := range g.limits[j] {
			low = low.plus(histogram[b])
			high := total.less(low)
			if gain := low.gain() + high.gain(); gain > best && min(low.rows, high.rows) >= leastLeaf {
				best, feature, bin, found = gain, j, b, true
			}
		}
	}
	return feature, bin, found
}
