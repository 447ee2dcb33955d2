package audio_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/audio"
)

func TestDecodeWAVReturnsTheSamplesAlone(t *testing.T) {
	want := []int16{0, 1, -1, 32767, -32768}
	wav := string(audio.EncodeWAV(want, 22050))
	const list = "LIST\x05\x00\x00\x00INFOx\x00"
	for name, file := range map[string]string{
		"plain":        wav,
		"LIST chunks":  wav[:36] + list + wav[36:] + list,
		"size of zero": wav[:40] + "\x00\x00\x00\x00" + wav[44:],
		"endless size": wav[:40] + "\xff\xff\xff\xff" + wav[44:],
	} {
		got, rate, err := audio.DecodeWAV(strings.NewReader(file))
		if err != nil || rate != 22050 || !slices.Equal(got, want) {
			t.Errorf("%s: got %v at %d Hz, %v", name, got, rate, err)
		}
	}
}

func TestDecodeWAVRefusesWhatItCannotPlay(t *testing.T) {
	wav := string(audio.EncodeWAV([]int16{1, 2, 3}, 8000))
	files := []string{
		"RIFF\x00\x00\x00\x00AVI " + wav[12:],
		wav[:12] + wav[36:],          // no format
		wav[:22] + "\x02" + wav[23:], // stereo
		string(audio.EncodeWAV([]int16{1}, 0)),
	}
	for cut := range len(wav) {
		files = append(files, wav[:cut])
	}
	for _, file := range files {
		if _, _, err := audio.DecodeWAV(strings.NewReader(file)); err == nil || errors.Is(err, io.EOF) {
			t.Errorf("%q: got error %v", file, err)
		}
	}
}
