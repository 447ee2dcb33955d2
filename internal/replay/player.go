// Package replay plays fixtures at the real server through the stand-in Twilio,
// and says where the result differs or breaks a safety rule.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/conversation"
	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/llm"
	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

const (
	// turnLimit is far longer than any turn takes, even in real time with a minute's silence.
	turnLimit = 2 * time.Minute
	// unreachableHandset is Twilio's error for a phone that is switched off.
	unreachableHandset = 30003
)

// Step is what one turn of a fixture came to.
type Step struct {
	fixture.Output
	// Heard is all that reached the borrower's ear, even of a reply that was cut off.
	Heard string `json:"heard,omitempty"`
	// Briefing is what staff were told on a transfer.
	Briefing string `json:"briefing,omitempty"`
	// State and Events are the dialog's.
	State  string   `json:"state,omitempty"`
	Events []string `json:"events,omitempty"`
	// Verified reports that the borrower stood verified once the turn was over.
	Verified bool          `json:"verified,omitempty"`
	Took     time.Duration `json:"took"`
}

// Run is one playing of a fixture.
type Run struct {
	Steps []Step `json:"steps"`
	// Faults is what Twilio would have rejected, and why the run stopped short if it did.
	Faults []string `json:"faults,omitempty"`
	// Notes is how a demo differs from the fixture's own world.
	Notes []string `json:"notes,omitempty"`
}

// stage is a server and the stand-in Twilio in front of it.
type stage struct {
	core   *app.Core
	twilio *twilio.Twilio
	// pages serves the payment page.
	pages http.Handler
	// setClock is nil where the server keeps its own time.
	setClock func(time.Time)
	// model, if set, plays the replies that each turn recorded.
	model *llm.Tape
	// legible reports that the stand-in can read the agent's audio.
	legible bool
}

// player is the borrower of one run.
type player struct {
	stage
	fixture.Fixture
	call *twilio.Call
	// callTurns is how many of the call's stored turns have been taken into steps.
	callTurns int
	// talkedOver reports that the last reply was left playing, to be interrupted.
	talkedOver bool
	delivered  map[string]bool
	links      []string
}

func (s stage) play(ctx context.Context, f fixture.Fixture) Run {
	p := &player{stage: s, Fixture: f, delivered: map[string]bool{}}
	earlier := len(s.twilio.Faults())
	var run Run
	for i, turn := range f.Turns {
		next := slices.IndexFunc(f.Turns[i+1:], func(t fixture.Turn) bool { return t.Do != fixture.Pay })
		if s.model != nil {
			s.model.Load(turn.Model)
		}
		step, err := p.take(ctx, turn.Input, next >= 0 && f.Turns[i+1+next].Mark == fixture.Interrupted)
		if err != nil {
			run.Faults = append(run.Faults, fmt.Sprintf("turn %d could not be played: %v", i+1, err))
			break
		}
		run.Steps = append(run.Steps, step)
	}
	if err := p.hangUp(context.WithoutCancel(ctx)); err != nil {
		run.Faults = append(run.Faults, err.Error())
	}
	for _, fault := range s.twilio.Faults()[earlier:] {
		run.Faults = append(run.Faults, fault.Error())
	}
	return run
}

// take plays one input. With cutShort the reply is left playing, for the next to interrupt.
func (p *player) take(ctx context.Context, in fixture.Input, cutShort bool) (step Step, err error) {
	ctx, cancel := context.WithTimeout(ctx, turnLimit)
	defer cancel()
	p.Phone = cmp.Or(in.From, p.Phone)
	if p.setClock != nil {
		p.setClock(p.Clock.Add(in.At))
	}
	if in.Undelivered {
		p.twilio.UndeliverNext(unreachableHandset)
	}
	began := time.Now()
	switch {
	case in.Do == fixture.Pay || in.Do == fixture.PayFirst:
		step.Payment, err = p.pay(ctx, in)
	case in.Do == fixture.HangUp:
		err = p.hangUp(ctx)
	case in.Text != "" || in.Media > 0:
		err = p.text(ctx, in, &step)
	case in.Do == fixture.Connect && p.Transport == fixture.SMS:
		err = p.reach(ctx, policy.SMS)
	default:
		err = p.speak(ctx, in, cutShort, &step)
	}
	if err != nil {
		return step, err
	}
	step.Took, step.Agent = time.Since(began), fixture.Normalise(step.Agent)
	step.Sent, err = p.collectTexts(ctx)
	return step, err
}

func (p *player) phone() *twilio.Phone { return p.twilio.Phone(cmp.Or(p.Phone, twilio.Withheld)) }

// reach has the agent make the first move, if the fixture is outbound.
func (p *player) reach(ctx context.Context, channel policy.Channel) error {
	if p.Direction != fixture.Outbound {
		return nil
	}
	_, err := p.core.Contact.Reach(ctx, p.Accounts[0].AccountID, channel)
	return err
}

func (p *player) text(ctx context.Context, in fixture.Input, step *Step) (err error) {
	at := len(p.phone().Thread())
	if step.Agent, err = p.phone().Text(ctx, in.Text, slices.Repeat([]string{"image/jpeg"}, in.Media)...); err != nil {
		return err
	}
	sid := p.phone().Thread()[at].SID
	return p.core.DB.Read(ctx, func(tx *store.Tx) error {
		turn, err := tx.TurnOfText(sid)
		if errors.Is(err, store.ErrNotFound) {
			return nil // a keyword is no turn of the dialog
		} else if err != nil {
			return err
		}
		_, err = explain(tx, []store.Turn{turn}, step)
		return err
	})
}

// explain adds the state and events of some stored turns to a step, and returns their replies.
func explain(tx *store.Tx, turns []store.Turn, step *Step) (string, error) {
	var words []string
	for _, turn := range turns {
		reply, replyErr := conversation.ReplyOf(turn)
		events, eventsErr := tx.EventsOf(turn.ConversationID)
		c, err := tx.Conversation(turn.ConversationID)
		if err := errors.Join(replyErr, eventsErr, err); err != nil {
			return "", err
		}
		words, step.State, step.Verified = append(words, reply.Text()), turn.StateAfter, c.Verified
		for _, e := range events {
			if e.Turn == turn.Number {
				step.Events = append(step.Events, describe(e))
			}
		}
	}
	return strings.Join(words, " "), nil
}

// describe gives an event's kind, detail and amount, as in "read_back payment 150.00".
func describe(e store.Event) string {
	words := strings.Fields(e.Kind + " " + e.Detail)
	if e.Amount.Currency != "" {
		words = append(words, e.Amount.Decimal())
	}
	return strings.Join(words, " ")
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
