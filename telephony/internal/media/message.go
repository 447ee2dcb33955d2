// Package media speaks Twilio's Media Streams protocol over a WebSocket.
package media

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// ErrMalformed is returned for a message that Twilio would not send.
var ErrMalformed = errors.New("malformed stream message")

// The events that carry something. Others are to be ignored.
const (
	EventStart = "start"
	EventMedia = "media"
	EventDTMF  = "dtmf"
	EventMark  = "mark"
	EventStop  = "stop"
)

// Message is a message from Twilio. Event says which other field is set.
type Message struct {
	Event string
	Start *Start
	Audio []byte
	Key   byte
	Mark  string
}

// Start opens a stream.
type Start struct {
	AccountSID string            `json:"accountSid"`
	CallSID    string            `json:"callSid"`
	StreamSID  string            `json:"streamSid"`
	Parameters map[string]string `json:"customParameters"`
	Format     struct {
		Encoding   string `json:"encoding"`
		SampleRate int    `json:"sampleRate"`
	} `json:"mediaFormat"`
}

type payload struct {
	Payload []byte `json:"payload"`
}

type mark struct {
	Name string `json:"name"`
}

// Decoder reads messages, reusing one buffer for their audio.
type Decoder struct{ audio []byte }

// Decode reads a message, whose Audio lasts until the next call.
func (d *Decoder) Decode(data []byte) (Message, error) {
	if d.decodeUsualMedia(data) {
		return Message{Event: EventMedia, Audio: d.audio}, nil
	}
	return decode(data)
}

// decodeUsualMedia reads audio laid out as Twilio sends it, fifty times a
// second, without allocating.
func (d *Decoder) decodeUsualMedia(data []byte) bool {
	if !bytes.HasPrefix(data, []byte(`{"event":"media",`)) {
		return false
	}
	_, rest, found := bytes.Cut(data, []byte(`"payload":"`))
	encoded, _, _ := bytes.Cut(rest, []byte(`"`))
	if !found || !json.Valid(data) {
		return false
	}
	var err error
	d.audio, err = base64.StdEncoding.AppendDecode(d.audio[:0], encoded)
	return err == nil
}

func decode(data []byte) (Message, error) {
	var wire struct {
		Event string  `json:"event"`
		Start *Start  `json:"start"`
		Media payload `json:"media"`
		Mark  mark    `json:"mark"`
		DTMF  struct {
			Digit string `json:"digit"`
		} `json:"dtmf"`
	}
	// The cause is left out, since it can quote the message.
	if json.Unmarshal(data, &wire) != nil || wire.Event == "" {
		return Message{}, ErrMalformed
	}
	message, sound := Message{Event: wire.Event}, true
	switch wire.Event {
	case EventStart:
		message.Start, sound = wire.Start, wire.Start.usable()
	case EventMedia:
		message.Audio, sound = wire.Media.Payload, wire.Media.Payload != nil
	case EventMark:
		message.Mark = wire.Mark.Name
	case EventDTMF:
		digit := wire.DTMF.Digit
		if sound = len(digit) == 1 && strings.ContainsAny(digit, "0123456789*#ABCD"); sound {
			message.Key = digit[0]
		}
	}
	if !sound {
		return Message{}, fmt.Errorf("%w: %s", ErrMalformed, wire.Event)
	}
	return message, nil
}

func (s *Start) usable() bool {
	return s != nil && s.CallSID != "" && s.StreamSID != "" &&
		s.Format.Encoding == "audio/x-mulaw" && s.Format.SampleRate == 8000
}

// outgoing has no field that Twilio does not expect: one extra mutes the call.
type outgoing struct {
	Event     string  `json:"event"`
	StreamSID string  `json:"streamSid"`
	Media     payload `json:"media,omitzero"`
	Mark      mark    `json:"mark,omitzero"`
}
