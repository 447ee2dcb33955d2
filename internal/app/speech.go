package app

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/settleline/settleline/internal/localspeech"
	"github.com/settleline/settleline/internal/stt"
	"github.com/settleline/settleline/telephony"
	"github.com/settleline/settleline/tts"
)

// Speech is how calls hear and speak. With no Transcriber they use <Gather>, and with no Voice, <Say>.
type Speech struct {
	Transcriber telephony.Transcriber
	Voice       tts.Voice
	// Identity names the voice in the phrase cache. With none, phrases are kept in memory alone.
	Identity string
	// Ready, if set, says whether local speech is running.
	Ready func() bool
}

// LocalSpeech returns the speech of a running worker.
func LocalSpeech(worker *localspeech.Worker) Speech {
	return Speech{Transcriber: worker.Transcriber(), Voice: worker.Voice(), Identity: worker.VoiceIdentity(), Ready: worker.Ready}
}

// ConnectSpeech returns the speech that the settings name. Local speech may first have to be installed.
func (c *Core) ConnectSpeech(ctx context.Context, progress io.Writer) (speech Speech, stop func(), err error) {
	stop = func() {}
	if c.STT == "local" || c.TTS == "local" {
		worker, err := localspeech.Start(ctx, localspeech.Config{ModelsDir: c.ModelsDir, Progress: progress, Logger: c.Logger})
		if err != nil {
			return speech, stop, err
		}
		speech, stop = LocalSpeech(worker), worker.Close
	}
	switch c.STT {
	case "twilio":
		speech.Transcriber = nil
	case "openai":
		speech.Transcriber = stt.NewOpenAI(stt.OpenAIConfig{BaseURL: c.OpenAIBaseURL, APIKey: c.OpenAIKey, Model: c.STTModel, HTTPClient: c.HTTPClient})
	case "deepgram":
		speech.Transcriber = stt.NewDeepgram(stt.DeepgramConfig{BaseURL: c.DeepgramBaseURL, APIKey: c.DeepgramKey, Model: c.STTModel, HTTPClient: c.HTTPClient})
	}
	switch c.TTS {
	case "openai":
		speech.Voice = tts.NewOpenAI(tts.OpenAIConfig{BaseURL: c.OpenAIBaseURL, APIKey: c.OpenAIKey, Model: c.TTSModel, Voice: c.TTSVoice, HTTPClient: c.HTTPClient})
		speech.Identity = strings.Join([]string{c.TTS, c.OpenAIBaseURL, c.TTSModel, c.TTSVoice}, " ")
	case "elevenlabs":
		speech.Voice = tts.NewElevenLabs(tts.ElevenLabsConfig{BaseURL: c.ElevenLabsBaseURL, APIKey: c.ElevenLabsKey, Model: c.TTSModel, Voice: c.TTSVoice, HTTPClient: c.HTTPClient})
		speech.Identity = strings.Join([]string{c.TTS, c.ElevenLabsBaseURL, c.TTSModel, c.TTSVoice}, " ")
	}
	return speech, stop, nil
}

// speechSlot lets the server answer while speech is still being set up. Until
// then it fails, and a call carries on under <Gather>.
type speechSlot struct{ atomic.Pointer[filledSlot] }

type filledSlot struct {
	Speech
	phrases *tts.Cache
}

var errSpeechStarting = errors.New("speech is still being set up")

func (s *speechSlot) fill(speech Speech) *filledSlot {
	dir := ""
	if cache, err := os.UserCacheDir(); err == nil && speech.Identity != "" {
		dir = filepath.Join(cache, "settleline", "phrases")
	}
	filled := &filledSlot{Speech: speech, phrases: tts.NewCache(speech.Voice, dir, speech.Identity)}
	s.Store(filled)
	return filled
}

func (s *speechSlot) ready() bool {
	filled := s.Load()
	return filled != nil && (filled.Ready == nil || filled.Ready())
}

func (s *speechSlot) Transcribe(ctx context.Context, ulaw []byte) (string, error) {
	if filled := s.Load(); filled != nil {
		return filled.Transcriber.Transcribe(ctx, ulaw)
	}
	return "", errSpeechStarting
}

// slotVoice is the slot's voice, or its phrase cache.
type slotVoice struct {
	slot   *speechSlot
	cached bool
}

func (v slotVoice) Speak(ctx context.Context, text string) (io.ReadCloser, error) {
	switch filled := v.slot.Load(); {
	case filled == nil:
		return nil, errSpeechStarting
	case v.cached:
		return filled.phrases.Speak(ctx, text)
	default:
		return filled.Voice.Speak(ctx, text)
	}
}
