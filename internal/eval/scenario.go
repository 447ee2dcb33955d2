// Package eval holds scripted conversations with the real server over every
// transport, and reports how the agent did.
package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/policy"
)

// Scenario is what a borrower does, on any transport, and what must come of it.
type Scenario struct {
	Name  string `yaml:"name"`
	About string `yaml:"about"`
	// Group is the name of its file.
	Group string `yaml:"-"`
	// Only lists its transports, if it makes no sense on some.
	Only []fixture.Transport `yaml:"only"`
	// Recovery marks one in which something goes wrong and must be put right.
	Recovery bool `yaml:"recovery"`
	// Sample is the transport on which the manual shows it, if it does.
	Sample fixture.Transport `yaml:"sample"`

	// Account is an ID in the sample book or in Book.
	Account string        `yaml:"account"`
	Book    []book.Record `yaml:"book"`
	// From is "stranger", "withheld" or a number. The default is the account's own.
	From     string           `yaml:"from"`
	Outbound bool             `yaml:"outbound"`
	Clock    time.Time        `yaml:"clock"`
	Policy   fixture.Document `yaml:"policy"`
	Holds    []policy.Hold    `yaml:"holds"`
	OptOuts  []policy.Channel `yaml:"opt_outs"`
	// Verified opens with the name and the postal code.
	Verified bool `yaml:"verified"`

	Turns  []Turn  `yaml:"turns"`
	Expect Outcome `yaml:"expect"`
}

// Turn is an input, in which Say and Press become a text on SMS, and what must follow it.
type Turn struct {
	fixture.Input `yaml:",inline"`
	Reaction      `yaml:",inline"`
	Wait          time.Duration       `yaml:"wait"`
	Only          []fixture.Transport `yaml:"only"`
}

// UnmarshalYAML lets a turn be just its words. This form of the method keeps the decoder's refusal of unknown keys.
func (t *Turn) UnmarshalYAML(decode func(any) error) error {
	if decode(&t.Say) == nil {
		return nil
	}
	type fields Turn
	return decode((*fields)(t))
}

const (
	defaultAccount = "ACC2001"
	strangerPhone  = "+14155550199"
	// turnGap is how far the clock moves between turns.
	turnGap = 10 * time.Second
)

// defaultClock is a Tuesday, inside both staffed hours and calling hours.
func defaultClock() time.Time { return time.Date(2026, time.December, 8, 18, 0, 0, 0, time.UTC) }

func runsOn(only []fixture.Transport, transport fixture.Transport) bool {
	return len(only) == 0 || slices.Contains(only, transport)
}

// script is a scenario on one transport. It has a reaction for each of the fixture's turns.
type script struct {
	fixture.Fixture
	reactions []Reaction
}

func (s Scenario) script(sample []book.Record, transport fixture.Transport) (script, error) {
	accounts, err := s.accounts(sample)
	if err != nil {
		return script{}, err
	}
	own := accounts[0]
	f := fixture.Fixture{Version: fixture.Version, Transport: transport, Direction: fixture.Inbound, World: fixture.World{
		Business: app.SampleBusiness, Number: app.SampleNumber, Clock: cmp.Or(s.Clock, defaultClock()), Policy: s.Policy,
		Accounts: accounts, Holds: map[string][]policy.Hold{own.AccountID: s.Holds}, OptOuts: s.OptOuts,
	}}
	if s.Outbound {
		f.Direction = fixture.Outbound
	}
	named := map[string]string{"own": own.Phone, "stranger": strangerPhone, "withheld": ""}
	phone := func(from string) string {
		if number, ok := named[from]; ok {
			return number
		}
		return from
	}
	f.Phone = phone(cmp.Or(s.From, "own"))

	var reactions []Reaction
	var at time.Duration
	for _, turn := range slices.Concat(s.opening(own), s.Turns) {
		if runsOn(turn.Only, transport) {
			in := s.adapt(turn.Input, transport)
			at += turn.Wait
			in.At, in.From, at = at, phone(in.From), at+turnGap
			f.Turns, reactions = append(f.Turns, fixture.Turn{Input: in}), append(reactions, turn.Reaction)
		}
	}
	return script{f, reactions}, f.Check()
}

// accounts returns the scenario's account, then the others of its borrower or its book.
func (s Scenario) accounts(sample []book.Record) ([]book.Record, error) {
	known, id := sample, cmp.Or(s.Account, defaultAccount)
	if len(s.Book) > 0 {
		known, id = s.Book, cmp.Or(s.Account, s.Book[0].AccountID)
	}
	at := slices.IndexFunc(known, func(r book.Record) bool { return r.AccountID == id })
	if at < 0 {
		return nil, fmt.Errorf("its book has no account %q", id)
	}
	return append([]book.Record{known[at]}, slices.DeleteFunc(slices.Clone(known), func(r book.Record) bool {
		return r.AccountID == id || len(s.Book) == 0 && r.BorrowerID() != known[at].BorrowerID()
	})...), nil
}

func (s Scenario) opening(own book.Record) (turns []Turn) {
	if len(s.Turns) == 0 || s.Turns[0].Do != fixture.Connect && s.Turns[0].Do != fixture.Voicemail {
		turns = append(turns, Turn{Input: fixture.Input{Do: fixture.Connect}})
	}
	if s.Verified {
		turns = append(turns, Turn{Input: fixture.Input{Say: own.Name}},
			Turn{Input: fixture.Input{Say: own.PostalCode}, Reaction: Reaction{Events: []string{"verified"}}})
	}
	return turns
}

func (s Scenario) adapt(in fixture.Input, transport fixture.Transport) fixture.Input {
	if transport != fixture.SMS {
		return in
	}
	if in.Do == fixture.Connect && !s.Outbound {
		in.Do, in.Text = "", "Hi"
	}
	in.Text, in.Say, in.Press = in.Text+in.Say+in.Press, "", ""
	return in
}

func (s Scenario) check(sample []book.Record) error {
	if s.Name == "" {
		return errors.New("it has no name")
	}
	listed := slices.Clone(s.Only)
	for _, turn := range s.Turns {
		listed = append(listed, turn.Only...)
	}
	for _, transport := range listed {
		if !slices.Contains(fixture.Transports(), transport) {
			return fmt.Errorf("only has %q, which is not one of %v", transport, fixture.Transports())
		}
	}
	for _, transport := range fixture.Transports() {
		if _, err := s.script(sample, transport); err != nil && runsOn(s.Only, transport) {
			return fmt.Errorf("on %s: %w", transport, err)
		}
	}
	return nil
}
