package understand

import (
	"cmp"
	"slices"
	"time"
)

const (
	earliestBirthYear = 1900
	maxDateParts      = 16 // a date and a postal code, digit by digit
)

// BirthDate reads a full date that has passed. Figures are taken in the locale's
// order unless only the other order makes a date.
func (u Utterance) BirthDate(l Locale, today time.Time) (Date, Status) {
	ts, now := u.tokens, dateOf(today)
	var found []reading[Date]
	failure := Absent
	for _, run := range ts.dateRuns() {
		r := ts.birthDateIn(run, l, now.Year)
		switch {
		case r.status == Found && now.before(r.value):
			failure = Impossible
		case r.status != Found && len(found) > 0 && ts.corrects(found[len(found)-1].to, run.from):
			found[len(found)-1].status = Ambiguous // corrected in part: "no, 1991"
		case r.status != Found:
			failure = max(failure, r.status)
		case !ts.denies(r.from):
			found = append(found, r)
		}
	}
	best := settle(ts, found)
	if best.status != Found {
		return Date{}, cmp.Or(best.status, failure)
	}
	return best.value, Found
}

// RunTogetherBirthDate reads the five figures that a recogniser makes of "three twenty-seven
// sixty-eight", such as 327-68, if they make one date only. They may as well be a ZIP code.
func (u Utterance) RunTogetherBirthDate(l Locale, today time.Time) (Date, bool) {
	runs := u.tokens.dateRuns()
	if len(runs) != 1 {
		return Date{}, false
	}
	ts := u.tokens[runs[0].from:runs[0].to]
	digits := ts.digits()
	// A 19 or 20 near the end may be the start of a year that was cut short.
	if len(digits) != 5 || len(ts) > 2 || ts.namesMonth() || !ts[0].figure || digits[0] == '0' ||
		digits[2:4] == "19" || digits[3:] == "19" || digits[3:] == "20" {
		return Date{}, false
	}
	year, _ := yearOf(digits[3:], today.Year())
	date, status := splitDayAndMonth(digits[:3], year, l)
	return date, status == Found && !dateOf(today).before(date)
}

// dateRuns returns each stretch of numbers and months with only joining words between.
func (ts tokens) dateRuns() spans {
	skip := slices.Concat(ts.prefixedIDs(), ts.labelledCodes(), phrases("not-a-value").find(ts))
	var runs spans
	for i, t := range ts {
		if !t.number() && !ts.monthAt(i) || skip.hold(i) {
			continue
		}
		if n := len(runs) - 1; n >= 0 && ts[runs[n].to:i].only(span{}, "inside-date") {
			runs[n].to = i + 1
		} else {
			runs = append(runs, span{i, i + 1})
		}
	}
	return runs
}

// birthDateIn reads a run as a date or, failing that, as a date with something else before or after it.
func (ts tokens) birthDateIn(run span, l Locale, thisYear int) reading[Date] {
	read := func(s span) reading[Date] {
		d, status := ts[s.from:s.to].fullDate(l, thisYear)
		return reading[Date]{s, d, status}
	}
	whole := read(run)
	if whole.status == Found || run.to-run.from > 2*maxDateParts {
		return whole
	}
	for size := run.to - run.from - 1; size > 0; size-- {
		cut, back := run.from+size, run.to-size
		for _, split := range [][2]span{{{run.from, cut}, {cut, run.to}}, {{back, run.to}, {run.from, back}}} {
			date, rest := ts[split[0].from:split[0].to], ts[split[1].from:split[1].to]
			falseStart := split[1].from == run.from && rest.namesMonth() && date.namesMonth()
			if r := read(split[0]); r.status == Found && (len(rest.digits()) >= 4 || falseStart) && date.plainlyDate() {
				return r
			}
		}
	}
	return whole
}

func (ts tokens) namesMonth() bool {
	return slices.ContainsFunc(ts, func(t token) bool { return t.month() > 0 })
}

// plainlyDate reports whether tokens that make a date are unlikely to do so by chance.
func (ts tokens) plainlyDate() bool {
	named := slices.ContainsFunc(ts, func(t token) bool { return t.month() > 0 || t.ordinal })
	return named || ts.slashed() || len(ts.digits()) == 8 || len(ts) == 3 && len(ts[2].digits) == 4
}

