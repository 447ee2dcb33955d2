package stt

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/audio/speechapi"
)

const (
	deepgramFrameBytes   = 2000 // 250 ms
	deepgramMessageLimit = 1 << 20
)

// DeepgramConfig names a Deepgram account.
type DeepgramConfig struct {
	// BaseURL is an http, https, ws or wss address. The default is Deepgram's.
	BaseURL string
	APIKey  string
	// Model is nova-3 by default.
	Model string
	// HTTPClient, if it has an *http.Transport, lends its Proxy and DialContext to each connection.
	HTTPClient *http.Client
}

// Deepgram transcribes over Deepgram's streaming protocol, with one connection
// for each utterance. It is safe for concurrent use.
type Deepgram struct {
	address, apiKey string
	dialer          *websocket.Dialer
}

// NewDeepgram returns a transcriber. It makes no request.
func NewDeepgram(config DeepgramConfig) *Deepgram {
	base := cmp.Or(config.BaseURL, "wss://api.deepgram.com")
	if rest, ok := strings.CutPrefix(base, "http"); ok {
		base = "ws" + rest
	}
	dialer := &websocket.Dialer{Proxy: http.ProxyFromEnvironment}
	if transport, ok := cmp.Or(config.HTTPClient, http.DefaultClient).Transport.(*http.Transport); ok {
		dialer.Proxy, dialer.NetDialContext = transport.Proxy, transport.DialContext
	}
	// Formatting stays off: it has turned digits into times. So does redaction,
	// since a card number must be recognised before it can be declined.
	return &Deepgram{apiKey: config.APIKey, dialer: dialer, address: speechapi.Endpoint(base, "listen", url.Values{
		"model":       {cmp.Or(config.Model, "nova-3")},
		"language":    {"en"},
		"encoding":    {"mulaw"},
		"sample_rate": {strconv.Itoa(audio.SampleRate)},
		"channels":    {"1"},
		"mip_opt_out": {"true"},
	})}
}

// Transcribe returns the words of one utterance.
func (d *Deepgram) Transcribe(ctx context.Context, ulaw []byte) (string, error) {
	sound := measure(audio.AppendPCM(nil, ulaw))
	if sound.silent() {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	transcript, err := d.exchange(ctx, ulaw)
	if err != nil {
		return "", fmt.Errorf("transcribe: %w", cmp.Or(ctx.Err(), err))
	}
	return sound.credible(transcript), nil
}

func (d *Deepgram) exchange(ctx context.Context, ulaw []byte) (string, error) {
	conn, response, err := d.dialer.DialContext(ctx, d.address, map[string][]string{
		"Authorization": {"Token " + d.apiKey},
	})
	if response != nil {
		response.Body.Close()
	}
	if errors.Is(err, websocket.ErrBadHandshake) {
		return "", speechapi.Refusal(response.StatusCode, "")
	}
	if err != nil {
		return "", err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	conn.SetReadLimit(deepgramMessageLimit)

	for frame := range slices.Chunk(ulaw, deepgramFrameBytes) {
		if err := conn.WriteMessage(websocket.BinaryMessage, frame); err != nil {
			return "", err
		}
	}
	// Unlike Finalize, CloseStream is always answered.
	if err := conn.WriteMessage(websocket.TextMessage, []byte(`{"type":"CloseStream"}`)); err != nil {
		return "", err
	}
	return readFinals(conn)
}

type deepgramMessage struct {
	Type    string `json:"type"`
	IsFinal bool   `json:"is_final"`
	// Channel is an object in Results and an array in other messages.
	Channel json.RawMessage `json:"channel"`
}

type deepgramChannel struct {
	Alternatives []struct {
		Transcript string `json:"transcript"`
	} `json:"alternatives"`
}

// readFinals joins the final results. A stream that breaks off gives none of
// them, because half of an amount or a date is a different answer.
func readFinals(conn *websocket.Conn) (string, error) {
	var finals []string
	for {
		var message deepgramMessage
		err := conn.ReadJSON(&message)
		switch {
		case websocket.IsCloseError(err, websocket.CloseNormalClosure), message.Type == "Metadata":
			return strings.Join(finals, " "), nil
		case err != nil:
			return "", err
		case message.Type == "Error":
			return "", errors.New("the service reported an error in mid-stream")
		case message.Type != "Results" || !message.IsFinal:
			continue
		}
		var channel deepgramChannel
		if err := json.Unmarshal(message.Channel, &channel); err != nil {
			return "", fmt.Errorf("read a result: %w", err)
		}
		if len(channel.Alternatives) > 0 {
			finals = append(finals, channel.Alternatives[0].Transcript)
		}
	}
}
