package understand

import (
	"slices"
	"time"
)

// maxCount bounds "in N days", so that the arithmetic cannot overflow.
const maxCount = 1000

// Date reads a day, taken as the next such day after today. A day that is
// plainly past ("yesterday", "I paid on the 3rd") is returned as said, so check
// it before taking it as a promise. A stretch of days ("next week") is Ambiguous.
func (u Utterance) Date(l Locale, today time.Time) (Date, Status) {
	r := u.tokens.date(l, dateOf(today))
	if r.status != Found {
		return Date{}, r.status
	}
	return r.value, Found
}

func (ts tokens) date(l Locale, today Date) reading[Date] {
	days := slices.DeleteFunc(ts.dates(l, today), func(r reading[Date]) bool { return ts.denies(r.from) })
	// "I can't today, but Friday works" and "next week, say Tuesday" each name one day.
	for _, weak := range []func(reading[Date]) bool{
		func(r reading[Date]) bool { return r.status == Ambiguous },
		func(r reading[Date]) bool { return r.value == today && phrases("unable").in(ts[:r.from]) },
	} {
		if strong := slices.DeleteFunc(slices.Clone(days), weak); len(strong) > 0 {
			days = strong
		}
	}
	return settle(ts, days)
}

// dateReader is the grammar of days. Each form takes the index to start at and
// returns a reading whose status is Absent if the form is not there.
type dateReader struct {
	tokens
	locale Locale
	today  Date
	past   bool // the clause is about something that has happened
}

func (ts tokens) dates(l Locale, today Date) []reading[Date] {
	r := dateReader{tokens: ts, locale: l, today: today}
	looksAhead := phrases("future-tense").in(ts)
	var days []reading[Date]
	for i := 0; i < len(ts); i++ {
		if ts[i].opens {
			r.past = !looksAhead && phrases("past-tense").in(ts[i:ts.clauseEnd(i)])
		}
		if day := r.read(i); day.status != Absent {
			days, i = append(days, day), day.to-1
		}
	}
	return days
}

func (r dateReader) read(i int) reading[Date] {
	if day := r.counted(i); day.status != Absent {
		return day
	}
	return r.uncounted(i)
}

func (r dateReader) uncounted(i int) reading[Date] {
	forms := []func(int) reading[Date]{
		r.nthWeekday, r.edge, r.monthAndDay, r.figures, r.weekdayName, r.dayAlone, r.named, r.stretch,
	}
	for _, form := range forms {
		if day := form(i); day.status != Absent {
			return day
		}
	}
	return reading[Date]{}
}

func dayAt(from, to int, d Date) reading[Date] {
	d, status := d.checked()
	return reading[Date]{span{from, to}, d, status}
}

// shift reads "this week", "next month" and the like at i, as a count of units from now.
func (r dateReader) shift(i int, unit string) (count, next int, ok bool) {
	j := r.skip(i, "of", "in", "the")
	if r.spell(j, []string{unit, "after", "next"}) {
		return 2, j + 3, true
	}
	if n, ok := lexicon().values["shift"][r.at(j).text]; ok && r.at(j+1).is(unit) {
		return int(n), j + 2, true
	}
	if j > i && r.at(j-1).is("the") && r.at(j).is(unit) {
		return 0, j + 1, true
	}
	return 0, i, false
}

// named reads "today", "the day after tomorrow" and fixed holidays.
func (r dateReader) named(i int) reading[Date] {
	for size := 3; size > 0; size-- {
		key := r.at(i).text
		for j := i + 1; j < i+size; j++ {
			key += "_" + r.at(j).text
		}
		if days, ok := lexicon().values["day"][key]; ok {
			return dayAt(i, i+size, r.today.addDays(int(days)))
		}
		if monthDay := int(lexicon().value("holiday", key)); monthDay > 0 {
			return r.inSomeYear(i, i+size, time.Month(monthDay/100), monthDay%100)
		}
	}
	return reading[Date]{}
}

// counted reads "in two weeks", "a week from Friday" and "three days ago".
func (r dateReader) counted(i int) reading[Date] {
	count, j := int(min(r.at(i).value, maxCount)), i+1
	if !r.at(i).cardinal() {
		count, j = int(lexicon().value("count", r.at(i).text)), r.skip(i+1, "of")
	}
	j = r.skip(j, "more")
	days, months := int(lexicon().value("days-in", r.at(j).text)), r.at(j).is("month", "months")
	if count == 0 || days == 0 && !months {
		return reading[Date]{}
	}
	base, end := r.today, j+1
	from := r.uncounted(r.skip(end+1, "the"))
	switch after := r.at(end); {
	case after.is("ago", "back", "earlier"):
		count, end = -count, end+1
	case r.at(i-1).number() || r.at(i-1).currency() != "": // "50 a week from Friday" is a rate
		return reading[Date]{}
	case after.is("from", "after", "on", "before") && from.status == Found:
		if after.is("before") {
			count = -count
		}
		base, end = from.value, from.to
	case after.is("later", "time") || r.spell(end, []string{"from", "now"}):
	case !phrases("before-delay").endsAt(r.tokens, i):
		return reading[Date]{}
	}
	if months {
		return dayAt(i, end, base.addMonths(count))
	}
	return dayAt(i, end, base.addDays(count*days))
}

// wholeMonth reads "of next month" or "in May" and returns that month's last day.
func (r dateReader) wholeMonth(i int) (end Date, next int, ok bool) {
	if months, next, ok := r.shift(i, "month"); ok {
		return r.today.monthEnd(months), next, true
	}
	j := r.skip(i, "of", "in")
	month := r.at(j).month()
	return r.today.monthEnd(int(month-r.today.Month+12) % 12), j + 1, month > 0 && j > i
}

