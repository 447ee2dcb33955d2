package twilio_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/sandbox/speech"
	"github.com/settleline/settleline/internal/sandbox/twilio"
)

const callParams = "To=" + borrower + "&From=" + business + "&Url=" + public + "/out&StatusCallback=" + public + "/status"

func TestGather(t *testing.T) {
	run(t, func(a *app) {
		a.twiml("/twilio/voice", `<Say>Hello $From;.</Say><Gather input="dtmf speech" action="name?turn=1"><Say>Name?</Say></Gather>`)
		a.twiml("/twilio/name", `<Gather numDigits="4" action="/keys" method="GET"><Say>$SpeechResult;, code?</Say></Gather>`)
		a.twiml("/keys", `<Say>Got $Digits;.</Say><Gather action="/keys"/><Say>Bye.</Say><Hangup/><Say>Never.</Say>`)
		call, ctx := a.Phone(twilio.Withheld).Dial(), a.Context()
		a.hears(call, "Hello anonymous. Name?", twilio.Gather)
		a.ok(call.Say(ctx, "Ann"))
		a.hears(call, "Ann, code?", twilio.Gather)
		equal(a, call.Say(ctx, "one"), twilio.ErrUnheard)
		for _, c := range [][2]string{{"123456", "1234"}, {"78#9", "78"}, {"5", "5"}} {
			a.ok(call.Press(ctx, c[0]))
			a.hears(call, "Got "+c[1]+".", twilio.Gather)
		}
		a.ok(call.Tap(ctx, "1"))
		a.ok(call.Tap(ctx, "2"))
		time.Sleep(6 * time.Second)
		a.hears(call, "Got 12.", twilio.Gather)
		a.ok(call.StaySilent(ctx))
		a.hears(call, "Bye.", twilio.Ended)
		equal(a, a.seen("/twilio/voice/status", "CallDuration"), "7")
		equal(a, errors.Is(call.Say(ctx, "wait"), twilio.ErrEnded), true)
	})
}

func TestPlayTakesRealTime(t *testing.T) {
	run(t, func(a *app) {
		a.twiml("/twilio/voice", `<Play>/a.wav</Play><Pause length="2"/><Say>Then.</Say>`)
		a.mux.HandleFunc("/a.wav", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "audio/wav")
			_, _ = w.Write(audio.EncodeWAV(audio.AppendPCM(nil, speech.Encode("First.")), audio.SampleRate))
		})
		start := time.Now()
		a.hears(a.phone.Dial(), "First. Then.", twilio.Ended)
		equal(a, time.Since(start), 2400*time.Millisecond)
	})
}

func TestBadTwiMLEndsTheCall(t *testing.T) {
	for verbs, code := range map[string]int{
		`<Say>A & B</Say>`: 12100,
		`<Say><SayAs interpretAs="digits">1</SayAs></Say>`:                 12200,
		`<Gather numdigits="1"/>`:                                          12200,
		`<Gather timeout="1.5"/>`:                                          12200,
		`<Gather>Hello</Gather>`:                                           12200,
		`<Message>Hello</Message>`:                                         12200,
		`<Say/>`:                                                           13520,
		`<Say>` + strings.Repeat("a", 3001) + `</Say>`:                     13521,
		`<Gather speechModel="phone_call" speechTimeout="auto"/>`:          13335,
		`<Connect><Stream url="wss://agent.example.com/s?a=1"/></Connect>`: 31923,
		`<Connect><Stream><Parameter name="a" value="` + strings.Repeat("a", 499) + `"/></Stream></Connect>`: 12200,
		`<Dial>555-0100</Dial>`:                             13223,
		`<Dial callerId="+12025550199">+12025550111</Dial>`: 13214,
		`<Redirect>/no-twiml</Redirect>`:                    12300,
		`<Redirect>https://other.example.com/</Redirect>`:   11100,
	} {
		run(t, func(a *app) {
			a.faults = []int{code}
			a.twiml("/twilio/voice", verbs)
			a.hears(a.phone.Dial(), "An application error has occurred. Goodbye.", twilio.Ended)
		})
	}
}

