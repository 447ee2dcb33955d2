package telephony

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"golang.org/x/sync/errgroup"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/telephony/internal/twiml"
)

const (
	clipLife    = 3 * time.Minute
	clipTimeout = 5 * time.Second
)

// clipID names one part of a reply on one call.
type clipID struct {
	CallSID string
	Part    Part
}

// clip is synthesized audio waiting for Twilio's <Play> to fetch it.
type clip struct {
	token string
	ulaw  []byte
}

// clipTicket is sealed into a clip's address, so that a node that does not
// hold the audio can make it again.
type clipTicket struct {
	ID      clipID
	Expires int64
}

// plays synthesizes every part now, while <Say> can still take its place.
func (s *Server) plays(ctx context.Context, callSID string, parts []Part) ([]twiml.Verb, error) {
	group, ctx := errgroup.WithContext(context.WithoutCancel(ctx))
	verbs := make([]twiml.Verb, len(parts))
	for i, part := range parts {
		group.Go(func() error {
			c, err := s.clip(ctx, clipID{callSID, part})
			verbs[i] = twiml.Play{URL: s.base + routeAudio + c.token}
			return err
		})
	}
	return verbs, group.Wait()
}

func (s *Server) clip(ctx context.Context, id clipID) (clip, error) {
	if c, ok := s.clips.Get(id); ok {
		return c, nil
	}
	ctx, cancel := context.WithTimeout(ctx, clipTimeout)
	defer cancel()
	speech, err := s.speak(ctx, id.Part)
	if err != nil {
		return clip{}, err
	}
	defer speech.Close()
	ulaw, err := io.ReadAll(speech)
	if err != nil {
		return clip{}, fmt.Errorf("read synthesized audio: %w", err)
	}
	ticket, err := json.Marshal(clipTicket{ID: id, Expires: time.Now().Add(clipLife).Unix()})
	if err != nil {
		return clip{}, err
	}
	return s.clips.Keep(id, clip{token: s.clipKey.Seal(ticket), ulaw: ulaw}), nil
}

// serveClip is guarded by its address alone: Twilio does not promise to sign
// its requests for media.
func (s *Server) serveClip(w http.ResponseWriter, r *http.Request) {
	var ticket clipTicket
	opened, err := s.clipKey.Open(chi.URLParam(r, "token"))
	if err != nil || json.Unmarshal(opened, &ticket) != nil || time.Now().Unix() >= ticket.Expires || s.config.Voice == nil {
		http.NotFound(w, r)
		return
	}
	c, err := s.clip(r.Context(), ticket.ID)
	if err != nil {
		s.log.Error("synthesis failed", "sid", ticket.ID.CallSID, "error", err)
		http.Error(w, "the audio could not be made", http.StatusBadGateway)
		return
	}
	w.Header().Set("Content-Type", "audio/wav")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = w.Write(audio.EncodeWAV(audio.AppendPCM(nil, c.ulaw), audio.SampleRate))
}
