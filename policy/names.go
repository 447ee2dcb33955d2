package policy

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// NameRule says how closely the name a person gives must match the one on file.
type NameRule string

// The name rules, strictest first. None accepts part of a name, an initial or a nickname.
const (
	// ExactName wants the same characters.
	ExactName NameRule = "exact"
	// PlainName ignores case, accents, spacing and punctuation, and a middle name where none is on file.
	PlainName NameRule = "plain"
	// SoundAlikeName also accepts another spelling of the same sounds, and a name
	// said without its middle names.
	SoundAlikeName NameRule = "sound-alike"
)

// maxNameBytes bounds the work that a name can cause.
const maxNameBytes = 256

// Accepts reports whether given, a name with nothing around it, is the name on
// file. A comma in it may follow the surname or mark a pause. An unknown rule accepts nothing.
func (r NameRule) Accepts(onFile, given string) bool {
	if len(onFile) > maxNameBytes || len(given) > maxNameBytes {
		return false
	}
	return r.accepts(onFile, given) || r.accepts(onFile, strings.Replace(given, ",", "", 1))
}

func (r NameRule) accepts(onFile, given string) bool {
	want, got := nameWords(onFile), nameWords(given)
	if len(want) == 0 || len(got) == 0 {
		return false
	}
	switch r {
	case ExactName:
		return norm.NFC.String(strings.TrimSpace(onFile)) == norm.NFC.String(strings.TrimSpace(given))
	case PlainName, SoundAlikeName:
		return r.matches(want, got) || len(want) == 2 && len(got) == 3 && r.matches(want, []string{got[0], got[2]})
	}
	return false
}

func (r NameRule) matches(want, got []string) bool {
	return strings.Join(want, "") == strings.Join(got, "") || r == SoundAlikeName && namesSoundAlike(slices.Clone(want), slices.Clone(got))
}

// latinLetters are the letters that Unicode does not take apart into a base and an accent.
var latinLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th", "æ", "ae", "œ", "oe", "ı", "i")

// nameWords returns a name's words without case, accents or punctuation, and
// with "Smith, John" turned round.
func nameWords(name string) []string {
	plain := strings.Map(func(r rune) rune {
		accent := r >= 0x300 && r <= 0x36f // other scripts' marks are vowels, and tell names apart
		switch {
		case unicode.IsSpace(r) || r == '.':
			return ' '
		case r == ',' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !accent:
			return r
		}
		return -1
	}, latinLetters.Replace(cases.Fold().String(norm.NFKD.String(name))))
	if surname, rest, ok := strings.Cut(plain, ","); ok && !isNameSuffix(strings.TrimSpace(rest)) {
		plain = rest + " " + surname
	}
	words := strings.Fields(strings.ReplaceAll(plain, ",", " "))
	return slices.DeleteFunc(words, func(word string) bool { return word == "and" }) // as "&" is
}

func isNameSuffix(word string) bool { return generation(word) != "" || isFormality(word) }

// isFormality reports whether word is one that people leave off the end of a name.
func isFormality(word string) bool {
	return slices.Contains([]string{"inc", "incorporated", "llc", "llp", "ltd", "limited", "pvt", "corp", "md", "phd", "esq"}, word)
}

// generation returns the suffix that tells a parent from a child of the same name, if word is one.
func generation(word string) string {
	switch word {
	case "jr", "junior":
		return "jr"
	case "sr", "senior":
		return "sr"
	case "ii", "iii", "iv":
		return word
	}
	return ""
}

func cutGeneration(words []string) ([]string, string) {
	if last := len(words) - 1; last >= 2 && generation(words[last]) != "" {
		return words[:last], generation(words[last])
	}
	return words, ""
}

func namesSoundAlike(want, got []string) bool {
	want, wantGeneration := cutGeneration(slices.DeleteFunc(want, isFormality))
	got, gotGeneration := cutGeneration(slices.DeleteFunc(got, isFormality))
	if len(want) < 2 || gotGeneration != "" && gotGeneration != wantGeneration {
		return false
	}
	first, middle, last := givenNameSound(want[0]), want[1:len(want)-1], surnameSound(want[len(want)-1])
	if len(got) == 1 { // spelled without a pause, so the surname may start at any letter
		got, middle = strings.Split(got[0], ""), nil
	}
	// A recogniser may split a word ("white head"), so either name may be several.
	for i := 1; i < len(got); i++ {
		if givenNameSound(strings.Join(got[:i], "")) != first {
			continue
		}
		for j := i; j < len(got); j++ {
			if surnameSound(strings.Join(got[j:], "")) == last && middleNamesAgree(middle, got[i:j]) {
				return true
			}
		}
	}
	return false
}

