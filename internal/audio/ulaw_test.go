package audio_test

import (
	"encoding/binary"
	"math"
	"os"
	"testing"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/testneed"
)

func TestULawKeepsEverySampleClose(t *testing.T) {
	for sample := math.MinInt16; sample <= math.MaxInt16; sample++ {
		got := audio.AppendPCM(nil, audio.AppendULaw(nil, []int16{int16(sample)}))[0]
		if math.Abs(float64(int(got)-sample)) > math.Abs(float64(sample))/16+8 {
			t.Fatalf("%d came back as %d", sample, got)
		}
	}
	if got := audio.AppendULaw(nil, []int16{0})[0]; got != audio.Silence {
		t.Errorf("zero is %#x, want %#x", got, audio.Silence)
	}
}

func TestULawMatchesTheITUVectors(t *testing.T) {
	vector := func(name string) []int16 {
		data, err := os.ReadFile(testneed.Shared(t, "data/g711/"+name))
		if err != nil {
			t.Fatal(err)
		}
		words := make([]int16, 1<<16)
		if _, err := binary.Decode(data, binary.LittleEndian, words); err != nil {
			t.Fatal(err)
		}
		return words
	}
	codes, decoded := vector("sweep-r.u"), vector("sweep-r.u-u")
	for i, code := range audio.AppendULaw(nil, vector("sweep.src")) {
		if code != byte(codes[i]) {
			t.Fatalf("input %d encodes as %#x, want %#x", i, code, codes[i])
		}
		if got := audio.AppendPCM(nil, []byte{code})[0]; got != decoded[i] {
			t.Fatalf("%#x decodes as %d, want %d", code, got, decoded[i])
		}
	}
}
