package network

import "slices"

// Betweenness sums each node's share of the shortest paths that start at the
// sources, by Brandes' method. With every node a source it is exact, and counts
// each pair twice. gonum's cannot take a sample of sources.
func (g Graph) Betweenness(sources []int) []float64 {
	total, paths, credit := make([]float64, len(g)), make([]float64, len(g)), make([]float64, len(g))
	depth, order := make([]int, len(g)), make([]int, 0, len(g))
	for _, source := range sources {
		clear(paths)
		clear(credit)
		clear(depth)
		order, depth[source], paths[source] = append(order[:0], source), 1, 1
		for next := 0; next < len(order); next++ {
			a := order[next]
			for _, b := range g[a] {
				if depth[b] == 0 {
					order, depth[b] = append(order, b), depth[a]+1
				}
				if depth[b] == depth[a]+1 {
					paths[b] += paths[a]
				}
			}
		}
		for _, b := range slices.Backward(order[1:]) {
			for _, a := range g[b] {
				if depth[a] == depth[b]-1 {
					credit[a] += paths[a] / paths[b] * (1 + credit[b])
				}
			}
			total[b] += credit[b]
		}
	}
	return total
}

// LargestWithout returns the size of the largest connected part once some nodes are removed.
func (g Graph) LargestWithout(removed []int) (largest int) {
	seen := make([]bool, len(g))
	for _, node := range removed {
		seen[node] = true
	}
	var part []int
	for start := range g {
		if seen[start] {
			continue
		}
		part, seen[start] = append(part[:0], start), true
		for next := 0; next < len(part); next++ {
			for _, b := range g[part[next]] {
				if !seen[b] {
					part, seen[b] = append(part, b), true
				}
			}
		}
		largest = max(largest, len(part))
	}
	return largest
}
