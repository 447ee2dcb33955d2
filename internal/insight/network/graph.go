// Package network joins similar borrowers in a graph, and measures the graph.
package network

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Graph lists each node's neighbours. Edges have no direction or weight.
type Graph [][]int

type edge struct{ low, high int }

func join(a, b int) edge { return edge{min(a, b), max(a, b)} }

func fromEdges(nodes int, edges []edge) Graph {
	g := make(Graph, nodes)
	for _, e := range edges {
		g[e.low], g[e.high] = append(g[e.low], e.high), append(g[e.high], e.low)
	}
	for i := range g {
		slices.Sort(g[i])
		g[i] = slices.Compact(g[i])
	}
	return g
}

func (g Graph) edges() (edges []edge) {
	for a, neighbours := range g {
		for _, b := range neighbours {
			if a < b {
				edges = append(edges, edge{a, b})
			}
		}
	}
	return edges
}

// Nearest joins each vector to the k others with the greatest cosine similarity.
func Nearest(vectors [][]float64, k int) Graph {
	units := make([][]float64, len(vectors))
	for i, v := range vectors {
		units[i] = floats.ScaleTo(make([]float64, len(v)), 1/max(floats.Norm(v, 2), 1e-12), v)
	}
	var edges []edge
	for i := range units {
		for _, j := range nearestTo(units, i, k) {
			edges = append(edges, join(i, j))
		}
	}
	return fromEdges(len(units), edges)
}

func nearestTo(units [][]float64, i, k int) (nearest []int) {
	var distances []float64
	// Starting after i shares ties out, where starting at 0 would make hubs of the first nodes.
	for step := 1; step < len(units); step++ {
		j := (i + step) % len(units)
		distance := 1 - floats.Dot(units[i], units[j])
		if len(nearest) == k {
			if distance >= distances[k-1] {
				continue
			}
			nearest, distances = nearest[:k-1], distances[:k-1]
		}
		at, _ := slices.BinarySearch(distances, distance)
		nearest, distances = slices.Insert(nearest, at, j), slices.Insert(distances, at, distance)
	}
	return nearest
}

// Modularity is Newman's Q. It takes time in the edges, where gonum's takes it in the pairs of nodes.
func (g Graph) Modularity(labels []int) float64 {
	degrees := make([]float64, slices.Max(labels)+1)
	var inside float64
	for a, neighbours := range g {
		degrees[labels[a]] += float64(len(neighbours))
		for _, b := range neighbours {
			if labels[a] == labels[b] {
				inside++
			}
		}
	}
	ends := floats.Sum(degrees)
	return inside/ends - floats.Dot(degrees, degrees)/(ends*ends)
}

// Rewired returns a random graph in which every node keeps its degree.
func (g Graph) Rewired(random *rand.Rand) Graph {
	const swapsPerEdge = 10
	edges := g.edges()
	present := make(map[edge]bool, len(edges))
	for _, e := range edges {
		present[e] = true
	}
	for range swapsPerEdge * len(edges) {
		i, j := random.IntN(len(edges)), random.IntN(len(edges))
		a, b, c, d := edges[i].low, edges[i].high, edges[j].low, edges[j].high
		if random.IntN(2) == 0 {
			c, d = d, c
		}
		if a == d || c == b || present[join(a, d)] || present[join(c, b)] {
			continue
		}
		delete(present, edges[i])
		delete(present, edges[j])
		edges[i], edges[j] = join(a, d), join(c, b)
		present[edges[i]], present[edges[j]] = true, true
	}
	return fromEdges(len(g), edges)
}