func TestARedirectLoopEnds(t *testing.T) {
	run(t, func(a *app) {
		a.faults = []int{0}
		a.twiml("/twilio/voice", "<Redirect/>")
		a.hears(a.phone.Dial(), "", twilio.Ended)
	})
}

func TestTransfer(t *testing.T) {
	for staff, want := range map[twilio.Pickup]string{twilio.Person: "true", twilio.Machine: "false", twilio.NoAnswer: "false"} {
		run(t, func(a *app) {
			a.twiml("/twilio/voice", `<Dial action="/after"><Number url="/whisper">+12025550111</Number></Dial>`)
			a.twiml("/whisper", `<Gather action="/accept"><Say>Press 1.</Say></Gather><Hangup/>`)
			a.twiml("/accept", "")
			a.twiml("/after", "")
			a.SetStaff(staff)
			call := a.phone.Dial()
			heard := must(call.ListenToEnd(a.Context()))
			equal(a, heard.Dialed, "+12025550111")
			equal(a, heard.Whisper == "Press 1.", staff != twilio.NoAnswer)
			equal(a, heard.Transport == twilio.Transferred, staff == twilio.Person)
			a.ok(call.HangUp(a.Context()))
			equal(a, a.seen("/after", "DialBridged"), want)
		})
	}
}

func TestOutboundCall(t *testing.T) {
	for pickup, want := range map[twilio.Pickup][2]string{
		twilio.Person:   {"human", "in-progress completed"},
		twilio.Machine:  {"machine_end_beep", "in-progress completed"},
		twilio.Busy:     {"", "busy"},
		twilio.NoAnswer: {"", "no-answer"},
	} {
		run(t, func(a *app) {
			a.twiml("/out", "<Say>$AnsweredBy;</Say>")
			created := a.post("/Calls.json", callParams+"&MachineDetection=DetectMessageEnd"+
				"&StatusCallbackEvent=ringing&StatusCallbackEvent=answered&StatusCallbackEvent=completed")
			call := must(a.phone.WaitRing(a.Context()))
			equal(a, call.SID(), created.SID)
			a.ok(call.Answer(a.Context(), pickup))
			a.hears(call, want[0], twilio.Ended)
			equal(a, a.seen("/status", "CallStatus"), "ringing "+want[1])
			equal(a, a.seen("/status", "SequenceNumber")[:3], "0 1")
		})
	}
}

func TestAnIgnoredCallRingsOut(t *testing.T) {
	run(t, func(a *app) {
		a.post("/Calls.json", callParams+"&Timeout=20")
		time.Sleep(21 * time.Second)
		equal(a, a.seen("/status", "CallStatus"), "no-answer")
	})
}

func TestLateVerdictAndCallUpdate(t *testing.T) {
	run(t, func(a *app) {
		a.twiml("/out", "<Gather><Say>Is Ann there?</Say></Gather>")
		path := "/Calls/" + a.post("/Calls.json", callParams+"&MachineDetection=Enable&AsyncAmd=true&AsyncAmdStatusCallback="+public+"/amd").SID + ".json"
		call := must(a.phone.WaitRing(a.Context()))
		a.ok(call.Answer(a.Context(), twilio.Unclear))
		a.hears(call, "Is Ann there?", twilio.Gather)
		a.ok(call.Detect(a.Context(), twilio.Machine))
		equal(a, a.seen("/amd", "AnsweredBy"), "machine_start")
		const voicemail = "Twiml=<Response><Say>Ring us.</Say></Response>"
		equal(a, a.post(path, voicemail).http, 200)
		a.hears(call, "Ring us.", twilio.Ended)
		equal(a, a.post(path, voicemail).Code, 21220)
	})
}

func TestFallback(t *testing.T) {
	run(t, func(a *app) {
		a.faults = []int{11200}
		a.mux.Handle("/out", http.NotFoundHandler())
		a.twiml("/fallback", "<Say>$ErrorCode;</Say>")
		a.post("/Calls.json", callParams+"&FallbackUrl="+public+"/fallback")
		call := must(a.phone.WaitRing(a.Context()))
		a.ok(call.Answer(a.Context(), twilio.Person))
		a.hears(call, "11200", twilio.Ended)
	})
}
