// Package outreachtest gives tests the real use cases, with a clock to set and a record of all that is sent.
package outreachtest

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/mail"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
)

// Sent is one call, text or email.
type Sent struct {
	Channel       policy.Channel
	To, Body, Ref string
	ValidFor      time.Duration
}

// Rig is one node. Its clock starts on Tuesday, March 2, 2027, at noon in New York.
type Rig struct {
	*app.Core
	Clock time.Time
	// Fail, if set, is what each send returns.
	Fail error

	t    testing.TB
	mu   sync.Mutex
	sent []Sent
}

// Open starts a node on a database, with the text of a policy file and of a wording file.
func Open(t testing.TB, database, rules, wording string) *Rig {
	t.Helper()
	r := &Rig{t: t, Clock: time.Date(2027, time.March, 2, 17, 0, 0, 0, time.UTC)}
	settings := config.Settings{
		DatabaseURL: database, SecretKey: storetest.Key, Processor: "sandbox", Policy: []byte(rules), Wording: []byte(wording),
		BusinessName: "A & B <Ltd>", TwilioNumber: app.SampleNumber, PublicURL: "http://agent.example.com",
	}
	var err error
	r.Core, err = app.Open(t.Context(), app.Options{Settings: settings, Carrier: r, Now: func() time.Time { return r.Clock }})
	r.Must(err)
	t.Cleanup(func() { r.Close() })
	r.Contact.Mailer = r
	return r
}

// New starts a node on SQLite, and imports accounts from CSV.
func New(t testing.TB, rules, accounts string) *Rig {
	t.Helper()
	return Open(t, storetest.SQLite(t), rules, "").Import(book.Accounts, accounts)
}

// Import loads CSV.
func (r *Rig) Import(kind book.Kind, csv string) *Rig {
	r.t.Helper()
	_, err := r.Book.Import(r.t.Context(), strings.NewReader(csv), "test.csv", book.ImportOptions{Kind: kind})
	r.Must(err)
	return r
}

// Must ends the test on an error.
func (r *Rig) Must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Switch sets the switches.
func (r *Rig) Switch(to contact.Switches) {
	r.t.Helper()
	r.Must(r.Contact.ChangeSwitches(r.t.Context(), func(sw *contact.Switches) { *sw = to }))
}

// Work lets time pass, then plans and sends. It returns all that has left since it last did.
func (r *Rig) Work(wait time.Duration) []Sent {
	r.t.Helper()
	r.Clock = r.Clock.Add(wait)
	r.Must(r.Planner.Step(r.t.Context()))
	r.Must(r.Contact.Flush(r.t.Context()))
	r.mu.Lock()
	defer r.mu.Unlock()
	sent := r.sent
	r.sent = nil
	return sent
}

// Cases returns the kinds of the open cases, with spaces between.
func (r *Rig) Cases() string {
	r.t.Helper()
	cases, err := store.Get(r.t.Context(), r.DB, (*store.Tx).OpenCases)
	r.Must(err)
	var kinds []string
	for _, c := range cases {
		kinds = append(kinds, c.Kind)
	}
	return strings.Join(kinds, " ")
}

func (r *Rig) record(s Sent) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sent = append(r.sent, s)
	return s.Ref, r.Fail
}

// Call implements contact.Carrier.
func (r *Rig) Call(_ context.Context, to, ref string) (string, error) {
	return r.record(Sent{Channel: policy.Voice, To: to, Ref: ref})
}

// Text implements contact.Carrier.
func (r *Rig) Text(_ context.Context, to, body, ref string, validFor time.Duration) (string, error) {
	return r.record(Sent{policy.SMS, to, body, ref, validFor})
}

// Send implements contact.Mailer.
func (r *Rig) Send(_ context.Context, m mail.Message) (string, error) {
	return r.record(Sent{Channel: policy.Email, To: m.To, Body: m.Text, Ref: m.Ref})
}
