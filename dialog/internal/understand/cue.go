package understand

import (
	"slices"
	"strings"
)

// clauseReach is how far apart cues may lie when a recogniser writes no punctuation.
const clauseReach = 8

// cue is concepts that mean an intent when they meet, in any order. Those of
// one group share a clause, and the groups may be anywhere in the turn.
type cue [][]term

type term struct {
	concept *phraseSet
	absent  bool
}

// veto is a concept that cancels an intent's matches within its reach.
type veto struct {
	concept *phraseSet
	reach   string
}

// The reaches of a veto: its own words, the rest of its statement too, or all that came before too.
const (
	reachHere   = "here"
	reachOnward = "onward"
	reachBack   = "back"
)

func (v veto) covers(ts tokens, at span) span {
	switch v.reach {
	case reachOnward:
		at.to = ts.statementEnd(at.to)
	case reachBack:
		at.from = 0
	}
	return at
}

func (v *vocabulary) concept(name string) *phraseSet {
	if v.concepts[name] == nil {
		panic("understand: unknown concept " + name)
	}
	return v.concepts[name]
}

// compileCue reads a line such as "halt calls & !paying".
func (v *vocabulary) compileCue(line string) (c cue) {
	for names := range strings.SplitSeq(line, "&") {
		var group []term
		for _, name := range strings.Fields(names) {
			name, absent := strings.CutPrefix(name, "!")
			group = append(group, term{v.concept(name), absent})
		}
		c = append(c, group)
	}
	return c
}

// compileVeto reads a line such as "supposing onward".
func (v *vocabulary) compileVeto(line string) veto {
	name, reach, _ := strings.Cut(line, " ")
	if reach != reachHere && reach != reachOnward && reach != reachBack {
		panic("understand: unknown reach in " + line)
	}
	return veto{v.concept(name), reach}
}

// search looks for intents in one turn, and for each concept only once.
type search struct {
	tokens   tokens
	concepts map[*phraseSet]spans
}

func newSearch(ts tokens) search { return search{ts.respelt(), map[*phraseSet]spans{}} }

// intent returns where an intent's phrases and cues are, less those that are cancelled.
func (s search) intent(i Intent) spans {
	set := phrases(string(i))
	found, excepted := set.matches(s.tokens)
	for _, c := range set.cues {
		found = append(found, s.cue(c)...)
	}
	if len(found) == 0 {
		return nil
	}
	for _, v := range set.vetoes {
		for _, at := range s.concept(v.concept) {
			excepted = append(excepted, v.covers(s.tokens, at))
		}
	}
	return slices.DeleteFunc(found, excepted.overlap)
}

func (s search) concept(set *phraseSet) spans {
	found, ok := s.concepts[set]
	if !ok {
		found = set.find(s.tokens)
		s.concepts[set] = found
	}
	return found
}

// cue returns where a cue's first group is, if its other groups hold too.
func (s search) cue(c cue) spans {
	found := s.group(c[0])
	if len(found) > 0 && slices.ContainsFunc(c[1:], func(g []term) bool { return (len(s.group(g)) > 0) == g[0].absent }) {
		return nil
	}
	return found
}

// group returns each place where the first concept has the others in its clause.
func (s search) group(terms []term) (found spans) {
	for _, first := range s.concept(terms[0].concept) {
		if whole, ok := s.around(first, terms[1:]); ok {
			found = append(found, whole)
		}
	}
	return found
}

func (s search) around(first span, others []term) (whole span, ok bool) {
	clause, whole := s.tokens.clauseOf(first), first
	for _, t := range others {
		places := s.concept(t.concept)
		at := slices.IndexFunc(places, func(o span) bool { return clause.overlaps(o) && (t.absent || !first.overlaps(o)) })
		if (at >= 0) == t.absent {
			return span{}, false
		}
		if at >= 0 {
			whole = span{min(whole.from, places[at].from), max(whole.to, places[at].to)}
		}
	}
	return whole, true
}

func (t token) startsClause() bool { return t.opens || t.in("clause-word") }

// clauseOf widens s to the edges of its clause.
func (ts tokens) clauseOf(s span) span {
	clause := s
	for clause.from > max(0, s.from-clauseReach) && !ts[clause.from].startsClause() {
		clause.from--
	}
	for clause.to < min(len(ts), s.to+clauseReach) && !ts[clause.to].startsClause() {
		clause.to++
	}
	return clause
}

// statementEnd returns where the clause that runs through token i ends, or the speaker starts on themselves again.
func (ts tokens) statementEnd(i int) int {
	end := ts.clauseOf(span{i - 1, i}).to
	for i < end && !ts[i].is("i", "we") {
		i++
	}
	return i
}
