package understand

import (
	"cmp"
	"slices"
	"strings"
)

// Words that stand for a kind of token in a pattern.
const (
	anyNumber = "#"
	anyName   = "~" // a capitalised word that the data does not know
)

// wildcard returns the word that stands for the token's kind, if any does.
func (t token) wildcard() string {
	switch {
	case t.number():
		return anyNumber
	case t.capital && !t.everyday():
		return anyName
	}
	return ""
}

// choice is a set of alternatives: each first word, with what may follow it.
type choice map[string][][]string

func (c choice) hasWord(word string) bool {
	return slices.ContainsFunc(c[word], func(rest []string) bool { return len(rest) == 0 })
}

// step is one part of a pattern: a choice, or a gap of up to so many tokens.
type step struct {
	choice   choice
	optional bool
	gap      int
}

const (
	shortGap = 3  // "*": stays inside a clause and crosses no negation
	longGap  = 10 // "**": crosses anything
)

// pattern is one line of a phrase set.
type pattern struct {
	steps     []step
	exception bool   // cancels the matches it overlaps
	before    string // "^" for the start of the utterance, "<" of a clause
	after     string // "$" for the end of the utterance, ">" of a clause
}

func (v *vocabulary) compile(line string) *pattern {
	p := &pattern{}
	for _, field := range strings.Fields(line) {
		switch field {
		case "!":
			p.exception = true
		case "^", "<":
			p.before = field
		case "$", ">":
			p.after = field
		case "*":
			p.steps = append(p.steps, step{gap: shortGap})
		case "**":
			p.steps = append(p.steps, step{gap: longGap})
		default:
			s := step{choice: choice{}}
			field, s.optional = strings.CutSuffix(field, "?")
			v.addChoices(s.choice, strings.Split(field, "|"))
			p.steps = append(p.steps, s)
		}
	}
	return p
}

// match returns where the pattern's longest match from token i ends, or -1.
func (p *pattern) match(ts tokens, i int) int {
	if p.before != "" && !ts.atEdge(i, -1, p.before == "<") {
		return -1
	}
	return p.matchFrom(ts, 0, i, i)
}

// matchFrom matches steps from n on at token i. Only a token at free may open a clause.
func (p *pattern) matchFrom(ts tokens, n, i, free int) int {
	if n == len(p.steps) {
		if p.after != "" && !ts.atEdge(i-1, 1, p.after == ">") {
			return -1
		}
		return i
	}
	s, end := p.steps[n], -1
	if s.gap > 0 {
		return p.matchGap(ts, n, i)
	}
	if s.optional {
		end = p.matchFrom(ts, n+1, i, free)
	}
	if i >= len(ts) || i != free && ts.breaks(i) {
		return end
	}
	if (s.choice[anyNumber] != nil || s.choice[anyName] != nil) && s.choice[ts[i].wildcard()] != nil {
		end = max(end, p.matchFrom(ts, n+1, i+1, free))
	}
	for _, rest := range s.choice[ts[i].text] {
		if ts.spell(i+1, rest) {
			end = max(end, p.matchFrom(ts, n+1, i+1+len(rest), free))
		}
	}
	return end
}

func (p *pattern) matchGap(ts tokens, n, i int) int {
	long := p.steps[n].gap == longGap
	for j := i; j <= min(i+p.steps[n].gap, len(ts)); j++ {
		if !long && ts.at(j).opens {
			break
		}
		if end := p.matchFrom(ts, n+1, j, j); end >= 0 {
			return end
		}
		if !long && ts.at(j).in("negation") {
			break
		}
	}
	return -1
}

// breaks reports whether a phrase cannot run on into token i. Recognisers
// scatter commas, so a comma breaks one only after "no": "no, call me".
func (ts tokens) breaks(i int) bool {
	return ts[i].opens && (!strings.Contains(ts[i].gap, ",") || ts.at(i-1).in("negation"))
}

