package audio_test

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/testneed"
)

// voicedFrames runs a new detector over pcm, as it would arrive by telephone.
func voicedFrames(pcm []int16) []bool {
	var (
		meter    audio.Meter
		detector audio.Detector
		voiced   []bool
	)
	for frame := range slices.Chunk(audio.AppendULaw(nil, pcm), audio.FrameSize) {
		voiced = append(voiced, detector.Voiced(meter.Level(frame)))
	}
	return voiced
}

func amplitudeOf(decibels float64) float64 { return 32768 * math.Pow(10, decibels/20) }

func withHiss(pcm []int16, decibels float64) []int16 {
	random, noisy := rand.New(rand.NewPCG(1, 2)), make([]int16, len(pcm))
	for i, sample := range pcm {
		noisy[i] = int16(max(-32768, min(32767, float64(sample)+random.NormFloat64()*amplitudeOf(decibels))))
	}
	return noisy
}

func TestDetectorFindsAShortWordOverAnyHiss(t *testing.T) {
	const from, to = 100, 107 // frames
	pcm := make([]int16, 200*audio.FrameSize)
	for i := from * audio.FrameSize; i < to*audio.FrameSize; i++ {
		pcm[i] = int16(amplitudeOf(-17) * math.Sin(float64(i)/2))
	}
	for _, hiss := range []float64{-90, -60, -45, -32} {
		for frame, voiced := range voicedFrames(withHiss(pcm, hiss)) {
			if want := from <= frame && frame < to; voiced != want {
				t.Errorf("hiss at %v dB: frame %d voiced = %v", hiss, frame, voiced)
			}
		}
	}
}

func TestDetectorAdaptsToNoiseThatStartsMidCall(t *testing.T) {
	second := make([]int16, audio.SampleRate)
	voiced := voicedFrames(slices.Concat(second, withHiss(slices.Repeat(second, 4), -38)))
	if slices.Contains(voiced[50+85:], true) {
		t.Error("steady noise is still taken for voice after 1.7 s")
	}
}

func TestDetectorIgnoresAnOffset(t *testing.T) {
	pcm := slices.Concat(make([]int16, audio.SampleRate), slices.Repeat([]int16{5000}, audio.SampleRate))
	if slices.Contains(voicedFrames(pcm)[52:], true) {
		t.Error("a constant offset is taken for voice")
	}
}

func TestDetectorFindsTheEdgesOfTelephoneSpeech(t *testing.T) {
	dir := testneed.Shared(t, "data/audio/phone_words")
	labels, err := os.ReadFile(filepath.Join(dir, "labels.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range []struct {
		hiss                float64
		found, starts, ends int
	}{{-120, 90, 82, 80}, {-45, 88, 85, 70}} {
		var clips, found, starts, ends int
		for row := range bytes.Lines(labels) {
			var label struct {
				File  string
				Start float64 `json:"speech_start_s"`
				End   float64 `json:"speech_end_s"`
			}
			if err := json.Unmarshal(row, &label); err != nil {
				t.Fatal(err)
			}
			start, end := speechSpan(voicedFrames(withHiss(readClip(t, filepath.Join(dir, label.File)), line.hiss)))
			clips++
			found += count(start < label.End && end > label.Start)
			starts += count(math.Abs(start-label.Start) <= 0.15)
			ends += count(math.Abs(end-label.End) <= 0.15)
		}
		t.Logf("hiss at %v dB: of %d clips, %d found; within 150 ms, %d starts and %d ends", line.hiss, clips, found, starts, ends)
		if found < line.found || starts < line.starts || ends < line.ends {
			t.Errorf("want %d found, %d starts and %d ends", line.found, line.starts, line.ends)
		}
	}
}

func readClip(t *testing.T, path string) []int16 {
	t.Helper()
	wav, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	pcm, _, err := audio.DecodeWAV(bytes.NewReader(wav))
	if err != nil {
		t.Fatal(err)
	}
	return pcm
}

// speechSpan returns the seconds from the first run of three voiced frames to the end of the last.
func speechSpan(voiced []bool) (start, end float64) {
	for i := range len(voiced) - 2 {
		if !slices.Contains(voiced[i:i+3], false) {
			if end == 0 {
				start = float64(i) / 50
			}
			end = float64(i+3) / 50
		}
	}
	return start, end
}

func count(happened bool) int {
	if happened {
		return 1
	}
	return 0
}
