// Package understand reads what a borrower said or typed, by rule.
//
// [Parse] cuts text into tokens once. Each method of [Utterance] is then a small
// grammar over those tokens, or a search for the phrases in the data folder.
// Nothing here reads a clock or knows which question was asked: the dialog
// calls the methods that suit its state.
package understand

import (
	"slices"
	"strings"
)

// maxText is how many bytes Parse reads: more than the longest text message.
const maxText = 6400

// Status says how a search for one kind of fact went.
type Status int

// The outcomes of a search. Only Found carries a value that may be acted on.
const (
	Absent     Status = iota // nothing of the kind was said
	Found                    // there is one clear reading
	Unfinished               // a beginning was said: "May fourteenth"
	Ambiguous                // there are several readings: "one fifty"
	Impossible               // it is well formed and cannot be: February 30
)

func (s Status) String() string {
	return [...]string{"absent", "found", "unfinished", "ambiguous", "impossible"}[s]
}

// Locale holds the conventions that change a reading.
type Locale struct {
	DayFirst bool // 05/06 is the fifth of June
}

// Utterance is one turn of a borrower's. The zero value is silence.
type Utterance struct {
	text    string
	cut     bool // text went on past maxText
	tokens  tokens
	intents []Intent
}

// Parse reads text. It ignores whatever lies past the first 6,400 bytes, and our own words where a reaction quotes them.
func Parse(text string) Utterance {
	u := Utterance{text: text}
	if len(text) > maxText {
		u.text, u.cut = strings.ToValidUTF8(text[:maxText], ""), true
	}
	verb, rest := cutReaction(u.text)
	u.text, u.tokens = rest, joinNumbers(tokenize(rest).readYa())
	if u.intents = findIntents(u.tokens); verb != "" && len(u.tokens) == 0 {
		u.text, u.intents = verb, []Intent{Reaction}
	}
	return u
}

// Words returns the words in lower case, with contractions and shorthand written out.
func (u Utterance) Words() []string {
	var words []string
	for _, t := range u.tokens {
		words = append(words, strings.Fields(t.text)...)
	}
	return words
}

// Trailing reports whether the utterance stops in the middle of a thought.
func (u Utterance) Trailing() bool {
	if strings.HasSuffix(strings.TrimSpace(u.text), "?") {
		return false
	}
	return slices.ContainsFunc(phrases("trailing").find(u.tokens), func(s span) bool {
		return s.to == len(u.tokens)
	})
}

// span is the tokens from one index up to, and not including, another.
type span struct{ from, to int }

func (s span) holds(i int) bool     { return s.from <= i && i < s.to }
func (s span) overlaps(o span) bool { return s.from < o.to && o.from < s.to }

type spans []span

func (ss spans) hold(i int) bool {
	return slices.ContainsFunc(ss, func(s span) bool { return s.holds(i) })
}

func (ss spans) overlap(o span) bool { return slices.ContainsFunc(ss, o.overlaps) }

// reading is one value that a grammar found, and where.
type reading[T comparable] struct {
	span
	value  T
	status Status
}

// settle chooses among readings in the order they were said. A repeat changes
// nothing, a correction replaces what came before, and any other difference
// makes the result Ambiguous.
func settle[T comparable](ts tokens, readings []reading[T]) reading[T] {
	if len(readings) == 0 {
		return reading[T]{}
	}
	best := readings[0]
	for i, r := range readings[1:] {
		switch {
		case ts.corrects(readings[i].to, r.from):
			best = r
		case r.value != best.value:
			best.status = Ambiguous
		}
	}
	return best
}

// corrects reports whether the speaker takes something back between two indexes.
func (ts tokens) corrects(from, to int) bool {
	return from < to && phrases("correction").in(ts[from:to])
}

// denies reports whether the value that starts at i is ruled out: "not 500", "I can't do Friday".
func (ts tokens) denies(i int) bool {
	return !ts.at(i).opens && phrases("denial").endsAt(ts, i)
}
