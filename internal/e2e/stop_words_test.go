package e2e

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestEveryStopWordIsStoredAndUnanswered(t *testing.T) {
	s := serving(t)
	for i, word := range []string{"STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"} {
		for _, optOutType := range []string{"", "STOP"} {
			hook, err := s.twilio.Post(s.ctx, "/twilio/sms", url.Values{
				"AccountSid": {accountSID}, "MessageSid": {"SM" + strconv.Itoa(i) + optOutType},
				"From": {mariaPhone}, "To": {ourNumber}, "Body": {word}, "OptOutType": {optOutType},
			})
			s.must(err)
			if got := s.maria().OptOuts; strings.Contains(hook.Body, "<Message") || !slices.Contains(got, "sms") {
				t.Errorf("%s (%q) was answered %s, and the opt-outs are %v", word, optOutType, hook.Body, got)
			}
			s.text(mariaPhone, "START")
			if got := s.maria().OptOuts; len(got) > 0 {
				t.Fatalf("after START the opt-outs are %v", got)
			}
		}
	}
	if sent := s.twilio.Requests(); len(sent) > 0 {
		t.Errorf("sent %v", sent)
	}
}
