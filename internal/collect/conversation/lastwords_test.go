package conversation_test

import (
	"testing"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/telephony"
)

// sampleCore opens the sample book, in which Maria Garcia has the number maria.
func sampleCore(tb testing.TB) *app.Core {
	tb.Helper()
	accounts, err := book.Sample()
	if err != nil {
		tb.Fatal(err)
	}
	settings := config.Settings{BusinessName: app.SampleBusiness, TwilioNumber: app.SampleNumber}
	core, err := app.OpenThrowaway(tb.Context(), app.Options{Settings: settings}, accounts)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = core.Close() })
	return core
}

const maria = "+14155550110"

// talk opens a call from Maria, and takes a turn on each answer.
func talk(tb testing.TB, core *app.Core, sid string, answers ...string) {
	tb.Helper()
	reply, err := core.Conversations.Answer(tb.Context(), telephony.Call{SID: sid, Party: maria})
	for i := 0; i < len(answers) && err == nil; i++ {
		reply, err = core.Conversations.Respond(tb.Context(), telephony.Input{CallSID: sid, Turn: reply.Turn, Kind: telephony.Speech, Text: answers[i], Heard: true})
	}
	if err != nil {
		tb.Fatal(err)
	}
}

func TestLastWordsCanOnlyStop(t *testing.T) {
	const proof = "Maria Garcia, ZIP code 94117"
	core := sampleCore(t)
	for _, c := range []struct {
		before []string
		last   string
		counts bool
	}{
		{[]string{proof, "200 dollars"}, "yes", false},
		{[]string{"Maria Garcia"}, "9411", false},
		{nil, "I was going to", false},
		{[]string{proof}, "stop calling me", true},
		{[]string{proof}, "talk to my lawyer", true},
	} {
		sid := store.NewID()
		talk(t, core, sid, c.before...)
		// The status callback often comes before the transcript.
		if err := core.Conversations.CallProgressed(t.Context(), telephony.CallStatus{SID: sid, Status: "completed"}); err != nil {
			t.Fatal(err)
		}
		if _, err := core.Conversations.Respond(t.Context(), telephony.Input{CallSID: sid, Kind: telephony.LastWords, Text: c.last}); err != nil {
			t.Fatal(err)
		}
		call, err := store.Get(t.Context(), core.DB, func(tx *store.Tx) (store.Conversation, error) { return tx.Conversation(sid) })
		if counted := call.Turns > 1+len(c.before); err != nil || counted != c.counts {
			t.Errorf("%q: taken is %v, want %v (%v)", c.last, counted, c.counts, err)
		}
	}
}

// BenchmarkCall takes a call's first four turns on SQLite.
func BenchmarkCall(b *testing.B) {
	core := sampleCore(b)
	b.SetParallelism(8)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			talk(b, core, store.NewID(), "Maria Garcia", "94117", "What is my balance?")
		}
	})
}
