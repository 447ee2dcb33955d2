package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/sandbox/twilio"
)

// The made-up Twilio account that signs every request.
const (
	accountSID = "AC00000000000000000000000000000001"
	authToken  = "0123456789abcdef0123456789abcdef"
	ourNumber  = "+18005550100"
)

const (
	// replyLimit is the gap that is counted for an answer that gets no reply.
	replyLimit = 5 * time.Second
	// greetingLimit is how long a server may take to start speaking.
	greetingLimit = 30 * time.Second
	// politePause is how long a caller waits after the agent has stopped.
	politePause = 400 * time.Millisecond
	// audibleBreak is the shortest silence inside a reply that counts as a break.
	audibleBreak = 60 * time.Millisecond
)

var silence = bytes.Repeat([]byte{audio.Silence}, audio.FrameSize)

// line is Twilio's end of one call, in real time. Unlike sandbox/twilio it checks
// nothing, so that hundreds leave the cores to the server. Audio flows only while a method runs.
type line struct {
	sid     string
	conn    *websocket.Conn
	due     time.Time
	frames  int
	message []byte

	mu sync.Mutex
	// playedBy is when all the audio received will have been played.
	playedBy time.Time
	// onsets holds each moment at which audio followed an audible silence.
	onsets []time.Time
	marks  []mark
	broken error
}

type mark struct {
	name string
	due  time.Time
}

// exchange is how one answer was met.
type exchange struct {
	clip clip
	sid  string
	// gap runs from the last voiced frame to the first audio after it.
	gap time.Duration
	// cutOff means that a reply began before the caller had finished.
	cutOff bool
}

// dial rings a server, and returns once its greeting has been played.
func dial(ctx context.Context, server, from string) (*line, error) {
	l := &line{sid: "CA" + rand.Text()}
	address, parameters, err := ring(ctx, server, url.Values{
		"AccountSid": {accountSID}, "CallSid": {l.sid}, "From": {from}, "To": {ourNumber}, "Direction": {"inbound"}, "CallStatus": {"ringing"},
	})
	if err != nil {
		return nil, err
	}
	signed := http.Header{"X-Twilio-Signature": {twilio.Sign(authToken, address, nil)}}
	conn, response, err := new(websocket.Dialer).DialContext(ctx, address, signed)
	if err != nil {
		return nil, fmt.Errorf("open the stream: %w", err)
	}
	response.Body.Close()
	l.conn, l.due = conn, time.Now()
	go l.receive()
	err = errors.Join(
		l.write(`{"event":"connected","protocol":"Call","version":"1.0.0"}`),
		l.write(`{"event":"start","sequenceNumber":"1","start":{"accountSid":%q,"callSid":%q,"streamSid":"MZ%[2]s","tracks":["inbound"],`+
			`"customParameters":%s,"mediaFormat":{"encoding":"audio/x-mulaw","sampleRate":8000,"channels":1}},"streamSid":"MZ%[2]s"}`,
			accountSID, l.sid, parameters),
		l.awaitGreeting(ctx, l.due))
	if err != nil {
		l.hangUp()
		return nil, err
	}
	return l, nil
}

// ring posts the voice webhook, and returns the stream's address and its parameters as JSON.
func ring(ctx context.Context, server string, form url.Values) (address string, parameters []byte, err error) {
	webhook := server + "/twilio/voice"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, webhook, strings.NewReader(form.Encode()))
	if err != nil {
		return "", nil, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("X-Twilio-Signature", twilio.Sign(authToken, webhook, form))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", nil, err
	}
	defer response.Body.Close()
	var twiml struct {
		Stream struct {
			URL        string `xml:"url,attr"`
			Parameters []struct {
				Name  string `xml:"name,attr"`
				Value string `xml:"value,attr"`
			} `xml:"Parameter"`
		} `xml:"Connect>Stream"`
	}
	if xml.NewDecoder(response.Body).Decode(&twiml) != nil || twiml.Stream.URL == "" {
		return "", nil, fmt.Errorf("the webhook answered %s with no stream", response.Status)
	}
	named := map[string]string{}
	for _, p := range twiml.Stream.Parameters {
		named[p.Name] = p.Value
	}
	parameters, err = json.Marshal(named)
	return twiml.Stream.URL, parameters, err
}

func (l *line) awaitGreeting(ctx context.Context, opened time.Time) error {
	gap, err := l.awaitAudio(ctx, opened, greetingLimit)
	if err == nil && gap == greetingLimit {
		return errors.New("no greeting came")
	}
	return errors.Join(err, l.hearOut(ctx))
}

