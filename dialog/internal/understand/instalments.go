package understand

import "slices"

// Cycle is how often an instalment falls due.
type Cycle int

// The cycles of a plan.
const (
	NoCycle Cycle = iota
	Weekly
	Fortnightly
	Monthly
)

// Instalments reads how many payments the speaker wants and how often. Either may be missing, and is then zero.
func (u Utterance) Instalments() (count int, every Cycle, s Status) {
	ts := u.tokens
	fortnightly := ts.cycles("fortnightly")
	switch {
	case len(fortnightly) > 0:
		every = Fortnightly
	case len(ts.cycles("weekly")) > 0:
		every = Weekly
	case len(ts.cycles("monthly")) > 0:
		every = Monthly
	}
	var counts []reading[int]
	for _, found := range phrases("instalment-count").find(ts) {
		for i := found.from; i < found.to; i++ {
			if ts[i].cardinal() && !fortnightly.hold(i) && !ts.denies(found.from) {
				var r reading[int]
				r, every = ts.instalmentCount(i, every)
				counts = append(counts, r)
				break
			}
		}
	}
	best := settle(ts, counts)
	if best.status == Absent && every != NoCycle {
		return 0, every, Found
	}
	return best.value, every, best.status
}

// cycles finds the phrases for one cycle, but for those of an income or a cost: "I make 300 a week".
func (ts tokens) cycles(name string) spans {
	others, frames := phrases("other-money").find(ts), phrases("paying-frame").find(ts)
	return slices.DeleteFunc(phrases(name).find(ts), func(s span) bool {
		around := ts.statement(s)
		return others.overlap(around) && !frames.overlap(around)
	})
}

// instalmentCount reads the count at i. A count of weeks or months also sets the
// cycle; beside a different cycle ("weekly for 3 months") it is no count of payments.
func (ts tokens) instalmentCount(i int, every Cycle) (reading[int], Cycle) {
	r := reading[int]{span{i, i + 1}, int(min(ts[i].value, maxCount)), Found}
	unit := NoCycle
	switch next := ts.at(i + 1); {
	case next.is("months", "month"):
		unit = Monthly
	case next.is("weeks", "week"):
		unit = Weekly
	}
	switch {
	case r.value == 0:
		r.status = Impossible
	case every == NoCycle:
		every = unit
	case unit != NoCycle && unit != every:
		r.status = Ambiguous
	}
	return r, every
}
