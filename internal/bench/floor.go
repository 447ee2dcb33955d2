package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/stt"
	"github.com/settleline/settleline/telephony"
)

// floorPause is the quiet that starts a transcription, in frames.
const floorPause = int(100 * time.Millisecond / frameTime)

var digit = regexp.MustCompile(`(?i)\d|\b(oh|zero|one|two|three|four|five|six|seven|eight|nine)\b`)

// floor is the least that a server could do: it has no dialog, database, synthesis
// or signature check, and plays one sound whenever it has heard five digits.
func floor(speechURL string) http.Handler {
	transcriber := stt.NewOpenAI(stt.OpenAIConfig{BaseURL: speechURL, APIKey: "none"})
	reply := streamMessage{Event: "media"}
	reply.Media.Payload = bytes.Repeat(silence, int(partLength/frameTime))

	mux := http.NewServeMux()
	mux.HandleFunc("GET /readyz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("POST /twilio/voice", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<Response><Connect><Stream url="ws://%s/stream"/></Connect></Response>`, r.Context().Value(http.LocalAddrContextKey))
	})
	mux.HandleFunc("GET /stream", func(w http.ResponseWriter, r *http.Request) {
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer conn.Close()
		call := floorCall{conn: conn, transcriber: transcriber, reply: reply}
		err = conn.WriteJSON(reply)
		for err == nil {
			var message streamMessage
			if err = conn.ReadJSON(&message); message.Event == "media" {
				call.hear(r.Context(), message.Media.Payload)
			}
		}
	})
	return mux
}

type floorCall struct {
	conn        *websocket.Conn
	transcriber telephony.Transcriber
	reply       streamMessage
	meter       audio.Meter
	detector    audio.Detector

	mu     sync.Mutex
	speech []byte
	quiet  int
	// stale means that there is voice that no transcription has covered.
	stale, transcribing bool
}

func (c *floorCall) hear(ctx context.Context, frame []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.quiet++; c.detector.Voiced(c.meter.Level(frame)) {
		c.quiet, c.stale = 0, true
	}
	if c.stale {
		c.speech = append(c.speech, frame...)
	}
	if c.stale && c.quiet >= floorPause && !c.transcribing {
		c.stale, c.transcribing = false, true
		go c.answer(ctx, slices.Clip(c.speech))
	}
}

func (c *floorCall) answer(ctx context.Context, speech []byte) {
	text, err := c.transcriber.Transcribe(ctx, speech)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.transcribing = false
	if err == nil && !c.stale && len(digit.FindAllString(text, 5)) == 5 {
		c.speech = nil
		_ = c.conn.WriteJSON(c.reply) // the reading loop ends a broken call
	}
}
