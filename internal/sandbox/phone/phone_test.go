package phone_test

import (
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/sandbox/browsertest"
	"github.com/settleline/settleline/internal/sandbox/phone"
	"github.com/settleline/settleline/internal/sandbox/twilio"
)

const (
	business = "+12025550100"
	public   = "https://agent.example.com"
)

// app greets under <Gather>, then echoes the caller's audio on a stream.
type app struct{ loud atomic.Bool }

func (a *app) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/stream" {
		a.echo(w, r)
		return
	}
	said := html.EscapeString(r.FormValue("SpeechResult") + r.FormValue("Digits") + r.FormValue("Body"))
	w.Header().Set("Content-Type", "text/xml")
	fmt.Fprintf(w, "<Response>%s</Response>", map[string]string{
		"/twilio/sms":   "<Message>You wrote " + said + ". Pay at " + public + "/pay/abc.</Message>",
		"/twilio/voice": `<Gather input="speech" action="/name"><Say>Who is this?</Say></Gather>`,
		"/name":         `<Gather numDigits="2" action="/code"><Say>Hello ` + said + `, key your code.</Say></Gather>`,
		"/code":         `<Say>Got ` + said + `.</Say><Pause/><Connect><Stream url="wss://agent.example.com/stream"/></Connect>`,
	}[r.URL.Path])
}

func (a *app) echo(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	for {
		var e struct {
			StreamSid string
			Media     struct{ Payload []byte }
		}
		if conn.ReadJSON(&e) != nil {
			return
		}
		if pcm := audio.AppendPCM(nil, e.Media.Payload); len(pcm) > 0 && slices.Max(pcm) > 500 {
			a.loud.Store(true)
			_ = conn.WriteJSON(map[string]any{"event": "media", "streamSid": e.StreamSid, "media": map[string][]byte{"payload": e.Media.Payload}})
		}
	}
}

func (a *app) transcript(context.Context, string) ([]phone.Line, error) {
	if !a.loud.Load() {
		return nil, nil
	}
	return []phone.Line{{From: twilio.Borrower, Text: "Beep."}, {From: twilio.Agent, Text: "I heard the microphone."}}, nil
}

func start(t *testing.T) string {
	a := new(app)
	server := httptest.NewServer(a)
	t.Cleanup(server.Close)
	tw, err := twilio.New(twilio.Config{
		AccountSID: "AC1", AuthToken: "token", Number: business, PublicURL: public, Dial: twilio.DialTo(server.Listener.Addr().String()),
	})
	if err != nil {
		t.Fatal(err)
	}
	page := httptest.NewServer(phone.New(phone.Config{
		Twilio: tw, Business: "A & B <Ltd>", Transcript: a.transcript,
		TestCard: []phone.Fact{{Label: "Number", Value: "4532 0151 1283 0366"}},
		Borrowers: []phone.Borrower{{
			Name: "Ann Example", Phone: "+12025550123", AccountID: "A-17", Balance: "$120.50",
			Answers: []phone.Fact{{Label: "ZIP code", Value: "94117"}},
		}},
		TextMe: func(context.Context, phone.Borrower) error { return errors.New("outside <calling> hours") },
		CallMe: func(_ context.Context, b phone.Borrower) error {
			form := url.Values{"To": {b.Phone}, "From": {business}, "Url": {public + "/twilio/voice"}}
			r := httptest.NewRequest(http.MethodPost, "/2010-04-01/Accounts/AC1/Calls.json", strings.NewReader(form.Encode()))
			r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
			r.SetBasicAuth("AC1", "token")
			tw.ServeHTTP(httptest.NewRecorder(), r)
			return nil
		},
	}))
	t.Cleanup(func() {
		page.Close()
		tw.Close()
		if faults := tw.Faults(); faults != nil {
			t.Error(faults)
		}
	})
	return page.URL
}

func TestInChromium(t *testing.T) {
	address := start(t)
	b := browsertest.Open(t)
	b.Resize(1280, 760, "light")
	b.Visit(address)
	b.WaitText("#answers", "94117")
	b.WaitText("#business", "A & B <Ltd>")

	b.Type("#text input", "<b>hi</b>\r")
	b.WaitText("#thread .agent", "You wrote <b>hi</b>.")
	if link := browsertest.Eval[string](b, `document.querySelector("#thread a").href`); link != public+"/pay/abc" {
		t.Errorf("the link goes to %s", link)
	}
	b.Click("#textMe")
	b.WaitText("#error", "<calling> hours")

	browsertest.Eval[bool](b, `{
		const start = AudioBufferSourceNode.prototype.start;
		AudioBufferSourceNode.prototype.start = function (when) {
			if (this.buffer.getChannelData(0).some((sample) => sample > 0.015)) document.title = "Sound played";
			start.call(this, when);
		};
		true
	}`)
	b.Click("#dial")
	b.WaitText("#captions", "Who is this?")
	b.Type("#say input", "<i>Ann</i>\r")
	b.WaitText("#captions", "Hello <i>Ann</i>, key your code.")
	b.Screenshot("laptop")
	b.Click(`#keypad [value="4"]`)
	b.Type(`#keypad [value="4"]`, "2")
	b.WaitText("#captions", "Got 42.")
	b.WaitText("#captions", "I heard the microphone.")
	b.WaitText("title", "Sound played")
	b.Click("#hangUp")
	b.WaitText("#status", "Call ended")

	b.Resize(360, 740, "dark")
	b.Click("#callMe")
	b.WaitText("#status", "Incoming call")
	b.Screenshot("phone")
	if width := browsertest.Eval[int](b, "document.documentElement.scrollWidth"); width > 360 {
		t.Errorf("the page is %d px wide on a 360 px screen", width)
	}
	b.Type("#answer", "\r")
	b.WaitText("#captions", "Who is this?")
}

func TestOnlyItsOwnPageOnLoopbackIsServed(t *testing.T) {
	for _, c := range []struct {
		host, origin, site string
		want               int
	}{
		{"localhost:9", "", "none", http.StatusOK},
		{"[::1]:9", "http://[::1]:9", "same-origin", http.StatusOK},
		{"example.com:9", "", "", http.StatusForbidden},
		{"127.0.0.1:9", "http://127.0.0.1:10", "", http.StatusForbidden},
		{"127.0.0.1:9", "", "cross-site", http.StatusForbidden},
	} {
		r, w := httptest.NewRequest(http.MethodGet, "http://"+c.host+"/setup.json", nil), httptest.NewRecorder()
		r.Header.Set("Origin", c.origin)
		r.Header.Set("Sec-Fetch-Site", c.site)
		phone.New(phone.Config{}).ServeHTTP(w, r)
		if w.Code != c.want {
			t.Errorf("%+v: got %d", c, w.Code)
		}
	}
}
