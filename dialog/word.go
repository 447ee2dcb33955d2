package dialog

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

// Reply is what the agent says, and what then happens to a call.
type Reply struct {
	Parts []Part `json:"parts"`
	// Ends reports that a call is over, or goes to TransferTo if that is set.
	Ends       bool   `json:"ends,omitempty"`
	TransferTo string `json:"transfer_to,omitempty"`
	// Briefing is for whoever takes the transfer.
	Briefing string      `json:"briefing,omitempty"`
	Slow     bool        `json:"slow,omitempty"`
	Expect   Expectation `json:"expect,omitzero"`
}

// Part is a sentence or a few.
type Part struct {
	Text string `json:"text"`
	// MustHear marks a disclosure or a read-back. See Input.Interrupted.
	MustHear bool `json:"must_hear,omitempty"`
	// Fixed marks words that say nothing of this borrower, so their audio may be kept.
	Fixed bool `json:"fixed,omitempty"`
}

// Text returns the whole reply. If it is empty, nothing is to be sent.
func (r Reply) Text() string {
	texts := make([]string, len(r.Parts))
	for i, part := range r.Parts {
		texts[i] = part.Text
	}
	return strings.Join(texts, " ")
}

// word turns lines into words. Lines are all it reads of the turn's facts, so
// it cannot say what the step did not release.
func (e *Engine) word(t *turn) Reply {
	reply := Reply{Ends: t.Phase == phaseClosed, Slow: t.Slow}
	if t.onCall() && !reply.Ends {
		reply.Expect = expectation(t.state)
	}
	if t.Transfer {
		reply.TransferTo, reply.Briefing = e.policy.Staff.TransferNumber, t.briefing()
	}
	lines := slices.Concat(t.lines, t.question)
	if t.mute || len(lines) == 0 {
		return reply
	}
	if !t.onCall() && !t.bare {
		lines = append(lines, line{Key: "opt_out"})
	}
	for _, l := range lines {
		reply.Parts = append(reply.Parts, Part{Text: t.phrase(l.Key, l.Vars), MustHear: l.MustHear, Fixed: l.Common || len(l.Vars) == 0})
	}
	return reply
}

// FixedPhrases returns what is said the same way on every call, to be
// synthesized ahead of time. The commonest come first.
func (e *Engine) FixedPhrases() []string {
	region := e.policy.Region("")
	lines := []line{{Key: "greeting"}, {Key: "ask_name"}, {Key: "thanks"}}
	lines = append(lines, factorQuestion(e.script.Spoken, region, region.Factors)...)
	for _, key := range []string{"verified", "ask_amount", "all_right", "ask_confirm", "link_sent", "ask_more", "goodbye", "introduction", "miss"} {
		lines = append(lines, line{Key: key})
	}
	var phrases []string
	for _, l := range lines {
		phrases = append(phrases, e.script.Spoken(l.Key, l.Vars))
	}
	for _, phrase := range e.script.Fixed() {
		if !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

type phraser func(key string, vars wording.Vars) string

func (t *turn) phrase(key string, vars wording.Vars) string {
	if t.onCall() {
		return t.script.Spoken(key, vars)
	}
	return t.script.Written(key, vars)
}

func (t *turn) money(m policy.Money) string {
	if t.onCall() {
		return wording.SpokenMoney(m)
	}
	return m.String()
}

func (t *turn) day(day time.Time) string { return wording.Day(day, t.today) }

func (t *turn) digits(number string) string {
	if t.onCall() {
		return wording.SpokenDigits(number)
	}
	return number
}

// summary is for staff, so it is not in the wording file. It names nobody.
func (t *turn) summary() string {
	who := "Not identified."
	switch {
	case t.account() != nil:
		who = fmt.Sprintf("Verified for account %s, with a balance of %s.", t.Account, t.money(t.account().Balance))
	case t.Verified:
		who = "Verified."
	case t.borrower != nil:
		who = "Not verified."
	}
	if t.Agreed != "" {
		who += " " + t.Agreed
	}
	if t.Outcome == "" {
		return who
	}
	return who + " Outcome: " + strings.ReplaceAll(t.Outcome, "_", " ") + "."
}

func (t *turn) briefing() string {
	who := "A caller who is not verified."
	if t.Verified {
		who = t.borrower.Name + " is on the line."
	}
	for _, e := range t.events {
		if e.Kind == CaseOpened {
			who += " Matter: " + strings.ReplaceAll(e.Detail, "_", " ") + "."
		}
	}
	summary, _, _ := strings.Cut(t.summary(), " Outcome:")
	if t.Verified {
		return who + " " + summary
	}
	return who
}
