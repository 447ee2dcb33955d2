package twilio

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

const (
	maxFrame = 16 << 20
	// closeGrace is how long the server has to read the last messages of a stream.
	closeGrace = 2 * time.Second
)

// runStream connects a <Stream> and returns when it has ended.
func (c *Call) runStream(ctx context.Context, verb *node) {
	s := &stream{call: c, sid: newSID("MZ")}
	conn, err := c.t.handshake(ctx, verb.attrs["url"])
	if err != nil {
		c.t.record(c.sid, err)
		s.report(verb, "stream-error", "StreamError", err.Error())
		return
	}
	s.conn = conn
	c.update(func() {
		s.start(verb)
		c.stream, c.transport = s, Stream
	})
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	workers.Go(func() { s.read(); cancel() })
	workers.Go(s.write)
	s.report(verb, "stream-started")
	s.keepTime(ctx)
	c.update(s.stop)
	grace := time.AfterFunc(closeGrace, func() { conn.Close() })
	workers.Wait()
	grace.Stop()
	cancel()
	conn.Close()
	s.report(verb, "stream-stopped")
}

func (t *Twilio) handshake(ctx context.Context, address string) (*websocket.Conn, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host != t.public.Host {
		return nil, faultf(31923, "%q is not a stream URL of the server", address)
	}
	plain := t.public.Scheme == "http"
	if u.Scheme != "wss" && (u.Scheme != "ws" || !plain) {
		return nil, faultf(31922, "a stream URL must be wss, not %q", address)
	}
	if plain || t.cfg.Dial != nil {
		u.Scheme = "ws"
	}
	dialer := websocket.Dialer{NetDialContext: t.cfg.Dial, HandshakeTimeout: webhookTimeout}
	conn, resp, err := dialer.DialContext(ctx, u.String(), http.Header{signatureHeader: {Sign(t.cfg.AuthToken, address, nil)}})
	if resp != nil {
		resp.Body.Close()
	}
	switch {
	case err == nil:
		conn.SetReadLimit(maxFrame)
		return conn, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, websocket.ErrBadHandshake):
		return nil, faultf(31920, "the stream handshake was answered %d", resp.StatusCode)
	}
	return nil, faultf(31902, "%v", err)
}

func (s *stream) report(verb *node, event string, fields ...string) {
	c := s.call
	form := formOf("AccountSid", c.t.cfg.AccountSID, "CallSid", c.sid, "StreamSid", s.sid, "StreamName", verb.attrs["name"],
		"StreamEvent", event, "Timestamp", time.Now().UTC().Format(time.RFC3339))
	c.t.notify(c.sid, target{verb.attrs["statusCallbackMethod"], verb.attrs["statusCallback"]}, with(form, fields...))
}

// keepTime ticks in real time until ctx ends, catching up if it falls behind. An instant call ticks for itself.
func (s *stream) keepTime(ctx context.Context) {
	if s.call.t.cfg.Instant {
		<-ctx.Done()
		return
	}
	for due := time.Now().Add(frameTime); sleep(ctx, time.Until(due)) == nil; due = due.Add(frameTime) {
		s.call.update(s.tick)
	}
}

func (s *stream) read() {
	c := s.call
	s.conn.SetPongHandler(func(string) error {
		c.update(func() { s.pongs++ })
		return nil
	})
	for {
		kind, data, err := s.conn.ReadMessage()
		if err != nil {
			return
		}
		var cmd command
		if kind == websocket.TextMessage {
			cmd, err = parseCommand(data, s.sid)
		} else {
			err = faultf(31950, "a binary frame on the stream")
		}
		if err == nil {
			c.update(func() { err = s.obey(cmd) })
		}
		c.t.record(c.sid, err)
	}
}

// write sends the outbox, so that nothing else ever waits on the socket. A nil message is a ping.
func (s *stream) write() {
	for {
		var batch [][]byte
		_ = s.call.await(context.Background(), func() bool {
			batch, s.outbox = s.outbox, nil
			return batch != nil || s.stopped
		})
		if batch == nil {
			_ = s.conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""))
			return
		}
		for _, message := range batch {
			kind := websocket.TextMessage
			if message == nil {
				kind = websocket.PingMessage
			}
			if s.conn.WriteMessage(kind, message) != nil {
				return
			}
		}
	}
}
