//go:build unix

package telephony_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/sandbox/speech"
	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/telephony"
)

// cannedSpeech takes as long as the services would, and does none of their work.
type cannedSpeech struct{ ulaw []byte }

func (cannedSpeech) Transcribe(context.Context, []byte) (string, error) {
	time.Sleep(250 * time.Millisecond)
	return "Jane Doe", nil
}

func (c cannedSpeech) Speak(context.Context, string) (io.ReadCloser, error) {
	time.Sleep(100 * time.Millisecond)
	return io.NopCloser(bytes.NewReader(c.ulaw)), nil
}

// BenchmarkStreams holds 500 calls over loopback in real time. Each speaks for
// a second in every five, over the agent. The figures include the callers' side of the sockets.
func BenchmarkStreams(b *testing.B) {
	const calls = 500
	canned := cannedSpeech{speech.Encode(strings.Repeat("x", 40))}
	agent := &parrot{replies: map[string][]telephony.Reply{}, attached: map[string]bool{}}
	server, err := telephony.NewServer(telephony.Config{
		PublicURL: publicURL, AccountSID: accountSID, AuthToken: authToken, Number: business,
		Agent: agent, Transcriber: canned, Voice: canned,
	})
	if err != nil {
		b.Fatal(err)
	}
	web := httptest.NewServer(server)
	defer web.Close()
	var readers sync.WaitGroup
	defer readers.Wait()
	before := memoryInUse()
	conns := make([]*websocket.Conn, calls)
	for i := range conns {
		conn := openStream(b, server, web.Listener.Addr().String(), fmt.Sprint("CA", i))
		defer conn.Close()
		readers.Go(func() { _, _ = io.Copy(io.Discard, conn.NetConn()) })
		conns[i] = conn
	}
	frames, ticker := callerFrames(), time.NewTicker(20*time.Millisecond)
	defer ticker.Stop()
	cpu := cpuTime(b)
	for b.Loop() {
		for tick := range frames {
			<-ticker.C
			for i, conn := range conns {
				if err := conn.WriteMessage(websocket.TextMessage, frames[(tick+i)%len(frames)]); err != nil {
					b.Fatal(err)
				}
			}
		}
	}
	b.ReportMetric((cpuTime(b)-cpu).Seconds()/b.Elapsed().Seconds(), "cores")
	b.ReportMetric(float64(len(agent.saw().inputs))/calls/float64(b.N), "turns/call/op")
	b.ReportMetric(float64(memoryInUse()-before)/calls/1000, "kB/call")
}

func openStream(b *testing.B, server http.Handler, host, sid string) *websocket.Conn {
	form := fields("CallSid", sid)
	answer := post(server, "/twilio/voice", form.Encode(), twilio.Sign(authToken, publicURL+"/twilio/voice", form))
	signed := http.Header{"X-Twilio-Signature": {twilio.Sign(authToken, streamURL, nil)}}
	conn, resp, err := new(websocket.Dialer).Dial("ws://"+host+"/twilio/stream", signed)
	if err != nil {
		b.Fatal(err)
	}
	defer resp.Body.Close()
	if err := conn.WriteMessage(websocket.TextMessage, startMessage(sid, tokenValue.FindStringSubmatch(answer.Body.String())[1])); err != nil {
		b.Fatal(err)
	}
	return conn
}

func callerFrames() (frames [][]byte) {
	ulaw := append(speech.Encode(strings.Repeat("x", 18)), bytes.Repeat([]byte{audio.Silence}, 4*audio.SampleRate)...)
	for frame := range slices.Chunk(ulaw, audio.FrameSize) {
		frames = append(frames, fmt.Appendf(nil,
			`{"event":"media","sequenceNumber":"2","media":{"track":"inbound","chunk":"1","timestamp":"20","payload":%q},"streamSid":"MZ1"}`,
			base64.StdEncoding.EncodeToString(frame)))
	}
	return frames
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func memoryInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapInuse + stats.StackInuse)
}
