package telephony

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/settleline/settleline/telephony/internal/media"
	"github.com/settleline/settleline/telephony/internal/signature"
)

// serveStream holds one call's media stream. However it ends, Twilio goes on
// to the redirect that follows <Connect>.
func (s *Server) serveStream(w http.ResponseWriter, r *http.Request) {
	if !s.handshakeIsSigned(r) {
		s.log.Warn("stream refused: the signature does not match the public URL and auth token")
		http.Error(w, http.StatusText(http.StatusForbidden), http.StatusForbidden)
		return
	}
	if s.config.Transcriber == nil || !s.streams.admit() {
		http.Error(w, "streams are not being taken", http.StatusServiceUnavailable)
		return
	}
	defer s.streams.sockets.Done()
	socket, err := media.Accept(w, r)
	if err != nil {
		s.log.Warn("stream refused", "error", err)
		return
	}
	defer socket.Close()
	defer context.AfterFunc(s.streams.closing, socket.Close)()
	if err := s.stream(socket); err != nil {
		s.log.Warn("stream not started", "error", err)
	}
}

// handshakeIsSigned accepts a signature with or without a final slash, as Twilio advises.
func (s *Server) handshakeIsSigned(r *http.Request) bool {
	signed, uri := r.Header.Get(signature.Header), strings.TrimSuffix(r.URL.RequestURI(), "/")
	return s.handshakes.Valid(signed, uri, nil) || s.handshakes.Valid(signed, uri+"/", nil)
}

func (s *Server) stream(socket *media.Socket) error {
	start, err := socket.AwaitStart()
	if err != nil {
		return err
	}
	if start.AccountSID != s.config.AccountSID || !s.streamKey.Vouches(start.Parameters[tokenParameter], start.CallSID) {
		return errors.New("the token is not this call's")
	}
	if !s.streams.occupy(start.CallSID) {
		return errors.New("the stream limit has been reached")
	}
	defer s.streams.vacate()
	ctx, cancel := context.WithTimeout(s.streams.closing, agentTimeout)
	greeting, err := s.config.Agent.Attach(ctx, start.CallSID)
	cancel()
	if err != nil {
		return fmt.Errorf("attach %s: %w", start.CallSID, err)
	}
	newSession(s, socket, start.CallSID).run(greeting)
	return nil
}
