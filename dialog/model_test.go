package dialog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/settleline/settleline/policy"
)

// scripted is a model that gives some replies in turn, and then fails.
type scripted struct {
	replies  []ModelReply
	requests []ModelRequest
}

func (s *scripted) Complete(_ context.Context, r ModelRequest) (ModelReply, error) {
	if s.requests = append(s.requests, r); len(s.replies) == 0 {
		return ModelReply{}, errors.New("down")
	}
	reply := s.replies[0]
	s.replies = s.replies[1:]
	return reply, nil
}

// with takes one turn in a mode, with a model.
func (k *talk) with(mode Mode, model Model, text string) *talk {
	k.Helper()
	engine, err := NewEngine(Config{Business: "Riverbend Water", Policy: k.engine.policy, Mode: mode, Model: model})
	if err != nil {
		k.Fatal(err)
	}
	reading := engine.Understand(k.Context(), k.state, Input{Kind: Words, Text: text}, k.now)
	if k.last, err = engine.Advance(k.Context(), k.state, engine.Consult(k.Context(), k.state, reading, k.book, k.now), k.book, k.now); err != nil {
		k.Fatal(err)
	}
	k.state, k.events = k.last.State, append(k.events, k.last.Events...)
	k.Logf("> %s\n  %s\n  %v", text, k.last.Reply.Text(), k.details(ModelFellBack, ToolCalled))
	return k
}

func (k *talk) details(kinds ...EventKind) (details []string) {
	for _, e := range k.last.Events {
		if slices.Contains(kinds, e.Kind) {
			details = append(details, e.Detail)
		}
	}
	return details
}

func (k *talk) logs(want ...string) *talk {
	k.Helper()
	if got := k.details(ModelFellBack, ToolCalled); !slices.Equal(got, want) {
		k.Fatalf("the log has %q, want %q", got, want)
	}
	return k
}

func says(text string) *scripted { return &scripted{replies: []ModelReply{{Text: text}}} }

func calls(pairs ...string) *scripted {
	s := &scripted{}
	for pair := range slices.Chunk(pairs, 2) {
		s.replies = append(s.replies, ModelReply{Calls: []ToolCall{{Name: pair[0], Arguments: pair[1]}}})
	}
	return s
}

const obscure = "the cupboard is bare over here"

func TestParserIsAskedOnlyWhenTheRulesAreUnsure(t *testing.T) {
	model := &scripted{}
	k := call(t, "")
	for _, text := range []string{"Maria Garcia", "94117", "my card is 4532 0151 1283 0366", "200", "yes"} {
		k.with(Parser, model, text)
	}
	if k.linked(20000, ownPhone); len(model.requests) > 0 {
		t.Errorf("the model was asked %+v", model.requests)
	}
	call(t, "").verify().with(Parser, says(`{"action": "raise_stop", "kind": "hardship", "quote": "cupboard is bare"}`), obscure).logs().count(Held, 1)
}

func TestParsedValuesMustBeGrounded(t *testing.T) {
	const text = "zorp 300 dollars blip 150 dollars"
	thread(t, "").verify().with(Parser, says(`{"action": "propose_payment", "quote": "blip [n2]", "amount_words": "[n2] dollars"}`), text).
		logs().hears("$150.00").count(LinkAgreed, 0).say("yes").linked(15000, ownPhone)
	for reply, why := range map[string]string{
		`{"action": "propose_payment", "quote": "blip [n2]", "amount_words": "150 dollars"}`: "ungrounded",
		`{"action": "propose_payment", "quote": "blip [n2]", "amount_words": "[n3]"}`:        "ungrounded",
		`{"action": "raise_stop", "kind": "cease", "quote": "leave me alone"}`:               "ungrounded",
		`{"action": "raise_stop", "kind": "lift_hold", "quote": "blip [n2]"}`:                "not offered",
		`{"action": "confirm", "quote": "blip [n2]"}`:                                        "not offered",
		`{"action": "propose_payment", "amount_words": NaN}`:                                 "malformed",
	} {
		thread(t, "").verify().with(Parser, says(reply), text).logs("parser: "+why).count(ReadBack, 0).count(Held, 0)
	}
}

