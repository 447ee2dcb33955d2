// Package stt turns an utterance of 8 kHz mu-law audio into words. Every
// transcriber returns "" for silence, and for text that a model made up.
package stt

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/audio/speechapi"
)

const requestTimeout = 15 * time.Second

// OpenAIConfig names an OpenAI-compatible transcription service.
type OpenAIConfig struct {
	// BaseURL ends in /v1. The default is OpenAI's.
	BaseURL string
	APIKey  string
	// Model is whisper-1 by default.
	Model string
	// HTTPClient defaults to one that gives up after 15 seconds.
	HTTPClient *http.Client
}

// OpenAI transcribes through an OpenAI-compatible service. It is safe for concurrent use.
type OpenAI struct {
	client *openai.Client
	model  string
}

// NewOpenAI returns a transcriber. It makes no request.
func NewOpenAI(config OpenAIConfig) *OpenAI {
	return &OpenAI{
		client: speechapi.OpenAI(config.BaseURL, config.APIKey, speechapi.Client(config.HTTPClient, requestTimeout)),
		model:  cmp.Or(config.Model, openai.Whisper1),
	}
}

// Transcribe returns the words of one utterance.
func (o *OpenAI) Transcribe(ctx context.Context, ulaw []byte) (string, error) {
	pcm := audio.AppendPCM(nil, ulaw)
	sound := measure(pcm)
	if sound.silent() {
		return "", nil
	}
	response, err := o.client.CreateTranscription(ctx, openai.AudioRequest{
		Model:    o.model,
		Reader:   bytes.NewReader(audio.EncodeWAV(pcm, audio.SampleRate)),
		FilePath: "utterance.wav", // Servers tell the format from this name.
		Language: "en",
		Format:   openai.AudioResponseFormatJSON,
	})
	if err != nil {
		return "", fmt.Errorf("transcribe: %w", speechapi.OpenAIError(err))
	}
	return sound.credible(response.Text), nil
}
