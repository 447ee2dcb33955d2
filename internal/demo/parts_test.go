package demo

import (
	"context"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/policy"
)

func TestTheCallerAnswersWhatWasAsked(t *testing.T) {
	b := &borrower{
		Record: book.Record{Name: "Maria Garcia", PostalCode: "94117"},
		owed:   policy.Money{Minor: 48620, Currency: "USD"}, asked: map[string]int{},
	}
	for _, turn := range []struct {
		reply string
		want  answer
	}{
		{"What is your ZIP code? Or you can give your date of birth.", answer{words: "It's 94117."}},
		{"Those details don't match our records. What is your full name?", answer{words: "My name is Maria Garcia."}},
		{"Sorry, I didn't catch that. What is your ZIP code?", answer{keys: "94117#"}},
		{"That's a payment of $4.00, with a secure link. Is that right?", answer{words: "That is not right."}},
		{"That's a payment of $486.20, with a secure link. Is that right?", answer{words: "Yes please."}},
		{"Your payment of $486.20 has arrived. Is there anything else I can help with?", answer{words: "No thank you."}},
	} {
		if got, err := b.answer(turn.reply, b.spokenCues()); err != nil || got != turn.want {
			t.Errorf("%q got %+v, %v; want %+v", turn.reply, got, err, turn.want)
		}
	}
	if got, err := b.answer("What is wrong with it?", b.spokenCues()); err == nil {
		t.Errorf("an unknown question got %+v", got)
	}
}

func TestTheClockKeepsWeekdayCallingHours(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newClock()
		start := c.now()
		time.Sleep(5 * time.Hour)
		if ran := c.now().Sub(start); ran != 5*time.Hour {
			t.Errorf("it ran for %v", ran)
		}
		for _, name := range []string{"America/Puerto_Rico", "America/New_York", "America/Los_Angeles", "America/Anchorage", "Pacific/Honolulu"} {
			zone, err := time.LoadLocation(name)
			if err != nil {
				t.Fatal(err)
			}
			if from, to := start.In(zone), c.now().In(zone); from.Weekday() != time.Tuesday || from.Hour() < 8 || to.Hour() >= 21 {
				t.Errorf("in %s it runs from %v to %v", name, from, to)
			}
		}
	})
}

type countingVoice struct{ spoken atomic.Int32 }

func (v *countingVoice) Speak(_ context.Context, text string) (io.ReadCloser, error) {
	v.spoken.Add(1)
	return io.NopCloser(strings.NewReader(text)), nil
}

func TestWarmingWaitsAndCallsDoNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inner, mayWarm := &countingVoice{}, make(chan struct{})
		voice := callsFirst{inner, mayWarm}
		go func() { _, _ = voice.Speak(asBackground(t.Context()), "a phrase for later") }()
		go func() { _, _ = voice.Speak(t.Context(), "a reply") }()
		synctest.Wait()
		during := inner.spoken.Load()
		close(mayWarm)
		synctest.Wait()
		if after := inner.spoken.Load(); during != 1 || after != 2 {
			t.Errorf("%d spoken during the sample and %d after, want 1 and 2", during, after)
		}
	})
}
