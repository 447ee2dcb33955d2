package understand

import (
	"fmt"
	"time"
)

// Date is a day of the calendar, in no time zone.
type Date struct {
	Year  int
	Month time.Month
	Day   int
}

// String returns the date as 2006-01-02.
func (d Date) String() string { return fmt.Sprintf("%04d-%02d-%02d", d.Year, d.Month, d.Day) }

// At returns the date's midnight in loc.
func (d Date) At(loc *time.Location) time.Time {
	return time.Date(d.Year, d.Month, d.Day, 0, 0, 0, 0, loc)
}

func dateOf(t time.Time) Date {
	year, month, day := t.Date()
	return Date{year, month, day}
}

func (d Date) valid() bool           { return dateOf(d.At(time.UTC)) == d }
func (d Date) before(o Date) bool    { return d.At(time.UTC).Before(o.At(time.UTC)) }
func (d Date) addDays(days int) Date { return dateOf(d.At(time.UTC).AddDate(0, 0, days)) }

func (d Date) checked() (Date, Status) {
	if !d.valid() {
		return Date{}, Impossible
	}
	return d, Found
}

// weekday counts from Monday, 1, to Sunday, 7.
func (d Date) weekday() int { return (int(d.At(time.UTC).Weekday())+6)%7 + 1 }

// following returns the first day after d that falls on weekday.
func (d Date) following(weekday int) Date { return d.addDays((weekday-d.weekday()+6)%7 + 1) }

// inWeek returns a weekday of the week that is so many weeks from d's.
func (d Date) inWeek(weeks, weekday int) Date { return d.addDays(7*weeks + weekday - d.weekday()) }

// monthEnd returns the last day of the month that is so many months from d's.
func (d Date) monthEnd(months int) Date {
	return Date{d.Year, d.Month + time.Month(months) + 1, 1}.addDays(-1)
}

// addMonths keeps the day of the month, or takes the last day of a shorter one.
func (d Date) addMonths(months int) Date {
	end := d.monthEnd(months)
	return end.withDay(min(d.Day, end.Day))
}

func (d Date) withDay(day int) Date { return Date{d.Year, d.Month, day} }

func (t token) month() time.Month { return time.Month(lexicon().value("month", t.text)) }
func (t token) weekday() int      { return int(lexicon().value("weekday", t.text)) }
func (t token) dayOfMonth() bool  { return len(t.digits) <= 2 && t.value >= 1 && t.value <= 31 }

// monthAt reports whether token i names a month. "May" and "April" are also
// other words, so a number must stand beside it.
func (ts tokens) monthAt(i int) bool {
	return ts.at(i).month() > 0 && (ts.at(ts.skipBack(i, "of")-1).number() || ts.at(ts.skip(i+1, "the", "of")).number())
}
