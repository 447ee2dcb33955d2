// Package dialog is the conversation: it understands what a borrower said,
// takes one step under the policy, and words the reply.
//
// Agent is the simple way in. Engine is for hosts that keep many conversations
// in a database of their own.
package dialog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

// Config describes the business that the agent speaks for.
type Config struct {
	Business string
	// Number is the phone number on which borrowers reach it, in E.164.
	Number string
	// Policy defaults to policy.Default.
	Policy *policy.Policy
	// Wording is a YAML file of lines to use in place of the built-in ones.
	Wording []byte

	// Mode defaults to Deterministic. Every other needs a Model.
	Mode  Mode
	Model Model
	// Prompts is a folder of Markdown files to use in place of the built-in ones of the same names.
	Prompts fs.FS
	// CallDeadline and TextDeadline bound a model's part in a turn, after which
	// the rules answer. They default to 1.2 s and 8 s.
	CallDeadline, TextDeadline time.Duration
}

// Engine takes turns in any number of conversations, and keeps none of them.
type Engine struct {
	policy *policy.Policy
	script *wording.Script

	mode                       Mode
	model                      Model
	prompts                    prompts
	callDeadline, textDeadline time.Duration
}

// NewEngine checks the configuration and returns an engine.
func NewEngine(cfg Config) (*Engine, error) {
	if cfg.Business == "" {
		return nil, errors.New("dialog: the business needs a name")
	}
	script, err := wording.Load(cfg.Wording, cfg.Business, cfg.Number)
	if err != nil {
		return nil, fmt.Errorf("wording: %w", err)
	}
	if cfg.Policy == nil {
		cfg.Policy = policy.Default()
	}
	e := &Engine{
		policy: cfg.Policy, script: script, mode: cmp.Or(cfg.Mode, Deterministic), model: cfg.Model,
		callDeadline: cmp.Or(cfg.CallDeadline, 1200*time.Millisecond), textDeadline: cmp.Or(cfg.TextDeadline, 8*time.Second),
	}
	switch {
	case !e.mode.valid():
		return nil, fmt.Errorf("the mode %q is not one of %v", cfg.Mode, Modes())
	case e.mode != Deterministic && e.model == nil:
		return nil, fmt.Errorf("the mode %s needs a model", cfg.Mode)
	}
	if e.prompts, err = loadPrompts(cfg.Prompts, cfg.Business); err != nil {
		return nil, fmt.Errorf("prompts: %w", err)
	}
	return e, nil
}

// Start describes a new conversation.
type Start struct {
	Channel policy.Channel
	// Party is the other end's number in E.164, or empty if it is withheld.
	Party string
	// Borrower and Account are whom the business set out to reach, if it made the first move.
	Borrower, Account string
	// After is a call that this text thread carries on.
	After *State
}

// Begin returns the state of a conversation in which nothing has been said.
func Begin(start Start) State {
	s := state{
		Version: stateVersion, Phase: phaseNew, Channel: start.Channel, Party: start.Party,
		Borrower: start.Borrower, Account: start.Account, Outbound: start.Borrower != "",
	}
	if start.After != nil {
		call := start.After.s
		s.Borrower, s.Account, s.Verified, s.Wish, s.LastAt = call.Borrower, call.Account, call.Verified, call.Wish, call.LastAt
	}
	return State{s}
}

// Input is one thing that happened at the borrower's end.
type Input struct {
	Kind InputKind
	// Text is what was said, written or keyed.
	Text string
	// Attachments counts the pictures or files that came with a text.
	Attachments int
	// Interrupted reports that a MustHear part of the last reply was not played to its end.
	Interrupted bool
}

// InputKind says what happened.
type InputKind string

// The kinds of input. A text thread has only Words.
const (
	Words   InputKind = "words"
	Keys    InputKind = "keys"
	Silence InputKind = "silence"
	// Answered and AnsweredByMachine are the first input of a call.
	Answered          InputKind = "answered"
	AnsweredByMachine InputKind = "machine"
	// Reconnected is a call that carries on after its audio was lost.
	Reconnected    InputKind = "reconnected"
	TransferFailed InputKind = "transfer_failed"
)

// Reading is what an input means in one state of a conversation.
type Reading struct {
	utterance understand.Utterance
	command   command
	// notes say what a model did, and rewording is what it would rather say.
	notes     []Event
	rewording *rewording
}

// References returns the account IDs that the turn may look up, for a host
// that has to fetch them from elsewhere first.
func (r Reading) References() []string { return r.command.References }

// Understand reads an input by rule.
func (e *Engine) Understand(_ context.Context, s State, in Input, now time.Time) Reading {
	u := understand.Parse(in.Text)
	return Reading{utterance: u, command: e.read(e.lapse(s.s, now), in, u, now)}
}

// Turn is the result of one input.
type Turn struct {
	State  State
	Events []Event
	Reply  Reply
	// Transcript is the input as it may be stored, with its digits masked.
	Transcript string
	// Summary tells staff in a sentence or two where the conversation stands.
	Summary string
}

// Consult gives the model its part in a reading, if the mode has one. It can
// take until the mode's deadline, so call it before taking any lock, with a
// book that holds none. A model's failure leaves the reading as the rules made it.
func (e *Engine) Consult(ctx context.Context, s State, r Reading, book Book, now time.Time) Reading {
	if e.mode != Deterministic {
		e.consult(ctx, e.lapse(s.s, now), &r, book, now)
	}
	return r
}

// Advance takes one turn. It changes nothing: the host stores the new state
// and applies the events together, or drops the turn.
func (e *Engine) Advance(ctx context.Context, s State, r Reading, book Book, now time.Time) (Turn, error) {
	before := e.lapse(s.s, now)
	f, err := e.gather(ctx, book, before, r.command)
	if err != nil {
		return Turn{}, err
	}
	t := e.step(before, f, r.command, now)
	for _, note := range r.notes {
		t.record(note)
	}
	return Turn{
		State: State{t.state}, Events: t.events, Reply: r.rewording.apply(e.word(t)),
		Transcript: transcript(r, t.accepted), Summary: t.summary(),
	}, nil
}

// lapse makes an idle text thread verify again. The wish survives, and gets a fresh read-back.
func (e *Engine) lapse(s state, now time.Time) state {
	if s.onCall() || s.LastAt.IsZero() || now.Sub(s.LastAt) < e.policy.Identity.TextLapse {
		return s
	}
	s.Said = nil
	if s.Verified && s.Phase != phaseNew && s.Phase != phaseClosed {
		s.Phase, s.Said = phaseName, []line{{Key: "verify_again", Owed: true}}
	}
	s.Verified, s.Told, s.Declined, s.Proposal, s.Aside = false, false, false, nil, ""
	s.Claim, s.FailedName, s.Misses, s.Stray, s.CardSeen = policy.Claim{}, "", 0, 0, false
	if now.Sub(s.LastAt) >= 24*time.Hour {
		s.Stalls, s.Guesses = 0, 0
	}
	return s
}

// today returns the start of the borrower's day.
func (e *Engine) today(s state, now time.Time) time.Time {
	var zone *time.Location
	if zones := policy.Zones(s.Zone, nil); len(zones) > 0 {
		zone = zones[0]
	}
	return midnight(now.In(cmp.Or(zone, e.policy.Region(s.Currency).Zone.Location)))
}

func midnight(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location())
}

func transcript(r Reading, accepted understand.Keep) string {
	if r.command.Card {
		accepted = 0
	}
	return r.utterance.Masked(accepted)
}
