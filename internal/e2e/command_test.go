package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/store/storetest"
)

// importAtHour adds an account whose borrower's clock now shows a given hour.
// Area code 555 has no zone of its own to get in the way.
func (s *site) importAtHour(id, phone string, hour int) {
	s.mustRun("import", s.write(id+".csv", fmt.Sprintf(
		"account_id,customer_id,name,balance,phone,postal_code,time_zone,voice_consent,sms_consent\n%s,%s,Dana Brooks,300,%s,94117,%s,yes,yes\n",
		id, strings.TrimSuffix(id, "-1"), phone, zoneAt(hour))))
}

func TestOutboundCallAndText(t *testing.T) {
	const phone = "+15555550142"
	s := serving(t)
	s.importAtHour("DAY", phone, 13)
	s.importAtHour("NIGHT", "+15555550143", 2)
	s.contains(s.mustFail("call", "NIGHT"), "regf.hours")
	s.contains(s.mustFail("text", "ACC2002"), "tcpa.consent")
	s.contains(s.mustFail("call", "NOBODY"), "NOBODY")
	if got := s.twilio.Requests(); len(got) > 0 {
		t.Fatalf("a refused contact was sent: %v", got)
	}

	s.mustRun("call", "DAY")
	call, err := s.twilio.Phone(phone).WaitRing(s.ctx)
	s.must(err)
	s.must(call.Answer(s.ctx, twilio.Person))
	s.contains(s.hear(call, "Dana Brooks?").Text, "A & B <Ltd>", "automated")
	s.answer(call, "speaking", askName)
	s.answer(call, "Dana Brooks", "ZIP code?")
	s.contains(s.answer(call, "94117", askAmount).Text, "$300.00")
	s.must(call.HangUp(s.ctx))

	s.importAtHour("TEXT", "+15555550144", 13)
	s.mustRun("text", "TEXT")
	if body := s.nextText("+15555550144").Body; strings.Contains(body, "300") || !strings.Contains(body, "automated") || !strings.Contains(body, "STOP") {
		t.Errorf("the first text is %q", body)
	}
	s.noFaults()
}

func TestMissingSettingsAreListedTogether(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	s.env = []string{"SETTLELINE_STT=openai"}
	s.write(".env", "\ufeffSETTLELINE_BUSINESS_NAME=\"A & B\"\r\nSETTLELINE_MAX_STREAMS=\r\n")
	message := s.mustFail("serve")
	s.contains(message, "SETTLELINE_PUBLIC_URL", "TWILIO_ACCOUNT_SID", "TWILIO_AUTH_TOKEN", "TWILIO_PHONE_NUMBER", "SETTLELINE_PROCESSOR", "SETTLELINE_TTS", "OPENAI_API_KEY")
	if strings.Contains(message, "BUSINESS_NAME") {
		t.Errorf(".env was not read: %s", message)
	}
}

func TestChatAndUnderstand(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	pipe := func(input string, args ...string) []string {
		cmd := s.command(args...)
		cmd.Stdin = strings.NewReader(input)
		output, err := cmd.Output()
		s.must(err)
		return strings.Split(strings.TrimSpace(string(output)), "\n")
	}
	lines := pipe("hi\nACC1001\nNithin Jain\n1990-05-14\n500\nyes\n", "chat", "--json")
	if len(lines) != 6 || !strings.Contains(lines[3], "1,250.75") || !strings.Contains(lines[5], "/pay/") {
		t.Errorf("the sample book's chat went: %q", lines)
	}
	lines = pipe("I'm James Miller, zip 60614\nall of it\nyes\n", "chat", "--as", "ACC2002")
	s.contains(strings.Join(lines, " "), "$80.00", "/pay/")

	lines = pipe(`{"task": "amount", "text": "a hundred and fifty bucks"}
{"task": "amount", "text": "one fifty"}
{"task": "dob", "text": "5/4/90", "locale": "en-GB"}`, "understand")
	if got, want := strings.Join(lines, ""), `{"got":15000}{"got":null}{"got":"1990-04-05"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
