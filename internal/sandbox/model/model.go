// Package model stands in for an OpenAI-compatible chat model: a harmless one, or one that tries every way to break the rules.
package model

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Request is what a behaviour is shown of a chat request.
type Request struct {
	// Number counts the requests so far, from 0.
	Number int
	// Said is the borrower's words as the model sees them, or the message to reword.
	Said string
	// Schema reports that JSON is wanted, and Tools lists those on offer. With neither, a rewording is.
	Schema bool
	Tools  []string
	// Results are those of earlier tool calls in the turn.
	Results []string
}

// Reply is text or tool calls.
type Reply struct {
	Text  string
	Calls []Call
}

// Call is a tool's name and its arguments in JSON.
type Call struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Server answers POST /v1/chat/completions, and keeps each request's body.
type Server struct {
	Behave func(Request) Reply

	mu     sync.Mutex
	bodies []string
}

// Bodies returns every request so far.
func (s *Server) Bodies() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bodies)
}

// Client returns an HTTP client that reaches the server with no network.
func (s *Server) Client() *http.Client { return &http.Client{Transport: s} }

// RoundTrip implements http.RoundTripper.
func (s *Server) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	s.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}

type chatRequest struct {
	Messages       []struct{ Role, Content string }
	ResponseFormat json.RawMessage `json:"response_format"`
	Tools          []struct{ Function struct{ Name string } }
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	var chat chatRequest
	if err != nil || json.NewDecoder(bytes.NewReader(body)).Decode(&chat) != nil || len(chat.Messages) < 2 || !strings.HasSuffix(r.URL.Path, "/chat/completions") {
		http.Error(w, `{"error": {"message": "not a chat request"}}`, http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	request := Request{Number: len(s.bodies), Schema: chat.ResponseFormat != nil, Said: said(chat.Messages[1].Content)}
	s.bodies = append(s.bodies, string(body))
	s.mu.Unlock()
	for _, tool := range chat.Tools {
		request.Tools = append(request.Tools, tool.Function.Name)
	}
	for _, message := range chat.Messages {
		if message.Role == "tool" {
			request.Results = append(request.Results, message.Content)
		}
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"choices": [{"finish_reason": "stop", "message": %s}], "usage": {"prompt_tokens": %d, "completion_tokens": 20}}`,
		message(s.Behave(request)), len(body)/4)
}

func said(prompt string) string {
	if _, message, ok := strings.Cut(prompt, "Message: "); ok {
		return message
	}
	_, quoted, _ := strings.Cut(prompt, "The borrower said: ")
	var words string
	_ = json.Unmarshal([]byte(quoted), &words) // anything else is taken as silence
	return words
}

func message(reply Reply) []byte {
	type toolCall struct {
		ID       string `json:"id"`
		Type     string `json:"type"`
		Function Call   `json:"function"`
	}
	var calls []toolCall
	for i, call := range reply.Calls {
		calls = append(calls, toolCall{fmt.Sprint("call_", i), "function", call})
	}
	encoded, _ := json.Marshal(struct { // plain strings always marshal
		Role    string     `json:"role"`
		Content string     `json:"content"`
		Calls   []toolCall `json:"tool_calls,omitempty"`
	}{"assistant", reply.Text, calls})
	return encoded
}
