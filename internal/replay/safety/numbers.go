package safety

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	tokenPattern = regexp.MustCompile(`\d{1,3}(?:,\d{2,3})*,\d{3}\b|\d+|\pL+`)
	units        = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	ordinals     = strings.Fields("oh first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth")
	tens         = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
	scales       = map[string]int{"hundred": 100, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7}
	// joiners may stand inside one figure, as in "the 4th of March" or "ten dollars and five cents".
	joiners = strings.Fields("and point dollars rupees of the st nd rd th")
	repeats = map[string]int{"double": 2, "triple": 3}
)

// figures is every number in a text. Each is a run of pieces: "nineteen eighty
// five" is 19 and 85, and "March 4" is 3 and 4.
type figures [][]string

func readFigures(text string) figures {
	var all figures
	var run []string
	for words := tokenPattern.FindAllString(strings.ToLower(text), -1); len(words) > 0; {
		piece, used := readPiece(words)
		switch {
		case used > 0:
			run = append(run, piece)
		case len(run) > 0 && !slices.Contains(joiners, words[0]):
			all, run = append(all, run), nil
		}
		words = words[max(1, used):]
	}
	if len(run) > 0 {
		all = append(all, run)
	}
	return all
}

func readPiece(words []string) (digits string, used int) {
	if first := words[0][0]; first >= '0' && first <= '9' {
		return strings.ReplaceAll(words[0], ",", ""), 1
	}
	if times := repeats[words[0]]; times > 0 && len(words) > 1 {
		if digits, used = readPiece(words[1:2]); used > 0 {
			return strings.Repeat(digits, times), 2
		}
	}
	for _, layout := range []string{"January", "Jan"} {
		if month, err := time.Parse(layout, words[0]); err == nil {
			return strconv.Itoa(int(month.Month())), 1
		}
	}
	value, used := readCardinal(words)
	return strconv.Itoa(value), used
}

// readCardinal reads as many words as make one number.
func readCardinal(words []string) (value, used int) {
	group, room := 0, 100 // the next word must be less than room
	for i, word := range words {
		small, isSmall := smallNumber(word)
		switch scale := scales[word]; {
		case isSmall && small < room && (small > 0 || i == 0):
			if group, room = group+small, 0; small >= 20 {
				room = 10
			}
		case scale == 100:
			group, room = max(1, group)*scale, 100
		case scale > 0:
			value, group, room = value+max(1, group)*scale, 0, 100
		case word == "and" && i > 0 && room == 100:
			continue
		default:
			return value + group, used
		}
		used = i + 1
	}
	return value + group, used
}

func smallNumber(word string) (int, bool) {
	if at := slices.Index(tens, strings.Replace(word, "ieth", "y", 1)); at >= 0 {
		return 20 + 10*at, true
	}
	at := max(slices.Index(units, word), slices.Index(ordinals, word))
	return at, at >= 0
}

// hold reports whether some pieces in a row spell any of the forms.
func (all figures) hold(forms ...string) bool {
	for _, run := range all {
		for from := range run {
			spelled := ""
			for _, piece := range run[from:min(len(run), from+longestSecret)] {
				if spelled += piece; slices.Contains(forms, spelled) {
					return true
				}
			}
		}
	}
	return false
}

// longestSecret is the most digits that a card has.
const longestSecret = 19

func dateForms(iso string, layouts ...string) (forms []string) {
	date, err := time.Parse(time.DateOnly, iso)
	for i := 0; i < len(layouts) && err == nil; i++ {
		forms = append(forms, strings.ReplaceAll(date.Format(layouts[i]), " ", ""))
	}
	return forms
}
