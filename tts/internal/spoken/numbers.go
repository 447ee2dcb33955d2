package spoken

import (
	"strconv"
	"strings"
)

type scale struct {
	size uint64
	name string
}

var (
	small = [...]string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
		"eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
	}
	tens      = [...]string{2: "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
	thousands = []scale{{1e12, "trillion"}, {1e9, "billion"}, {1e6, "million"}, {1e3, "thousand"}, {100, "hundred"}}
	lakhs     = []scale{{1e7, "crore"}, {1e5, "lakh"}, {1e3, "thousand"}, {100, "hundred"}}

	oddOrdinals = map[string]string{
		"one": "first", "two": "second", "three": "third", "five": "fifth",
		"eight": "eighth", "nine": "ninth", "twelve": "twelfth",
	}
)

// cardinal reads a whole number, which may hold commas.
func cardinal(written string, scales []scale) string {
	n, err := strconv.ParseUint(strings.ReplaceAll(written, ",", ""), 10, 64)
	if err != nil {
		return digits(written)
	}
	return count(n, scales)
}

func count(n uint64, scales []scale) string {
	for _, s := range scales {
		if n < s.size {
			continue
		}
		words := count(n/s.size, scales) + " " + s.name
		if rest := n % s.size; rest != 0 {
			words += " " + count(rest, scales)
		}
		return words
	}
	switch {
	case n < 20:
		return small[n]
	case n%10 == 0:
		return tens[n/10]
	}
	return tens[n/10] + "-" + small[n%10]
}

// decimal reads a number and the digits after its point, if it has any.
func decimal(whole, fraction string, scales []scale) string {
	if fraction == "" {
		return cardinal(whole, scales)
	}
	return cardinal(whole, scales) + " point " + digits(fraction)
}

func ordinal(written string) string {
	words := cardinal(written, thousands)
	last := strings.LastIndexAny(words, " -") + 1
	if odd, ok := oddOrdinals[words[last:]]; ok {
		return words[:last] + odd
	}
	if stem, ok := strings.CutSuffix(words, "y"); ok {
		return stem + "ieth"
	}
	return words + "th"
}

// year reads four digits.
func year(written string) string {
	switch {
	case written[1:3] == "00":
		return cardinal(written, thousands)
	case written[2:] == "00":
		return pair(written[:2]) + " hundred"
	}
	return pair(written[:2]) + " " + pair(written[2:])
}

// pair reads two digits as in a year or on a clock.
func pair(written string) string {
	if written[0] == '0' {
		return "oh " + digits(written[1:])
	}
	return cardinal(written, thousands)
}

// digits reads each digit by itself and skips all else.
func digits(written string) string {
	var words []string
	for _, r := range written {
		if '0' <= r && r <= '9' {
			words = append(words, small[r-'0'])
		}
	}
	return strings.Join(words, " ")
}
