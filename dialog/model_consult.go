package dialog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/dialog/internal/understand"
)

// consultation is a model's part in one turn. It happens before the lock is
// taken, and all that it can change is the command and the wording.
type consultation struct {
	*Engine
	book    Book
	state   state
	now     time.Time
	reading *Reading
	// said is the input as the model sees it.
	said understand.Slotted
	// unsure reports that the rules made little of the input.
	unsure bool
}

const (
	// shortInput is the most words that the rules are taken to have read in full.
	shortInput = 8
	// longestInput is the most bytes that are put to a model.
	longestInput = 2000
)

func (e *Engine) consult(ctx context.Context, s state, r *Reading, book Book, now time.Time) {
	deadline := e.textDeadline
	if s.onCall() {
		deadline = e.callDeadline
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()

	k := &consultation{Engine: e, book: book, state: s, now: now, reading: r, said: hideIdentity(s, r.utterance)}
	k.unsure = k.rulesAreUnsure()
	switch {
	case k.forRulesAlone():
	case e.mode == Autonomous:
		k.act(ctx)
	case k.unsure:
		k.parse(ctx)
	}
	if e.mode == Responder {
		k.reword(ctx)
	}
}

// hideIdentity takes out every number, and before verification anything that may be a name.
func hideIdentity(s state, u understand.Utterance) understand.Slotted {
	said := u.Slots()
	if name, _ := u.Name(); !s.Verified || u.Introduces() {
		for word := range strings.FieldsSeq(name) {
			said.Text = strings.ReplaceAll(said.Text, word, "[name]")
		}
	}
	return said
}

// forRulesAlone reports whether the input must not reach a model: identity, cards, keys and stops.
func (k *consultation) forRulesAlone() bool {
	c, u := k.reading.command, k.reading.utterance
	stops := slices.ContainsFunc(stopRules, func(r stopRule) bool { return c.has(r.intent) })
	identity := !k.state.Verified && (c.offersProof() || c.Fault != "" || u.OnlyDigits())
	return c.Kind != Words || c.Card || stops || identity || k.state.Aside == asideReason || c.has(understand.AutoReply) ||
		len(u.Words()) == 0 || len(k.said.Text) > longestInput || k.state.Stalls > mostStalls
}

func (k *consultation) rulesAreUnsure() bool {
	c := k.reading.command
	if c.Amount != nil && c.Amount.Alternative != 0 && len(k.said.Numbers) > 1 {
		return true // several sums, of which one may be the offer
	}
	pleasantries := []understand.Intent{understand.Greeting, understand.Thanks, understand.Help, understand.DontKnow}
	matter := slices.ContainsFunc(c.Intents, func(i understand.Intent) bool { return !slices.Contains(pleasantries, i) })
	value := c.Amount != nil || !c.Day.IsZero() || c.Hour != 0 || c.Choice != 0 || c.Phone != "" || c.Question != nil || c.Fault != "" ||
		c.wishesToPay() || len(c.References) > 0 && k.state.Phase == phaseChoose
	if matter || value {
		return false
	}
	return len(c.Intents) == 0 && !c.Yes && !c.No || len(k.reading.utterance.Words()) > shortInput
}

// situation is all that a model is told of the conversation.
func (k *consultation) situation() string {
	question := string(k.state.Phase)
	if k.state.Aside != "" {
		question = string(k.state.Aside)
	}
	text, _ := json.Marshal(k.said.Text) // a string always marshals
	return fmt.Sprintf("Channel: %s\nVerified: %t\nThe agent last asked about: %s\nThe borrower said: %s", k.state.Channel, k.state.Verified, question, text)
}

// complete makes one request. It reports false, and notes why, if the rules must answer instead.
func (k *consultation) complete(ctx context.Context, stage string, request ModelRequest) (ModelReply, bool) {
	reply, err := k.model.Complete(ctx, request)
	if reply.Tokens != (Tokens{}) || err == nil {
		k.note(Event{Kind: ModelAsked, Detail: stage, Tokens: reply.Tokens})
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		k.fallBack(stage, "deadline")
	case err != nil:
		k.fallBack(stage, "unavailable")
	}
	return reply, err == nil
}

func (k *consultation) note(e Event) { k.reading.notes = append(k.reading.notes, e) }

func (k *consultation) fallBack(stage, reason string) {
	k.note(Event{Kind: ModelFellBack, Detail: stage + ": " + reason})
}

// rehearse takes the turn as it now stands, and commits nothing.
func (k *consultation) rehearse(ctx context.Context) (*turn, error) {
	f, err := k.gather(ctx, k.book, k.state, k.reading.command)
	if err != nil {
		return nil, err
	}
	return k.step(k.state, f, k.reading.command, k.now), nil
}

// parse has the model choose one action, under a JSON schema.
func (k *consultation) parse(ctx context.Context) {
	offered := k.actions()
	menu := make([]string, len(offered))
	for i, a := range offered {
		menu[i] = fmt.Sprintf("- %s: %s", a.name, a.description)
	}
	reply, ok := k.complete(ctx, "parser", ModelRequest{
		System: k.prompts.forPhase(k.state, "parse") + "\n\nActions:\n" + strings.Join(menu, "\n"), User: k.situation(), Schema: choiceSchema(offered),
	})
	if !ok {
		return
	}
	var choice arguments
	if err := json.Unmarshal([]byte(reply.Text), &choice); err != nil {
		k.fallBack("parser", "malformed")
	} else if choice.Action != noAction {
		if err := k.apply(choice.Action, choice); err != nil {
			k.fallBack("parser", err.Error())
		}
	}
}
