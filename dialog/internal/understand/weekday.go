package understand

// weekdayName reads "Friday", "next Friday" (that of next week), "Friday after next" and "Friday the 15th".
func (r dateReader) weekdayName(i int) reading[Date] {
	if weeks, next, ok := r.shift(i, "week"); ok && r.at(r.skip(next, "on")).weekday() > 0 {
		j := r.skip(next, "on")
		return dayAt(i, j+1, r.today.inWeek(weeks, r.at(j).weekday()))
	}
	j := r.skip(i, "this", "next", "last", "coming", "past", "previous")
	weekday := r.at(j).weekday()
	marked := j > i || r.at(i-1).is("on", "by", "until") || r.at(j+1).number() || len(r.tokens) == 1
	if weekday == 0 || r.at(j).in("also-a-word") && !marked {
		return reading[Date]{}
	}
	if day := r.afterWeekday(j + 1); day.status != Absent {
		if day.from = i; day.status == Found && day.value.weekday() != weekday {
			day.status = Ambiguous
		}
		return day
	}
	weeks, next, shifted := r.shift(j+1, "week")
	switch {
	case shifted:
		return dayAt(i, next, r.today.inWeek(weeks, weekday))
	case r.spell(j+1, []string{"after", "next"}):
		return dayAt(i, j+3, r.today.following(weekday).addDays(7))
	case r.at(j - 1).is("next"):
		return dayAt(i, j+1, r.today.inWeek(1, weekday))
	case r.at(j - 1).is("previous"):
		return dayAt(i, j+1, r.today.inWeek(-1, weekday))
	case r.at(j-1).is("last", "past") || r.past && j == i:
		return dayAt(i, j+1, r.today.addDays(-8).following(weekday))
	case r.at(j-1).is("this") && weekday == r.today.weekday():
		return dayAt(i, j+1, r.today)
	}
	return dayAt(i, j+1, r.today.following(weekday))
}

func (r dateReader) afterWeekday(i int) reading[Date] {
	i = r.skip(i, "the")
	if day := r.monthAndDay(i); day.status != Absent {
		return day
	}
	if day := r.figures(i); day.status != Absent {
		return day
	}
	return r.dayAlone(i)
}

// nthWeekday reads "the first Friday of next month" and "the last Monday in May".
func (r dateReader) nthWeekday(i int) reading[Date] {
	weekday := r.at(i + 1).weekday()
	if weekday == 0 || !r.at(i).ordinal && !r.at(i).is("last") {
		return reading[Date]{}
	}
	end, next, ok := r.wholeMonth(i + 2)
	if !ok {
		return reading[Date]{}
	}
	if r.at(i).is("last") {
		return dayAt(i, next, end.addDays(-7).following(weekday))
	}
	first := end.withDay(1).addDays(-1).following(weekday)
	return dayAt(i, next, first.withDay(first.Day+7*int(min(r.at(i).value, maxCount)-1)))
}
