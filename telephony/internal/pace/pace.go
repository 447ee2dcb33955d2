// Package pace slows 8 kHz speech without lowering its pitch, so that any
// voice can be asked to speak slowly. The method is waveform-similarity
// overlap-add.
package pace

import "math"

const (
	// Each step writes 20 ms, and moves 16 ms through the input.
	written  = 160
	advanced = 128
	// search covers a period of the lowest voices.
	search = 56
)

// Slow returns the speech at four fifths of its speed.
func Slow(pcm []int16) []int16 {
	slow := make([]int16, 0, len(pcm)*written/advanced+written)
	next := 0 // where the input carries on from what has been written
	for target := 0; max(target+search, next)+written <= len(pcm); target += advanced {
		natural := pcm[next : next+written]
		start := closest(pcm, natural, max(0, target-search), target+search)
		for i, fading := range natural {
			slow = append(slow, int16((int(fading)*(written-i)+int(pcm[start+i])*i)/written))
		}
		next = start + written
	}
	return append(slow, pcm[next:]...)
}

// closest returns where, between from and to, pcm is most like want.
func closest(pcm, want []int16, from, to int) int {
	best, least := from, math.MaxInt
	for start := from; start <= to; start++ {
		distance := 0
		for i, sample := range want {
			difference := int(sample) - int(pcm[start+i])
			distance += max(difference, -difference)
		}
		if distance < least {
			best, least = start, distance
		}
	}
	return best
}
