package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/store/storetest"
)

func TestInitWritesFilesThatWorkAndKeepsThem(t *testing.T) {
	s := newSite(t, storetest.SQLite(t), "SETTLELINE_STT=deepgram")
	s.contains(string(s.mustRun("init")), "Wrote .env", "Wrote policy.yaml")
	s.mustRun("accounts")
	s.write("policy.yaml", "egress: [.crm.test]")
	s.contains(string(s.mustRun("init")), "Kept your policy.yaml")

	squid := string(s.mustRun("egress"))
	s.contains(squid, "http_port 127.0.0.1:3128", "-n .crm.test", "-n api.deepgram.com", "http_access deny all")
	if strings.Contains(squid, "stripe") {
		t.Errorf("a provider that is not in use is allowed:\n%s", squid)
	}
	s.write("policy.yaml", `egress: ["two words"]`)
	s.contains(s.mustFail("accounts"), "egress", "two words")
	s.contains(string(s.mustRun("--version")), "settleline version ")
}

func TestDoctorNamesEachFaultUntilItIsMended(t *testing.T) {
	s := serving(t, streaming...)
	s.env = append(s.env, "SETTLELINE_PUBLIC_URL=http://"+*s.addr.Load())
	faults := func() string {
		output, err := s.command("doctor").Output()
		if err == nil {
			t.Fatalf("doctor passed:\n%s", output)
		}
		return string(output)
	}
	s.twilio.SetStanding(twilio.Standing{Trial: true})
	s.ears.SetDown(true)
	s.contains(faults(), "ok     public URL", "a trial account", "texts go nowhere", "settleline connect", "no 10DLC campaign", "ok     voice", "FAULT  transcription")

	s.contains(string(s.mustRun("connect")), "Replaced: calls go nowhere", "now reach")
	s.twilio.SetStanding(twilio.Standing{Registration: "IN_PROGRESS"})
	s.ears.SetDown(false)
	s.contains(faults(), "ok     webhooks", "10DLC campaign is IN_PROGRESS")

	s.twilio.SetStanding(twilio.Standing{Registration: "VERIFIED"})
	s.contains(string(s.mustRun("doctor")), "ok     texting", "ok     transcription")
	s.noFaults()

	s.env = append(s.env, "TWILIO_AUTH_TOKEN=wrong", "SETTLELINE_PUBLIC_URL=http://"+*s.addr.Load()+"/elsewhere")
	s.contains(faults(), "FAULT  public URL", "404", "FAULT  Twilio account", "TWILIO_AUTH_TOKEN")
}

func TestOperatorIsGivenTheLinkThatACarrierRefused(t *testing.T) {
	const phone = "+15555550142"
	s := serving(t)
	s.contains(s.mustFail("test-call", mariaPhone), "on a borrower's account")
	s.importAtHour("TEST15555550142-1", phone, 13) // so that it is daytime for the test account
	s.twilio.SetStanding(twilio.Standing{Trial: true})
	s.twilio.UndeliverNext(30034)
	var output bytes.Buffer
	cmd := s.command("test-call", "(555) 555-0142")
	cmd.Stdout, cmd.Stderr = &output, os.Stderr
	s.must(cmd.Start())

	call, err := s.twilio.Phone(phone).WaitRing(s.ctx)
	s.must(err)
	s.must(call.Answer(s.ctx, twilio.Person))
	s.hear(call, "Sam Taylor?")
	s.answer(call, "speaking", askName)
	s.answer(call, "Sam Taylor", askFactor)
	s.answer(call, "May 14 1990", askAmount)
	s.answer(call, "twenty five dollars", askConfirm)
	s.must(call.Say(s.ctx, "yes"))
	s.must(cmd.Wait())
	s.contains(output.String(), "a trial account", "You are Sam Taylor", "30034")
	s.contains(s.get(twilio.Message{Body: output.String()}.Link()).body, "$25.00")
}

func TestLogFileIsJSONAndNamesTheConversation(t *testing.T) {
	file := filepath.Join(t.TempDir(), "logs", "server.log")
	s := serving(t, "SETTLELINE_LOG_FILE="+file)
	s.linkByText("200")
	logged, err := os.ReadFile(file)
	s.must(err)
	s.contains(string(logged), `"conversation":"`+s.twilio.Phone(mariaPhone).Thread()[0].SID)
	for _, personal := range []string{"Maria", "Garcia", mariaPhone[2:], "/pay/"} {
		if bytes.Contains(logged, []byte(personal)) {
			t.Errorf("the log holds %q", personal)
		}
	}
}
