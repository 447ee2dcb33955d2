package mail_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	netmail "net/mail"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/mail"
	"github.com/settleline/settleline/internal/mail/mailtest"
)

var (
	sender  = mail.Sender{From: &netmail.Address{Name: `Müller & "Co"`, Address: "billing@example.com"}, ReplyTo: &netmail.Address{Address: "team@example.com"}}
	message = mail.Message{
		Ref: "ref1", To: "ann@example.com", Subject: "Invoice ₹7", Text: "Hello Zoë,\n.\nhttps://agent.example.com/account/" + strings.Repeat("a", 90),
		Unsubscribe: "https://agent.example.com/unsubscribe/" + strings.Repeat("b", 90),
	}
)

func TestSMTPAgainstMailpit(t *testing.T) {
	server := mailtest.Start(t)
	client, err := mail.NewSMTP("smtp://user:p%40ss@"+server.Addr, sender)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := client.Send(t.Context(), message); err != nil {
		t.Fatal(err)
	}
	got := server.Await("Invoice")
	from, err := netmail.ParseAddress(got.Headers.Get("From"))
	if err != nil || *from != *sender.From || got.Subject != message.Subject || strings.Join(strings.Fields(got.Text), "\n") != strings.Join(strings.Fields(message.Text), "\n") {
		t.Errorf("got %+v", got)
	}
	for name, want := range map[string]string{
		"Reply-To": "<team@example.com>", "List-Unsubscribe": "<" + message.Unsubscribe + ">", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
	} {
		if got := got.Headers.Get(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	alert := mail.Message{Ref: "ref2", To: "team@example.com", Subject: "Alert", Text: "For staff"}
	if _, err := client.Send(t.Context(), alert); err != nil || server.Await("Alert").Headers.Get("List-Unsubscribe") != "" {
		t.Errorf("email to staff gave %v, or can be unsubscribed from", err)
	}
	stray := message
	stray.To = "ann@example.org"
	if _, err := client.Send(t.Context(), stray); !errors.Is(err, mail.ErrBounced) || strings.Contains(err.Error(), stray.To) {
		t.Errorf("a refused recipient gave %v", err)
	}
}

func TestBadSMTPAddressKeepsItsPassword(t *testing.T) {
	for _, address := range []string{"mail.example.com:587", "http://u:hunter2@mail.example.com", "smtp://u:hunter2%@mail.example.com", "smtp://u:hunter2@mail.example.com:99999"} {
		if _, err := mail.NewSMTP(address, sender); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestResendAnswers(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		sent   bool
		want   error
	}{
		{200, `{"id":"e1"}`, true, nil},
		{200, `<html>`, false, mail.ErrOutcomeUnknown},
		{429, `{"name":"rate_limit_exceeded"}`, false, mail.ErrBusy},
		{429, `{"name":"daily_quota_exceeded"}`, false, nil},
		{409, `{"name":"concurrent_idempotent_requests"}`, false, mail.ErrBusy},
		{409, `{"name":"invalid_idempotent_request"}`, false, mail.ErrOutcomeUnknown},
		{403, `{"name":"validation_error"}`, false, nil},
		{502, ``, false, mail.ErrBusy},
	} {
		api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			request := fmt.Sprint(r.URL.Path, r.Header, string(body))
			for _, want := range []string{"/emails", "Bearer re_1", "Idempotency-Key:[ref1]", `"to":["ann@example.com"]`, `"value":"ref1"`, "One-Click", "team@example.com"} {
				if !strings.Contains(request, want) {
					t.Errorf("no %s in %s", want, request)
				}
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}))
		id, err := (&mail.Resend{Sender: sender, Key: "re_1", BaseURL: api.URL}).Send(t.Context(), message)
		api.Close()
		if (id == "e1") != c.sent || (err == nil) != c.sent || errors.Is(err, mail.ErrBusy) != errors.Is(c.want, mail.ErrBusy) || c.want != nil && !errors.Is(err, c.want) {
			t.Errorf("%d %s: got %q and %v", c.status, c.body, id, err)
		}
	}
}

func TestWebhookTakesOnlySignedNews(t *testing.T) {
	const key = "a signing key"
	now := time.Unix(1_800_000_000, 0)
	for _, c := range []struct {
		event, bounce, key string
		age                time.Duration
		want               string
	}{
		{"delivered", "", key, 0, "200 [{ref1 e1 <nil>}]"},
		{"bounced", "Permanent", key, 0, "200 [{ref1 e1 " + mail.ErrBounced.Error() + "}]"},
		{"bounced", "Transient", key, 0, "200 [{ref1 e1 the email could not be delivered this time}]"},
		{"complained", "", key, 0, "200 [{ref1 e1 " + mail.ErrComplained.Error() + "}]"},
		{"opened", "", key, 0, "200 []"},
		{"bounced", "Permanent", "another key", 0, "403 []"},
		{"bounced", "Permanent", key, 6 * time.Minute, "403 []"},
	} {
		var reports []mail.Report
		webhook, err := mail.NewWebhook("whsec_"+base64.StdEncoding.EncodeToString([]byte(key)), func() time.Time { return now.Add(c.age) },
			func(_ context.Context, r mail.Report) error { reports = append(reports, r); return nil })
		if err != nil {
			t.Fatal(err)
		}
		body := fmt.Sprintf(`{"type":"email.%s","data":{"email_id":"e1","tags":{"ref":"ref1"},"bounce":{"type":%q}}}`, c.event, c.bounce)
		mac := hmac.New(sha256.New, []byte(c.key))
		fmt.Fprintf(mac, "msg_1.%d.%s", now.Unix(), body)
		request, answer := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)), httptest.NewRecorder()
		request.Header = http.Header{
			"Svix-Id": {"msg_1"}, "Svix-Timestamp": {fmt.Sprint(now.Unix())}, "Svix-Signature": {"v1,b2xk v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
		}
		webhook.ServeHTTP(answer, request)
		if got := fmt.Sprint(answer.Code, reports); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
