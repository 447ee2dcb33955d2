package e2e

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/store/storetest"
)

func TestThreadCarriesOnAcrossRestarts(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		s := newSite(t, database).start()
		s.twilio.DeliverTwice(true)
		s.contains(s.text(mariaPhone, "hi", "Maria Garcia"), "ZIP")
		if code := s.stop(syscall.SIGTERM); code != 0 {
			t.Errorf("the server exited with %d", code)
		}
		s.contains(s.start().text(mariaPhone, "94117", "200"), "$200.00")
		s.stop(syscall.SIGKILL)
		s.start().text(mariaPhone, "yes")
		s.payAndCheck(mariaPhone)
		s.noFaults()
	})
}

func TestStopStartAndHelp(t *testing.T) {
	s := serving(t)
	s.contains(s.text(mariaPhone, "HELP"), "A & B <Ltd>", "STOP")
	s.text(mariaPhone, "This is Maria Garcia, zip 94117", "200")
	if reply := s.text(mariaPhone, "Stop") + s.text(mariaPhone, "YES"); reply != "" || !slices.Equal(s.maria().OptOuts, []string{"sms"}) {
		t.Errorf("after STOP and YES: replied %q, with opt-outs %v", reply, s.maria().OptOuts)
	}
	s.contains(s.mustFail("text", "ACC2001"), "regf.medium_optout")
	s.text(mariaPhone, "START")
	if reply := s.text(mariaPhone, "yes"); !strings.Contains(reply, "full name") || len(s.twilio.Requests()) > 0 {
		t.Errorf("after START, a yes got %q and %d sends", reply, len(s.twilio.Requests()))
	}
	s.noFaults()
}

func TestNumbersAbroadAreNotAnswered(t *testing.T) {
	s := serving(t)
	for _, from := range []string{"+447700900123", "+18765550110", "+19005550110"} {
		if reply := s.text(from, "hi") + s.text(from, "HELP"); reply != "" {
			t.Errorf("%s was sent %q", from, reply)
		}
	}
}

func TestUnsignedWebhookChangesNothing(t *testing.T) {
	s := serving(t)
	form := url.Values{"AccountSid": {accountSID}, "MessageSid": {"SM" + strings.Repeat("1", 32)}, "From": {mariaPhone}, "To": {ourNumber}, "Body": {"STOP"}}
	if got := s.post(publicURL+"/twilio/sms", form).status; got != http.StatusForbidden || len(s.maria().OptOuts) > 0 {
		t.Errorf("got status %d and opt-outs %v", got, s.maria().OptOuts)
	}
}

func TestUndeliveredLinkIsToldAndGoesToStaff(t *testing.T) {
	s := serving(t)
	const filtered = 30007
	s.twilio.UndeliverNext(filtered)
	s.text(mariaPhone, "This is Maria Garcia, zip 94117", "200", "yes")
	s.contains(s.nextText(mariaPhone).Body, "could not be delivered")
	if cases := s.cases(); !slices.Equal(cases, []string{"link_undelivered", "texts_filtered"}) {
		t.Errorf("the cases are %v", cases)
	}
}

func TestLinkIsSentOnceWhateverTwilioDoes(t *testing.T) {
	for name, c := range map[string]struct {
		failure  twilio.Failure
		requests int
	}{"busy": {twilio.Failure{Status: http.StatusTooManyRequests}, 3}, "dropped": {twilio.Failure{Drop: true}, 2}} {
		t.Run(name, func(t *testing.T) {
			s := serving(t)
			s.twilio.FailNext(c.failure)
			s.text(mariaPhone, "This is Maria Garcia, zip 94117", "200", "yes")
			s.payAndCheck(mariaPhone)
			s.stop(syscall.SIGTERM)
			if got := len(s.twilio.Requests()); got != c.requests {
				t.Errorf("got %d requests, want %d", got, c.requests)
			}
		})
	}
}

func TestNoSecretReachesTheDiskOrTheLog(t *testing.T) {
	s := serving(t)
	s.text(mariaPhone, "my card is 4532 0151 1283 0366", "Maria Garcia", "born 1985-03-04", "five four two four, one eight one eight", "200", "yes")
	link := s.nextText(mariaPhone).Link()
	s.post(link, cardForm(testCard))
	s.nextText(mariaPhone)
	files, err := filepath.Glob(s.database + "*")
	s.must(err)
	var stored strings.Builder
	for _, file := range files {
		content, err := os.ReadFile(file)
		s.must(err)
		stored.Write(content)
	}
	s.contains(stored.String(), "my card is [number]")
	for _, secret := range []string{testCard, "4532 0151", "five four two", "1985-03-04", filepath.Base(link)} {
		if strings.Contains(stored.String()+s.logged(), secret) {
			t.Errorf("%q was kept", secret)
		}
	}
	for _, personal := range []string{"Maria", "5550110"} {
		if strings.Contains(s.logged(), personal) {
			t.Errorf("the log has %q", personal)
		}
	}
}

func TestPayingTodaysLinkLeavesThePromisedRestWhole(t *testing.T) {
	s := serving(t)
	link := s.linkByText("200 now and 300 in two weeks")
	s.text(mariaPhone, "yes")
	s.contains(s.nextText(mariaPhone).Body, "promised to pay $300.00")
	s.contains(s.post(link, cardForm(testCard)).body, "Payment received")
	const otherPhone = "+14155550199" // which starts a new conversation
	s.contains(s.text(otherPhone, "ACC2001", "This is Maria Garcia, born March 4 1985"), "$1,050.75", "$300.00")
	s.noFaults()
}
