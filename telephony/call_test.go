package telephony_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/sandbox/speech"
	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/telephony"
)

const sorry = "Sorry, we had a technical problem."

func TestAWholeCallWithEveryWebhookRepeated(t *testing.T) {
	onEveryTransport(t, func(r *rig) {
		ctx := r.t.Context()
		r.twilio.DeliverTwice(true)
		call := r.dial()
		r.exchange(call, "<Hangup/> & so on", "Got speech <Hangup/> & so on.")
		r.ok(call.Press(ctx, "12*94117#"))
		r.hear(call, "Got keys 94117.")
		r.ok(call.Press(ctx, "4532015112830366"))
		r.hear(call, "Got keys 4532015112830366.")
		r.ok(call.StaySilent(ctx))
		r.hear(call, "Got silence .")
		r.exchange(call, "goodbye", farewell)
		r.wantTransport(call, twilio.Ended)
		r.wantInputs(
			telephony.Input{Turn: 0, Kind: telephony.Speech, Text: "<Hangup/> & so on", Heard: true},
			telephony.Input{Turn: 1, Kind: telephony.Keys, Text: "94117", Heard: true},
			telephony.Input{Turn: 2, Kind: telephony.Keys, Text: "4532015112830366", Heard: true},
			telephony.Input{Turn: 3, Kind: telephony.Silence, Heard: true},
			telephony.Input{Turn: 4, Kind: telephony.Speech, Text: "goodbye", Heard: true},
		)
	})
}

// pickUp has the server ring the borrower.
func (r *rig) pickUp(by twilio.Pickup) *twilio.Call {
	r.t.Helper()
	_, err := r.client.Call(r.t.Context(), borrower, "attempt 7&8")
	r.ok(err)
	call, err := r.twilio.Phone(borrower).WaitRing(r.t.Context())
	r.ok(err)
	r.ok(call.Answer(r.t.Context(), by))
	return call
}

func TestTransfer(t *testing.T) {
	onEveryTransport(t, func(r *rig) {
		outbound := func() *twilio.Call {
			call := r.pickUp(twilio.Person)
			r.hear(call, disclosure+" "+question)
			return call
		}
		for _, connect := range []func() *twilio.Call{r.dial, outbound} {
			call := connect()
			r.twilio.SetStaff(twilio.NoAnswer)
			r.ok(call.Say(r.t.Context(), "a person"))
			_, err := call.ListenFor(r.t.Context(), "Got transfer_failed")
			r.ok(err)
			r.twilio.SetStaff(twilio.Person)
			heard := r.exchange(call, "a person", "Got speech a person.")
			if heard.Transport != twilio.Transferred || heard.Dialed != staff || heard.Whisper != briefing {
				r.t.Errorf("the call is on %s to %q, who heard %q", heard.Transport, heard.Dialed, heard.Whisper)
			}
		}
		if n := len(r.twilio.Requests()); n != 1 {
			r.t.Errorf("%d REST requests, want only the one that placed a call", n)
		}
	})
}

func TestVoicemailGetsItsMessageOnceAndNoLiveScript(t *testing.T) {
	onEveryTransport(t, func(r *rig) {
		call := r.pickUp(twilio.Machine)
		r.hear(call, voicemail)
		r.wantTransport(call, twilio.Ended)
		time.Sleep(time.Second)
		saw := r.agent.saw()
		if want := (telephony.Call{SID: call.SID(), Party: borrower, Ref: "attempt 7&8", Machine: true}); saw.calls[0] != want {
			r.t.Errorf("call = %+v, want %+v", saw.calls[0], want)
		}
		if last := saw.callStatuses[len(saw.callStatuses)-1]; last.Status != "completed" || last.Ref != "attempt 7&8" {
			r.t.Errorf("last status = %+v", last)
		}
	})
}

