package network

import "math/rand/v2"

// Louvain returns each node's community, and the modularity of that division.
// A pass takes time in the edges, where gonum's takes it in the pairs of nodes.
func (g Graph) Louvain(random *rand.Rand) (labels []int, modularity float64) {
	labels = upTo(len(g))
	for level := g; ; {
		communities, count := renumber(level.moveNodes(random))
		if count == len(level) {
			return labels, g.Modularity(labels)
		}
		for node, label := range labels {
			labels[node] = communities[label]
		}
		level = level.merged(communities, count)
	}
}

// moveNodes puts each node in the neighbouring community that most raises modularity, until none moves.
func (g Graph) moveNodes(random *rand.Rand) (communities []int) {
	communities = upTo(len(g))
	degrees, links, ends := make([]int, len(g)), make([]int, len(g)), 0 // by community
	for node := range g {
		degrees[node] = len(g[node])
		ends += len(g[node])
	}
	for order, moved := random.Perm(len(g)), true; moved; {
		moved = false
		for _, node := range order {
			for _, other := range g[node] {
				if other != node {
					links[communities[other]]++
				}
			}
			best, degree := communities[node], len(g[node])
			degrees[best] -= degree
			gain := func(community int) int { return links[community]*ends - degrees[community]*degree }
			for _, other := range g[node] {
				if gain(communities[other]) > gain(best) {
					best, moved = communities[other], true
				}
			}
			for _, other := range g[node] {
				links[communities[other]] = 0
			}
			communities[node] = best
			degrees[best] += degree
		}
	}
	return communities
}

// merged makes a node of each community. It keeps every edge, so it has loops and repeats in place of weights.
func (g Graph) merged(communities []int, count int) Graph {
	merged := make(Graph, count)
	for node, neighbours := range g {
		for _, other := range neighbours {
			merged[communities[node]] = append(merged[communities[node]], communities[other])
		}
	}
	return merged
}

// renumber changes labels to run from 0 without gaps.
func renumber(labels []int) (renumbered []int, count int) {
	numbers := map[int]int{}
	for _, label := range labels {
		if _, seen := numbers[label]; !seen {
			numbers[label] = len(numbers)
		}
		renumbered = append(renumbered, numbers[label])
	}
	return renumbered, len(numbers)
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
