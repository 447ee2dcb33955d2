package audio

import (
	"math"
	"slices"

	"github.com/zaf/g711"
)

// FrameSize is the samples in 20 ms, the unit that voice is detected in.
const FrameSize = SampleRate / 50

// Quiet is the level of digital silence.
const Quiet Level = -90

const (
	// Voice must clear the line's noise, and is looked for only within
	// voiceRange of the caller's recent peak, which leaves out breath and
	// people in the background.
	noiseMargin Level = 10
	voiceRange  Level = 32
	peakDecay   Level = 0.1
	// Nothing below softestVoice is voice, and nothing above loudestNoise is noise.
	softestVoice Level = -52
	loudestNoise Level = -26

	// The noise is the lowest level of the last 1.6 s, since speech always dips within that.
	noiseBlocks      = 8
	noiseBlockFrames = 10

	// The pole of a high-pass filter near 170 Hz, which removes offset and most mains hum.
	highPass = 0.875
)

// Level is a frame's power in decibels below full scale.
type Level float32

// Meter measures successive frames of one stream. The zero value is ready.
type Meter struct{ in, out float32 }

// Level returns the level of the stream's next frame of mu-law.
func (m *Meter) Level(frame []byte) Level {
	var energy, unfiltered float32
	in, out := m.in, m.out
	for _, code := range frame {
		sample := float32(g711.DecodeUlawFrame(code))
		in, out = sample, highPass*out+sample-in
		energy += out * out
		unfiltered += sample * sample
	}
	energy = min(energy, unfiltered) // The filter rings after a sound stops.
	if energy < 1 {
		out = 0 // Left to decay, it would reach the denormals, which are slow.
	}
	m.in, m.out = in, out
	power := float64(energy) / float64(max(len(frame), 1)) / (1 << 30)
	return max(Quiet, Level(10*math.Log10(power)))
}

// Detector tells voice from line noise, adapting to both. The zero value is ready.
type Detector struct {
	// lows holds each recent block's lowest level; zero is full scale, so an
	// unused block never counts.
	lows   [noiseBlocks]Level
	frames int
	// peak is the height of the caller's recent peak above Quiet.
	peak Level
}

// Voiced reports whether the stream's next frame, which has this level, is voice.
func (d *Detector) Voiced(level Level) bool {
	low := &d.lows[d.frames/noiseBlockFrames%noiseBlocks]
	if d.frames%noiseBlockFrames == 0 || level < *low {
		*low = level
	}
	d.frames++
	d.peak = max(d.peak-peakDecay, level-Quiet)
	noise := slices.Min(d.lows[:])
	return level > min(loudestNoise, max(softestVoice, noise+noiseMargin, Quiet+d.peak-voiceRange))
}
