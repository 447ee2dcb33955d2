package tts

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/sashabaranov/go-openai"

	"github.com/settleline/settleline/internal/audio/speechapi"
	"github.com/settleline/settleline/tts/internal/spoken"
)

// openAIRate is the sample rate of the API's "pcm" format.
const openAIRate = 24000

// OpenAIConfig names an OpenAI-compatible speech service.
type OpenAIConfig struct {
	// BaseURL ends in /v1. The default is OpenAI's.
	BaseURL string
	APIKey  string
	// Model is tts-1 by default.
	Model string
	// Voice is alloy by default.
	Voice string
	// HTTPClient defaults to one that gives up after a minute.
	HTTPClient *http.Client
}

type openAIVoice struct {
	client *openai.Client
	model  openai.SpeechModel
	voice  openai.SpeechVoice
}

// NewOpenAI returns a voice of an OpenAI-compatible service. It makes no request.
func NewOpenAI(config OpenAIConfig) Voice {
	return &openAIVoice{
		client: speechapi.OpenAI(config.BaseURL, config.APIKey, speechapi.Client(config.HTTPClient, requestTimeout)),
		model:  cmp.Or(openai.SpeechModel(config.Model), openai.TTSModel1),
		voice:  cmp.Or(openai.SpeechVoice(config.Voice), openai.VoiceAlloy),
	}
}

func (o *openAIVoice) Speak(ctx context.Context, text string) (io.ReadCloser, error) {
	words := spoken.Words(text)
	if words == "" {
		return http.NoBody, nil
	}
	response, err := o.client.CreateSpeech(ctx, openai.CreateSpeechRequest{
		Model:          o.model,
		Voice:          o.voice,
		Input:          words,
		ResponseFormat: openai.SpeechResponseFormatPcm,
	})
	if err != nil {
		return nil, fmt.Errorf("synthesize: %w", speechapi.OpenAIError(err))
	}
	ulaw, err := openPCM(response.Header(), response.ReadCloser, openAIRate)
	if err != nil {
		response.Close()
		return nil, fmt.Errorf("synthesize: %w", err)
	}
	return ulaw, nil
}
