package mail

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

const (
	resendTimeout = 15 * time.Second
	largestBody   = 256 << 10
)

// Resend sends through Resend's API.
type Resend struct {
	Sender
	Key string
	// BaseURL and Client are optional.
	BaseURL string
	Client  *http.Client
}

type resendEmail struct {
	From    string            `json:"from"`
	To      []string          `json:"to"`
	ReplyTo string            `json:"reply_to"`
	Subject string            `json:"subject"`
	Text    string            `json:"text"`
	Headers map[string]string `json:"headers"`
	Tags    []resendTag       `json:"tags"`
}

type resendTag struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Send sends a message, and returns Resend's ID for it. Resend recognises a
// repeat by its Ref, so even a time-out is safe to try again.
func (r *Resend) Send(ctx context.Context, m Message) (id string, err error) {
	body, err := json.Marshal(resendEmail{
		From: r.From.String(), To: []string{m.To}, ReplyTo: r.ReplyTo.String(), Subject: m.Subject, Text: m.Text,
		Headers: m.headers(), Tags: []resendTag{{"ref", m.Ref}},
	})
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, resendTimeout)
	defer cancel()
	address := strings.TrimSuffix(cmp.Or(r.BaseURL, "https://api.resend.com"), "/") + "/emails"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header = http.Header{
		"Authorization": {"Bearer " + r.Key}, "Content-Type": {"application/json"}, "Idempotency-Key": {m.Ref}, "User-Agent": {"settleline"},
	}
	response, err := cmp.Or(r.Client, http.DefaultClient).Do(request)
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrBusy, err)
	}
	defer response.Body.Close()
	return readResendAnswer(response)
}

func readResendAnswer(response *http.Response) (id string, err error) {
	var answer struct{ ID, Name string }
	_ = json.NewDecoder(io.LimitReader(response.Body, largestBody)).Decode(&answer) // the status decides without it
	status := response.StatusCode
	fault := fmt.Errorf("status %d from Resend (%s)", status, answer.Name)
	switch {
	case status == http.StatusOK && answer.ID != "":
		return answer.ID, nil
	case status == http.StatusOK || answer.Name == "invalid_idempotent_request":
		return "", fmt.Errorf("%w: %w", ErrOutcomeUnknown, fault)
	case strings.HasSuffix(answer.Name, "quota_exceeded"):
		return "", fault
	case status == http.StatusTooManyRequests || status == http.StatusConflict || status >= http.StatusInternalServerError:
		return "", fmt.Errorf("%w: %w", ErrBusy, fault)
	}
	return "", fault
}
