package telephony

import (
	"context"
	"io"
)

// speak synthesizes a part. Only words that are the same for every caller go
// to the voice that may cache them.
func (s *Server) speak(ctx context.Context, part Part) (io.ReadCloser, error) {
	if part.Fixed {
		return s.config.Phrases.Speak(ctx, part.Text)
	}
	return s.config.Voice.Speak(ctx, part.Text)
}
