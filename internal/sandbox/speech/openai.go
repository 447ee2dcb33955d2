package speech

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/settleline/settleline/internal/audio"
)

const (
	openAIRate    = 24000
	openAIMaxBody = 25 << 20
)

// OpenAI serves the two stand-ins as OpenAI's audio API, under /v1. Any bearer key is accepted.
func OpenAI(t *Transcriber, v *Voice) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/audio/transcriptions", t.serveOpenAI)
	mux.HandleFunc("POST /v1/audio/speech", v.serveOpenAI)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.Header.Get("Authorization"), "Bearer ") {
			refuse(w, http.StatusUnauthorized, "an API key is required")
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, openAIMaxBody)
		mux.ServeHTTP(w, r)
	})
}

func (t *Transcriber) serveOpenAI(w http.ResponseWriter, r *http.Request) {
	file, _, err := r.FormFile("file")
	if err != nil || r.FormValue("model") == "" {
		refuse(w, http.StatusBadRequest, "file and model are required")
		return
	}
	defer file.Close()
	pcm, rate, err := audio.DecodeWAV(file)
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	if err := t.serve(r.Context()); err != nil {
		refuse(w, http.StatusServiceUnavailable, err.Error())
		return
	}
	resampler := audio.NewResampler(rate, audio.SampleRate)
	text := read(resampler.Flush(resampler.Append(nil, pcm)))
	if r.FormValue("response_format") == "text" {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, text)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]string{"text": text})
}

func (v *Voice) serveOpenAI(w http.ResponseWriter, r *http.Request) {
	var req struct {
		Model, Input, Voice string
		Format              string `json:"response_format"`
	}
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil || req.Model == "" || req.Input == "" || req.Voice == "" {
		refuse(w, http.StatusBadRequest, "model, input and voice are required")
		return
	}
	if req.Format != "pcm" && req.Format != "wav" {
		refuse(w, http.StatusBadRequest, "the stand-in's response_format is pcm or wav")
		return
	}
	if err := v.serve(r.Context()); err != nil {
		refuse(w, http.StatusServiceUnavailable, err.Error())
		return
	}
	w.Header().Set("Content-Type", "audio/"+req.Format)
	pcm := render(req.Input, openAIRate)
	if req.Format == "wav" {
		_, _ = w.Write(audio.EncodeWAV(pcm, openAIRate))
		return
	}
	_ = binary.Write(w, binary.LittleEndian, pcm)
}

func refuse(w http.ResponseWriter, status int, message string) {
	kind := "invalid_request_error"
	if status >= http.StatusInternalServerError {
		kind = "server_error"
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]map[string]string{"error": {"message": message, "type": kind}})
}
