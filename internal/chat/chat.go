// Package chat holds one text conversation with the real use cases, on a
// throwaway database and with no Twilio.
package chat

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/mail"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/telephony"
)

// strangerPhone is on no account of the sample book.
const strangerPhone = "+14155550199"

// Session is one phone's thread. Its links open a working sandbox page on loopback.
type Session struct {
	core   *app.Core
	pages  *http.Server
	phone  string
	outbox outbox
}

// Answer is all that the agent sent in answer to one text.
type Answer struct {
	Message string   `json:"message"`
	State   string   `json:"state,omitempty"`
	Events  []string `json:"events,omitempty"`
	// Tools are a model's tool calls, each with what came of it.
	Tools []string `json:"tools,omitempty"`
}

// Open starts a session from a phone, or from a stranger's if that is empty.
func Open(ctx context.Context, o app.Options, accounts []book.Record, phone string) (*Session, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Session{phone: cmp.Or(phone, strangerPhone)}
	o.BusinessName, o.TwilioNumber = cmp.Or(o.BusinessName, app.SampleBusiness), cmp.Or(o.TwilioNumber, app.SampleNumber)
	o.PublicURL, o.Carrier = "http://"+listener.Addr().String(), &s.outbox
	if s.core, err = app.OpenThrowaway(ctx, o, accounts); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	s.core.Contact.Mailer = &s.outbox // whatever the settings name, a chat sends nothing
	routes := chi.NewRouter()
	s.core.PaymentPage().Routes(routes)
	s.pages = &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = s.pages.Serve(listener) }() // ends when it is closed
	return s, nil
}

// Close ends the session and deletes its database.
func (s *Session) Close() error { return errors.Join(s.pages.Close(), s.core.Close()) }

// Business returns the name that the agent gives.
func (s *Session) Business() string { return s.core.BusinessName }

// Phone returns the number that the session writes from.
func (s *Session) Phone() string { return s.phone }

// Send sends a text. The answer has any receipt that was waiting, the reply, and any link that follows it.
func (s *Session) Send(ctx context.Context, body string) (Answer, error) {
	if err := s.core.Contact.Flush(ctx); err != nil {
		return Answer{}, err
	}
	text := telephony.Text{SID: "SM" + store.NewID(), From: s.phone, Body: body, Keyword: telephony.KeywordOf(body)}
	reply, err := s.core.Conversations.Text(ctx, text)
	if err != nil {
		return Answer{}, err
	}
	s.outbox = append(s.outbox, cmp.Or(reply, twilioReplies[text.Keyword]))
	if err := s.core.Contact.Flush(ctx); err != nil {
		return Answer{}, err
	}
	answer := Answer{Message: strings.TrimSpace(strings.Join(s.outbox, "\n"))}
	s.outbox = nil
	if text.Keyword == "" {
		err = s.core.DB.Read(ctx, func(tx *store.Tx) error { return explain(tx, text.SID, &answer) })
	}
	return answer, err
}

var twilioReplies = map[telephony.Keyword]string{
	telephony.Stop:  "(Twilio confirms that you are unsubscribed. Text START to resume.)",
	telephony.Start: "(Twilio confirms that you are subscribed.)",
}

func explain(tx *store.Tx, messageSID string, answer *Answer) error {
	turn, err := tx.TurnOfText(messageSID)
	if err != nil {
		return err
	}
	answer.State = turn.StateAfter
	events, err := tx.EventsOf(turn.ConversationID)
	for _, e := range events {
		switch {
		case e.Turn != turn.Number:
		case e.Kind == string(dialog.ToolCalled):
			answer.Tools = append(answer.Tools, e.Detail)
		default:
			answer.Events = append(answer.Events, strings.TrimSpace(e.Kind+" "+e.Detail))
		}
	}
	return err
}

// outbox is a carrier and a mailer that keeps what it is given.
type outbox []string

func (o *outbox) Call(context.Context, string, string) (string, error) {
	return "", errors.New("a chat places no calls")
}

func (o *outbox) Text(_ context.Context, _, body, ref string, _ time.Duration) (string, error) {
	*o = append(*o, body)
	return ref, nil
}

func (o *outbox) Send(_ context.Context, m mail.Message) (string, error) {
	*o = append(*o, "(Email to "+m.To+")\n"+m.Text)
	return m.Ref, nil
}
