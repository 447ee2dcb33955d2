package understand

import (
	"fmt"
	"strings"
)

// Slotted is a text whose numbers have been taken out and replaced by [n1], [n2]
// and so on, so that a reader can point at one without learning it.
type Slotted struct {
	Text string
	// Numbers are what the slots stand for, as they were written.
	Numbers []string
}

// Slots takes out what Masked would mask.
func (u Utterance) Slots() Slotted {
	var s Slotted
	var text strings.Builder
	ts, written := u.tokens, 0
	numeric := ts.numeric()
	for i := 0; i < len(ts); i++ {
		if !numeric[i] {
			continue
		}
		start := max(written, ts[i].start)
		for i+1 < len(ts) && numeric[i+1] {
			i++
		}
		s.Numbers = append(s.Numbers, u.text[start:ts[i].end])
		fmt.Fprintf(&text, "%s[n%d]", u.text[written:start], len(s.Numbers))
		written = ts[i].end
	}
	s.Text = text.String() + u.text[written:]
	return s
}

// Quote returns the original words of a part of the text. It reports false if
// they are not there, or stop in the middle of a word.
func (s Slotted) Quote(part string) (string, bool) {
	part = strings.TrimSpace(part)
	text, wanted := strings.ToLower(s.Text), strings.ToLower(part)
	at := strings.Index(text, wanted)
	if part == "" || at < 0 || splitsWord(text, at) || splitsWord(text, at+len(wanted)) {
		return "", false
	}
	var pairs []string
	for i, number := range s.Numbers {
		pairs = append(pairs, fmt.Sprintf("[n%d]", i+1), number)
	}
	words := strings.NewReplacer(pairs...).Replace(wanted)
	return words, !strings.ContainsAny(words, "[]") && strings.Count(text[:at], "[") == strings.Count(text[:at], "]")
}

func splitsWord(text string, at int) bool {
	inWord := func(b byte) bool { return b >= 'a' && b <= 'z' || b >= '0' && b <= '9' }
	return at > 0 && at < len(text) && inWord(text[at-1]) && inWord(text[at])
}
