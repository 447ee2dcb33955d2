package tts

import (
	"encoding/json"
	"math"
	"net/http"
	"testing"

	"github.com/settleline/settleline/internal/audio"
)

const testKey = "test-key"

// reply answers a well-formed request for words. second is a second of tone in the service's format.
type reply func(w http.ResponseWriter, r *http.Request, words string, second []byte)

type service struct {
	standIn func(*testing.T, reply) http.HandlerFunc
	connect func(baseURL, key string) Voice
}

func services() map[string]service {
	return map[string]service{
		"openai": {openAIStandIn, func(baseURL, key string) Voice {
			return NewOpenAI(OpenAIConfig{BaseURL: baseURL + "/v1", APIKey: key})
		}},
		"elevenlabs": {elevenLabsStandIn, func(baseURL, key string) Voice {
			return NewElevenLabs(ElevenLabsConfig{BaseURL: baseURL, APIKey: key, Voice: "a/b"})
		}},
	}
}

// tone is a second of 440 Hz.
func tone(rate int) []int16 {
	pcm := make([]int16, rate)
	for i := range pcm {
		pcm[i] = int16(8000 * math.Sin(2*math.Pi*440*float64(i)/float64(rate)))
	}
	return pcm
}

func readRequest(t *testing.T, r *http.Request, address string, fields int) map[string]string {
	var body map[string]string
	err := json.NewDecoder(r.Body).Decode(&body)
	if err != nil || len(body) != fields || r.Method != http.MethodPost || r.RequestURI != address ||
		r.Header.Get("Content-Type") != "application/json" {
		t.Errorf("%s %s with %v: %v", r.Method, r.RequestURI, body, err)
	}
	return body
}

func openAIStandIn(t *testing.T, answer reply) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+testKey {
			http.Error(w, `{"error":{"message":"private words","code":"invalid_api_key"}}`, http.StatusUnauthorized)
			return
		}
		body := readRequest(t, r, "/v1/audio/speech", 4)
		if body["model"] != "tts-1" || body["voice"] != "alloy" || body["response_format"] != "pcm" || body["input"] == "" {
			t.Errorf("request is %v", body)
		}
		const wavHeaderBytes = 44
		w.Header().Set("Content-Type", "audio/pcm")
		answer(w, r, body["input"], audio.EncodeWAV(tone(openAIRate), openAIRate)[wavHeaderBytes:])
	}
}

func elevenLabsStandIn(t *testing.T, answer reply) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Xi-Api-Key") != testKey {
			http.Error(w, `{"detail":{"message":"private words","status":"invalid_api_key"}}`, http.StatusUnauthorized)
			return
		}
		body := readRequest(t, r, "/v1/text-to-speech/a%2Fb/stream?output_format=ulaw_8000", 2)
		if body["model_id"] != "eleven_flash_v2_5" || body["text"] == "" {
			t.Errorf("request is %v", body)
		}
		w.Header().Set("Content-Type", "audio/basic")
		answer(w, r, body["text"], audio.AppendULaw(nil, tone(audio.SampleRate)))
	}
}
