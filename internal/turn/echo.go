package turn

import (
	"time"

	"github.com/settleline/settleline/internal/audio"
)

const (
	echoWindow   = int(400 * time.Millisecond / Frame)
	maxEchoDelay = int(800 * time.Millisecond / Frame)
	echoMemory   = int(3 * time.Second / Frame)
	// An echo is at least minEchoLoss quieter than its source, and follows its
	// rise and fall to within echoTolerance.
	minEchoLoss   audio.Level = 10
	echoTolerance audio.Level = 3
)

// echo recognises the agent's own voice coming back from a speakerphone. It
// compares loudness over time, so on a line with no echo even a soft caller
// can interrupt. Each history has its newest frame first.
type echo struct {
	out    [echoWindow + maxEchoDelay + 1]audio.Level
	in     [echoWindow]audio.Level
	voiced [echoWindow]bool
	// lingers counts down the frames since an echo was last recognised.
	lingers int
}

func newEcho() echo {
	var e echo
	for range e.out {
		e.record(audio.Quiet, audio.Quiet, false)
	}
	return e
}

func (e *echo) record(out, in audio.Level, voiced bool) {
	push(e.out[:], out)
	push(e.in[:], in)
	push(e.voiced[:], voiced)
	e.lingers = max(0, e.lingers-1)
}

func push[T any](history []T, newest T) {
	copy(history[1:], history)
	history[0] = newest
}

// explains reports whether the latest sound, which is voiced, is a delayed and
// quieter copy of what was played. An echo may outlast a prompt, but a sound
// that first appears after one is the caller's.
func (e *echo) explains(speaking bool) bool {
	if !speaking && e.lingers == 0 {
		return false
	}
	for delay := range maxEchoDelay {
		if max(e.out[delay], e.out[delay+1]) > e.in[0] && e.matches(e.out[delay:]) {
			e.lingers = echoMemory
			return true
		}
	}
	return false
}

// matches compares each frame heard with the two played frames that it may straddle.
func (e *echo) matches(out []audio.Level) bool {
	var loss, voiced, squares audio.Level
	for i, in := range e.in {
		if e.voiced[i] {
			loss += max(out[i], out[i+1]) - in
			voiced++
		}
	}
	if loss /= voiced; loss < minEchoLoss {
		return false
	}
	for i, in := range e.in {
		// A quiet frame can be too quiet for an echo; if louder, it is line noise.
		miss := max(0, min(out[i], out[i+1])-loss-in)
		if e.voiced[i] {
			miss = max(miss, in-(max(out[i], out[i+1])-loss))
		}
		squares += miss * miss
	}
	return squares <= voiced*echoTolerance*echoTolerance
}
