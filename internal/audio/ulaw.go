// Package audio converts between the forms that telephone audio takes:
// mu-law, 16-bit PCM at any rate, and WAV. All of it is mono.
package audio

import (
	"slices"

	"github.com/zaf/g711"
)

const (
	// SampleRate is the telephone network's samples per second. A mu-law sample is one byte.
	SampleRate = 8000
	// Silence is the mu-law code for zero.
	Silence = 0xFF
)

// AppendPCM decodes mu-law and appends the samples to dst.
func AppendPCM(dst []int16, ulaw []byte) []int16 {
	dst = slices.Grow(dst, len(ulaw))
	for _, code := range ulaw {
		dst = append(dst, g711.DecodeUlawFrame(code))
	}
	return dst
}

// AppendULaw encodes samples as mu-law and appends the codes to dst.
func AppendULaw(dst []byte, pcm []int16) []byte {
	dst = slices.Grow(dst, len(pcm))
	for _, sample := range pcm {
		dst = append(dst, g711.EncodeUlawFrame(sample))
	}
	return dst
}