// edge reads "the end of the month", "the start of next month" and "the end of the week".
func (r dateReader) edge(i int) reading[Date] {
	last := r.at(i).is("end") || r.spell(i, []string{"last", "day"})
	if !last && !r.at(i).is("start", "beginning") {
		if r.spell(i, []string{"month", "end"}) {
			return dayAt(i, i+2, r.today.monthEnd(0))
		}
		return reading[Date]{}
	}
	j := r.skip(i+1, "day")
	if weeks, next, ok := r.shift(j, "week"); ok && last {
		const friday = 5
		if day := r.today.inWeek(weeks, friday); !day.before(r.today) {
			return dayAt(i, next, day)
		}
		return reading[Date]{span: span{i, next}, status: Ambiguous}
	}
	end, next, ok := r.wholeMonth(j)
	switch {
	case r.spell(j, []string{"of", "month"}) && last:
		return dayAt(i, j+2, r.today.monthEnd(0))
	case !ok:
		return reading[Date]{}
	case last:
		return dayAt(i, next, end)
	case end.withDay(1).before(r.today):
		return dayAt(i, next, end.addDays(1))
	}
	return dayAt(i, next, end.withDay(1))
}

// monthAndDay reads "March 3rd" and "the third of March", with or without a year.
func (r dateReader) monthAndDay(i int) reading[Date] {
	day, month := i, r.skip(i+1, "day", "of")
	if r.at(i).month() > 0 {
		day, month = r.skip(i+1, "the"), i
	}
	if r.at(month).month() == 0 || len(r.at(day).digits) > 2 || r.at(day).value == 0 || r.at(day-1).currency() != "" {
		return reading[Date]{}
	}
	if after := r.at(r.skip(month+1, "the")); day < month && !r.at(day).ordinal && after.ordinal { // "50 March 3rd"
		return reading[Date]{}
	}
	end := max(day, month) + 1
	if year, ok := yearOf(r.at(i-1).digits, anyYear); ok && r.at(i).gap != " " && len(r.at(i-1).digits) == 4 { // 2026-May-14
		return r.inYear(i-1, end, Date{year, r.at(month).month(), int(r.at(day).value)})
	}
	if year, next := r.readYear(end, r.today.Year+10); next > end && len(r.tokens[end:next].digits()) == 4 {
		return r.inYear(i, next, Date{year, r.at(month).month(), int(r.at(day).value)})
	}
	return r.inSomeYear(i, end, r.at(month).month(), int(r.at(day).value))
}

// inYear refuses a year so long ago that the date is more likely one of birth.
func (r dateReader) inYear(from, to int, d Date) reading[Date] {
	if d.Year < r.today.Year-5 {
		return reading[Date]{span: span{from, to}, status: Impossible}
	}
	return dayAt(from, to, d)
}

func (r dateReader) inSomeYear(from, to int, month time.Month, day int) reading[Date] {
	d := Date{r.today.Year, month, day}
	switch {
	case r.past && r.today.addMonths(6).before(d):
		d.Year--
	case !r.past && d.before(r.today):
		d.Year++
	}
	return dayAt(from, to, d)
}

// figures reads 4/22, 22/04/2026 and 2026-04-22.
func (r dateReader) figures(i int) reading[Date] {
	if i+3 <= len(r.tokens) && r.tokens[i:i+3].slashed() {
		d, status := numericDate(r.tokens[i:i+3], r.locale, r.today.Year+10)
		if status != Found {
			return reading[Date]{span: span{i, i + 3}, status: Impossible}
		}
		return r.inYear(i, i+3, d)
	}
	first, second := r.at(i), r.at(i+1)
	if !first.dayOfMonth() || !second.dayOfMonth() || second.gap != "/" {
		return reading[Date]{}
	}
	d, _ := dayAndMonth(first.digits, second.digits, 2000, r.locale.DayFirst)
	return r.inSomeYear(i, i+2, d.Month, d.Day)
}

// dayAlone reads "the 15th" and "the 15th of next month".
func (r dateReader) dayAlone(i int) reading[Date] {
	t := r.at(i)
	bare := t.dayOfMonth() && t.figure && (r.at(i-1).is("the") && r.at(i-2).is("on", "by", "until") || r.at(i-1).is("on") && i+1 == len(r.tokens))
	if !t.ordinal && !bare {
		return reading[Date]{}
	}
	day := int(min(t.value, maxCount))
	months, next, shifted := r.shift(i+1, "month")
	if shifted && !r.at(next-2).is("the") {
		return dayAt(i, next, r.today.monthEnd(months).withDay(day))
	}
	if months, _, ok := r.shift(r.skipBack(r.skipBack(i, "the"), "on")-2, "month"); ok { // "next month on the 15th"
		return dayAt(i, next, r.today.monthEnd(months).withDay(day))
	}
	introduced := t.figure || r.at(i-1).is("the", "on", "by") || len(r.tokens) == 1
	if !shifted && (!introduced || r.at(i+1).in("counted-thing") && !r.at(i+1).opens) {
		return reading[Date]{}
	}
	d := r.today.withDay(day)
	switch {
	case r.past && day > r.today.Day:
		d = r.today.monthEnd(-1).withDay(day)
	case !r.past && (day < r.today.Day || !d.valid()):
		d = r.today.monthEnd(1).withDay(day)
	}
	return dayAt(i, next, d)
}

// stretch reads "next week" and "this month", which name no one day.
func (r dateReader) stretch(i int) reading[Date] {
	for _, unit := range []string{"week", "weekend", "month"} {
		if _, next, ok := r.shift(i, unit); ok && !r.at(i).is("of", "in", "the") {
			return reading[Date]{span: span{i, next}, status: Ambiguous}
		}
	}
	return reading[Date]{}
}
