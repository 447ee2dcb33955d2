package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/store/storetest"
)

func TestCallEndsInAPaidBill(t *testing.T) {
	for transport, env := range map[twilio.Transport][]string{twilio.Gather: nil, twilio.Stream: streaming} {
		t.Run(string(transport), func(t *testing.T) {
			storetest.EachAddress(t, func(t *testing.T, database string) {
				s := newSite(t, database, env...).start()
				s.twilio.DeliverTwice(true)
				call := s.twilio.Phone(mariaPhone).Dial()
				s.contains(s.hear(call, askName).Text, "A & B <Ltd>", "automated", "transcribed")
				s.answer(call, "Maria Garcia", askFactor)
				s.answer(call, "nine four one one seven", askAmount)
				s.answer(call, "two hundred dollars", askConfirm)
				if heard := s.answer(call, "yes", askMore); heard.Transport != transport {
					t.Errorf("the call is on %s", heard.Transport)
				}
				s.payAndCheck(mariaPhone)

				s.must(call.StaySilent(s.ctx))
				s.contains(s.hear(call, askMore).Text, "has arrived")
				s.must(call.Say(s.ctx, "no thanks"))
				heard, err := call.ListenToEnd(s.ctx)
				s.must(err)
				s.contains(heard.Text, "Goodbye.")
				if sent := len(s.twilio.Requests()); sent != 2 {
					t.Errorf("%d texts were sent, want a link and a receipt", sent)
				}
				s.noFaults()
			})
		})
	}
}

func TestBrokenStreamCarriesOnUnderGather(t *testing.T) {
	for name, breakIt := range map[string]func(*site, *twilio.Call){
		"dropped":        func(s *site, call *twilio.Call) { s.must(call.DropStream(s.ctx)) },
		"no transcriber": func(s *site, call *twilio.Call) { s.ears.SetDown(true); s.must(call.Say(s.ctx, "200")) },
	} {
		t.Run(name, func(t *testing.T) {
			s := serving(t, streaming...)
			call := s.twilio.Phone(mariaPhone).Dial()
			s.hear(call, askName)
			s.answer(call, "Maria Garcia", askFactor)
			s.answer(call, "94117", askAmount)
			breakIt(s, call)
			if heard := s.hear(call, askAmount); heard.Transport != twilio.Gather {
				t.Fatalf("the call is on %s", heard.Transport)
			}
			s.answer(call, "200", askConfirm)
			s.answer(call, "yes", askMore)
			s.payAndCheck(mariaPhone)
			s.noFaults()
		})
	}
}

func TestWithheldCallerIsAskedWhereToSendTheLink(t *testing.T) {
	s := serving(t)
	call := s.twilio.Phone(twilio.Withheld).Dial()
	s.hear(call, "account ID?")
	for _, step := range [][2]string{{"2001#", askName}, {"94117#", "full name."}, {"03041985#", askAmount}, {"200#", "area code."}, {"3125550177#", askConfirm}, {"1", askMore}} {
		s.must(call.Press(s.ctx, step[0]))
		s.hear(call, step[1])
	}
	s.payAndCheck(otherPhone)
	if phones := s.maria().Phones; !slices.Equal(phones, []string{mariaPhone}) {
		t.Errorf("the numbers on file are now %v", phones)
	}
	s.noFaults()
}

func TestTransferAndItsFailure(t *testing.T) {
	s := newSite(t, storetest.SQLite(t), streaming...)
	s.env = append(s.env, "SETTLELINE_POLICY="+s.write("policy.yaml",
		`staff: {transfer_number: "+12125550123", days: [Mon, Tue, Wed, Thu, Fri, Sat, Sun], opens: "00:00", closes: "24:00"}`))
	s.start()
	for pickup, want := range map[twilio.Pickup]string{twilio.Person: "not verified", twilio.NoAnswer: "call you back"} {
		s.twilio.SetStaff(pickup)
		call := s.twilio.Phone(mariaPhone).Dial()
		s.hear(call, askName)
		s.must(call.Press(s.ctx, "0"))
		heard, err := call.ListenToEnd(s.ctx)
		s.must(err)
		if heard.Dialed != "+12125550123" || !strings.Contains(heard.Text+heard.Whisper, want) {
			t.Errorf("%s: dialled %q, and said %q and %q", pickup, heard.Dialed, heard.Text, heard.Whisper)
		}
	}
	s.noFaults()
}
