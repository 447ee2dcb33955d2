package stt

import (
	"bytes"
	"context"
	"errors"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/audio"
)

type transcriber interface {
	Transcribe(ctx context.Context, ulaw []byte) (string, error)
}

// forEachService runs a test against each service's stand-in.
func forEachService(t *testing.T, test func(t *testing.T, start func(key string, s script) transcriber)) {
	for name, service := range services() {
		t.Run(name, func(t *testing.T) {
			test(t, func(key string, s script) transcriber {
				server := httptest.NewServer(service.standIn(t, s))
				t.Cleanup(server.Close)
				return service.connect(server.URL, key)
			})
		})
	}
}

// utterance is a second of loud audio that uses every mu-law code.
func utterance() []byte {
	ulaw := make([]byte, audio.SampleRate)
	for i := range ulaw {
		ulaw[i] = byte(i)
	}
	return ulaw
}

func TestTheServiceGetsEverySampleAndItsWordsComeBack(t *testing.T) {
	forEachService(t, func(t *testing.T, start func(string, script) transcriber) {
		received := make(chan []int16, 1)
		got, err := start(testKey, script{transcript: "4 0 0 0 0 1", onAudio: func(pcm []int16) { received <- pcm }}).
			Transcribe(t.Context(), utterance())
		if got != "4 0 0 0 0 1" || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
		if !slices.Equal(<-received, audio.AppendPCM(nil, utterance())) {
			t.Error("the service got other audio")
		}
	})
}

func TestSilenceAndClicksAreNeverSent(t *testing.T) {
	forEachService(t, func(t *testing.T, start func(string, script) transcriber) {
		client := start(testKey, script{transcript: "Yes.", onAudio: func([]int16) { t.Error("audio was sent") }})
		for _, ulaw := range [][]byte{nil, utterance()[:799], bytes.Repeat([]byte{audio.Silence}, 16000)} {
			if got, err := client.Transcribe(t.Context(), ulaw); got != "" || err != nil {
				t.Errorf("%d bytes gave %q, %v", len(ulaw), got, err)
			}
		}
	})
}

func TestInventedTextIsDropped(t *testing.T) {
	forEachService(t, func(t *testing.T, start func(string, script) transcriber) {
		if got, err := start(testKey, script{transcript: "Thanks for watching!"}).Transcribe(t.Context(), utterance()); got != "" || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestARefusalGivesItsStatusButNotItsMessage(t *testing.T) {
	forEachService(t, func(t *testing.T, start func(string, script) transcriber) {
		_, err := start("wrong", script{}).Transcribe(t.Context(), utterance())
		if err == nil || !strings.Contains(err.Error(), "HTTP 401") || strings.Contains(err.Error(), "private") {
			t.Errorf("got %v", err)
		}
	})
}

func TestHalfAnAnswerIsAnError(t *testing.T) {
	forEachService(t, func(t *testing.T, start func(string, script) transcriber) {
		got, err := start(testKey, script{transcript: "two hundred", breakOff: true}).Transcribe(t.Context(), utterance())
		if got != "" || err == nil {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestCancellingEndsTheWait(t *testing.T) {
	forEachService(t, func(t *testing.T, start func(string, script) transcriber) {
		ctx, cancel := context.WithCancel(t.Context())
		client := start(testKey, script{transcript: "late", onAudio: func([]int16) {
			cancel()
			<-t.Context().Done()
		}})
		if _, err := client.Transcribe(ctx, utterance()); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}
