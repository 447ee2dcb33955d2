package twilio_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/sandbox/speech"
	"github.com/settleline/settleline/internal/sandbox/twilio"
)

const streamURL = "wss://agent.example.com/stream"

type event struct {
	Event, StreamSid string
	Sequence         int `json:"sequenceNumber,string"`
	Start            struct{ CustomParameters map[string]string }
	Media            struct{ Payload []byte }
	Mark             struct{ Name string }
	DTMF             struct{ Digit string }
}

// parrot is a voice agent that times turns in frames, and says back what it hears.
type parrot struct {
	// think is how long it takes over each sentence, while it goes on counting silence.
	think time.Duration
	// greet, if set, replaces the greeting.
	greet func()

	conn    *websocket.Conn
	sid     string
	writing sync.Mutex
	playing atomic.Int32
	speech  []byte
	quiet   int
}

func (a *app) stream(p *parrot) *twilio.Call {
	a.twiml("/twilio/voice", `<Connect action="/after"><Stream url="`+streamURL+`"><Parameter name="hello" value="Hello there, caller."/></Stream></Connect>`)
	a.twiml("/after", "<Gather><Say>Still here.</Say></Gather>")
	a.mux.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		equal(a, r.Header.Get("X-Twilio-Signature"), "6jhU7S8HLGJFBmMT7TA0yCwmYQM=")
		p.conn = must(new(websocket.Upgrader).Upgrade(w, r, nil))
		defer p.conn.Close()
		for sequence := 0; ; sequence++ {
			var e event
			if p.conn.ReadJSON(&e) != nil || e.Event == "stop" || e.Mark.Name == "You said bye." {
				return
			}
			equal(a, e.Sequence, sequence)
			p.handle(e)
		}
	})
	return a.phone.Dial()
}

func (p *parrot) handle(e event) {
	switch e.Event {
	case "start":
		if p.sid = e.StreamSid; p.greet != nil {
			p.greet()
		} else {
			p.say(e.Start.CustomParameters["hello"], "Who is this?")
		}
	case "mark":
		p.playing.Add(-1)
		p.quiet = 0
	case "dtmf":
		p.say("Key " + e.DTMF.Digit + ".")
	case "media":
		p.hear(e.Media.Payload)
	}
}

func (p *parrot) hear(frame []byte) {
	if bytes.Count(frame, []byte{audio.Silence}) < len(frame) {
		if p.speech == nil && p.playing.Load() > 0 {
			p.send(`{"event":"clear","streamSid":"$"}`)
		}
		p.speech, p.quiet = append(p.speech, frame...), 0
		return
	}
	switch p.quiet++; {
	case p.quiet == 35 && p.speech != nil:
		p.say("You said " + speech.Decode(p.speech) + ".")
		p.speech = nil
	case p.quiet%300 == 0:
		p.say("Are you there?")
	}
}

func (p *parrot) say(sentences ...string) {
	go func() {
		for _, text := range sentences {
			time.Sleep(p.think)
			p.playing.Add(1)
			p.send(`{"event":"media","streamSid":"$","media":{"payload":"` + base64.StdEncoding.EncodeToString(speech.Encode(text)) + `"}}`)
			p.send(fmt.Sprintf(`{"event":"mark","streamSid":"$","mark":{"name":%q}}`, text))
		}
	}()
}

func (p *parrot) send(message string) {
	p.writing.Lock()
	defer p.writing.Unlock()
	_ = p.conn.WriteMessage(websocket.TextMessage, []byte(strings.Replace(message, "$", p.sid, 1)))
}

func inBothModes(t *testing.T, test func(a *app)) {
	t.Run("real time", func(t *testing.T) { run(t, test) })
	t.Run("instant", func(t *testing.T) { run(t, test, instant) })
}

const greeting = "Hello there, caller. Who is this?"

func converse(a *app) {
	call, ctx := a.stream(&parrot{}), a.Context()
	equal(a, len(a.hears(call, greeting, twilio.Stream).Marks), 2)
	a.ok(call.Say(ctx, "nine four"))
	a.ok(call.Pause(ctx, 600*time.Millisecond))
	a.ok(call.Say(ctx, "one"))
	a.hears(call, "You said nine four one.", twilio.Stream)
	a.ok(call.Press(ctx, "#"))
	a.hears(call, "Key #.", twilio.Stream)
	a.ok(call.StaySilent(ctx))
	a.hears(call, "Are you there?", twilio.Stream)
	a.ok(call.Say(ctx, "bye"))
	a.hears(call, "You said bye. Still here.", twilio.Gather)
}

