package understand

import (
	"slices"
	"strings"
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
	ts := u.tokens
	leadIns := slices.Concat(phrases("name-label").find(ts), phrases("name-lead-in").find(ts))
	var words []string
	spelled, last := false, 0
	for _, s := range u.nameRuns(leadIns) {
		if !u.presentedAsName(s, leadIns) {
			continue
		}
		if len(words) > 0 && ts.corrects(last, s.from) {
			words = nil
		}
		run, wasSpelled := u.joinLetters(s)
		for _, word := range run {
			words = addNameWord(words, word, wasSpelled)
		}
		spelled, last = spelled || wasSpelled, s.to
	}
	name := strings.Join(words, " ")
	switch {
	case len(words) == 0 || len(words) > maxNameWords || utf8.RuneCountInString(name) < 2:
		return "", Absent
	case len(words) == 1 && (!spelled || len(name) < minSpelledFullName):
		return name, Unfinished
	}
	return name, Found
}

// minSpelledFullName is how many letters, spelled without a pause, pass for two names.
const minSpelledFullName = 7

// nameRuns returns each stretch of tokens that could be part of a name.
func (u Utterance) nameRuns(leadIns spans) spans {
	ts := u.tokens
	if ts.mostlyLetters() {
		start := 0
		if labels := phrases("name-label").find(ts); len(labels) > 0 {
			start = labels[0].to
		}
		if rest := ts[start:]; len(rest.digits()) <= 1 && !phrases("spelling-label").in(rest) {
			return spans{{start, len(ts)}}
		}
	}
	facts := slices.Concat(ts.writtenDates(), ts.prefixedIDs(), leadIns)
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
	return runs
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
	plain := func(j int) bool {
		o := ts.at(j)
		return o.text != "" && !o.number() && !o.everyday() && !facts.hold(j) && !ts[max(i, j)].opens
	}
	switch {
	case t.letter():
		return !t.is("i", "a", "you", "are", "okay") || ts.at(i-1).letter() || ts.at(i+1).letter() || plain(i-1) && plain(i+1)
	case t.in("also-a-name"): // "Will", "Bill", "Young"
		both := ts.at(i-1).in("also-a-name") || ts.at(i+1).in("also-a-name")
		return plain(i-1) || plain(i+1) || both && u.capitalised(i) || ts.at(i-2).is("name") && ts.at(i-1).is("is")
	}
	return !t.everyday()
}

// everyday reports whether the token is a word of ordinary talk.
func (t token) everyday() bool {
	return t.in("common") || t.in("also-a-name") || t.weekday() > 0 || t.currency() != "" || lexicon().spoken[t.text]
}

func (u Utterance) capitalised(i int) bool {
	first, _ := utf8.DecodeRuneInString(u.text[u.tokens[i].start:])
	return unicode.IsUpper(first)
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
	return starts && ends && !ts[s.to-1].asks || starts && ends && s.to-s.from > 1
}

// joinLetters returns the words of a run, with each stretch of spelled letters as one.
func (u Utterance) joinLetters(s span) (words []string, spelled bool) {
	ts := u.tokens
	spelling := ts[s.from:s.to].mostlyLetters()
	joins := false
	for i := s.from; i < s.to; i++ {
		t := ts[i]
		if t.raw == "" || t.number() || t.is("space") || t.in("hesitation") && (!spelling || t.is("uh", "um")) {
			joins = joins && !t.is("space")
			continue
		}
		word := u.text[t.start:t.end]
		piece := t.letter() && (i > s.from && ts[i-1].letter() || i+1 < s.to && ts[i+1].letter()) || spelling && len(t.raw) <= 3
		pause := t.opens && i > s.from+1 && ts[i-1].gap != t.gap || t.gap == " " && ts.at(i-1).gap == "-" && ts.at(i+1).gap == "-"
		switch n := len(words) - 1; {
		case n >= 0 && piece && joins && !pause:
			words[n], spelled = words[n]+word, true
		case n >= 0 && t.gap == "-":
			words[n] += "-" + word
		default:
			words = append(words, word)
		}
		joins = piece
	}
	return words, spelled
}

// addNameWord appends a word unless it repeats what was said. A spelling
// replaces the word that it spells: "Jon Smith, S M Y T H".
func addNameWord(words []string, word string, spelled bool) []string {
	if len(words) >= 2 && strings.EqualFold(strings.Join(words, ""), word) {
		return words
	}
	for i, said := range words {
		same := strings.EqualFold(said, word)
		if same && (len(words) > 1 || spelled) || spelled && len(word) > 2 && resembles(fold(said), fold(word)) {
			words[i] = word
			return words
		}
	}
	return append(words, word)
}

// resembles reports whether two words differ only in a short stretch.
func resembles(a, b string) bool {
	head, tail, shorter := 0, 0, min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for tail < shorter-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head+tail >= 3 && max(len(a), len(b))-head-tail <= 2
}
