package stt

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/settleline/settleline/internal/audio"
)

const testKey = "test-key"

// script tells a stand-in how to answer a well-formed request.
type script struct {
	transcript string
	// breakOff drops the connection after part of the answer.
	breakOff bool
	// onAudio, if set, gets the samples before any answer is sent.
	onAudio func(pcm []int16)
}

type service struct {
	standIn func(*testing.T, script) http.HandlerFunc
	connect func(baseURL, key string) transcriber
}

func services() map[string]service {
	return map[string]service{
		"openai": {openAIStandIn, func(baseURL, key string) transcriber {
			return NewOpenAI(OpenAIConfig{BaseURL: baseURL + "/v1", APIKey: key})
		}},
		"deepgram": {deepgramStandIn, func(baseURL, key string) transcriber {
			return NewDeepgram(DeepgramConfig{BaseURL: baseURL, APIKey: key})
		}},
	}
}

func openAIStandIn(t *testing.T, s script) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+testKey {
			http.Error(w, `{"error":{"message":"private words","code":"invalid_api_key"}}`, http.StatusUnauthorized)
			return
		}
		file, header, err := r.FormFile("file")
		if err != nil || r.Method != http.MethodPost || r.URL.Path != "/v1/audio/transcriptions" {
			t.Errorf("%s %s: %v", r.Method, r.URL, err)
			return
		}
		pcm, rate, err := audio.DecodeWAV(file)
		if err != nil || rate != audio.SampleRate || len(pcm) < rate/10 || !strings.HasSuffix(header.Filename, ".wav") {
			t.Errorf("upload %q has %d samples at %d Hz: %v", header.Filename, len(pcm), rate, err)
		}
		if r.FormValue("model") != "whisper-1" || r.FormValue("language") != "en" {
			t.Errorf("form is %v", r.MultipartForm.Value)
		}
		if s.onAudio != nil {
			s.onAudio(pcm)
		}
		answer, _ := json.Marshal(map[string]string{"text": " " + s.transcript})
		if s.breakOff {
			answer = answer[:len(answer)/2]
		}
		_, _ = w.Write(answer)
	}
}

func deepgramStandIn(t *testing.T, s script) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Token "+testKey {
			http.Error(w, `{"err_code":"INVALID_AUTH","err_msg":"private words"}`, http.StatusUnauthorized)
			return
		}
		const want = "/v1/listen?channels=1&encoding=mulaw&language=en&mip_opt_out=true&model=nova-3&sample_rate=8000"
		if r.URL.String() != want {
			t.Errorf("asked for %s, want %s", r.URL, want)
		}
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			t.Error(err)
			return
		}
		defer conn.Close()
		pcm := receiveAudio(t, conn)
		if s.onAudio != nil {
			s.onAudio(pcm)
		}
		for _, message := range deepgramAnswer(s) {
			_ = conn.WriteMessage(websocket.TextMessage, []byte(message))
		}
	}
}

func receiveAudio(t *testing.T, conn *websocket.Conn) (pcm []int16) {
	for {
		kind, data, err := conn.ReadMessage()
		if err != nil || len(data) == 0 {
			t.Errorf("the stream ended without CloseStream: %v", err)
			return pcm
		}
		if kind == websocket.TextMessage {
			if string(data) != `{"type":"CloseStream"}` {
				t.Errorf("unexpected message %s", data)
			}
			return pcm
		}
		pcm = audio.AppendPCM(pcm, data)
	}
}

// deepgramAnswer spreads the transcript over two finals, among messages that must be ignored.
func deepgramAnswer(s script) []string {
	result := func(final, text string) string {
		quoted, _ := json.Marshal(text)
		return `{"type":"Results","is_final":` + final + `,"channel":{"alternatives":[{"transcript":` + string(quoted) + `}]}}`
	}
	first, rest, _ := strings.Cut(s.transcript, " ")
	opening := []string{`{"type":"SpeechStarted","channel":[0,1]}`, result("false", "a guess"), result("true", first)}
	if s.breakOff {
		return opening
	}
	return append(opening, result("true", ""), result("true", rest), `{"type":"UtteranceEnd","channel":[0,1]}`, `{"type":"Metadata"}`)
}