func TestStreamConversation(t *testing.T) {
	inBothModes(t, converse)
	t.Run("instant on the real clock", func(t *testing.T) { converse(newApp(t, instant)) })
}

func TestRealTimeAndGap(t *testing.T) {
	run(t, func(a *app) {
		start := time.Now()
		call := a.stream(&parrot{think: 110 * time.Millisecond})
		heard := must(call.ListenUntil(a.Context(), func(h twilio.Heard) bool { return strings.HasSuffix(h.Text, "?") }))
		equal(a, time.Since(start), 100*time.Millisecond+time.Duration(len(heard.Audio)/8)*time.Millisecond)
		a.ok(call.Say(a.Context(), "Ann"))
		equal(a, a.hears(call, "You said Ann.", twilio.Stream).Gap, 810*time.Millisecond)
	})
}

func TestASlowServerSeesNoLongSilence(t *testing.T) {
	run(t, func(a *app) {
		call := a.stream(&parrot{think: 1900 * time.Millisecond})
		equal(a, must(call.ListenFor(a.Context(), "Who is this?")).Text, greeting)
		a.ok(call.Say(a.Context(), "Ann"))
		heard := must(call.ListenUntil(a.Context(), func(twilio.Heard) bool { return false }))
		equal(a, heard.Text, "You said Ann.")
	}, instant)
}

func TestClearReturnsEveryMark(t *testing.T) {
	inBothModes(t, func(a *app) {
		call := a.stream(&parrot{})
		a.ok(call.Interrupt(a.Context(), 340*time.Millisecond, "wait"))
		heard := a.hears(call, "Hello You said wait.", twilio.Stream)
		equal(a, heard.Cleared, true)
		equal(a, len(heard.Marks), 3)
	})
}

func TestDropAndHangUp(t *testing.T) {
	inBothModes(t, func(a *app) {
		call := a.stream(&parrot{})
		a.hears(call, greeting, twilio.Stream)
		a.ok(call.DropStream(a.Context()))
		a.hears(call, "Still here.", twilio.Gather)
		equal(a, a.seen("/after", "CallStatus"), "in-progress")
	})
	inBothModes(t, func(a *app) {
		call := a.stream(&parrot{})
		a.hears(call, greeting, twilio.Stream)
		a.ok(call.HangUp(a.Context()))
		equal(a, a.seen("/after", "CallStatus"), "completed")
	})
}

func TestBadFramesAreFaultsAndPlayNothing(t *testing.T) {
	run(t, func(a *app) {
		p := &parrot{}
		bad := []string{
			`not JSON`,
			`{"event":"clear"}`,
			`{"event":"clear","streamSid":"MZ1"}`,
			`{"event":"clear","streamSid":"$","mark":null}`,
			`{"event":"stop","streamSid":"$"}`,
			`{"event":"mark","streamSid":"$","mark":{}}`,
			`{"event":"media","streamSid":"$","media":{"Payload":"AAAA"}}`,
			`{"event":"media","streamSid":"$","media":{"payload":"AAAA","track":"outbound"}}`,
			`{"event":"media","streamSid":"$","media":{"payload":"!"}}`,
			`{"event":"media","streamSid":"$","media":{"payload":"UklGRg=="}}`,
		}
		p.greet = func() {
			for _, message := range bad {
				p.send(message)
				a.faults = append(a.faults, 31951)
			}
			a.ok(p.conn.WriteMessage(websocket.BinaryMessage, []byte{1}))
			a.faults = append(a.faults, 31950)
			p.say("Fine.")
		}
		equal(a, len(a.hears(a.stream(p), "Fine.", twilio.Stream).Audio), len(speech.Encode("Fine.")))
	})
}

func TestARefusedStreamFallsThrough(t *testing.T) {
	for address, code := range map[string]int{streamURL: 31920, "ws://agent.example.com/stream": 31922} {
		run(t, func(a *app) {
			a.faults = []int{code}
			a.twiml("/twilio/voice", `<Connect><Stream url="`+address+`"/></Connect><Say>Next.</Say>`)
			a.hears(a.phone.Dial(), "Next.", twilio.Ended)
		})
	}
}
