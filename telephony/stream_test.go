package telephony_test

import (
	"fmt"
	"net/http"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"

	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/telephony"
)

// These tests hold the socket themselves, to do what the stand-in Twilio never would.

const streamURL = "wss://agent.example.com/twilio/stream"

var tokenValue = regexp.MustCompile(`name="token" value="([^"]+)"`)

func (r *rig) handshake(signature string) (*websocket.Conn, int) {
	r.t.Helper()
	dialer := websocket.Dialer{NetDialTLSContext: r.listener.Dial}
	conn, resp, err := dialer.Dial(streamURL, http.Header{"X-Twilio-Signature": {signature}})
	if resp == nil {
		r.t.Fatal(err)
	}
	defer resp.Body.Close()
	return conn, resp.StatusCode
}

// ring opens a call and returns its stream token.
func (r *rig) ring(sid string) string {
	r.t.Helper()
	match := tokenValue.FindStringSubmatch(r.post("/twilio/voice", fields("CallSid", sid)))
	if match == nil {
		r.t.Fatalf("%s was not offered a stream", sid)
	}
	return match[1]
}

func (r *rig) connect(sid, token string) *websocket.Conn {
	r.t.Helper()
	conn, _ := r.handshake(twilio.Sign(authToken, streamURL, nil))
	r.ok(conn.WriteMessage(websocket.TextMessage, startMessage(sid, token)))
	return conn
}

func startMessage(sid, token string) []byte {
	return fmt.Appendf(nil,
		`{"event":"start","start":{"accountSid":%q,"callSid":%q,"streamSid":"MZ1","customParameters":{"token":%q},`+
			`"mediaFormat":{"encoding":"audio/x-mulaw","sampleRate":8000,"channels":1}}}`, accountSID, sid, token)
}

// drain reads until the server closes the socket, and returns how many messages came.
func drain(conn *websocket.Conn) (messages int) {
	defer conn.Close()
	for {
		if _, _, err := conn.ReadMessage(); err != nil {
			return messages
		}
		messages++
	}
}

func TestHandshakeSignature(t *testing.T) {
	run(t, withStream, func(r *rig) {
		for signature, want := range map[string]int{
			twilio.Sign(authToken, streamURL, nil):                  101,
			twilio.Sign(authToken, streamURL+"/", nil):              101,
			twilio.Sign(authToken, publicURL+"/twilio/stream", nil): 403,
			twilio.Sign("other", streamURL, nil):                    403,
			"":                                                      403,
		} {
			conn, got := r.handshake(signature)
			if got != want {
				t.Errorf("signature %q: status %d, want %d", signature, got, want)
			}
			if conn != nil && drain(conn) > 0 {
				t.Error("something was sent before start")
			}
		}
	})
}

func TestATokenOpensItsOwnCallOnce(t *testing.T) {
	run(t, withStream, func(r *rig) {
		first, second := r.ring("CA1"), r.ring("CA2")
		for _, token := range []string{"", "unknown", second} {
			if drain(r.connect("CA1", token)) > 0 || r.voice.Requests() > 0 {
				t.Errorf("the token %q opened the call", token)
			}
		}
		conn := r.connect("CA1", first)
		defer conn.Close()
		_, _, err := conn.ReadMessage()
		r.ok(err)
		if drain(r.connect("CA1", first)) > 0 {
			t.Error("a token was used twice")
		}
	})
}

func TestABadFrameEndsOnlyItsOwnStream(t *testing.T) {
	run(t, withStream, func(r *rig) {
		call := r.dial()
		for i, frame := range []struct {
			kind int
			data string
		}{
			{websocket.TextMessage, `{"event":"media","media":`},
			{websocket.BinaryMessage, `{"event":"connected"}`},
			{websocket.TextMessage, `{"event":"media","media":{"payload":"` + strings.Repeat("/", 100_000) + `"}}`},
		} {
			sid, began := fmt.Sprint("CA", i), time.Now()
			conn := r.connect(sid, r.ring(sid))
			go func() { _ = conn.WriteMessage(frame.kind, []byte(frame.data)) }()
			if drain(conn); time.Since(began) > time.Second {
				t.Errorf("frame %d did not end its stream", i)
			}
		}
		r.exchange(call, "first", "Got speech first.")
		r.wantTransport(call, twilio.Stream)
	})
}

func TestALineWithNoFramesOrMarksStillKeepsTime(t *testing.T) {
	run(t, withStream, func(r *rig) {
		drain(r.connect("CA1", r.ring("CA1")))
		if inputs := r.agent.saw().inputs; len(inputs) == 0 || inputs[0] != (telephony.Input{CallSID: "CA1", Kind: telephony.Silence}) {
			t.Errorf("inputs = %+v, want a silence after an unheard disclosure", inputs)
		}
	})
}

func TestAFarewellWithoutItsMarkEndsByADeadlineAndIsSaidAgain(t *testing.T) {
	run(t, withStream, func(r *rig) {
		token := r.ring("CA1")
		r.agent.replies["CA1"][0] = telephony.Reply{Parts: []telephony.Part{{Text: farewell}}}
		began := time.Now()
		drain(r.connect("CA1", token))
		if took := time.Since(began); took < 6*time.Second || took > 10*time.Second {
			t.Errorf("a farewell of 6 s was closed after %v", took)
		}
		if body := r.post("/twilio/voice/resume?say=1", fields()); !strings.Contains(body, farewell+"</Say><Hangup>") {
			t.Errorf("resume = %s", body)
		}
	})
}

func TestEndedCallsLeaveNothingBehind(t *testing.T) {
	run(t, withStream, func(r *rig) {
		measure := func(from, calls int) (goroutines int, heap int64) {
			for i := from; i < from+calls; i++ {
				r.endCall(fmt.Sprint("CA", i), i%3)
			}
			time.Sleep(2 * time.Minute)
			synctest.Wait()
			r.agent.seen, r.agent.replies, r.agent.attached = seen{}, map[string][]telephony.Reply{}, map[string]bool{}
			var stats runtime.MemStats
			runtime.GC()
			runtime.GC()
			runtime.ReadMemStats(&stats)
			return runtime.NumGoroutine(), int64(stats.HeapAlloc)
		}
		goroutinesBefore, heapBefore := measure(0, 30)
		goroutines, heap := measure(30, 1000)
		// The runtime keeps some of what it needed at the peak. A leaked session would be 5 MB.
		if goroutines > goroutinesBefore || heap-heapBefore > 1<<20 {
			t.Errorf("%d more goroutines and %d more bytes", goroutines-goroutinesBefore, heap-heapBefore)
		}
		r.dial()
	})
}

// endCall ends a call before start, by stop, or by a dropped connection.
func (r *rig) endCall(sid string, how int) {
	token := r.ring(sid)
	if how == 0 {
		conn, _ := r.handshake(twilio.Sign(authToken, streamURL, nil))
		r.ok(conn.Close())
		return
	}
	conn := r.connect(sid, token)
	_, _, err := conn.ReadMessage()
	r.ok(err)
	if how == 1 {
		r.ok(conn.WriteMessage(websocket.TextMessage, []byte(`{"event":"stop"}`)))
		drain(conn)
	}
	_ = conn.Close()
}
