package llm

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/dialog"
)

const fine = `{"choices": [{"finish_reason": "stop", "message": {"content": "hello"}}], "usage": {"prompt_tokens": 7, "completion_tokens": 2}}`

// service answers with some statuses in turn, and then with 200.
type service struct {
	statuses []int
	body     string
	requests []string
	now      time.Time
}

func (s *service) client(t *testing.T, model string) *Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		if s.requests = append(s.requests, string(request)); len(s.requests) <= len(s.statuses) {
			http.Error(w, `{"error": "you sent: a secret"}`, s.statuses[len(s.requests)-1])
			return
		}
		_, _ = io.WriteString(w, s.body)
	}))
	t.Cleanup(server.Close)
	return New(Config{BaseURL: server.URL + "/v1/", Model: model, MaxTokens: 50, Retries: 1, Now: func() time.Time { return s.now }})
}

func TestRetriesOnlyWhatMayPass(t *testing.T) {
	for status, requests := range map[int]int{429: 2, 503: 2, 401: 1} {
		s := &service{statuses: []int{status}, body: fine}
		reply, err := s.client(t, "").Complete(t.Context(), dialog.ModelRequest{})
		if len(s.requests) != requests || (err == nil) != (requests == 2) || err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%d: %d requests, and %v", status, len(s.requests), err)
		}
		if err == nil && (reply.Text != "hello" || reply.Tokens != dialog.Tokens{In: 7, Out: 2}) {
			t.Errorf("%d: got %+v", status, reply)
		}
	}
}

func TestErrorsWithStatus200(t *testing.T) {
	for _, body := range []string{`{"error": {"code": 502}}`, `{"choices": [{"finish_reason": "error"}]}`, `{"choices": [{"message": {"refusal": "no"}}]}`, `<html>`} {
		if reply, err := (&service{body: body}).client(t, "").Complete(t.Context(), dialog.ModelRequest{}); err == nil {
			t.Errorf("%s: got %+v", body, reply)
		}
	}
}

func TestRequestSuitsTheModel(t *testing.T) {
	for model, want := range map[string]string{"": `"max_tokens":50,"temperature":1e-45`, "gpt-5-mini": `"max_completion_tokens":50`, "gpt-6-luna": `"reasoning_effort":"none"`} {
		s := &service{body: fine}
		_, err := s.client(t, model).Complete(t.Context(), dialog.ModelRequest{Tools: []dialog.Tool{{Name: "finish", Parameters: []byte("{}")}}})
		if err != nil || !strings.Contains(s.requests[0], want) {
			t.Errorf("%q: sent %v, and got %v", model, s.requests, err)
		}
	}
}

func TestRepeatedFailuresPauseTheModel(t *testing.T) {
	s := &service{statuses: []int{401, 401, 401}, body: fine}
	client := s.client(t, "")
	var err error
	for range 5 {
		_, err = client.Complete(t.Context(), dialog.ModelRequest{})
	}
	if !errors.Is(err, ErrPaused) || len(s.requests) != 3 {
		t.Fatalf("got %v after %d requests", err, len(s.requests))
	}
	s.now = s.now.Add(pause)
	for range 2 {
		if _, err := client.Complete(t.Context(), dialog.ModelRequest{}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTapePlaysWhatWasRecorded(t *testing.T) {
	source := &Tape{}
	source.Load([]string{`{"calls":[{"name":"finish","arguments":"{}"}]}`, "deadline", "error"})
	want := source.Replies()
	ctx, tape := Record(t.Context())
	for i := range want {
		if _, err := (Recording{source}).Complete(ctx, dialog.ModelRequest{}); errors.Is(err, context.DeadlineExceeded) != (i == 1) {
			t.Errorf("reply %d gave %v", i, err)
		}
	}
	if got := tape.Replies(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
