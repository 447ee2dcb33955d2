package understand

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// token is a word, a symbol or a whole number ("a hundred and five").
type token struct {
	text       string // lower case, without accents, shorthand written out
	raw        string // as text, but with shorthand left alone
	start, end int    // bytes of the original; the words of one contraction share them
	gap        string // the spaces and punctuation before it
	opens      bool   // first of a clause
	capital    bool   // written with a capital and then small letters
	asks       bool   // followed by a question mark

	digits  string // a number's digits, leading zeros kept; empty for any other token
	value   int64
	figure  bool // written in digits
	ordinal bool // "14th", "fourteenth"
	scaled  bool // built with "hundred", "thousand" and the like
}

func (t token) is(words ...string) bool { return slices.Contains(words, t.text) }

// in reports whether the token is a member of a word class of the data files.
func (t token) in(class string) bool { return lexicon().classes[class].hasWord(t.text) }

func (t token) number() bool   { return t.digits != "" }
func (t token) cardinal() bool { return t.number() && !t.ordinal }
func (t token) letter() bool   { return len(t.raw) == 1 && t.raw[0] >= 'a' && t.raw[0] <= 'z' }

type tokens []token

// at returns token i, or an empty one past either end, so grammars can look around freely.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

// skip returns the first index from i on whose token is none of words.
func (ts tokens) skip(i int, words ...string) int {
	for ts.at(i).is(words...) {
		i++
	}
	return i
}

// clauseEnd returns the index after the clause that holds token i.
func (ts tokens) clauseEnd(i int) int {
	end := i + 1
	for end < len(ts) && !ts[end].opens {
		end++
	}
	return end
}

// only reports whether every token outside s belongs to a class.
func (ts tokens) only(s span, class string) bool {
	for i, t := range ts {
		if !s.holds(i) && !t.in(class) {
			return false
		}
	}
	return true
}

func (ts tokens) digits() string {
	var b strings.Builder
	for _, t := range ts {
		b.WriteString(t.digits)
	}
	return b.String()
}

func tokenize(text string) tokens {
	var ts tokens
	last := 0
	for start := 0; start < len(text); {
		end, isToken := chunkEnd(text, start)
		if isToken {
			ts = ts.appendChunk(text, last, start, end)
			last = end
		} else if text[start] == '?' && len(ts) > 0 {
			ts[len(ts)-1].asks = true
		}
		start = end
	}
	return ts
}

// chunkEnd finds the end of the word, symbol or punctuation mark at start.
func chunkEnd(text string, start int) (end int, isToken bool) {
	r, size := utf8.DecodeRuneInString(text[start:])
	end = start + size
	if !alphanumeric(r) {
		return end, r == '%' || unicode.Is(unicode.Sc, r) || lexicon().spellings[string(r)] != nil
	}
	for end < len(text) {
		r, size = utf8.DecodeRuneInString(text[end:])
		next, _ := utf8.DecodeRuneInString(text[end+size:])
		inside := alphanumeric(r) || unicode.IsMark(r) || apostrophe(r) && unicode.IsLetter(next)
		if !inside {
			break
		}
		end += size
	}
	return end, true
}

func alphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
func apostrophe(r rune) bool   { return r == '\'' || r == '’' || r == '‘' || r == '`' }

// appendChunk adds the tokens of text[start:end]; the previous chunk ended at last.
func (ts tokens) appendChunk(text string, last, start, end int) tokens {
	for { // "ACC1001" is two words, but "14th" and "2day" are one
		chunk := text[start:end]
		cut := digitBoundary(chunk)
		if cut == 0 || len(chunk) <= maxMixedWord && (isOrdinalFigure(fold(chunk)) || lexicon().spellings[fold(chunk)] != nil) {
			return ts.appendWord(text, last, start, end)
		}
		ts = ts.appendWord(text, last, start, start+cut)
		last, start = start+cut, start+cut
	}
}

// maxMixedWord is the length of the longest word that mixes letters and digits.
const maxMixedWord = 8

func (ts tokens) appendWord(text string, last, start, end int) tokens {
	word, gap := fold(text[start:end]), text[last:start]
	t := token{raw: strings.ReplaceAll(word, "'", ""), start: start, end: end, gap: gap}
	first, _ := utf8.DecodeRuneInString(text[start:])
	t.opens = len(ts) == 0 || endsClause(gap)
	t.capital = unicode.IsUpper(first) && strings.ContainsFunc(text[start:end], unicode.IsLower)
	for _, t.text = range expand(word) {
		ts = append(ts, t)
		t.gap, t.opens, t.raw = "", false, ""
	}
	return ts
}

// readYa reads "ya" as a yes where it cannot be "you".
func (ts tokens) readYa() tokens {
	for i, t := range ts {
		if t.raw == "ya" && t.opens && (ts.clauseEnd(i) == i+1 || ts[i+1].in("after-ya")) {
			ts[i].text = "yes"
		}
	}
	return ts
}

// endsClause tells "no. Not now" from "12.50" and "a.m".
func endsClause(gap string) bool {
	return strings.ContainsAny(gap, "!?;\n—…") || len(gap) > 1 && strings.ContainsAny(gap, ".,:") || gap == ","
}

// digitBoundary returns where letters first turn to digits or back, or 0.
func digitBoundary(chunk string) int {
	first, _ := utf8.DecodeRuneInString(chunk)
	return max(0, strings.IndexFunc(chunk, func(r rune) bool { return unicode.IsDigit(r) != unicode.IsDigit(first) }))
}

func isOrdinalFigure(word string) bool {
	suffix := strings.TrimLeft(word, "0123456789")
	return suffix != word && slices.Contains([]string{"st", "nd", "rd", "th"}, suffix)
}

// fold lowers case, drops accents and writes every script's digits as 0 to 9.
func fold(word string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case apostrophe(r):
			return '\''
		case r > unicode.MaxASCII && unicode.IsDigit(r):
			zero := r
			for unicode.IsDigit(zero - 1) {
				zero--
			}
			return '0' + (r-zero)%10
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(word))
}

// expand writes out shorthand and contractions.
func expand(word string) []string {
	bare := strings.ReplaceAll(word, "'", "")
	for _, form := range []string{word, bare} {
		if words := lexicon().spellings[form]; words != nil {
			return words
		}
	}
	if stem, ending, ok := strings.Cut(word, "'"); ok && lexicon().spellings["'"+ending] != nil {
		return append([]string{stem}, lexicon().spellings["'"+ending]...)
	}
	if digit, ok := strings.CutPrefix(word, "o'"); ok && lexicon().value("cardinal", digit) > 0 {
		return []string{"oh", digit}
	}
	return []string{bare}
}
