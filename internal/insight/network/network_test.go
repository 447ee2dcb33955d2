package network

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"
)

// The wanted values on this graph are NetworkX 3.6.1's.
func twoKites() Graph {
	return fromEdges(8, []edge{{0, 1}, {0, 2}, {1, 2}, {1, 3}, {2, 3}, {3, 4}, {4, 5}, {4, 6}, {5, 6}, {5, 7}, {6, 7}, {2, 5}})
}

// betweenness_centrality(normalized=False), which counts each pair once.
func TestBetweennessAgreesWithNetworkX(t *testing.T) {
	got, want := twoKites().Betweenness([]int{0, 1, 2, 3, 4, 5, 6, 7}), []float64{0, 0.8333333, 7.5, 2.6666667, 2.6666667, 7.5, 0.8333333, 0}
	if floats.Scale(.5, got); !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// louvain_communities and modularity.
func TestLouvainAgreesWithNetworkX(t *testing.T) {
	labels, modularity := twoKites().Louvain(rand.New(rand.NewPCG(1, 1)))
	first, last := labels[0], labels[7]
	if !slices.Equal(labels, []int{first, first, first, first, last, last, last, last}) || math.Abs(modularity-1.0/3) > 1e-9 {
		t.Errorf("got %v with modularity %v, want the two halves and 1/3", labels, modularity)
	}
}

// scikit-learn 1.9.1's NearestNeighbors(n_neighbors=2, metric="cosine").kneighbors_graph(), plus its transpose.
func TestNearestAgreesWithScikitLearn(t *testing.T) {
	got := Nearest([][]float64{{1, 0, 0}, {9, 2, 0}, {2, 1, 1}, {0, 1, 0}, {0, 5, 2}, {0, 1, 3}, {-1, 0, 2}}, 2)
	if want := (Graph{{1, 2}, {0, 2}, {0, 1, 3}, {2, 4}, {3, 5, 6}, {4, 6}, {4, 5}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func scattered(random *rand.Rand) Graph {
	vectors := make([][]float64, 200)
	for i := range vectors {
		vectors[i] = []float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
	}
	return Nearest(vectors, 5)
}

func TestLouvainDoesAsWellAsGonum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, g := range []Graph{scattered(random), scattered(random).Rewired(random)} {
		theirs := simple.NewUndirectedGraph()
		for _, e := range g.edges() {
			theirs.SetEdge(simple.Edge{F: simple.Node(e.low), T: simple.Node(e.high)})
		}
		want := community.Q(theirs, community.Modularize(theirs, 1, random).Communities(), 1)
		if _, got := g.Louvain(random); math.Abs(got-want) > .02 {
			t.Errorf("the modularity is %.3f, and gonum's %.3f", got, want)
		}
	}
}

func TestRewiringKeepsDegreesAndLittleElse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	g := scattered(random)
	rewired, kept := g.Rewired(random), 0
	for node := range g {
		if len(rewired[node]) != len(g[node]) || slices.Contains(rewired[node], node) {
			t.Fatalf("node %d went from %v to %v", node, g[node], rewired[node])
		}
	}
	for _, e := range g.edges() {
		if slices.Contains(rewired[e.low], e.high) {
			kept++
		}
	}
	if kept > len(g.edges())/10 {
		t.Errorf("%d of %d edges stayed", kept, len(g.edges()))
	}
}

func TestLargestWithout(t *testing.T) {
	for want, removed := range map[int][]int{8: nil, 7: {2}, 4: {2, 3}, 0: {0, 1, 2, 3, 4, 5, 6, 7}} {
		if got := twoKites().LargestWithout(removed); got != want {
			t.Errorf("without %v: got %d, want %d", removed, got, want)
		}
	}
}