func TestTheGapIsShorterAfterACompleteAnswer(t *testing.T) {
	timings := make(chan telephony.TurnTiming, 2)
	run(t, func(c *telephony.Config) { c.Observe = func(t telephony.TurnTiming) { timings <- t } }, func(r *rig) {
		call := r.dial()
		for _, c := range []struct {
			words   string
			waiting time.Duration
		}{{"nine four one one seven", 100 * time.Millisecond}, {"Jane Doe", 210 * time.Millisecond}} {
			heard, timing := r.exchange(call, c.words, "Got speech "+c.words+"."), <-timings
			near := func(a, b time.Duration) bool { return (a - b).Abs() <= 60*time.Millisecond }
			if timing.Transcription != r.ears.Delay || timing.Synthesis != r.voice.Delay || !near(timing.Waiting, c.waiting) ||
				timing.Total != timing.Waiting+timing.Transcription+timing.Agent+timing.Synthesis || !near(timing.Total, heard.Gap) {
				r.t.Errorf("%s: timing = %+v with a gap of %v", c.words, timing, heard.Gap)
			}
		}
	})
}

func TestAPauseInsideAZIPCode(t *testing.T) {
	run(t, withStream, func(r *rig) {
		call := r.dial()
		r.ok(call.Say(r.t.Context(), "nine four one"))
		r.ok(call.Pause(r.t.Context(), 1200*time.Millisecond))
		r.exchange(call, "one seven", "Got speech nine four one one seven.")
	})
}

func TestBargeInClearsAudioThatWasAllSent(t *testing.T) {
	run(t, withStream, func(r *rig) {
		call := r.twilio.Phone(borrower).Dial()
		r.ok(call.Interrupt(r.t.Context(), time.Second, "who is this"))
		heard, err := call.ListenFor(r.t.Context(), "Got speech who is this.")
		r.ok(err)
		played := time.Duration(len(heard.Audio)-len(speech.Encode("Got speech who is this."))) * time.Second / 8000
		if !heard.Cleared || played > 1300*time.Millisecond {
			r.t.Errorf("cleared = %v after %v of the greeting", heard.Cleared, played)
		}
		r.wantInputs(telephony.Input{Kind: telephony.Speech, Text: "who is this", Heard: false})
	})
}

func TestAnInterruptedDisclosureIsSaidAgain(t *testing.T) {
	run(t, withStream, func(r *rig) {
		call := r.twilio.Phone(borrower).Dial()
		r.ok(call.Interrupt(r.t.Context(), time.Second, "yeah"))
		_, err := call.ListenFor(r.t.Context(), disclosure+" "+question)
		r.ok(err)
		r.wantInputs()
	})
}

func TestAFailedStreamCarriesOnUnderGather(t *testing.T) {
	for name, c := range map[string]struct {
		fail func(*rig, *twilio.Call) error
		want string
	}{
		"dropped": {func(r *rig, call *twilio.Call) error { return call.DropStream(r.t.Context()) }, "Got speech first."},
		"transcriber": {func(r *rig, call *twilio.Call) error {
			r.ears.SetDown(true)
			return call.Say(r.t.Context(), "second")
		}, sorry + " Got speech first."},
		"voice": {func(r *rig, call *twilio.Call) error {
			r.voice.SetDown(true)
			return call.Say(r.t.Context(), "second")
		}, sorry + " Got speech second."},
		"agent": {func(r *rig, call *twilio.Call) error { return call.Say(r.t.Context(), "fail") }, sorry + " Got speech first."},
		"panic": {func(r *rig, call *twilio.Call) error { return call.Say(r.t.Context(), "panic") }, sorry + " Got speech first."},
		"shutdown": {func(r *rig, _ *twilio.Call) error {
			ctx, cancel := context.WithTimeout(r.t.Context(), time.Second)
			defer cancel()
			if err := r.server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
				r.t.Errorf("Shutdown = %v with a call open", err)
			}
			return nil
		}, "Got speech first."},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, withStream, func(r *rig) {
				call := r.dial()
				r.exchange(call, "first", "Got speech first.")
				r.ok(c.fail(r, call))
				r.hear(call, c.want)
				r.wantTransport(call, twilio.Gather)
				r.exchange(call, "goodbye", farewell)
			})
		})
	}
}

