package twilio_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/sandbox/twilio"
)

const textParams = "To=" + borrower + "&From=" + business + "&StatusCallback=" + public + "/sent&Body=Pay at " + public + "/pay/abc."

func TestTextAndReply(t *testing.T) {
	run(t, func(a *app) {
		a.twiml("/twilio/sms", `<Message>$Body; with $MediaContentType0;</Message><Redirect>/more</Redirect>`)
		a.twiml("/more", `<Message statusCallback="/sent"><Body>A &amp; B</Body></Message>`)
		equal(a, must(a.phone.Text(a.Context(), "hi", "image/png")), "hi with image/png\nA & B")
		equal(a, len(must(a.phone.WaitThread(a.Context(), 3))), 3)
		a.ok(a.Flush(a.Context()))
		equal(a, a.seen("/sent", "MessageStatus"), "sent delivered")
	})
}

func TestSegments(t *testing.T) {
	run(t, func(a *app) {
		a.twiml("/twilio/sms", "")
		for _, body := range []string{strings.Repeat("é", 160), strings.Repeat("€", 81), strings.Repeat("a", 134) + "₹"} {
			must(a.phone.Text(a.Context(), body))
		}
		equal(a, a.seen("/twilio/sms", "NumSegments"), "1 2 3")
	})
}

func TestStopBlocksTextsUntilStart(t *testing.T) {
	for word := range strings.FieldsSeq("stop STOPALL Unsubscribe cancel end quit revoke optout") {
		run(t, func(a *app) {
			a.twiml("/twilio/sms", "<Message>Done.</Message>")
			equal(a, must(a.phone.Text(a.Context(), "stop please")), "Done.")
			equal(a, must(a.phone.Text(a.Context(), word)), "")
			a.faults = []int{21610}
			equal(a, a.phone.Thread()[3].Sender, twilio.Network)
			equal(a, a.post("/Messages.json", textParams), answer{Code: 21610, http: 400})
			equal(a, must(a.phone.Text(a.Context(), "START")), "Done.")
			equal(a, a.post("/Messages.json", textParams).http, 201)
		})
	}
}

func TestInjectedFailures(t *testing.T) {
	run(t, func(a *app) {
		a.FailNext(twilio.Failure{Status: 429}, twilio.Failure{Code: 21614}, twilio.Failure{Drop: true})
		equal(a, a.post("/Messages.json", textParams), answer{Code: 20429, http: 429})
		equal(a, a.post("/Messages.json", textParams), answer{Code: 21614, http: 400})
		equal(a, len(a.phone.Thread()), 0)
		equal(a, a.post("/Messages.json", textParams), answer{})
		equal(a, must(a.phone.NextText(a.Context())).Link(), public+"/pay/abc")
		equal(a, a.Requests()[2].Status, 0)
		a.ok(a.Flush(a.Context()))

		a.UndeliverNext(30003)
		a.post("/Messages.json", textParams)
		a.ok(a.Flush(a.Context()))
		equal(a, a.seen("/sent", "MessageStatus"), "sent delivered sent undelivered")
		equal(a, strings.TrimSpace(a.seen("/sent", "ErrorCode")), "30003")
		equal(a, len(a.phone.Thread()), 1)
	})
}

func TestBadRESTRequests(t *testing.T) {
	const both = "To=" + borrower + "&From=" + business
	for _, c := range []struct {
		path, params string
		code         int
	}{
		{"/Messages.json", both, 21602},
		{"/Messages.json", both + "&Body=" + strings.Repeat("a", 1601), 21617},
		{"/Messages.json", both + "&Body=a&ValidityPeriod=36001", 20001},
		{"/Messages.json", both + "&Body=a&StatusCallBack=x", 20001},
		{"/Messages.json", "To=2025550123&From=" + business + "&Body=a", 21211},
		{"/Messages.json", "To=" + borrower + "&From=+12025550199&Body=a", 21606},
		{"/Calls.json", both, 21205},
		{"/Calls.json", both + "&Url=/relative", 21205},
		{"/Calls.json", both + "&Url=" + public + "&StatusCallbackEvent=ringing completed", 21626},
		{"/Calls.json", both + "&Twiml=<Response><say/></Response>", 12200},
		{"/Calls/CA1.json", "Status=completed", 20404},
	} {
		run(t, func(a *app) {
			a.faults = []int{c.code}
			equal(a, a.post(c.path, c.params).Code, c.code)
		})
	}
}

func TestAWrongTokenIsRefused(t *testing.T) {
	run(t, func(a *app) {
		a.faults = []int{20003}
		resp, err := a.api.Get("http://" + accountSID + ":wrong@api/2010-04-01/Accounts/" + accountSID + ".json")
		if err != nil {
			a.Fatal(err)
		}
		defer resp.Body.Close()
		equal(a, resp.StatusCode, http.StatusUnauthorized)
	})
}
