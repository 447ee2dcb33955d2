// Package spoken writes out amounts, dates, times and digits as they are said.
// Voices differ in how they read such forms, and some do not read them at all.
package spoken

import (
	"regexp"
	"strings"
)

const (
	number = `(\d+(?:,\d{2,3})*)(?:\.(\d+))?`
	month  = `(January|February|March|April|May|June|July|August|September|October|November|December)`
	day    = `(\d{1,2})(?:st|nd|rd|th)?`
)

// rule rewrites one written form. say receives the pattern's groups, from 1.
type rule struct {
	pattern *regexp.Regexp
	say     func(group []string) string
}

// numberRules run in order, the most particular first, and leave no digit behind.
var numberRules = []rule{
	{regexp.MustCompile(`(?:\$|\bUSD ?)` + number), dollars.say},
	{regexp.MustCompile(`(?:₹ ?|\bINR ?|\bRs\.? ?)` + number), rupees.say},
	{regexp.MustCompile(number + ` (?:dollars?|USD)\b`), dollars.say},
	{regexp.MustCompile(number + ` (?:rupees?|INR)\b`), rupees.say},
	{regexp.MustCompile(`\b(\d{1,2})(?::(\d\d))? ?([AaPp])(?:[Mm]\b|\.[Mm]\.)`), clock},
	{regexp.MustCompile(`\b` + month + ` ` + day + `\b(?:,? (\d{4})\b)?`), func(g []string) string {
		return g[1] + " " + ordinal(g[2]) + inYear(g[3])
	}},
	{regexp.MustCompile(`\b(?:[Tt]he )?` + day + ` (?:of )?` + month + `\b(?:,? (\d{4})\b)?`), func(g []string) string {
		return "the " + ordinal(g[1]) + " of " + g[2] + inYear(g[3])
	}},
	{regexp.MustCompile(`\b` + month + ` (\d{4})\b`), func(g []string) string { return g[1] + " " + year(g[2]) }},
	{regexp.MustCompile(`\+\d+(?:[ -]\(?\d{2,}\)?)*|(?:\b1[ -])?(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b`), phone},
	{regexp.MustCompile(`\b(\d+)(?:st|nd|rd|th)\b`), func(g []string) string { return ordinal(g[1]) }},
	{regexp.MustCompile(number + ` ?%`), func(g []string) string { return decimal(g[1], g[2], thousands) + " percent" }},
	{regexp.MustCompile(`\b` + number + `([ -](?:minute|hour|day|week|month|year|payment|cent)s?)\b`), func(g []string) string {
		return decimal(g[1], g[2], thousands) + g[3]
	}},
	{regexp.MustCompile(`\b(?:[A-Z]+-?\d|\d+[A-Z])[A-Z\d-]*\b`), reference},
	{regexp.MustCompile(number), bareNumber},
}

var (
	abbreviation = regexp.MustCompile(`\b(?:ZIP|PIN|ID|SMS|SSN)\b`)
	digitGroup   = regexp.MustCompile(`\d+`)
)

// Words returns text with no digit left in it.
func Words(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	for _, r := range numberRules {
		if !strings.ContainsAny(text, "0123456789") {
			break
		}
		text = r.apply(text)
	}
	return abbreviation.ReplaceAllStringFunc(text, func(short string) string {
		if short == "ZIP" || short == "PIN" {
			return strings.ToLower(short)
		}
		return spell(short)
	})
}

func (r rule) apply(text string) string {
	var out strings.Builder
	done := 0
	for _, at := range r.pattern.FindAllStringIndex(text, -1) {
		out.WriteString(text[done:at[0]])
		if at[0] > 0 && isLetter(text[at[0]-1]) {
			out.WriteByte(' ')
		}
		out.WriteString(r.say(r.pattern.FindStringSubmatch(text[at[0]:at[1]])))
		if done = at[1]; done < len(text) && isLetter(text[done]) {
			out.WriteByte(' ')
		}
	}
	return out.String() + text[done:]
}

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }

// spell joins letters with hyphens: a lone "A" would be read as the article, and dots end a sentence.
func spell(letters string) string { return strings.Join(strings.Split(letters, ""), "-") }

type currency struct {
	major, majors, minor, minors string
	scales                       []scale
}

var (
	dollars = currency{"dollar", "dollars", "cent", "cents", thousands}
	rupees  = currency{"rupee", "rupees", "paisa", "paise", lakhs}
)

func (c currency) say(g []string) string {
	if len(g[2]) > 2 {
		return decimal(g[1], g[2], c.scales) + " " + c.majors
	}
	major, minor := cardinal(g[1], c.scales), cardinal((g[2] + "00")[:2], c.scales)
	switch {
	case minor == "zero":
		return counted(major, c.major, c.majors)
	case major == "zero":
		return counted(minor, c.minor, c.minors)
	}
	return counted(major, c.major, c.majors) + " and " + counted(minor, c.minor, c.minors)
}

func counted(words, one, many string) string {
	if words == "one" {
		return words + " " + one
	}
	return words + " " + many
}

func inYear(written string) string {
	if written == "" {
		return ""
	}
	return ", " + year(written)
}

func clock(g []string) string {
	words := cardinal(g[1], thousands)
	if g[2] != "" && g[2] != "00" {
		words += " " + pair(g[2])
	}
	return words + " " + spell(strings.ToUpper(g[3])+"M")
}

// phone pauses between the groups of a number, so that it can be written down.
func phone(g []string) string {
	var groups []string
	for _, group := range digitGroup.FindAllString(g[0], -1) {
		groups = append(groups, grouped(group))
	}
	if strings.HasPrefix(g[0], "+") {
		groups[0] = "plus " + groups[0]
	}
	return strings.Join(groups, ", ")
}

// grouped reads a long run of digits in threes, with four at the end.
func grouped(run string) string {
	if len(run) <= 6 {
		return digits(run)
	}
	words := digits(run[len(run)-4:])
	for end := len(run) - 4; end > 0; end -= 3 {
		words = digits(run[max(0, end-3):end]) + ", " + words
	}
	return words
}

var referencePart = regexp.MustCompile(`[A-Z]+|\d+`)

// reference reads an account or invoice number, such as ACC1001.
func reference(g []string) string {
	parts := referencePart.FindAllString(g[0], -1)
	for i, part := range parts {
		if isLetter(part[0]) {
			parts[i] = spell(part)
		} else {
			parts[i] = grouped(part)
		}
	}
	return strings.Join(parts, " ")
}

// bareNumber takes three digits or more, with no comma or point, for a label such as 988.
func bareNumber(g []string) string {
	if g[2] == "" && !strings.Contains(g[1], ",") && (len(g[1]) > 2 || g[1][0] == '0') {
		return grouped(g[1])
	}
	return decimal(g[1], g[2], thousands)
}