// say speaks a clip, and returns once a reply has begun or replyLimit has passed.
func (l *line) say(ctx context.Context, c clip) (e exchange, err error) {
	began := time.Now()
	var ended time.Time
	for i, frame := range c.frames {
		if err := l.send(ctx, frame); err != nil {
			return e, err
		}
		if i+1 == c.voiced {
			ended = time.Now()
		}
	}
	early := l.onsetsAfter(began)
	e = exchange{clip: c, sid: l.sid, cutOff: len(early) > 0 && early[0].Before(ended)}
	e.gap, err = l.awaitAudio(ctx, ended, replyLimit)
	return e, err
}

// awaitAudio returns how long after start the next audio began, up to a limit.
func (l *line) awaitAudio(ctx context.Context, start time.Time, limit time.Duration) (time.Duration, error) {
	for time.Since(start) < limit {
		if onsets := l.onsetsAfter(start); len(onsets) > 0 {
			return onsets[0].Sub(start), nil
		}
		if err := l.send(ctx, silence); err != nil {
			return 0, err
		}
	}
	return limit, nil
}

// hearOut stays silent until the agent has finished.
func (l *line) hearOut(ctx context.Context) error {
	for {
		l.mu.Lock()
		finished := l.playedBy.Add(politePause)
		l.mu.Unlock()
		if time.Now().After(finished) {
			return nil
		}
		if err := l.stayQuiet(ctx, finished); err != nil {
			return err
		}
	}
}

func (l *line) stayQuiet(ctx context.Context, until time.Time) error {
	for !time.Now().After(until) {
		if err := l.send(ctx, silence); err != nil {
			return err
		}
	}
	return nil
}

func (l *line) onsetsAfter(moment time.Time) []time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	at, _ := slices.BinarySearchFunc(l.onsets, moment, time.Time.Compare)
	return l.onsets[at:]
}

// send waits for the next frame's moment, returns the marks that have been played, and sends the frame.
func (l *line) send(ctx context.Context, frame []byte) error {
	l.due = l.due.Add(frameTime)
	time.Sleep(time.Until(l.due))
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := errors.Join(ctx.Err(), l.broken); err != nil {
		return err
	}
	for ; len(l.marks) > 0 && time.Now().After(l.marks[0].due); l.marks = l.marks[1:] {
		if err := l.write(`{"event":"mark","streamSid":"MZ%s","mark":{"name":%q}}`, l.sid, l.marks[0].name); err != nil {
			return err
		}
	}
	l.frames++
	return l.write(`{"event":"media","sequenceNumber":"%d","media":{"track":"inbound","chunk":"%d","timestamp":"%d","payload":"%s"},"streamSid":"MZ%s"}`,
		l.frames+1, l.frames, l.frames*20, base64.StdEncoding.EncodeToString(frame), l.sid)
}

func (l *line) write(format string, args ...any) error {
	l.message = fmt.Appendf(l.message[:0], format, args...)
	return l.conn.WriteMessage(websocket.TextMessage, l.message)
}

// receive plays what the server sends, until the stream ends.
func (l *line) receive() {
	for {
		var message streamMessage
		err := l.conn.ReadJSON(&message)
		now := time.Now()
		l.mu.Lock()
		switch {
		case err != nil:
			l.broken = fmt.Errorf("the stream ended: %w", err)
			l.mu.Unlock()
			return
		case message.Event == "media":
			if now.Sub(l.playedBy) >= audibleBreak {
				l.onsets = append(l.onsets, now)
			}
			if now.After(l.playedBy) {
				l.playedBy = now
			}
			l.playedBy = l.playedBy.Add(time.Duration(len(message.Media.Payload)) * time.Second / audio.SampleRate)
		case message.Event == "mark":
			l.marks = append(l.marks, mark{message.Mark.Name, l.playedBy})
		case message.Event == "clear":
			l.playedBy = time.Time{}
			for i := range l.marks {
				l.marks[i].due = now
			}
		}
		l.mu.Unlock()
	}
}

// streamMessage is the little that the load generator and the floor need of a message.
type streamMessage struct {
	Event string `json:"event"`
	Media struct {
		Payload []byte `json:"payload"`
	} `json:"media,omitzero"`
	Mark struct {
		Name string `json:"name"`
	} `json:"mark,omitzero"`
}

func (l *line) hangUp() {
	_ = l.write(`{"event":"stop","streamSid":"MZ%s"}`, l.sid) // it may have gone already
	_ = l.conn.Close()
}
