package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"math"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/telephony"
)

const (
	transcriptionTime = 250 * time.Millisecond
	synthesisTime     = 100 * time.Millisecond
	// Every request for speech gets this much audio, at the rate of OpenAI's "pcm" format.
	partLength = 1500 * time.Millisecond
	voiceRate  = 24000

	callerName, crowdZIP = "Maria Garcia", "94117"
	// crowdTranscript verifies the caller, and has their balance looked up and synthesized at every turn.
	crowdTranscript = callerName + ", ZIP code " + crowdZIP + ". What is my balance? Say that again."
)

// standIn is OpenAI's audio API with fixed delays.
type standIn struct {
	whisper telephony.Transcriber
	// nameSamples is a little of the clip in which callers give their name. Those
	// turns are not measured, so they are kept from queueing in front of Whisper.
	nameSamples []byte
	voice       []byte

	// listening has Whisper transcribe. Otherwise all speech is crowdTranscript.
	listening atomic.Bool
	// Whisper's transcriptions, and those that took it over transcriptionTime.
	transcriptions, overruns atomic.Int64
}

func newStandIn(whisper telephony.Transcriber, name clip) *standIn {
	s := &standIn{whisper: whisper}
	loudest := silence
	for _, frame := range name.frames {
		if energy(frame) > energy(loudest) {
			loudest = frame
		}
	}
	for _, sample := range audio.AppendPCM(nil, loudest) {
		s.nameSamples = binary.LittleEndian.AppendUint16(s.nameSamples, uint16(sample))
	}
	for i := range int(partLength * voiceRate / time.Second) {
		s.voice = binary.LittleEndian.AppendUint16(s.voice, uint16(int16(8000*math.Sin(2*math.Pi*440*float64(i)/voiceRate))))
	}
	return s
}

func (s *standIn) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/audio/transcriptions", s.transcribe)
	mux.HandleFunc("POST /v1/audio/speech", s.speak)
	return mux
}

func (s *standIn) speak(w http.ResponseWriter, _ *http.Request) {
	time.Sleep(synthesisTime)
	w.Header().Set("Content-Type", "audio/pcm")
	_, _ = w.Write(s.voice) // a caller may have interrupted
}

func (s *standIn) transcribe(w http.ResponseWriter, r *http.Request) {
	due := time.Now().Add(transcriptionTime)
	text, err := crowdTranscript, error(nil)
	if s.listening.Load() {
		text, err = s.listen(r, due)
	} else {
		_, err = io.Copy(io.Discard, r.Body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	time.Sleep(time.Until(due))
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]string{"text": text}) // a caller may have hung up
}

func (s *standIn) listen(r *http.Request, due time.Time) (string, error) {
	file, _, err := r.FormFile("file")
	if err != nil {
		return "", err
	}
	defer file.Close()
	wav, err := io.ReadAll(file)
	if err != nil {
		return "", err
	}
	if bytes.Contains(wav, s.nameSamples) {
		return callerName, nil
	}
	pcm, rate, err := audio.DecodeWAV(bytes.NewReader(wav))
	if err != nil {
		return "", err
	}
	resampler := audio.NewResampler(rate, audio.SampleRate)
	text, err := s.whisper.Transcribe(r.Context(), audio.AppendULaw(nil, resampler.Flush(resampler.Append(nil, pcm))))
	if s.transcriptions.Add(1); time.Now().After(due) {
		s.overruns.Add(1)
	}
	return text, err
}
