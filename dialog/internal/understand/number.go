package understand

import (
	"math"
	"strconv"
	"strings"
)

// huge stands for any number too large to be meant. A hundred times it still fits an int64.
const huge = math.MaxInt64 / 1000

// joinNumbers replaces the tokens of each number with one. Numbers said side by
// side stay apart: "nineteen ninety five" is 19 and 95.
func joinNumbers(ts tokens) tokens {
	var out tokens
	for i := 0; i < len(ts); {
		t, next := ts.readNumber(i)
		if next == i {
			t, next = ts[i], i+1
		}
		for _, part := range ts[i+1 : next] {
			if part.gap != "," || !t.figure {
				t.text += " "
			}
			t.text += part.text
			t.end, t.asks = part.end, part.asks
		}
		out, i = append(out, t), next
	}
	return zeroOhs(out)
}

// readNumber reads the number at i and returns the index after it, or i if there is none.
func (ts tokens) readNumber(i int) (token, int) {
	t := ts[i]
	if digits := strings.TrimRight(t.text, "stndrh"); digits != "" && strings.Trim(digits, "0123456789") == "" {
		return ts.readFigure(i, digits)
	}
	if times := lexicon().value("repeat", t.text); times > 0 {
		if digit, ok := ts.at(i + 1).loneDigit(); ok {
			return t.withDigits(strings.Repeat(digit, int(times))), i + 2
		}
	}
	value, next := ts.readScaled(i, huge)
	if next == i {
		return t, i
	}
	for _, part := range ts[i:next] {
		t.scaled = t.scaled || part.scale() > 0
	}
	t.ordinal = lexicon().value("ordinal", ts[next-1].text) > 0
	return t.withDigits(strconv.FormatInt(value, 10)), next
}

func (t token) withDigits(digits string) token {
	t.digits, t.value = digits, atoi(digits)
	return t
}

// atoi returns the value of a string of digits, at most huge.
func atoi(digits string) int64 {
	value, _ := strconv.ParseInt(digits, 10, 64) // out of range gives the largest value
	return min(value, huge)
}

func (t token) scale() int64 { return lexicon().value("scale", t.text) }

func (t token) loneDigit() (string, bool) {
	if value, ok := lexicon().values["cardinal"][t.text]; ok && value < 10 || t.is("oh", "o") {
		return strconv.FormatInt(value, 10), true
	}
	return t.text, len(t.text) == 1 && t.text[0] >= '0' && t.text[0] <= '9'
}

// readFigure reads digits with their thousands commas, Western or Indian.
func (ts tokens) readFigure(i int, digits string) (token, int) {
	t, next := ts[i], i+1
	t.figure, t.ordinal = true, digits != t.text
	group := func(j, size int) bool {
		g := ts.at(j)
		return g.gap == "," && len(g.text) == size && strings.Trim(g.text, "0123456789") == ""
	}
	for len(t.text) <= 3 && !t.ordinal {
		end := next
		for group(end, 2) {
			end++
		}
		if !group(end, 3) {
			break
		}
		for ; next <= end; next++ {
			digits += ts[next].text
		}
	}
	return t.withDigits(digits), next
}

// readScaled reads a number in words whose scales ("hundred", "lakh") are all under limit.
func (ts tokens) readScaled(i int, limit int64) (value int64, next int) {
	value, next = ts.readSmall(i)
	switch {
	case next > i && ts.afterPoint(i):
		return value, next
	case ts.at(i).is("a") && (ts.at(i+1).scale() > 0 || ts.at(i+1).is("dollar", "buck") && limit == huge):
		value, next = 1, i+1
	case ts.at(i).is("hundred", "thousand") && limit == huge && !ts.at(i-1).countsScale():
		value = 1
	}
	for last := int64(1); value > 0; {
		scale := ts.at(next).scale()
		if scale <= last || scale >= limit || value >= 1000 || next > i && !ts.continues(next) {
			break
		}
		value, next, last = value*scale, next+1, scale
		start := ts.skip(next, "and")
		rest, end := ts.readScaled(start, scale)
		if rest > 0 && rest < scale && ts.joinsRest(next, end, scale) {
			value, next = value+rest, end
		}
	}
	return value, next
}

// countsScale reports whether a following "thousand" multiplies this token: "2 thousand", "half thousand".
func (t token) countsScale() bool {
	_, isDigit := t.loneDigit()
	return isDigit && !t.is("oh") || t.is("half", "couple", "few", "several") || atoi(t.text) > 0
}

// afterPoint reports whether token i is in the decimals of "two point two five lakh".
func (ts tokens) afterPoint(i int) bool {
	_, isDigit := ts.at(i - 1).loneDigit()
	return ts.at(i-1).is("point") || isDigit && ts.at(i-2).is("point")
}

// continues reports whether token i can carry on the number before it.
func (ts tokens) continues(i int) bool {
	return !ts.at(i).opens && lexicon().value("ordinal", ts.at(i-1).text) == 0
}

// joinsRest reports whether the words from start to end finish the number before
// them, unlike the last words of "two hundred three hundred" or "a hundred and fifty cents".
func (ts tokens) joinsRest(start, end int, scale int64) bool {
	cents := ts[start].is("and") && ts.at(end).in("cent")
	_, digitFollows := ts.at(end).loneDigit()
	_, isDigit := ts[start].loneDigit()
	if isDigit && digitFollows { // a phone number: "eight hundred five five five"
		return false
	}
	return !cents && ts.at(end).scale() != scale && (!ts[start].opens || scale >= 1000)
}

// readSmall reads a number under a hundred.
func (ts tokens) readSmall(i int) (value int64, next int) {
	if value = lexicon().value("ordinal", ts.at(i).text); value > 0 {
		return value, i + 1
	}
	value, ok := lexicon().values["cardinal"][ts.at(i).text]
	if !ok {
		return 0, i
	}
	unit := ts.at(i + 1)
	ones := lexicon().value("cardinal", unit.text) + lexicon().value("ordinal", unit.text)
	if value >= 20 && ones > 0 && ones < 10 && !unit.opens {
		return value + ones, i + 2
	}
	return value, i + 1
}

// zeroOhs reads "oh" as zero beside a number, unless punctuation marks it as an exclamation.
func zeroOhs(ts tokens) tokens {
	for i := 0; i < len(ts); i++ {
		if ts.misheardOh(i) {
			ts[i] = ts[i].withDigits("0")
		}
		end := ts.skip(i, "oh", "o")
		if end == i {
			continue
		}
		before, after := ts.at(i-1), ts.at(end)
		leads := after.number() && after.value < 10 && !after.opens && len(after.digits) <= 2 && !before.letter()
		follows := before.number() && (after.number() || !ts[i].opens && !after.is("clock") || end == len(ts))
		for ; i < end && (leads || follows); i++ {
			ts[i] = ts[i].withDigits("0")
		}
		i = end
	}
	return ts
}

// misheardOh reports whether token i is the "oh" of a date, written as "or": "28 or 5 2003".
func (ts tokens) misheardOh(i int) bool {
	return ts[i].is("or") && ts.at(i-1).dayOfMonth() && !ts.at(i-2).number() && ts.at(i-2).month() == 0 &&
		ts.at(i+1).loneCardinal() && len(ts.at(i+2).digits) == 4
}
