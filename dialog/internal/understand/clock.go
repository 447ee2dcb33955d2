package understand

// TimeOfDay reads an hour from 0 to 23, dropping any minutes. An hour without
// "am" or "pm" is taken to be one at which people take calls: 8 in the morning to 7 at night.
func (u Utterance) TimeOfDay() (hour int, s Status) {
	ts := u.tokens
	hours := ts.clockTimes(true)
	if len(hours) == 0 {
		for i, t := range ts {
			if h := lexicon().value("part-of-day", t.text); h > 0 && !ts.at(i-1).is("good") {
				hours = append(hours, reading[int]{span{i, i + 1}, int(h), Found})
			}
		}
	}
	var allowed []reading[int]
	for _, h := range hours {
		endsRange := len(allowed) > 0 && h.from-allowed[len(allowed)-1].to <= 1 && !ts.at(h.from-1).is("or", "no")
		if !ts.denies(h.from) && !endsRange {
			allowed = append(allowed, h)
		}
	}
	best := settle(ts, allowed)
	return best.value, best.status
}

// clockTimes finds times given by number. With loose, a preposition is enough to make one: "after 5".
func (ts tokens) clockTimes(loose bool) []reading[int] {
	var hours []reading[int]
	for i := 0; i < len(ts); i++ {
		if !ts[i].cardinal() || len(ts[i].digits) > 2 {
			continue
		}
		end := i + 1
		if m := ts.at(end); m.cardinal() && len(m.digits) == 2 && m.value < 60 && !m.opens && m.gap != "/" && m.gap != "-" {
			end++
		}
		half, next := ts.meridiem(end)
		introduced := ts.at(i-1).is("at", "after", "before") ||
			loose && lexicon().value("part-of-day", ts.at(ts.skip(end, "in", "the", "at", "this")).text) > 0 ||
			loose && (ts.at(i-1).in("before-hour") || ts.only(span{i, end}, "padding"))
		plain := introduced && ts[i].value <= 23 && !ts.at(end).in("unit") && ts.at(end).currency() == "" && !ts.monthAt(end)
		if next > end || ts.at(i+1).gap == ":" && end > i+1 || plain {
			hours = append(hours, ts.hourAt(span{i, next}, half))
			i = next - 1
		}
	}
	return hours
}

// meridiem reads "pm", "a.m." or "o'clock" at i.
func (ts tokens) meridiem(i int) (half string, next int) {
	switch t := ts.at(i); {
	case t.is("am", "pm"):
		return t.text, i + 1
	case t.is("a", "p") && ts.at(i+1).raw == "m":
		return t.text + "m", i + 2
	case t.is("oclock", "ish"):
		return "", i + 1
	}
	return "", i
}

func (ts tokens) hourAt(s span, half string) reading[int] {
	hour := int(ts[s.from].value)
	for _, t := range ts {
		if h := lexicon().value("part-of-day", t.text); half == "" && h >= 12 {
			half = "pm"
		} else if half == "" && h > 0 && hour != 12 {
			half = "am"
		}
	}
	switch {
	case hour > 23 || hour > 12 && half == "am":
		return reading[int]{span: s, status: Impossible}
	case half == "am":
		hour %= 12
	case hour < 12 && (half == "pm" || hour < 8 && ts[s.from].digits[0] != '0'):
		hour += 12
	}
	return reading[int]{s, hour, Found}
}
