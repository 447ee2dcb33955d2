package understand

import (
	"slices"
	"strings"
	"unicode"
)

// The shorter a word, the fewer slips it can be known through.
const (
	shortestSlipped = 5 // a letter dropped or two swapped
	shortestMistype = 7 // also a wrong or an extra letter, or other vowels
)

// respelt mends the slips of thumbs and recognisers in the words that intents
// turn on. Names, sums and a yes are read from the words as they came.
func (ts tokens) respelt() tokens {
	v := lexicon()
	mended := make(tokens, 0, len(ts))
	for i := 0; i < len(ts); i++ {
		t := ts[i]
		if next := ts.at(i + 1); next.gap == " " && v.classes["key-word"].hasWord(t.text+next.text) {
			t.text += next.text // "bank rupt"
			i++
		}
		if v.known[t.text] || t.number() || t.capital && !t.opens {
			mended = append(mended, t)
			continue
		}
		for _, t.text = range v.respell(t.text) {
			mended = append(mended, t)
			t.gap, t.opens = "", false
		}
	}
	return mended
}

// respell returns what a word that the data does not know most likely stands for.
func (v *vocabulary) respell(word string) []string {
	if words := v.loose[word]; words != nil {
		return words
	}
	if strings.ContainsFunc(word, unspaced) {
		return strings.Split(word, "")
	}
	if strings.HasSuffix(word, "in") && len(word) > shortestSlipped {
		if word += "g"; v.known[word] {
			return []string{word}
		}
	}
	for _, resembles := range []func(word, key string) bool{slipped, mistyped} {
		for _, key := range v.keyWords {
			if word != "" && word[0] == key[0] && resembles(word, key) {
				return []string{key}
			}
		}
	}
	for _, key := range v.keyWords { // "stopcalling"
		if rest, ok := strings.CutPrefix(word, key); ok && v.classes["run-on"].hasWord(rest) {
			return []string{key, rest}
		}
		if rest, ok := strings.CutSuffix(word, key); ok && v.classes["run-on"].hasWord(rest) {
			return []string{rest, key}
		}
	}
	return []string{word}
}

// unspaced reports whether r is of a script that puts no spaces between words.
func unspaced(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana) }

// slipped reports whether word is key with letters doubled or undoubled, one dropped or two swapped.
func slipped(word, key string) bool {
	if undoubled(word) == undoubled(key) {
		return true
	}
	w, k := difference(word, key)
	return len(key) >= shortestSlipped && (w == "" && len(k) == 1 || len(w) == 2 && len(k) == 2 && w[0] == k[1] && w[1] == k[0])
}

// mistyped reports whether word is a long key with one wrong or extra letter, or spelt by ear.
func mistyped(word, key string) bool {
	w, k := difference(word, key)
	return len(key) >= shortestMistype && (len(w) == 1 && len(k) <= 1 || byEar(word) == byEar(key))
}

// difference returns what is left of two words without the start and the end that they share.
func difference(a, b string) (restOfA, restOfB string) {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

func undoubled(word string) string { return string(slices.Compact([]byte(word))) }

var alikeLetters = strings.NewReplacer("e", "a", "i", "a", "o", "a", "u", "a", "y", "a", "c", "s", "z", "s")

// byEar keeps a word's consonants, and where it has vowels.
func byEar(word string) string { return undoubled(alikeLetters.Replace(word)) }
