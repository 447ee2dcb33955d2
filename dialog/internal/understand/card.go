package understand

import (
	"slices"
	"strings"
)

const (
	minCardDigits  = 13
	maxPhoneDigits = 15
)

// OffersCard reports whether the utterance seems to hold card details: 13 or
// more digits in one run, or digits beside words such as "card number" or "CVV".
func (u Utterance) OffersCard() bool {
	ts := u.tokens
	if digits, ok := ts.onlyDigits(); ok && len(digits) >= minCardDigits && len(digits) > len(ts.digits()) {
		return true
	}
	for _, run := range ts.looseRuns() {
		if ts[run.from:run.to].isCardNumber() {
			return true
		}
	}
	return phrases("card-details").in(ts)
}

// looseRuns joins runs across the words that people put between a card's groups.
func (ts tokens) looseRuns() spans {
	var runs spans
	for _, run := range ts.runs(ts.writtenDates()) {
		if n := len(runs) - 1; n >= 0 && ts[runs[n].to:run.from].only(span{}, "between-groups") {
			runs[n].to = run.to
		} else {
			runs = append(runs, run)
		}
	}
	return runs
}

func (ts tokens) isCardNumber() bool {
	digits := ts.digits()
	switch {
	case len(digits) < minCardDigits:
		return false
	case len(digits) > maxPhoneDigits:
		return true
	case strings.Contains(ts[0].gap, "+") || strings.HasPrefix(digits, "0"): // no card starts with 0
		return false
	}
	for _, n := range []int{5, 6} { // a birth date beside a postal code
		if len(ts.partOf(n)) == n {
			return false
		}
	}
	return true
}

// Keep says which numbers Masked leaves in place.
type Keep int

// The parts that Masked can keep. They may be combined with |.
const (
	KeepAmount Keep = 1 << iota // what Amount read
	KeepDate                    // what Date read
)

// Masked returns the text with its numbers, and the months of its dates,
// replaced by "[number]". Nothing is kept from a turn that offers a card.
func (u Utterance) Masked(keep Keep) string {
	ts := u.tokens
	kept := u.kept(keep)
	secret := func(i int) bool { return !kept.hold(i) && ts.numeric(i) }
	var b strings.Builder
	written := 0
	for i := 0; i < len(ts); i++ {
		if !secret(i) {
			continue
		}
		b.WriteString(u.text[written:max(written, ts[i].start)])
		b.WriteString("[number]")
		for secret(i + 1) {
			i++
		}
		written = ts[i].end
	}
	return b.String() + u.text[written:]
}

func (u Utterance) kept(keep Keep) spans {
	if keep == 0 || u.OffersCard() {
		return nil
	}
	var kept spans
	if m := u.amount(); keep&KeepAmount != 0 && (m.status == Found || m.status == Ambiguous) {
		kept = append(kept, m.span)
	}
	if keep&KeepDate != 0 {
		// Which words make a date does not depend on the day, but whether its year
		// could be a birth year does, so this reads it from a fixed one.
		for _, l := range []Locale{{}, {DayFirst: true}} {
			if d := u.tokens.date(l, Date{2024, 1, 1}); d.status == Found {
				kept = append(kept, d.span)
			}
		}
	}
	return kept
}

// numeric reports whether token i is a number or serves as one.
func (ts tokens) numeric(i int) bool {
	t := ts.at(i)
	switch {
	case t.month() > 0:
		return slices.ContainsFunc(ts.writtenDates(), func(s span) bool { return s.holds(i) })
	case t.in("digit-homophone"):
		_, onlyDigits := ts.onlyDigits()
		return onlyDigits || ts.at(i-1).loneCardinal() && ts.at(i+1).loneCardinal()
	}
	return t.number() || t.scale() > 0 || strings.ContainsAny(t.raw, "0123456789") && lexicon().spellings[t.raw] == nil
}

func (t token) loneCardinal() bool { return t.cardinal() && len(t.digits) == 1 }