// slashed reports whether the tokens are three figures written as a date: 5/14/90, 1990-05-14.
func (ts tokens) slashed() bool {
	if len(ts) != 3 || !ts[0].figure || !ts[1].figure || !ts[2].figure || ts[1].gap != ts[2].gap || len(ts[1].digits) > 2 {
		return false
	}
	long := len(ts[0].digits)+len(ts[2].digits) > 4 && min(len(ts[0].digits), len(ts[2].digits)) <= 2
	return ts[1].gap == "/" || long && (ts[1].gap == "-" || ts[1].gap == ".")
}

// anyYear is late enough for any birth, where there is no clock to ask.
const anyYear = 2099

func (ts tokens) looksLikeBirthDate() bool {
	_, status := ts.fullDate(Locale{}, anyYear)
	return status == Found && ts.plainlyDate()
}

// writtenDates returns the dates that no one would take for another kind of
// number, because they name a month or are written with slashes.
func (ts tokens) writtenDates() spans {
	var dates spans
	for i := 0; i < len(ts); i++ {
		if i+3 <= len(ts) && ts[i:i+3].slashed() && ts[i].gap != ts[i+1].gap && ts.at(i+3).gap != ts[i+1].gap {
			dates = append(dates, span{i, i + 3})
		}
		if !ts.monthAt(i) {
			continue
		}
		date := span{i, i + 1}
		if day := ts.skipBack(i, "of") - 1; ts.at(day).dayOfMonth() {
			date.from = day
		} else if day := ts.skip(i+1, "the"); ts.at(day).dayOfMonth() {
			date.to = day + 1
		}
		if _, end := ts.readYear(date.to, anyYear); end > date.to {
			date.to = end
		}
		dates = append(dates, date)
	}
	return dates
}

func (ts tokens) skipBack(i int, word string) int {
	if ts.at(i - 1).is(word) {
		return i - 1
	}
	return i
}

// readYear reads a year of four digits, or else two, and returns the index after it.
func (ts tokens) readYear(i, thisYear int) (year, next int) {
	start := ts.skip(i, "of", "in")
	for _, size := range []int{4, 2} {
		digits := ""
		for end := start; ts.at(end).cardinal() && len(digits) < size; end++ {
			digits += ts[end].digits
			year, ok := yearOf(digits, thisYear)
			if len(digits) == size && ok && ts.at(end+1).currency() == "" {
				return year, end + 1
			}
		}
	}
	return 0, i
}

// yearOf reads four digits, or two as the latest such year up to thisYear.
func yearOf(digits string, thisYear int) (int, bool) {
	year := int(atoi(digits))
	if len(digits) == 2 {
		return thisYear - (thisYear-year)%100, true
	}
	return year, len(digits) == 4 && year >= earliestBirthYear && year <= anyYear
}

// fullDate reads all of ts as a day, a month and a year.
func (ts tokens) fullDate(l Locale, thisYear int) (Date, Status) {
	parts := slices.DeleteFunc(slices.Clone(ts), func(t token) bool { return !t.number() && t.month() == 0 })
	if len(parts) > maxDateParts {
		return Date{}, Impossible
	}
	if m := slices.IndexFunc(parts, func(t token) bool { return t.month() > 0 }); m >= 0 {
		return namedMonthDate(parts[:m], parts[m].month(), parts[m+1:], thisYear)
	}
	return numericDate(parts, l, thisYear)
}

// namedMonthDate reads the numbers said before and after a month's name.
func namedMonthDate(before tokens, month time.Month, after tokens, thisYear int) (Date, Status) {
	var day, year string
	switch all := after.digits(); {
	case after.namesMonth() || len(after) > 0 && after[len(after)-1].ordinal && len(before.digits()) < 4 && len(before)+len(after) > 1:
		return Date{}, Ambiguous
	case len(before.digits()) == 4: // 1990 May 14
		day, year = all, before.digits()
	case len(before) > 0:
		day, year = before.digits(), all
	case len(after) == 0:
		return Date{}, Unfinished
	case after[0].scaled && len(all) == 5 && all[1] == '2': // "twenty, two thousand five" without the pause
		day, year = all[:1]+"0", all[1:]
	case len(all) > 4 && !after[0].ordinal:
		day, year = all[:len(all)-4], all[len(all)-4:]
	case len(all) == 4 && !after[0].ordinal && (after[0].value == 19 && !after[0].figure || len(after) == 1):
		return Date{}, Unfinished // a month and a year
	default:
		day, year = after[0].digits, after[1:].digits()
	}
	d := Date{Year: 2000, Month: month, Day: int(atoi(day))} // a leap year, until the real one is known
	y, ok := yearOf(year, thisYear)
	switch {
	case day != "" && (len(day) > 2 || !d.valid()) || !ok && len(year) >= 4:
		return Date{}, Impossible
	case day == "" || !ok || year == "19" || year == "20":
		return Date{}, Unfinished
	}
	d.Year = y
	return d.checked()
}

