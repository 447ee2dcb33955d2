package pace

import (
	"math"
	"testing"
)

func TestSlowLengthensSpeechAndKeepsItsPitch(t *testing.T) {
	const pitch = 130
	pcm := make([]int16, 16000)
	for i := range pcm {
		pcm[i] = int16(8000 * math.Sin(2*math.Pi*pitch*float64(i)/8000))
	}
	slow := Slow(pcm)
	if len(slow) < 19700 || len(slow) > 20100 {
		t.Errorf("%d samples, want about 20000", len(slow))
	}
	cycles := 0.0
	for i := 1; i < len(slow); i++ {
		if slow[i-1] < 0 && slow[i] >= 0 {
			cycles++
		}
		if step := math.Abs(float64(slow[i]) - float64(slow[i-1])); step > 900 {
			t.Fatalf("a click of %v at sample %d", step, i)
		}
	}
	if got := cycles * 8000 / float64(len(slow)); math.Abs(got-pitch) > 2 {
		t.Errorf("pitch = %.1f Hz, want %d", got, pitch)
	}
}

func TestSlowNeverShortens(t *testing.T) {
	for n := range 700 {
		if got := len(Slow(make([]int16, n))); got < n {
			t.Errorf("%d samples became %d", n, got)
		}
	}
}
