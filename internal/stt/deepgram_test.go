package stt

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
)

func TestDeepgramConnectsOnlyAsItsClientAllows(t *testing.T) {
	server := httptest.NewServer(deepgramStandIn(t, script{transcript: "yes please"}))
	defer server.Close()
	refused := errors.New("not on the list")
	for name, c := range map[string]struct {
		transport *http.Transport
		want      error
	}{
		"direct":    {&http.Transport{}, nil},
		"by dialer": {&http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return nil, refused }}, refused},
		"by proxy":  {&http.Transport{Proxy: func(*http.Request) (*url.URL, error) { return nil, refused }}, refused},
	} {
		client := NewDeepgram(DeepgramConfig{BaseURL: server.URL, APIKey: testKey, HTTPClient: &http.Client{Transport: c.transport}})
		if _, err := client.Transcribe(t.Context(), utterance()); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}
