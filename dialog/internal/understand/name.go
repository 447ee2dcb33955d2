package understand

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// maxNameWords is the length past which words are taken for a sentence.
const maxNameWords = 6

// Introduces reports whether the speaker says who they are: "my name is", "this is Ana", "I'm Ana".
func (u Utterance) Introduces() bool {
	if phrases("name-label").in(u.tokens) {
		return true
	}
	return slices.ContainsFunc(phrases("name-lead-in").find(u.tokens), func(s span) bool {
		return u.nameWord(s.to, nil) && !u.tokens[s.to].letter()
	})
}

// Name returns the words that are a name, as they were written, with spelled
// letters joined. One word is returned as Unfinished. Ordinary talk is Absent.
func (u Utterance) Name() (string, Status) {
	u.tokens = u.tokens.withoutSpellingAids()
	ts := u.tokens
	var words nameParts
	last := 0
	for _, s := range u.nameRuns(ts.nameLeadIns()) {
		if len(words) > 0 && ts.corrects(last, s.from) {
			words = nil
		}
		for _, word := range u.joinLetters(s) {
			words = words.add(word)
		}
		last = s.to
	}
	if len(words) == 3 && !words[0].spelled && words[1].spelled && words[2].repeated {
		words = slices.Delete(words, 1, 2) // the first name again, misheard as it was spelled
	}
	name := words.written()
	switch {
	case len(words) == 0 || len(words) > maxNameWords || utf8.RuneCountInString(name) < 2:
		return "", Absent
	case len(words) == 1 && (!words[0].spelled || len(name) < minSpelledFullName):
		return name, Unfinished
	}
	return name, Found
}

func (ts tokens) nameLeadIns() spans {
	return slices.Concat(phrases("name-label").find(ts), phrases("name-lead-in").find(ts))
}

// minSpelledFullName is how many letters, spelled without a pause, pass for two names.
const minSpelledFullName = 7

// nameRuns returns each stretch of tokens that is offered as a name or part of one.
func (u Utterance) nameRuns(leadIns spans) spans {
	ts := u.tokens
	if len(ts) == 0 {
		return nil
	}
	if ts.mostlyLetters() {
		start := ts.spellingStart(leadIns)
		if rest := ts[start:]; len(rest.digits()) <= 1 && !phrases("spelling-label").in(rest) {
			return spans{{start, len(ts)}}
		}
	}
	facts := slices.Concat(ts.writtenDates(), ts.prefixedIDs(), leadIns)
	if streets := phrases("street").find(ts); len(streets) > 0 {
		facts = append(facts, span{streets[0].from, len(ts)}) // a town looks like a name
	}
	for _, intent := range u.intents {
		for _, s := range phrases(string(intent)).find(ts) {
			facts = append(facts, ts.everydayWords(s)...)
		}
	}
	var runs spans
	for i := range ts {
		if !u.nameWord(i, facts) {
			continue
		}
		if n := len(runs) - 1; n >= 0 && ts[runs[n].to:i].only(span{}, "hesitation") {
			runs[n].to = i + 1
		} else {
			runs = append(runs, span{i, i + 1})
		}
	}
	return slices.DeleteFunc(runs, func(s span) bool { return !u.presentedAsName(s, leadIns) })
}

func (ts tokens) everydayWords(s span) spans {
	var words spans
	for i := s.from; i < s.to; i++ {
		if ts[i].everyday() {
			words = append(words, span{i, i + 1})
		}
	}
	return words
}

// spellingStart returns the index after any lead-in to a spelling.
func (ts tokens) spellingStart(leadIns spans) int {
	if ts.at(0).raw == "i" && ts.at(1).raw == "am" && !ts.at(2).opens {
		return 1 // how recognisers write the letters A, M
	}
	if len(leadIns) > 0 && ts[:leadIns[0].from].only(span{}, "around-name") {
		return leadIns[0].to
	}
	return 0
}

// mostlyLetters reports whether the utterance is a spelling. Recognisers run
// some of its letters together into words, which then mean nothing.
func (ts tokens) mostlyLetters() bool {
	letters, short := 0, 0
	for _, t := range ts {
		if t.letter() && !t.is("i", "a", "you", "are") {
			letters++
		}
		if len(t.raw) <= 3 {
			short++
		}
	}
	return letters >= 2 && 4*letters >= len(ts) && 3*short >= 2*len(ts)
}

// nameWord reports whether token i could be part of a name.
func (u Utterance) nameWord(i int, facts spans) bool {
	ts := u.tokens
	t := ts.at(i)
	first, _ := utf8.DecodeRuneInString(t.text)
	if !unicode.IsLetter(first) || t.number() || facts.hold(i) || t.in("title") || t.in("hesitation") {
		return false
	}
	beside := func(j int) bool {
		o := ts.at(j)
		if o.text == "" || o.number() || facts.hold(j) || ts[max(i, j)].opens {
			return false
		}
		return !o.everyday() || t.capital && o.capital && !o.in("function-word")
	}
	switch {
	case t.letter():
		return !t.is("i", "a", "you", "are", "okay") || ts.at(i-1).letter() || ts.at(i+1).letter() || beside(i-1) && beside(i+1)
	case !t.everyday():
		return true
	case t.in("function-word") && !t.capital && len(ts) > 2: // "an", "do"
		return ts.labelledName(i) && t.in("also-a-name")
	case t.in("also-a-name"): // "Will", "Bill", "Young"
		return beside(i-1) || beside(i+1) || ts.labelledName(i) || ts.pairOfNameWords()
	}
	// Many other surnames are words: Hunt, Frost, Waters.
	return !t.in("function-word") && (ts.labelledName(i) || (beside(i-1) || beside(i+1)) && (t.capital || !t.in("common")))
}

// labelledName reports whether token i is one of the two words after "name is".
func (ts tokens) labelledName(i int) bool {
	if before := ts.at(i - 1); before.in("also-a-name") || !before.in("function-word") {
		i--
	}
	return ts.at(i-2).is("name") && ts.at(i-1).is("is")
}

// pairOfNameWords reports whether the utterance is a name such as "mark young", made of two everyday words.
func (ts tokens) pairOfNameWords() bool {
	return len(ts) == 2 && ts[0].in("given-name") && ts[1].in("also-a-name") && !ts[1].is("do", "call", "wait", "tell", "read", "no")
}

// everyday reports whether the token is a word of ordinary talk.
func (t token) everyday() bool {
	return t.in("common") || t.in("also-a-name") || t.weekday() > 0 || t.currency() != "" || lexicon().spoken[t.text]
}

// presentedAsName reports whether a run is offered as a name: introduced, or
// standing apart from the sentence, unlike the last words of "I work at Acme Tools".
func (u Utterance) presentedAsName(s span, leadIns spans) bool {
	ts := u.tokens
	if slices.ContainsFunc(leadIns, func(l span) bool { return l.to <= s.from && ts[l.to:s.from].only(span{}, "around-name") }) {
		return true
	}
	from, to := s.from, s.to
	for from > 0 && !ts[from].opens && ts[from-1].in("around-name") {
		from--
	}
	for to < len(ts) && !ts[to].opens && ts[to].in("around-name") {
		to++
	}
	starts := ts.at(from).opens || ts.at(from-1).number()
	ends := to == len(ts) || ts[to].opens || ts[to].number() || ts[to].in("after-name") || ts.monthAt(to) || ts.at(to+1).number()
	return starts && ends && (s.to-s.from > 1 || !ts[s.from].asks)
}
