package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/store/storetest"
)

func TestCallerHearsOfAPaymentMadeOnAnotherNode(t *testing.T) {
	for transport, env := range map[twilio.Transport][]string{twilio.Gather: nil, twilio.Stream: streaming} {
		t.Run(string(transport), func(t *testing.T) {
			storetest.EachAddress(t, func(t *testing.T, database string) {
				s := newSite(t, database, env...).start()
				other := s.node().start()

				call := s.twilio.Phone(mariaPhone).Dial()
				s.hear(call, askName)
				s.answer(call, "Maria Garcia, ZIP code 94117", askAmount)
				s.answer(call, "two hundred dollars", askConfirm)
				s.answer(call, "yes", askMore)
				// Three silences would end any other call.
				for range 4 {
					s.waitOnce(call)
				}
				s.contains(other.post(s.nextText(mariaPhone).Link(), cardForm(testCard)).body, "Payment received")
				s.waitOnce(call)
				heard := s.hear(call, "has arrived")
				if heard.Transport != transport || strings.Contains(heard.Text, "still there") {
					t.Errorf("heard %q on %s", heard.Text, heard.Transport)
				}
				s.noFaults()
			})
		})
	}
}

// waitOnce stays silent for as long as the agent takes to look for a payment again.
func (s *site) waitOnce(call *twilio.Call) {
	s.Helper()
	if call.Transport() == twilio.Gather {
		s.must(call.StaySilent(s.ctx))
		return
	}
	s.must(call.Pause(s.ctx, 5500*time.Millisecond))
}

func TestAStopIsRecordedThoughTheCallerHangsUpAtOnce(t *testing.T) {
	s := serving(t, streaming...)
	call := s.twilio.Phone(mariaPhone).Dial()
	s.hear(call, askName)
	s.must(call.Say(s.ctx, "stop calling me"))
	s.must(call.HangUp(s.ctx))
	s.eventually("the opt-out", func() bool { return slices.Contains(s.maria().OptOuts, "voice") })
}
