package audio_test

import (
	"math"
	"slices"
	"testing"

	"github.com/settleline/settleline/internal/audio"
)

func secondOfSine(hertz float64, rate int) []int16 {
	pcm := make([]int16, rate)
	for i := range pcm {
		pcm[i] = int16(10000 * math.Sin(2*math.Pi*hertz*float64(i)/float64(rate)))
	}
	return pcm
}

func resampleWhole(pcm []int16, from, to int) []int16 {
	r := audio.NewResampler(from, to)
	return r.Flush(r.Append(nil, pcm))
}

func TestResamplerKeepsSpeechAndIgnoresChunking(t *testing.T) {
	for _, rates := range [][2]int{{24000, 8000}, {22050, 8000}, {48000, 8000}, {8000, 16000}, {8000, 8000}} {
		from, to := rates[0], rates[1]
		in, want := secondOfSine(3000, from), secondOfSine(3000, to)
		whole := resampleWhole(in, from, to)
		if len(whole) != to {
			t.Fatalf("%v: a second became %d samples", rates, len(whole))
		}
		for i := 100; i < to-100; i++ {
			if math.Abs(float64(whole[i]-want[i])) > 20 {
				t.Fatalf("%v: sample %d is %d, want %d", rates, i, whole[i], want[i])
			}
		}
		for _, size := range []int{1, 7, 320, 4097} {
			var got []int16
			r := audio.NewResampler(from, to)
			for chunk := range slices.Chunk(audio.EncodeWAV(in, from)[44:], size) {
				got = r.AppendBytes(got, chunk)
			}
			if !slices.Equal(r.Flush(got), whole) {
				t.Errorf("%v: chunks of %d bytes change the output", rates, size)
			}
		}
	}
}

func TestResamplerRemovesWhatWouldAlias(t *testing.T) {
	for _, hertz := range []float64{4200, 6000, 11000} {
		out := resampleWhole(secondOfSine(hertz, 24000), 24000, 8000)
		if peak := slices.Max(out[100:7900]); peak > 10 {
			t.Errorf("%v Hz at amplitude 10000 leaves %d", hertz, peak)
		}
	}
}

func BenchmarkResampleSecond(b *testing.B) {
	in := secondOfSine(440, 24000)
	for b.Loop() {
		resampleWhole(in, 24000, 8000)
	}
}
