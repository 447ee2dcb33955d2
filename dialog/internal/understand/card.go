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
		if ts[run.from:run.to].isCardNumber(ts.at(run.from - 1).is("plus")) {
			return true
		}
	}
	return phrases("card-details").in(ts)
}

// Group returns the digits of an utterance that could be one part of a card
// number read out over several turns: "0151", "and the next four are 1283".
func (u Utterance) Group() (string, bool) {
	ts := u.tokens
	if digits, ok := ts.onlyDigits(); ok {
		return digits, true
	}
	counts := phrases("not-a-value").find(ts)
	runs, digits := ts.runs(counts), ""
	for _, run := range runs {
		digits += ts[run.from:run.to].digits()
	}
	return digits, digits != "" && ts.filledBy(span{0, len(ts)}, slices.Concat(counts, runs), "around-group")
}

// AnnouncesCard reports whether the speaker's card is mentioned, so that its number may come next.
func (u Utterance) AnnouncesCard() bool { return phrases("own-card").in(u.tokens) }

// looseRuns joins runs across the words that people put between a card's groups.
func (ts tokens) looseRuns() spans {
	var runs spans
	for _, run := range ts.runs(ts.writtenDates()) {
		if n := len(runs) - 1; n >= 0 && (ts[runs[n].to:run.from].only(span{}, "between-groups") || run.from == runs[n].to+1 && ts.misheardDigit(run.from-1)) {
			runs[n].to = run.to
		} else {
			runs = append(runs, run)
		}
	}
	return runs
}

func (ts tokens) isCardNumber(afterPlus bool) bool {
	digits := ts.digits()
	switch {
	case len(digits) < minCardDigits:
		return false
	case len(digits) > maxPhoneDigits:
		return true
	case afterPlus || strings.Contains(ts[0].gap, "+") || strings.HasPrefix(digits, "0"): // no card starts with 0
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
	KeepAmount Keep = 1 << iota // what Offer read
	KeepDate                    // what Date read
)

// Masked returns the text with its numbers, and the months of its dates,
// replaced by "[number]". Nothing is kept from a turn that offers a card.
func (u Utterance) Masked(keep Keep) string {
	ts := u.tokens
	kept, numeric := u.kept(keep), ts.numeric()
	secret := func(i int) bool { return i < len(ts) && numeric[i] && !kept.hold(i) }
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
	if m := u.offer(); keep&KeepAmount != 0 && (m.status == Found || m.status == Ambiguous) {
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

// numeric reports, for each token, whether it is a number or serves as one.
func (ts tokens) numeric() []bool {
	dates := ts.writtenDates()
	_, onlyDigits := ts.onlyDigits()
	marks := make([]bool, len(ts))
	for i, t := range ts {
		switch {
		case t.month() > 0:
			marks[i] = dates.hold(i)
		case t.in("digit-homophone"):
			marks[i] = onlyDigits || ts.misheardDigit(i)
		default:
			marks[i] = t.number() || t.scale() > 0 || strings.ContainsAny(t.raw, "0123456789")
		}
	}
	return marks
}

// misheardDigit reports whether token i is a word such as "to" between two single digits.
func (ts tokens) misheardDigit(i int) bool {
	return ts[i].in("digit-homophone") && ts.at(i-1).loneCardinal() && ts.at(i+1).loneCardinal()
}

func (t token) loneCardinal() bool { return t.cardinal() && len(t.digits) == 1 }
