package telephony_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/telephony"
)

// fields returns a webhook's form, with pairs of names and values added.
func fields(pairs ...string) url.Values {
	form := url.Values{"AccountSid": {accountSID}, "CallSid": {"CA1"}, "MessageSid": {"SM1"}, "From": {borrower}}
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], pairs[i+1])
	}
	return form
}

func post(handler http.Handler, path, body, signature string) *httptest.ResponseRecorder {
	req, answer := httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)), httptest.NewRecorder()
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	req.Header.Set("X-Twilio-Signature", signature)
	handler.ServeHTTP(answer, req)
	return answer
}

func (r *rig) post(path string, form url.Values) string {
	r.t.Helper()
	answer := post(r.server, path, form.Encode(), twilio.Sign(authToken, publicURL+path, form))
	if answer.Code != http.StatusOK {
		r.t.Fatalf("%s answered %d", path, answer.Code)
	}
	return answer.Body.String()
}

func TestRefusedWebhooksChangeNothing(t *testing.T) {
	run(t, withStream, func(r *rig) {
		for _, route := range []string{"voice", "voice/status", "voice/gather", "voice/resume", "voice/dialed", "voice/briefing", "sms", "sms/status"} {
			path, form := "/twilio/"+route, fields()
			sign := func(form url.Values) string { return twilio.Sign(authToken, publicURL+path, form) }
			other, huge, nameless := fields("AccountSid", "AC2"), fields("Body", strings.Repeat("x", 70_000)), fields("CallSid", "", "MessageSid", "")
			for name, c := range map[string]struct {
				query, body, signature string
				want                   int
			}{
				"unsigned":      {"", form.Encode(), "", 403},
				"wrong token":   {"", form.Encode(), twilio.Sign("other", publicURL+path, form), 403},
				"wrong host":    {"", form.Encode(), twilio.Sign(authToken, "http://example.com"+path, form), 403},
				"added query":   {"?turn=3", form.Encode(), sign(form), 403},
				"added value":   {"", form.Encode() + "&From=x", sign(form), 403},
				"bad encoding":  {"", form.Encode() + "&%zz", sign(form), 403},
				"other account": {"", other.Encode(), sign(other), 403},
				"oversize":      {"", huge.Encode(), sign(huge), 413},
				"no SID":        {"", nameless.Encode(), sign(nameless), 400},
			} {
				if got := post(r.server, path+c.query, c.body, c.signature).Code; got != c.want {
					t.Errorf("%s, %s: status %d, want %d", route, name, got, c.want)
				}
			}
		}
		if saw := r.agent.saw(); !reflect.DeepEqual(saw, seen{}) {
			t.Errorf("the agent saw %+v", saw)
		}
	})
}

func TestAPublicURLWithAPathBehindARouter(t *testing.T) {
	run(t, func(c *telephony.Config) { c.PublicURL = publicURL + "/bills/" }, func(r *rig) {
		router, form := chi.NewRouter(), fields("Unannounced", "field")
		router.Mount("/twilio", r.server)
		body := post(router, "/twilio/voice", form.Encode(), twilio.Sign(authToken, publicURL+"/bills/twilio/voice", form)).Body.String()
		if !strings.Contains(body, `url="wss://agent.example.com/bills/twilio/stream"`) || !strings.Contains(body, publicURL+"/bills/twilio/voice/resume") {
			t.Errorf("answer = %s", body)
		}
	})
}

func TestNewServerListsEveryFault(t *testing.T) {
	_, err := telephony.NewServer(telephony.Config{PublicURL: "agent.example.com"})
	for _, want := range []string{"public URL", "account SID", "auth token", "number", "Agent"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v does not name the %s", err, want)
		}
	}
}

func TestAWithheldNumberIsNoParty(t *testing.T) {
	run(t, withSay, func(r *rig) {
		for i, from := range []string{"", "anonymous", "Unknown", "client:jane", "+266696687", "+7378742833", "+2562533", "+8656696", "+86282452253"} {
			r.post("/twilio/voice", fields("CallSid", "CA"+from, "From", from))
			if party := r.agent.saw().calls[i].Party; party != "" {
				t.Errorf("%q gave the party %q", from, party)
			}
		}
	})
}

