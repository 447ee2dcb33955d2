// Package speech stands in for speech services with no model: it turns text
// into tones that a voice detector takes for speech, and reads them back.
package speech

import (
	"math"
	"strings"

	"github.com/settleline/settleline/internal/audio"
)

// A byte is two tones, one per nibble and each from its own bank, so no tone
// follows itself and the reader needs no clock. Tones are numbered in cycles per
// window, and all lie within the telephone band.
const (
	window     = 100 // samples; every tone covers at least one whole window
	toneLength = 2 * window

	leadTone = 4 // opens a piece, and pads a short one
	highBank = 8
	lowBank  = 27
	lastTone = lowBank + 15

	leadTones = 4  // 100 ms that a late voice detector may lose
	minTones  = 12 // 300 ms

	loudness  = 8000
	minPower  = 100 * 100
	minPurity = 0.75
)

// Encode returns text as mu-law audio, at 20 bytes of text a second.
func Encode(text string) []byte {
	return audio.AppendULaw(nil, render(text, audio.SampleRate))
}

// render returns text as samples at a multiple of the telephone rate.
func render(text string, rate int) []int16 {
	tones := make([]int, 0, minTones+2*len(text))
	for len(tones) < max(leadTones, minTones-2*len(text)) {
		tones = append(tones, leadTone)
	}
	for _, b := range []byte(text) {
		tones = append(tones, highBank+int(b>>4), lowBank+int(b&15))
	}
	scale := rate / audio.SampleRate
	pcm := make([]int16, 0, len(tones)*toneLength*scale)
	for _, tone := range tones {
		step := 2 * math.Pi * float64(tone) / float64(window*scale)
		for i := range toneLength * scale {
			pcm = append(pcm, int16(loudness*math.Sin(step*float64(i))))
		}
	}
	return pcm
}

// Decode returns the text in audio from Encode. Pieces are joined with a space,
// a piece that was cut off gives as much as was heard, and other sound gives nothing.
func Decode(ulaw []byte) string {
	return read(audio.AppendPCM(nil, ulaw))
}

func read(pcm []int16) string {
	var text []byte
	previous, newPiece := 0, false
	for ; len(pcm) >= window; pcm = pcm[window:] {
		tone, ok := toneOf(pcm[:window])
		if !ok {
			continue
		}
		if tone == leadTone {
			newPiece = len(text) > 0
		}
		if inBank(previous, highBank) && inBank(tone, lowBank) {
			if newPiece {
				text, newPiece = append(text, ' '), false
			}
			text = append(text, byte((previous-highBank)<<4|(tone-lowBank)))
		}
		previous = tone
	}
	return strings.ToValidUTF8(string(text), "")
}

func inBank(tone, bank int) bool { return bank <= tone && tone < bank+16 }

// toneOf finds, by Goertzel's method, the tone that holds most of a window's energy.
func toneOf(pcm []int16) (tone int, ok bool) {
	var energy float64
	for _, sample := range pcm {
		energy += float64(sample) * float64(sample)
	}
	if energy < minPower*window {
		return 0, false
	}
	for tone = leadTone; tone <= lastTone; tone++ {
		k := 2 * math.Cos(2*math.Pi*float64(tone)/window)
		var a, b float64
		for _, sample := range pcm {
			a, b = float64(sample)+k*a-b, a
		}
		if (a*a+b*b-k*a*b)*2/window > minPurity*energy {
			return tone, true
		}
	}
	return 0, false
}
