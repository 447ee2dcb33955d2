package twilio_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/settleline/settleline/internal/sandbox/twilio"
)

// The first vector is Twilio's published one.
func TestSign(t *testing.T) {
	for _, c := range []struct{ address, form, want string }{
		{"https://example.com/myapp.php?foo=1&bar=2", "CallSid=CA1234567890ABCDE&Caller=%2B14158675310&Digits=1234&From=%2B14158675310&To=%2B18005551212", "L/OH5YylLD5NRKLltdqwSvS0BnU="},
		{public + "/voice", "A=b&A=a&B=1", "2MHaMVy6l9LbNdQJmKVCckCqLV8="},
		{"wss://agent.example.com/stream", "", "6jhU7S8HLGJFBmMT7TA0yCwmYQM="},
	} {
		if got := twilio.Sign(token, c.address, must(url.ParseQuery(c.form))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.address, got, c.want)
		}
	}
}

func TestOnlyVoiceLeavesThePortUnsigned(t *testing.T) {
	run(t, func(a *app) {
		signed := map[string]string{"CallSid": public + "/x", "MessageSid": public + ":8443/x"}
		a.mux.HandleFunc("/x", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("X-Twilio-Signature")) })
		for field, address := range signed {
			form := url.Values{field: {"1"}}
			equal(a, must(a.Post(a.Context(), "/x#rc=2", form)).Body, twilio.Sign(token, address, form))
		}
	}, func(cfg *twilio.Config) { cfg.PublicURL = public + ":8443" })
}

func TestARepeatMustGetTheSameAnswer(t *testing.T) {
	run(t, func(a *app) {
		requests := 0
		a.mux.HandleFunc("/twilio/sms", func(w http.ResponseWriter, _ *http.Request) {
			requests++
			w.Header().Set("Content-Type", "text/xml")
			fmt.Fprintf(w, "<Response><Message>%d</Message></Response>", requests/4)
		})
		a.DeliverTwice(true)
		equal(a, must(a.phone.Text(a.Context(), "one")), "0")
		equal(a, len(a.Faults()), 0)
		equal(a, must(a.phone.Text(a.Context(), "two")), "0")
		a.faults = []int{0}
	})
}
