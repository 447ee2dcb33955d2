package tts

import (
	"bufio"
	"errors"
	"io"
	"net/http"

	"github.com/settleline/settleline/internal/audio"
)

const pcmChunkBytes = 4096

// pcmStream converts 16-bit samples to telephone audio as they arrive.
type pcmStream struct {
	io.Closer
	source    io.Reader
	resampler *audio.Resampler
	chunk     [pcmChunkBytes]byte
	samples   []int16
	ulaw      []byte
	unread    []byte
	err       error
}

// openPCM waits for the first audio of a body that holds samples at rate. Some
// servers send a WAV whatever was asked for; its header would be heard as a click.
func openPCM(header http.Header, body io.ReadCloser, rate int) (io.ReadCloser, error) {
	buffered, err := awaitAudio(header, body)
	if err != nil {
		return nil, err
	}
	var source io.Reader = buffered
	if magic, _ := buffered.Peek(magicBytes); string(magic) == "RIFF" {
		if source, rate, err = audio.OpenWAV(buffered); err != nil {
			return nil, err
		}
	}
	return &pcmStream{Closer: body, source: source, resampler: audio.NewResampler(rate, audio.SampleRate)}, nil
}

func (s *pcmStream) Read(p []byte) (int, error) {
	for len(s.unread) == 0 {
		if s.err != nil {
			return 0, s.err
		}
		s.convertChunk()
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *pcmStream) convertChunk() {
	var n int
	n, s.err = s.source.Read(s.chunk[:])
	s.samples = s.resampler.AppendBytes(s.samples[:0], s.chunk[:n])
	if errors.Is(s.err, io.EOF) {
		s.samples = s.resampler.Flush(s.samples)
	}
	s.ulaw = audio.AppendULaw(s.ulaw[:0], s.samples)
	s.unread = s.ulaw
}

// magicBytes is the length of the mark that opens a WAV.
const magicBytes = 4

// awaitAudio returns body once its first bytes have come, or says why it is not audio.
func awaitAudio(header http.Header, body io.Reader) (*bufio.Reader, error) {
	if err := checkFormat(header); err != nil {
		return nil, err
	}
	buffered := bufio.NewReader(body)
	_, err := buffered.Peek(magicBytes)
	if errors.Is(err, io.EOF) {
		err = errNoAudio
	}
	return buffered, err
}
