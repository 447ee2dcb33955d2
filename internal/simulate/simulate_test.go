package simulate_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/simulate"
	"github.com/settleline/settleline/internal/store"
)

var (
	days      = flag.Int("days", 14, "days to simulate")
	borrowers = flag.Int("borrowers", 48, "borrowers to simulate")
	strategy  = flag.String("strategy", "planner", "the strategy to audit")
)

func TestSimulationBreaksNoRule(t *testing.T) {
	result, err := simulate.Run(t.Context(), simulate.Options{Days: *days, Borrowers: *borrowers, Seed: 1, Strategy: *strategy})
	if err != nil {
		t.Fatal(err)
	}
	for _, breach := range audit(result.Book, result.Events) {
		t.Error(breach)
	}
	happened := map[string]int{}
	for _, e := range result.Events {
		happened[e.Kind]++
	}
	for _, kind := range []string{"send_sent", "verified", "promise_kept", "payment_received", "held", "opted_out", "callback_booked"} {
		if happened[kind] == 0 {
			t.Errorf("no %s happened, so the audit shows little", kind)
		}
	}
	if happened["not_understood"]+happened["verification_failed"] > 0 {
		t.Error("the borrowers' words no longer fit the dialog")
	}
	t.Logf("%d events: %v", len(result.Events), happened)
	t.Run("and the audit can fail", func(t *testing.T) { plantBreaches(t, result) })
	result.Book, result.Events = nil, nil
	t.Logf("%+v", result)
}

// plantBreaches spoils the real log in each way that the audit claims to notice.
func plantBreaches(t *testing.T, result simulate.Result) {
	spoil := func(rule string, change func(store.Event) []store.Event) {
		var spoilt []store.Event
		for _, e := range result.Events {
			spoilt = append(spoilt, change(e)...)
		}
		if !slices.ContainsFunc(audit(result.Book, spoilt), func(b string) bool { return strings.HasPrefix(b, rule+":") }) {
			t.Errorf("a breach of %q went unnoticed", rule)
		}
	}
	after := func(kind string, planted store.Event, times int) func(store.Event) []store.Event {
		return func(e store.Event) []store.Event {
			if planted.At, planted.BorrowerID = e.At, e.BorrowerID; e.Kind != kind {
				return []store.Event{e}
			}
			return append([]store.Event{e}, slices.Repeat([]store.Event{planted}, times)...)
		}
	}
	call := store.Event{Kind: "send_sent", Channel: "voice", Detail: "outreach"}
	text, fortune := call, store.Event{Kind: "payment_received"}
	text.Channel, fortune.Amount.Minor = "sms", 1e9
	spoil("hours", func(e store.Event) []store.Event { e.At = e.At.Add(-3 * time.Hour); return []store.Event{e} })
	spoil("hold", after("held", call, 1))
	spoil("revoked", after("opted_out", text, 1))
	spoil("opt-out", after("send_sent", store.Event{Kind: "opted_out", Detail: "sms"}, 1))
	spoil("cooldown", after("send_sent", store.Event{Kind: "borrower_reached", Channel: "voice"}, 1))
	spoil("unverified", after("send_sent", store.Event{Kind: "balance_told", ConversationID: "unproved"}, 1))
	spoil("overpaid", after("send_sent", fortune, 1))
	spoil("nothing owed", after("send_sent", fortune, 1))
	for _, rule := range []string{"consent", "seven in seven", "own caps", "Massachusetts", "Washington", "DC", "New York City"} {
		spoil(rule, after("send_sent", call, 8))
	}
}

func TestASeedFixesTheResult(t *testing.T) {
	var results []string
	for _, seed := range []uint64{1, 1, 2} {
		r, err := simulate.Run(t.Context(), simulate.Options{Days: 2, Borrowers: 12, Seed: seed, Strategy: "call-everyone"})
		if err != nil || r.Texts+r.Emails > 0 {
			t.Fatalf("got %d texts, %d emails and %v", r.Texts, r.Emails, err)
		}
		results = append(results, fmt.Sprint(r.Calls, r.Net, len(r.Events)))
	}
	if results[0] != results[1] || results[0] == results[2] {
		t.Errorf("seeds 1, 1 and 2 gave %q", results)
	}
}