// middleNamesAgree lets middle names be left out or cut to initials, but not changed.
func middleNamesAgree(want, got []string) bool {
	return len(got) == 0 || slices.EqualFunc(want, got, func(w, g string) bool {
		initial := (len(w) == 1 || len(g) == 1) && w[0] == g[0]
		return initial || surnameSound(w) == surnameSound(g)
	})
}

// irregularNames are names that sound alike in ways that spelling rules miss.
var irregularNames = [][]string{
	{"sean", "shaun", "shawn"}, {"steven", "stephen"}, {"stevens", "stephens"}, {"stevenson", "stephenson"},
	{"jeff", "geoff"}, {"jeffrey", "geoffrey", "jeffery"}, {"jill", "gill"}, {"jillian", "gillian"}, {"jerry", "gerry"},
	{"mohammed", "mohammad", "mohamed", "muhammad", "muhammed"}, {"catherine", "katherine", "kathryn", "katharine"},
	{"claire", "clare", "clair"}, {"stuart", "stewart"}, {"lewis", "louis"}, {"lee", "leigh", "li"}, {"neil", "neal"},
	{"rachel", "rachael"}, {"carol", "carole"}, {"brian", "bryan"}, {"graham", "graeme"}, {"ian", "iain"},
	{"teresa", "theresa"}, {"antony", "anthony"}, {"thomas", "tomas"}, {"thomson", "thompson"}, {"reed", "reid", "read"},
	{"meyer", "myer", "meier"}, {"meyers", "myers"}, {"pierce", "pearce"}, {"nitin", "nithin"}, {"megan", "meghan"},
	{"ann", "anne"}, {"lynn", "lynne"}, {"alan", "allen"}, {"dylan", "dillon"}, {"darren", "darrin"}, {"aiden", "aidan"},
	{"terence", "terrance"}, {"lawrence", "laurence"}, {"lindsay", "lindsey"}, {"derek", "derrick"}, {"isabel", "isobel"},
}

// spellingsOfSounds rewrites letters that stand for one sound. Vowels are
// mostly kept, because they are all that tells John from Joan and Mario from Maria.
var spellingsOfSounds = strings.NewReplacer(
	"chr", "kr", "chl", "kl", "tch", "C", "ch", "C", "ph", "f", "ck", "k", "cq", "k", "q", "k", "x", "ks", "z", "s",
	"ce", "se", "ci", "si", "cy", "si", "c", "k", "wr", "r", "wh", "w", "ohn", "on", "ght", "t",
	"ee", "I", "ay", "ai", "ey", "ei", "y", "i",
)

// givenNameSound returns a key shared by spellings of one spoken name.
func givenNameSound(name string) string {
	for _, spellings := range irregularNames {
		if slices.ContainsFunc(spellings, func(s string) bool { return undouble(s) == undouble(name) }) {
			name = spellings[0]
		}
	}
	key := spellingsOfSounds.Replace(name)
	if stem, ok := strings.CutSuffix(key, "ah"); ok {
		key = stem + "a"
	}
	for _, ending := range []string{"ie", "ei", "I"} {
		if stem, ok := strings.CutSuffix(key, ending); ok && hasVowel(stem) && name != "marie" { // who is not Mary
			key = stem + "i"
		}
	}
	return undouble(key)
}

// undouble writes each doubled consonant once.
func undouble(s string) string {
	return string(slices.CompactFunc([]rune(s), func(a, b rune) bool { return a == b && !hasVowel(string(a)) }))
}

// surnameSound is looser than givenNameSound, since relatives differ in the given name.
func surnameSound(name string) string {
	if rest, ok := strings.CutPrefix(name, "mc"); ok {
		name = "mac" + rest
	}
	if n := len(name); n > 4 && name[n-1] == 'e' && (!hasVowel(name[n-3:n-1]) || name[n-4:n-2] == "ee") {
		name = name[:n-1] // silent: Clarke, Greene
	}
	key := givenNameSound(name)
	n := len(key)
	if n >= 4 && strings.ContainsAny(key[n-1:], "nrlt") && hasVowel(key[n-2:n-1]) && !hasVowel(key[n-3:n-2]) && hasVowel(key[:n-3]) {
		return key[:n-2] + "@" + key[n-1:] // an unstressed vowel: Andersen, Anderson
	}
	return key
}

func hasVowel(s string) bool { return strings.ContainsAny(s, "aeiouI") }
