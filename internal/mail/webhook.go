package mail

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Report is what became of a message. It may come twice, and out of order.
type Report struct {
	Ref, ID string
	// Err is nil for a delivery. It may match ErrBounced or ErrComplained.
	Err error
}

// Webhook takes Resend's signed events.
type Webhook struct {
	key   []byte
	now   func() time.Time
	apply func(context.Context, Report) error
}

// NewWebhook returns a handler that passes each report to apply.
func NewWebhook(secret string, now func() time.Time, apply func(context.Context, Report) error) (*Webhook, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	if err != nil || len(key) == 0 {
		return nil, errors.New("must be the webhook's signing secret, which starts with whsec_")
	}
	return &Webhook{key: key, now: now, apply: apply}, nil
}

func (h *Webhook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, largestBody))
	if err != nil || !h.signed(r.Header, body) {
		http.Error(w, "the signature does not match", http.StatusForbidden)
		return
	}
	if report, ok := readReport(body); ok && h.apply(r.Context(), report) != nil {
		http.Error(w, "try again", http.StatusServiceUnavailable)
	}
}

func (h *Webhook) signed(header http.Header, body []byte) bool {
	const tolerance = 5 * time.Minute
	stamp := header.Get("Svix-Timestamp")
	if seconds, err := strconv.ParseInt(stamp, 10, 40); err != nil || h.now().Sub(time.Unix(seconds, 0)).Abs() > tolerance {
		return false
	}
	mac := hmac.New(sha256.New, h.key)
	mac.Write([]byte(header.Get("Svix-Id") + "." + stamp + "."))
	mac.Write(body)
	want := []byte("v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	return slices.ContainsFunc(strings.Fields(header.Get("Svix-Signature")), func(got string) bool { return hmac.Equal([]byte(got), want) })
}

// readReport reports false for an event that settles nothing.
func readReport(body []byte) (Report, bool) {
	var event struct {
		Type string
		Data struct {
			ID     string `json:"email_id"`
			Tags   struct{ Ref string }
			Bounce struct{ Type string }
		}
	}
	if json.Unmarshal(body, &event) != nil {
		return Report{}, false
	}
	report := Report{Ref: event.Data.Tags.Ref, ID: event.Data.ID}
	switch {
	case event.Type == "email.delivered":
	case event.Type == "email.complained":
		report.Err = ErrComplained
	case event.Type == "email.suppressed", event.Type == "email.bounced" && event.Data.Bounce.Type == "Permanent":
		report.Err = ErrBounced
	case event.Type == "email.bounced", event.Type == "email.failed":
		report.Err = errors.New("the email could not be delivered this time")
	default:
		return report, false
	}
	return report, true
}
