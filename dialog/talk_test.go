package dialog

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/policy"
)

const (
	ownPhone      = "+14155550110"
	strangerPhone = "+14155550199"
)

// tuesday is 11:00 in California and 14:00 in New York.
var tuesday = time.Date(2027, time.March, 2, 19, 0, 0, 0, time.UTC)

func dollars(minor int64) policy.Money { return policy.Money{Minor: minor, Currency: "USD"} }

func maria() Borrower {
	return Borrower{
		ID: "maria", Name: "Maria Garcia", Phones: []string{ownPhone}, Zone: "America/Los_Angeles",
		Factors:  map[policy.Factor][]string{policy.BirthDate: {"1985-03-04"}, policy.Last4: {"6789"}, policy.PostalCode: {"94117"}},
		Accounts: []Account{{ID: "ACC2001", Description: "Water service", Balance: dollars(125075)}},
	}
}

// talk is one conversation under test. Its state goes through JSON between turns, as a host's would.
type talk struct {
	*testing.T
	engine *Engine
	book   *memoryBook
	state  State
	now    time.Time
	last   Turn
	events []Event
}

func newEngine(t testing.TB, rules string) *Engine {
	t.Helper()
	p, err := policy.Parse([]byte(rules))
	if err != nil {
		t.Fatal(err)
	}
	engine, err := NewEngine(Config{Business: "Riverbend Water", Number: "+14155550100", Policy: p})
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func newTalk(t *testing.T, start Start, rules string, borrowers ...Borrower) *talk {
	t.Helper()
	if len(borrowers) == 0 {
		borrowers = []Borrower{maria()}
	}
	engine := newEngine(t, rules)
	k := &talk{T: t, engine: engine, book: &memoryBook{contact: engine.policy.Contact, borrowers: borrowers}, state: Begin(start), now: tuesday}
	if start.Channel == policy.Voice {
		k.input(Input{Kind: Answered})
	}
	return k
}

func call(t *testing.T, rules string, borrowers ...Borrower) *talk {
	return newTalk(t, Start{Channel: policy.Voice, Party: ownPhone}, rules, borrowers...)
}

func thread(t *testing.T, rules string, borrowers ...Borrower) *talk {
	return newTalk(t, Start{Channel: policy.SMS, Party: ownPhone}, rules, borrowers...)
}

func (k *talk) input(in Input) *talk {
	k.Helper()
	var err error
	if k.last, err = k.engine.Advance(k.Context(), k.state, k.engine.Understand(k.Context(), k.state, in, k.now), k.book, k.now); err != nil {
		k.Fatal(err)
	}
	stored, err := json.Marshal(k.last.State)
	if err != nil {
		k.Fatal(err)
	}
	if err := json.Unmarshal(stored, &k.state); err != nil {
		k.Fatal(err)
	}
	for _, e := range k.last.Events {
		k.book.apply(e, k.now)
	}
	k.events = append(k.events, k.last.Events...)
	k.Logf("> %s %s\n  %s", in.Kind, in.Text, k.last.Reply.Text())
	return k
}

func (k *talk) say(texts ...string) *talk {
	k.Helper()
	for _, text := range texts {
		k.input(Input{Kind: Words, Text: text})
	}
	return k
}

func (k *talk) press(keys ...string) *talk {
	k.Helper()
	for _, pressed := range keys {
		k.input(Input{Kind: Keys, Text: pressed})
	}
	return k
}

func (k *talk) verify() *talk {
	k.Helper()
	return k.say("This is Maria Garcia", "94117").hears("verified")
}

func (k *talk) hears(phrases ...string) *talk {
	k.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(k.last.Reply.Text(), phrase) {
			k.Fatalf("the reply lacks %q", phrase)
		}
	}
	return k
}

func (k *talk) neverHears(phrase string) *talk {
	k.Helper()
	if strings.Contains(k.last.Reply.Text(), phrase) {
		k.Fatalf("the reply has %q", phrase)
	}
	return k
}

func (k *talk) all(kind EventKind) []Event {
	return slices.DeleteFunc(slices.Clone(k.events), func(e Event) bool { return e.Kind != kind })
}

func (k *talk) count(kind EventKind, want int) *talk {
	k.Helper()
	if got := k.all(kind); len(got) != want {
		k.Fatalf("%s events: got %v, want %d", kind, got, want)
	}
	return k
}

func (k *talk) linked(minor int64, to string) *talk {
	k.Helper()
	links := k.all(LinkAgreed)
	if len(links) == 0 || links[len(links)-1].Amount.Minor != minor || links[len(links)-1].To != to {
		k.Fatalf("links: got %v, want the last for %d to %s", links, minor, to)
	}
	return k
}

func (k *talk) ended(outcome string) *talk {
	k.Helper()
	if !k.last.Reply.Ends || k.state.Outcome() != outcome {
		k.Fatalf("got ends=%t and outcome %s, want the end with %s", k.last.Reply.Ends, k.state.Outcome(), outcome)
	}
	return k
}
