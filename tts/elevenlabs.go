package tts

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/settleline/settleline/internal/audio/speechapi"
	"github.com/settleline/settleline/tts/internal/spoken"
)

const (
	elevenLabsGeorge     = "JBFqnCBsd6RMkjVDRZzb"
	elevenLabsErrorLimit = 16 << 10
)

// ElevenLabsConfig names an ElevenLabs account and voice.
type ElevenLabsConfig struct {
	// BaseURL defaults to ElevenLabs'.
	BaseURL string
	APIKey  string
	// Model is eleven_flash_v2_5 by default.
	Model string
	// Voice is a voice ID. The default is that of the stock voice George.
	Voice string
	// HTTPClient defaults to one that gives up after a minute.
	HTTPClient *http.Client
}

type elevenLabsVoice struct {
	client                 *http.Client
	address, apiKey, model string
}

// NewElevenLabs returns a voice of ElevenLabs. It makes no request.
func NewElevenLabs(config ElevenLabsConfig) Voice {
	path := "text-to-speech/" + url.PathEscape(cmp.Or(config.Voice, elevenLabsGeorge)) + "/stream"
	return &elevenLabsVoice{
		client:  speechapi.Client(config.HTTPClient, requestTimeout),
		address: speechapi.Endpoint(cmp.Or(config.BaseURL, "https://api.elevenlabs.io"), path, url.Values{"output_format": {"ulaw_8000"}}),
		apiKey:  config.APIKey,
		model:   cmp.Or(config.Model, "eleven_flash_v2_5"),
	}
}

func (e *elevenLabsVoice) Speak(ctx context.Context, text string) (io.ReadCloser, error) {
	words := spoken.Words(text)
	if words == "" {
		return http.NoBody, nil
	}
	response, err := e.post(ctx, words)
	if err != nil {
		return nil, fmt.Errorf("synthesize: %w", err)
	}
	ulaw, err := elevenLabsAudio(response)
	if err != nil {
		response.Body.Close()
		return nil, fmt.Errorf("synthesize: %w", err)
	}
	return struct {
		io.Reader
		io.Closer
	}{ulaw, response.Body}, nil
}

func (e *elevenLabsVoice) post(ctx context.Context, words string) (*http.Response, error) {
	body, err := json.Marshal(map[string]string{"text": words, "model_id": e.model})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Xi-Api-Key", e.apiKey)
	return e.client.Do(request)
}

func elevenLabsAudio(response *http.Response) (io.Reader, error) {
	if response.StatusCode == http.StatusOK {
		return awaitAudio(response.Header, response.Body)
	}
	// The code tells a wrong key from spent credit, which share a status.
	var failure struct{ Detail struct{ Code, Status string } }
	_ = json.NewDecoder(io.LimitReader(response.Body, elevenLabsErrorLimit)).Decode(&failure) // Not every error has one.
	return nil, speechapi.Refusal(response.StatusCode, cmp.Or(failure.Detail.Code, failure.Detail.Status))
}
