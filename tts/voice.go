// Package tts turns text into telephone audio. Its voices say amounts, dates,
// times and digits as a person would, and Cache keeps phrases that never change.
package tts

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"time"
)

const requestTimeout = time.Minute

var errNoAudio = errors.New("the service sent no audio")

// Voice speaks. Every Voice in this package is safe for concurrent use.
type Voice interface {
	// Speak returns text as headerless 8 kHz mu-law, which can be read as it is
	// made. Only io.EOF means that the audio was whole. The caller closes it.
	Speak(ctx context.Context, text string) (io.ReadCloser, error)
}

// checkFormat refuses an answer that would reach the caller's ear as loud noise.
// Raw audio goes by many names, so it is the wrong ones that are listed.
func checkFormat(header http.Header) error {
	switch kind, _, _ := mime.ParseMediaType(header.Get("Content-Type")); kind {
	case "audio/mpeg", "audio/mp3", "audio/ogg", "audio/opus", "audio/aac", "audio/flac", "application/json", "text/html":
		return fmt.Errorf("the service sent %s instead of raw audio", kind)
	}
	return nil
}
