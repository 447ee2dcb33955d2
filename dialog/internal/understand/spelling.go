package understand

import (
	"slices"
	"strings"
)

// namePart is one word of a name.
type namePart struct {
	text     string
	spelled  bool // put together from letters
	repeated bool // said again, or said and then spelled
	comma    bool // written straight after one
}

type nameParts []namePart

func (parts nameParts) join(separator string) string {
	words := make([]string, len(parts))
	for i, part := range parts {
		words[i] = part.text
	}
	return strings.Join(words, separator)
}

// written keeps the comma of "Garcia, Maria", which may mean that the surname came first.
func (parts nameParts) written() string {
	if len(parts) > 1 && parts[1].comma && !parts[0].spelled {
		return parts[0].text + ", " + parts[1:].join(" ")
	}
	return parts.join(" ")
}

// withoutSpellingAids turns "J as in Juliet" into J, and "Alpha November Alpha" into A N A.
func (ts tokens) withoutSpellingAids() tokens {
	var plain tokens
	for i := 0; i < len(ts); i++ {
		t := ts[i]
		example := ts.skip(i+1, "as", "in", "for", "like")
		switch {
		case t.letter() && example > i+1 && ts.at(example-1).is("in", "for", "like") && strings.HasPrefix(ts.at(example).text, t.raw):
			i = example
		case ts.inAlphabetRun(i):
			t.text, t.raw = t.raw[:1], t.raw[:1]
		}
		plain = append(plain, t)
	}
	return plain
}

// inAlphabetRun reports whether token i is one of three words of the spelling alphabet in a row. Two may be a name: Oscar Lima.
func (ts tokens) inAlphabetRun(i int) bool {
	for first := i - 2; first <= i; first++ {
		if ts.at(first).in("alphabet") && ts.at(first+1).in("alphabet") && ts.at(first+2).in("alphabet") {
			return ts[i].raw != ""
		}
	}
	return false
}

// joinLetters returns the words of a run, with each stretch of spelled letters as one.
func (u Utterance) joinLetters(s span) nameParts {
	ts := u.tokens[s.from:s.to]
	spelling := ts.mostlyLetters()
	var parts nameParts
	joins := false
	for i, t := range ts {
		if t.raw == "" || t.number() || t.is("space", "uh", "um") || t.in("hesitation") && !spelling {
			joins = joins && !t.is("space")
			continue
		}
		word := u.text[t.start:t.end]
		if t.letter() {
			word = string([]rune(word)[0]) // of a word of the spelling alphabet
		}
		piece := t.letter() && (ts.at(i-1).letter() || ts.at(i+1).letter()) || spelling && len(t.raw) <= 3
		switch last := len(parts) - 1; {
		case last >= 0 && piece && joins && !ts.pausesAt(i):
			parts[last] = namePart{text: parts[last].text + word, spelled: true}
		case last >= 0 && t.gap == "-":
			parts[last].text += "-" + word
		default:
			parts = append(parts, namePart{text: word, comma: i == 1 && strings.HasPrefix(t.gap, ",")})
		}
		joins = piece
	}
	return parts
}

// pausesAt reports whether a change of punctuation starts a new spelled word: "A-N-A L-E-E", "A N A, L E E".
func (ts tokens) pausesAt(i int) bool {
	before := ts.at(i - 1).gap
	return i > 1 && before != ts[i].gap && (ts[i].opens || before == "-" && ts.at(i+1).gap == "-")
}

// add appends a word unless it repeats what was said. A spelling replaces the
// word that it spells: "Jon Smith, S M Y T H".
func (parts nameParts) add(word namePart) nameParts {
	if len(parts) >= 2 && sameButForDoubles(parts.join(""), word.text) {
		return parts
	}
	for i, said := range parts {
		switch {
		case sameButForDoubles(said.text, word.text) && (len(parts) > 1 || word.spelled):
			parts[i].repeated = true
			return parts
		case word.spelled && !said.spelled && resembles(fold(said.text), fold(word.text)):
			parts[i] = namePart{text: word.text, repeated: true}
			return parts
		}
	}
	return append(parts, word)
}

// sameButForDoubles compares words as if no letter were doubled, since recognisers miscount repeats.
func sameButForDoubles(a, b string) bool {
	return slices.Equal(slices.Compact([]rune(fold(a))), slices.Compact([]rune(fold(b))))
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