func TestAVoiceThatHangsFallsToSay(t *testing.T) {
	for _, configure := range []option{withStream, withPlay} {
		run(t, configure, func(r *rig) {
			r.voice.Delay = time.Hour
			call := r.twilio.Phone(borrower).Dial()
			_, err := call.ListenFor(r.t.Context(), question)
			r.ok(err)
			asked := r.voice.Requests()
			r.exchange(call, "first", "Got speech first.")
			if r.voice.Requests() != asked {
				r.t.Error("the failed voice was tried again")
			}
		})
	}
}

func TestAnAgentErrorUnderGatherIsAnApology(t *testing.T) {
	run(t, withSay, func(r *rig) {
		call := r.dial()
		r.exchange(call, "fail", sorry+" Please try again later. Goodbye.")
		r.wantTransport(call, twilio.Ended)
	})
}

func TestOnlyFixedPartsReachThePhraseCache(t *testing.T) {
	phrases := &speech.Voice{}
	run(t, func(c *telephony.Config) { c.Phrases = phrases }, func(r *rig) {
		r.exchange(r.dial(), "Jane Doe", "Got speech Jane Doe.")
		if phrases.Requests() != 1 || r.voice.Requests() != 2 {
			r.t.Errorf("%d phrases and %d other parts, want 1 and 2", phrases.Requests(), r.voice.Requests())
		}
	})
}

func TestSlowParts(t *testing.T) {
	const reply = "Got speech slowly."
	onEveryTransport(t, func(r *rig) {
		call := r.dial()
		r.ok(call.Say(r.t.Context(), "slowly"))
		heard, err := call.Listen(r.t.Context())
		r.ok(err)
		if r.config.Voice == nil && heard.Text != reply || r.config.Voice != nil && len(heard.Audio) < len(speech.Encode(reply))*6/5 {
			r.t.Errorf("heard %q in %d samples", heard.Text, len(heard.Audio))
		}
	})
}

func TestCallsPastTheStreamLimitGetGather(t *testing.T) {
	run(t, func(c *telephony.Config) { c.MaxStreams = 1 }, func(r *rig) {
		r.twilio.DeliverTwice(true)
		first := r.dial()
		r.wantTransport(first, twilio.Stream)
		r.wantTransport(r.dial(), twilio.Gather)
		r.ok(first.HangUp(r.t.Context()))
		time.Sleep(time.Second)
		r.wantTransport(r.dial(), twilio.Stream)
	})
}

func TestShutdownLetsACallFinish(t *testing.T) {
	run(t, withStream, func(r *rig) {
		call, done := r.dial(), make(chan error)
		go func() { done <- r.server.Shutdown(r.t.Context()) }()
		r.exchange(call, "first", "Got speech first.")
		r.wantTransport(call, twilio.Stream)
		r.ok(call.HangUp(r.t.Context()))
		r.ok(<-done)
		r.wantTransport(r.dial(), twilio.Gather)
	})
}

func TestTwentyCallsInterruptAndHangUpAtOnce(t *testing.T) {
	run(t, withStream, func(r *rig) {
		var calls sync.WaitGroup
		for i := range 20 {
			calls.Go(func() {
				ctx, call := r.t.Context(), r.twilio.Phone(borrower).Dial()
				words := "caller " + strings.Repeat("x", i+1)
				err := call.Interrupt(ctx, time.Duration(i+1)*100*time.Millisecond, words)
				_, unheard := call.ListenFor(ctx, "Got speech "+words+".")
				if err := errors.Join(err, unheard, call.Press(ctx, "1#"), call.HangUp(ctx)); err != nil {
					r.t.Errorf("call %d: %v", i, err)
				}
			})
		}
		calls.Wait()
	})
}

func TestSpeechCutShortByAHangUpStillReachesTheAgent(t *testing.T) {
	// Before, during and after the transcription.
	for _, pause := range []time.Duration{0, 200 * time.Millisecond, 400 * time.Millisecond} {
		run(t, withStream, func(r *rig) {
			call := r.dial()
			r.ok(call.Say(r.t.Context(), "stop calling me"))
			r.ok(call.Pause(r.t.Context(), pause))
			r.ok(call.HangUp(r.t.Context()))
			time.Sleep(time.Second)
			r.wantInputs(telephony.Input{Kind: telephony.LastWords, Text: "stop calling me"})
		})
	}
}