func TestModelCannotSupplyTheYes(t *testing.T) {
	thread(t, "").verify().say("200").with(Parser, says(`{"action": "propose_payment", "quote": "`+obscure+`"}`), obscure).count(LinkAgreed, 0)
}

func TestResponder(t *testing.T) {
	const warm = "Great, your current balance stands at $1,250.75. Would you prefer to pay in full today, or a different amount?"
	thread(t, "").verify().with(Responder, says(warm), "what's my balance").logs().hears(warm, "STOP")
	thread(t, "").verify().with(Responder, says("Pay or we sue. "+warm), "what's my balance").logs("responder: threat").hears("Your balance is")

	model := &scripted{}
	if thread(t, "").verify().with(Responder, model, "200").hears("$200.00"); len(model.requests) > 0 {
		t.Errorf("a read-back was offered for rewording: %+v", model.requests)
	}
}

func TestRewordingIsDroppedIfTheTurnComesOutOtherwise(t *testing.T) {
	r := &rewording{rehearsed: "Your balance is $5.00.", to: 1, text: "It stands at $5.00."}
	if got := r.apply(Reply{Parts: []Part{{Text: "Your balance is $4.00."}}}).Text(); got != "Your balance is $4.00." {
		t.Errorf("got %q", got)
	}
}

func TestAutonomousTools(t *testing.T) {
	model := calls("get_account", "{}", "propose_plan", `{"quote": "cupboard is bare"}`)
	thread(t, "").verify().with(Autonomous, model, obscure).logs("get_account: ok", "propose_plan: ok").hears("The plan is")
	if got := model.requests[1].Earlier[0].Result; !strings.Contains(got, "$1,250.75") {
		t.Errorf("get_account gave %q", got)
	}

	model = calls("get_account", "{}", "propose_plan", `{"quote": "cupboard is bare"}`, "get_time", "{}", "get_time", "{}", "get_time", "{}")
	thread(t, "").say("hi").with(Autonomous, model, obscure).
		logs("unknown_tool: not offered", "unknown_tool: not offered", "get_time: ok", "get_time: ok", "agent: too many steps").neverHears("$")
	if sent := fmt.Sprint(model.requests); strings.Contains(sent, "1,250") {
		t.Errorf("the model saw a balance before verification: %s", sent)
	}

	thread(t, "").verify().with(Autonomous, calls("withdraw_offer", `{"quote": "pay [n1]"}`), "pay 200").
		logs("withdraw_offer: already read by the rules").hears("$200.00")
}

type stalled struct{}

func (stalled) Complete(ctx context.Context, _ ModelRequest) (ModelReply, error) {
	<-ctx.Done()
	return ModelReply{}, ctx.Err()
}

func TestRulesAnswerAtTheDeadline(t *testing.T) {
	for channel, deadline := range map[policy.Channel]time.Duration{policy.Voice: 1200 * time.Millisecond, policy.SMS: 8 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			k, began := newTalk(t, Start{Channel: channel, Party: ownPhone}, "").verify(), time.Now()
			if k.with(Responder, stalled{}, obscure).logs("parser: deadline", "responder: deadline").hears("Sorry"); time.Since(began) != deadline {
				t.Errorf("%s: the turn took %v", channel, time.Since(began))
			}
		})
	}
}

func TestOperatorsPrompts(t *testing.T) {
	own := fstest.MapFS{"stops.md": {Data: []byte("Mind {business}.")}, "notes.txt": {}}
	loaded, err := loadPrompts(own, "Acme")
	if prompt := loaded.forPhase(state{}, "parse"); err != nil || !strings.Contains(prompt, "Mind Acme.") || strings.Contains(prompt, loaded["negotiate"]) {
		t.Errorf("got %q, %v", prompt, err)
	}
	if _, err := loadPrompts(fstest.MapFS{"stop.md": {}}, "Acme"); err == nil {
		t.Error("a misnamed prompt was ignored")
	}
}
