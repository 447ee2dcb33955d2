package telephony

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/telephony/internal/pace"
)

// speak synthesizes a part. Only words that are the same for every caller go
// to the voice that may cache them.
func (s *Server) speak(ctx context.Context, part Part) (io.ReadCloser, error) {
	voice := s.config.Voice
	if part.Fixed {
		voice = s.config.Phrases
	}
	speech, err := voice.Speak(ctx, part.Text)
	if err != nil {
		return nil, err
	}
	// A part with no audio would get its mark, and so count as heard.
	buffered := bufio.NewReaderSize(speech, chunkSize)
	if _, err := buffered.Peek(1); err != nil {
		_ = speech.Close()
		if errors.Is(err, io.EOF) {
			err = errors.New("the voice gave no audio")
		}
		return nil, err
	}
	if !part.Slow {
		return struct {
			io.Reader
			io.Closer
		}{buffered, speech}, nil
	}
	defer speech.Close()
	ulaw, err := io.ReadAll(buffered)
	if err != nil {
		return nil, err
	}
	return io.NopCloser(bytes.NewReader(audio.AppendULaw(nil, pace.Slow(audio.AppendPCM(nil, ulaw))))), nil
}