// numericDate reads a date with no month name. The speaker's own grouping is
// tried first; recognisers regroup digits freely, so then any grouping is.
func numericDate(parts tokens, l Locale, thisYear int) (Date, Status) {
	digits := parts.digits()
	if len(parts) >= 3 && len(parts[0].digits) <= 2 && len(parts[1].digits) <= 2 && parts[0].value > 0 && parts[1].value > 0 {
		year := parts[2:].digits()
		y, ok := yearOf(year, thisYear)
		if ok && (len(year) == 4 || len(parts) == 3) {
			if year == "19" && !parts[2].figure {
				return Date{}, Unfinished
			}
			dayFirst := l.DayFirst || parts[0].ordinal && parts[1].ordinal
			if d, s := dayAndMonth(parts[0].digits, parts[1].digits, y, dayFirst); s == Found || len(parts) == 3 {
				return d, s
			}
		}
	}
	if len(parts) == 3 && len(parts[0].digits) == 4 && parts.slashed() {
		return Date{int(parts[0].value), time.Month(parts[1].value), int(parts[2].value)}.checked()
	}
	switch {
	case len(parts) == 2 && parts[0].ordinal && len(parts[1].digits) == 3: // "22nd 867"
		year, _ := yearOf(parts[1].digits[1:], thisYear)
		return ordered(parts[0].digits, parts[1].digits[:1], year, true).checked()
	case len(digits) < 6:
		return Date{}, Unfinished
	case len(digits) > 8:
		return Date{}, Impossible
	}
	return regroupedDate(digits, l, thisYear)
}

// regroupedDate reads six to eight digits.
func regroupedDate(digits string, l Locale, thisYear int) (Date, Status) {
	head := digits[:len(digits)-4]
	year, ok := yearOf(digits[len(head):], thisYear)
	ok = ok && year <= thisYear
	switch {
	case len(digits) == 8:
		if d, s := dayAndMonth(head[:2], head[2:], year, l.DayFirst); ok && s == Found {
			return d, s
		}
		if year, ok = yearOf(head, thisYear); ok {
			return Date{year, time.Month(atoi(digits[4:6])), int(atoi(digits[6:]))}.checked()
		}
		return Date{}, Impossible
	case len(digits) == 6 && ok && head[0] != '0' && head[1] != '0':
		return dayAndMonth(head[:1], head[1:], year, l.DayFirst)
	case len(digits) == 6 && digits[4:] != "19" && digits[4:] != "20":
		year, _ = yearOf(digits[4:], thisYear)
		return dayAndMonth(digits[:2], digits[2:4], year, l.DayFirst)
	case len(digits) == 6 || !ok:
		return Date{}, Unfinished
	}
	return splitDayAndMonth(head, year, l)
}

// splitDayAndMonth reads three digits.
func splitDayAndMonth(digits string, year int, l Locale) (Date, Status) {
	a, b := ordered(digits[:1], digits[1:], year, l.DayFirst), ordered(digits[:2], digits[2:], year, l.DayFirst)
	if a.valid() && b.valid() && a != b {
		return Date{}, Ambiguous
	}
	if a.valid() {
		return a, Found
	}
	return b.checked()
}

func ordered(first, second string, year int, dayFirst bool) Date {
	if dayFirst {
		first, second = second, first
	}
	return Date{year, time.Month(atoi(first)), int(atoi(second))}
}

// dayAndMonth takes two numbers in the given order, or in the other if only that makes a date.
func dayAndMonth(first, second string, year int, dayFirst bool) (Date, Status) {
	if d := ordered(first, second, year, dayFirst); d.valid() {
		return d, Found
	}
	return ordered(first, second, year, !dayFirst).checked()
}
