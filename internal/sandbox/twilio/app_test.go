package twilio_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/settleline/settleline/internal/sandbox/memnet"
	"github.com/settleline/settleline/internal/sandbox/twilio"
)

const (
	accountSID = "AC00000000000000000000000000000001"
	token      = "12345"
	business   = "+12025550100"
	borrower   = "+12025550123"
	public     = "https://agent.example.com"
)

// app is a TwiML application with a stand-in Twilio in front of it.
type app struct {
	*testing.T
	*twilio.Twilio
	mux   *http.ServeMux
	phone *twilio.Phone
	api   *http.Client

	mu    sync.Mutex
	hooks []twilio.Webhook
	// faults are the codes that the test expects to end with.
	faults []int
}

// run runs a test in virtual time.
func run(t *testing.T, test func(a *app), options ...func(*twilio.Config)) {
	synctest.Test(t, func(t *testing.T) { test(newApp(t, options...)) })
}

func instant(cfg *twilio.Config) { cfg.Instant = true }

func newApp(t *testing.T, options ...func(*twilio.Config)) *app {
	a := &app{T: t, mux: http.NewServeMux()}
	a.mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	cfg := twilio.Config{AccountSID: accountSID, AuthToken: token, Number: business, PublicURL: public, Dial: serve(t, a.mux).Dial}
	cfg.Observe = func(hook twilio.Webhook) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.hooks = append(a.hooks, hook)
	}
	for _, option := range options {
		option(&cfg)
	}
	a.Twilio = must(twilio.New(cfg))
	a.phone, a.api = a.Phone(borrower), serve(t, a.Twilio).Client()
	t.Cleanup(func() {
		a.Close()
		var codes []int
		for _, fault := range a.Faults() {
			codes = append(codes, fault.Code)
		}
		if !slices.Equal(codes, a.faults) {
			t.Errorf("faults are %v, want codes %v", a.Faults(), a.faults)
		}
	})
	return a
}

func serve(t *testing.T, handler http.Handler) *memnet.Listener {
	listener, server := memnet.Listen(), &http.Server{Handler: handler}
	go server.Serve(listener) //nolint:errcheck // It ends when closed.
	t.Cleanup(func() { server.Close(); listener.Close() })
	return listener
}

// twiml answers signed requests to a path with verbs, in which $Name is a field of the request.
func (a *app) twiml(path, verbs string) {
	a.mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		a.ok(r.ParseForm())
		equal(a, r.Header.Get("X-Twilio-Signature"), twilio.Sign(token, public+r.RequestURI, r.PostForm))
		body := verbs
		for name := range r.Form {
			body = strings.ReplaceAll(body, "$"+name+";", r.Form.Get(name))
		}
		w.Header().Set("Content-Type", "text/xml; charset=utf-8")
		_, _ = io.WriteString(w, "<Response>"+body+"</Response>")
	})
}

// seen lists one field of every webhook to a path.
func (a *app) seen(path, field string) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	var values []string
	for _, hook := range a.hooks {
		if hook.URL == public+path {
			values = append(values, hook.Form.Get(field))
		}
	}
	return strings.Join(values, " ")
}

type answer struct {
	SID  string
	Code int
	http int
}

// post calls the REST API with a query string's worth of parameters, unescaped.
func (a *app) post(path, params string) answer {
	form := url.Values{}
	for pair := range strings.SplitSeq(params, "&") {
		name, value, _ := strings.Cut(pair, "=")
		form.Add(name, value)
	}
	resp, err := a.api.PostForm("http://"+accountSID+":"+token+"@api/2010-04-01/Accounts/"+accountSID+path, form)
	if err != nil {
		return answer{}
	}
	defer resp.Body.Close()
	got := answer{http: resp.StatusCode}
	a.ok(json.NewDecoder(resp.Body).Decode(&got))
	return got
}

func (a *app) hears(call *twilio.Call, text string, on twilio.Transport) twilio.Heard {
	a.Helper()
	heard, err := call.Listen(a.Context())
	if err != nil || heard.Text != text || heard.Transport != on {
		a.Fatalf("heard %q on %s (%v), want %q on %s", heard.Text, heard.Transport, err, text, on)
	}
	return heard
}

func (a *app) ok(err error) {
	a.Helper()
	if err != nil {
		a.Error(err)
	}
}

func equal[T comparable](a *app, got, want T) {
	a.Helper()
	if got != want {
		a.Errorf("got %v, want %v", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
