package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Crosstab counts pairs of labels.
type Crosstab [][]float64

// NewCrosstab returns an empty table.
func NewCrosstab(rows, columns int) Crosstab {
	table := make(Crosstab, rows)
	for i := range table {
		table[i] = make([]float64, columns)
	}
	return table
}

// Cross counts two labellings of the same items. Labels start at 0.
func Cross(a, b []int) Crosstab {
	table := NewCrosstab(slices.Max(a)+1, slices.Max(b)+1)
	for i := range a {
		table[a[i]][b[i]]++
	}
	return table
}

func (t Crosstab) margins() (rows, columns []float64) {
	rows, columns = make([]float64, len(t)), make([]float64, len(t[0]))
	for i, row := range t {
		rows[i] = floats.Sum(row)
		floats.Add(columns, row)
	}
	return rows, columns
}

// Total is the number of items.
func (t Crosstab) Total() float64 {
	rows, _ := t.margins()
	return floats.Sum(rows)
}

// CramersV is the strength of association, from 0 to 1. It is undefined unless both sides have two labels in use.
func (t Crosstab) CramersV() (v float64, defined bool) {
	rows, columns := t.margins()
	used := func(count float64) bool { return count > 0 }
	freedom := min(floats.Count(used, rows), floats.Count(used, columns)) - 1
	if freedom < 1 {
		return 0, false
	}
	total, chiSquare := floats.Sum(rows), 0.0
	for i, row := range t {
		for j, seen := range row {
			if expected := rows[i] * columns[j] / total; expected > 0 {
				chiSquare += (seen - expected) * (seen - expected) / expected
			}
		}
	}
	return math.Sqrt(chiSquare / total / float64(freedom)), true
}

// AdjustedRand is the agreement of the two labellings: 1 if they are the same, and near 0 if by chance.
func (t Crosstab) AdjustedRand() float64 {
	pairs := func(counts ...float64) (sum float64) {
		for _, n := range counts {
			sum += n * (n - 1) / 2
		}
		return sum
	}
	rows, columns := t.margins()
	expected := pairs(rows...) * pairs(columns...) / pairs(floats.Sum(rows))
	most := (pairs(rows...) + pairs(columns...)) / 2
	if most == expected {
		return 1
	}
	return (pairs(slices.Concat(t...)...) - expected) / (most - expected)
}

// BenjaminiHochberg adjusts p-values for the false discovery rate.
func BenjaminiHochberg(p []float64) []float64 {
	order := Rank(p)
	adjusted, least := make([]float64, len(p)), 1.0
	for above, i := range order {
		least = min(least, p[i]*float64(len(p))/float64(len(p)-above))
		adjusted[i] = least
	}
	return adjusted
}

// Rank returns the indexes of values, the largest value's first.
func Rank(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return order
}
