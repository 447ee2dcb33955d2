// Package audit decides whether a model's rewording may be said in place of a template.
//
// No list of forbidden words could be complete, so a rewording may use only the
// template's own words and a short list of harmless ones. The forbidden lists
// serve to name the fault.
package audit

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/settleline/settleline/dialog/internal/understand"
)

// Fault is why a rewording was rejected.
type Fault string

//go:embed words.txt
var wordsFile string

// classes maps each word of the file to the heading that it is under.
var classes = sync.OnceValue(func() map[string]Fault {
	words, heading := map[string]Fault{}, Fault("")
	for line := range strings.Lines(wordsFile) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "## "); ok {
			heading = Fault(name)
		} else if !strings.HasPrefix(line, "#") {
			for word := range strings.FieldsSeq(line) {
				words[word] = heading
			}
		}
	}
	return words
})

const (
	harmless Fault = "harmless"
	negation Fault = "negation"
	// meaning marks the words that say what a sentence is about, which a rewording must keep.
	meaning Fault = "meaning"
)

// Check returns what is wrong with a rewording, or "". values are the amounts
// and dates in the template, each of which must be kept word for word.
func Check(template string, values []string, reworded string) Fault {
	if reworded == "" || len(reworded) > 2*len(template)+40 {
		return "length"
	}
	if strings.HasSuffix(template, "?") != strings.HasSuffix(reworded, "?") || strings.Count(reworded, "?") > strings.Count(template, "?") {
		return "question"
	}
	for _, value := range values {
		if !strings.Contains(reworded, value) {
			return "dropped a value"
		}
		template, reworded = strings.Replace(template, value, " ", 1), strings.Replace(reworded, value, " ", 1)
	}
	switch {
	case strings.Contains(reworded, "://") || strings.Contains(reworded, "www"):
		return "link"
	case strings.ContainsAny(reworded, "0123456789$%"):
		return "number"
	case strings.ContainsFunc(reworded, unusual):
		return "markup"
	}
	return checkWords(understand.Parse(template).Words(), understand.Parse(reworded))
}

func unusual(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && !strings.ContainsRune(" ,.?!'’-", r)
}

func checkWords(template []string, reworded understand.Utterance) Fault {
	if len(reworded.Slots().Numbers) > 0 {
		return "number"
	}
	words, fault := reworded.Words(), Fault("")
	for _, word := range words {
		switch class, listed := classes()[word]; {
		case class == harmless || slices.Contains(template, word):
		case listed:
			return class
		default:
			fault = "unlisted word"
		}
	}
	for _, word := range template {
		if class := classes()[word]; fault == "" && (class == meaning || class == negation) && count(words, word) < 1 ||
			class == negation && count(words, word) > count(template, word) {
			fault = class
		}
	}
	return fault
}

func count(words []string, word string) (n int) {
	for _, w := range words {
		if w == word {
			n++
		}
	}
	return n
}
