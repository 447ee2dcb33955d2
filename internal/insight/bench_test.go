package insight

import (
	"fmt"
	"testing"
)

func BenchmarkSynthetic(b *testing.B) {
	for _, borrowers := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(borrowers), func(b *testing.B) {
			for b.Loop() {
				if _, err := Synthetic(b.Context(), Options{Synthetic: borrowers, Seed: 1}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
