package media

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/gorilla/websocket"
)

const (
	// MaxMessage is the largest message that is read.
	MaxMessage = 64 << 10

	startTimeout = 10 * time.Second
	writeTimeout = 10 * time.Second
	closeTimeout = time.Second
)

// Socket is one call's stream. One goroutine reads from it and one runs Pump,
// the only writer; the other methods are safe from any goroutine.
type Socket struct {
	conn      *websocket.Conn
	streamSID string
	received  bytes.Buffer
	decoder   Decoder
	outbox    chan parcel
	clears    chan struct{}
}

// parcel is a message that is sent only if it is still wanted.
type parcel struct {
	cancelled <-chan struct{}
	data      []byte
}

// Accept upgrades a request. If it fails it has answered the request.
func Accept(w http.ResponseWriter, r *http.Request) (*Socket, error) {
	// The request is signed, so its origin adds nothing.
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(MaxMessage)
	return &Socket{conn: conn, outbox: make(chan parcel), clears: make(chan struct{}, 1)}, nil
}

// AwaitStart reads up to the start message. Nothing may be sent before it.
func (s *Socket) AwaitStart() (*Start, error) {
	if err := s.conn.SetReadDeadline(time.Now().Add(startTimeout)); err != nil {
		return nil, err
	}
	for {
		message, err := s.Read()
		if err != nil {
			return nil, err
		}
		switch message.Event {
		case EventStart:
			s.streamSID = message.Start.StreamSID
			return message.Start, s.conn.SetReadDeadline(time.Time{})
		case EventMedia, EventDTMF, EventMark, EventStop:
			return nil, fmt.Errorf("%s came before start", message.Event)
		}
	}
}

// Read returns the next message, whose Audio lasts until the next call.
func (s *Socket) Read() (Message, error) {
	kind, reader, err := s.conn.NextReader()
	if err != nil {
		return Message{}, err
	}
	if kind != websocket.TextMessage {
		return Message{}, fmt.Errorf("%w: binary", ErrMalformed)
	}
	s.received.Reset()
	if _, err := s.received.ReadFrom(reader); err != nil {
		return Message{}, err
	}
	return s.decoder.Decode(s.received.Bytes())
}

// Play queues audio at Twilio, unless ctx ends first.
func (s *Socket) Play(ctx context.Context, ulaw []byte) error {
	return s.send(ctx, outgoing{Event: EventMedia, Media: payload{ulaw}})
}

// Mark asks Twilio to send name back once the audio before it has played.
func (s *Socket) Mark(ctx context.Context, name string) error {
	return s.send(ctx, outgoing{Event: EventMark, Mark: mark{name}})
}

// Clear drops the audio queued at Twilio, and does not block. Cancel the
// context of that audio first, so that none of it follows.
func (s *Socket) Clear() {
	select {
	case s.clears <- struct{}{}:
	default:
	}
}

func (s *Socket) send(ctx context.Context, message outgoing) error {
	message.StreamSID = s.streamSID
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	select {
	case s.outbox <- parcel{cancelled: ctx.Done(), data: data}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Pump writes what is sent until ctx ends or a write fails.
func (s *Socket) Pump(ctx context.Context) error {
	for {
		var err error
		select {
		case <-ctx.Done():
			return nil
		case <-s.clears:
			err = s.writeClear()
		case p := <-s.outbox:
			err = s.deliver(p)
		}
		if err != nil {
			return err
		}
	}
}

func (s *Socket) deliver(p parcel) error {
	// A clear that was asked for earlier must not drop this newer audio.
	select {
	case <-s.clears:
		if err := s.writeClear(); err != nil {
			return err
		}
	default:
	}
	select {
	case <-p.cancelled:
		return nil
	default:
		return s.write(p.data)
	}
}

func (s *Socket) writeClear() error {
	data, err := json.Marshal(outgoing{Event: "clear", StreamSID: s.streamSID})
	if err != nil {
		return err
	}
	return s.write(data)
}

func (s *Socket) write(data []byte) error {
	if err := s.conn.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	return s.conn.WriteMessage(websocket.TextMessage, data)
}

// Close ends the stream, upon which Twilio runs the call's next verb.
func (s *Socket) Close() {
	goodbye := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "")
	_ = s.conn.WriteControl(websocket.CloseMessage, goodbye, time.Now().Add(closeTimeout))
	_ = s.conn.Close()
}
