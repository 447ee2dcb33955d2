package turn

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Recognisers write sounds as [cough], (laughs) or *sigh*. Digits in brackets are an area code.
var soundNote = regexp.MustCompile(`\[[^\]0-9]*\]|\([^)0-9]*\)|\*[^*0-9]*\*`)

// agreement is what often follows "Yes," after a pause, and so falls on the next prompt.
var agreement = regexp.MustCompile(`(?i)\b(((that|it)(['’]s| is)|sounds) (right|correct|fine|good|great|ok|okay)|correct|go ahead|please( do)?)\b`)

// minQuote is the fewest words that are taken for an echo of the prompt.
const minQuote = 3

// split returns the lower-case words of a transcript.
func split(text string) []string {
	return strings.FieldsFunc(strings.ToLower(soundNote.ReplaceAllString(text, " ")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r)
	})
}

func only(words []string, is func(string) bool) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !is(word) })
}

// isFiller includes "you" and "the", which Whisper makes of noise.
func isFiller(word string) bool {
	switch word {
	case "uh", "uhh", "huh", "uhuh", "um", "umm", "hm", "hmm", "mm", "mmm", "mhm", "mhmm", "er", "erm",
		"ah", "ahem", "ugh", "cough", "coughs", "coughing", "you", "the":
		return true
	}
	return false
}

// isAcknowledgement reports a word that listeners use to show that they follow.
func isAcknowledgement(word string) bool {
	switch word {
	case "yes", "yeah", "yep", "yup", "ya", "ok", "okay", "right", "alright", "all", "sure", "oh",
		"i", "see", "got", "it", "thank", "thanks", "hello", "hi":
		return true
	}
	return isFiller(word)
}

// quotes reports whether words are a stretch of the prompt.
func quotes(words, parts []string) bool {
	prompt := strings.Join(split(strings.Join(parts, " ")), " ")
	return len(words) >= minQuote && strings.Contains(" "+prompt+" ", " "+strings.Join(words, " ")+" ")
}
