package audio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

const (
	wavLinearPCM = 1
	wavMaxRate   = 192000
	// Servers that stream a WAV cannot know its length, and write zero or a size near the largest.
	wavOpenEnded = math.MaxInt32 - 1<<16
)

type wavChunk struct {
	ID   [4]byte
	Size uint32
}

type wavFormat struct {
	Encoding, Channels   uint16
	Rate, BytesPerSecond uint32
	BlockSize, Bits      uint16
}

// EncodeWAV returns a WAV file of 16-bit mono samples.
func EncodeWAV(pcm []int16, rate int) []byte {
	le, size := binary.LittleEndian, 2*len(pcm)
	wav := append(make([]byte, 0, 44+size), "RIFF"...)
	wav = append(le.AppendUint32(wav, uint32(36+size)), "WAVEfmt "...)
	wav = le.AppendUint32(wav, 16)
	wav = le.AppendUint16(le.AppendUint16(wav, wavLinearPCM), 1)
	wav = le.AppendUint32(le.AppendUint32(wav, uint32(rate)), uint32(2*rate))
	wav = le.AppendUint16(le.AppendUint16(wav, 2), 16)
	wav = le.AppendUint32(append(wav, "data"...), uint32(size))
	for _, sample := range pcm {
		wav = le.AppendUint16(wav, uint16(sample))
	}
	return wav
}

// DecodeWAV reads a whole WAV file of 16-bit mono samples.
func DecodeWAV(r io.Reader) (pcm []int16, rate int, err error) {
	samples, rate, err := OpenWAV(r)
	if err != nil {
		return nil, 0, err
	}
	data, err := io.ReadAll(samples)
	if err != nil {
		return nil, 0, fmt.Errorf("read WAV samples: %w", err)
	}
	pcm = make([]int16, len(data)/2)
	_, err = binary.Decode(data, binary.LittleEndian, pcm)
	return pcm, rate, err
}

// OpenWAV reads the header of a 16-bit mono WAV stream and returns a reader of
// its little-endian samples alone, without the chunks before or after them.
func OpenWAV(r io.Reader) (samples io.Reader, rate int, err error) {
	var riff [12]byte
	if _, err := io.ReadFull(r, riff[:]); err != nil {
		return nil, 0, wavHeaderError(err)
	}
	if string(riff[:4]) != "RIFF" || string(riff[8:]) != "WAVE" {
		return nil, 0, errors.New("not a WAV file")
	}
	var format wavFormat
	for {
		var chunk wavChunk
		if err := binary.Read(r, binary.LittleEndian, &chunk); err != nil {
			return nil, 0, wavHeaderError(err)
		}
		size := int64(chunk.Size)
		if string(chunk.ID[:]) == "data" {
			if err := format.check(); err != nil {
				return nil, 0, err
			}
			if size != 0 && size < wavOpenEnded {
				r = &sizedReader{io.LimitedReader{R: r, N: size}}
			}
			return r, int(format.Rate), nil
		}
		body := io.LimitReader(r, size+size%2) // Chunks are padded to an even length.
		if string(chunk.ID[:]) == "fmt " {
			if err := binary.Read(body, binary.LittleEndian, &format); err != nil {
				return nil, 0, wavHeaderError(err)
			}
		}
		if _, err := io.Copy(io.Discard, body); err != nil {
			return nil, 0, wavHeaderError(err)
		}
	}
}

func (f wavFormat) check() error {
	if f.Encoding != wavLinearPCM || f.Channels != 1 || f.Bits != 16 || f.Rate < SampleRate || f.Rate > wavMaxRate {
		return fmt.Errorf("WAV must be 16-bit mono PCM at %d to %d Hz, not encoding %d with %d channels of %d bits at %d Hz",
			SampleRate, wavMaxRate, f.Encoding, f.Channels, f.Bits, f.Rate)
	}
	return nil
}

// wavHeaderError never wraps io.EOF, which a caller could take for the end of good audio.
func wavHeaderError(err error) error {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return fmt.Errorf("read WAV header: %w", err)
}

// sizedReader fails if its source ends before the promised size.
type sizedReader struct{ io.LimitedReader }

func (s *sizedReader) Read(p []byte) (int, error) {
	n, err := s.LimitedReader.Read(p)
	if errors.Is(err, io.EOF) && s.N > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