func TestWhatMustBeHeardComesBeforeGather(t *testing.T) {
	run(t, withSay, func(r *rig) {
		before, inside, _ := strings.Cut(r.post("/twilio/voice", fields()), "<Gather")
		if !strings.Contains(before, "transcribed") || !strings.Contains(inside, question) {
			t.Errorf("before <Gather>: %s\ninside: %s", before, inside)
		}
	})
}

func TestAHangUpIsNotASilence(t *testing.T) {
	run(t, withSay, func(r *rig) {
		r.post("/twilio/voice", fields())
		r.post("/twilio/voice/gather?turn=0", fields("CallStatus", "completed"))
		r.post("/twilio/voice/dialed?turn=0", fields("CallStatus", "completed", "DialCallStatus", "canceled"))
		r.post("/twilio/voice/gather?turn=0", fields("CallStatus", "completed", "SpeechResult", "stop calling"))
		r.wantInputs(telephony.Input{Kind: telephony.Speech, Text: "stop calling", Heard: true})
	})
}

func TestClipAddresses(t *testing.T) {
	run(t, withPlay, func(r *rig) {
		path := regexp.MustCompile(`/twilio/audio/[^<]+`).FindString(r.post("/twilio/voice", fields()))
		otherNode, err := telephony.NewServer(r.config)
		r.ok(err)
		want := func(server http.Handler, path string, status int) {
			t.Helper()
			answer := httptest.NewRecorder()
			server.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
			if answer.Code != status {
				t.Errorf("status %d, want %d", answer.Code, status)
			}
		}
		want(r.server, path, http.StatusOK)
		want(otherNode, path, http.StatusOK)
		want(r.server, path[:len(path)-4], http.StatusNotFound)
		time.Sleep(3 * time.Minute)
		want(r.server, path, http.StatusNotFound)
	})
}

func TestKeywords(t *testing.T) {
	run(t, withSay, func(r *rig) {
		check := func(body, optOutType string, want telephony.Keyword) {
			t.Helper()
			answer := r.post("/twilio/sms", fields("Body", body, "OptOutType", optOutType))
			texts := r.agent.saw().texts
			if got := texts[len(texts)-1].Keyword; got != want || strings.Contains(answer, "<Message>") == (want == telephony.Stop) {
				t.Errorf("%q (%s): keyword %q, want %q; answer %s", body, optOutType, got, want, answer)
			}
		}
		for _, word := range []string{"STOP", "stopall", "Unsubscribe", " cancel\n", "END", "quit", "Revoke", "OPTOUT"} {
			check(word, "", telephony.Stop)
			check(word, "STOP", telephony.Stop)
		}
		check("ARRET", "STOP", telephony.Stop)
		check("start", "", telephony.Start)
		check("UNSTOP", "START", telephony.Start)
		check("help", "", telephony.Help)
		check("Info", "HELP", telephony.Help)
		check("Yes", "", "")
		check("YES", "START", "")
		check("end of the month", "", "")
	})
}

func TestTextStaysTextInTwiML(t *testing.T) {
	run(t, withSay, func(r *rig) {
		for body, want := range map[string]string{
			"</Message><Redirect>x</Redirect> &amp; ]]>": "</Message><Redirect>x</Redirect> &amp; ]]>",
			"a\x00b\x1bc\uFFFF é 😀":                      "a\uFFFDb\uFFFDc\uFFFD é 😀",
			"":                                           "",
		} {
			if got, err := r.twilio.Phone(borrower).Text(r.t.Context(), body, "image/png"); err != nil || got != want {
				t.Errorf("%q came back as %q, %v", body, got, err)
			}
		}
		if text := r.agent.saw().texts[0]; text.Media != 1 || text.From != borrower {
			t.Errorf("text = %+v", text)
		}
	})
}

func TestEveryFixedPromptIsValidTwiML(t *testing.T) {
	run(t, withSay, func(r *rig) {
		script, err := wording.Load(nil, "A & B <Ltd>", business)
		r.ok(err)
		call := r.dial()
		for _, prompt := range script.Fixed() {
			r.exchange(call, prompt, "Got speech "+prompt+".")
		}
	})
}