// spell reports whether the tokens from i on are these words.
func (ts tokens) spell(i int, words []string) bool {
	for n, word := range words {
		if t := ts.at(i + n); t.text != word || ts.breaks(i+n) {
			return false
		}
	}
	return true
}

// atEdge reports whether only padding ("um", "please") lies between token i and
// the edge of the utterance, or of its clause, in one direction.
func (ts tokens) atEdge(i, direction int, ofClause bool) bool {
	for j := i + direction; j >= 0 && j < len(ts); j += direction {
		if ofClause && (ts[max(j, j-direction)].opens || ts[j].in("conjunction")) {
			return true
		}
		if !ts[j].in("padding") || (j-i)*direction > longGap {
			return false
		}
	}
	return true
}

// phraseSet is the ways of saying one thing.
type phraseSet struct {
	byFirst  map[string][]*pattern
	deniable bool // a negation before a match cancels it
	cues     []cue
	vetoes   []veto
}

func (set *phraseSet) add(p *pattern) {
	for _, s := range p.steps {
		for first := range s.choice {
			set.byFirst[first] = append(set.byFirst[first], p)
		}
		if !s.optional {
			return
		}
	}
}

// find returns every match that no exception or negation cancels, earliest and then longest first.
func (set *phraseSet) find(ts tokens) spans {
	found, excepted := set.matches(ts)
	found = slices.DeleteFunc(found, excepted.overlap)
	slices.SortFunc(found, func(a, b span) int { return cmp.Or(a.from-b.from, b.to-a.to) })
	return found
}

// matches returns the matches that no negation cancels, and those of the exceptions.
func (set *phraseSet) matches(ts tokens) (found, excepted spans) {
	wild := set.byFirst[anyNumber] != nil || set.byFirst[anyName] != nil
	for i, t := range ts {
		patterns := set.byFirst[t.text]
		if wild && t.wildcard() != "" {
			patterns = slices.Concat(patterns, set.byFirst[t.wildcard()])
		}
		for _, p := range patterns {
			switch end := p.match(ts, i); {
			case end <= i:
			case p.exception:
				excepted = append(excepted, span{i, end})
			case !set.deniable || !ts.negated(i):
				found = append(found, span{i, end})
			}
		}
	}
	return found, excepted
}

func (set *phraseSet) in(ts tokens) bool { return len(set.find(ts)) > 0 }

// endsAt reports whether a phrase comes right before token i.
func (set *phraseSet) endsAt(ts tokens, i int) bool {
	before := ts[max(0, i-longGap):i]
	return slices.ContainsFunc(set.find(before), func(s span) bool { return s.to == len(before) })
}

// startsAt reports whether a phrase begins at token i.
func (set *phraseSet) startsAt(ts tokens, i int) bool {
	after := ts[i:min(len(ts), i+longGap)]
	return slices.ContainsFunc(set.find(after), func(s span) bool { return s.from == 0 })
}

// negated reports whether a negation governs token i, with nothing but light
// words between: "I do not want you to stop", "I have not filed for bankruptcy".
func (ts tokens) negated(i int) bool {
	if ts[i].is("no", "nobody", "nothing") { // "ain't nobody here" is one negation
		return false
	}
	for j := i - 1; j >= 0 && !ts[j+1].opens && !ts[j+1].in("subject"); j-- {
		if ts[j].is("no") { // also an answer, said without a pause: "no stop calling"
			return j == i-1 && ts[i].in("deniable-noun") || ts[j+1].is("need", "longer")
		}
		if ts[j].in("negation") {
			return !ts.asksInTheNegative(j)
		}
		if !ts[j].in("light") {
			return false
		}
	}
	return false
}

// asksInTheNegative reports whether the negation at i opens a question, which denies nothing: "didn't you get the bankruptcy notice".
func (ts tokens) asksInTheNegative(i int) bool {
	return ts.at(i-1).is("did", "have", "has") && ts.at(i-1).opens && ts.at(i+1).is("you", "the")
}
