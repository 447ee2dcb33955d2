package understand

import (
	"cmp"
	"slices"
	"strings"
)

// maxFactorDigits is the length of the longest identity factor, a pincode.
const maxFactorDigits = 6

// runs returns each stretch of cardinal numbers said one after another, outside skip.
func (ts tokens) runs(skip spans) spans {
	var runs spans
	for i, t := range ts {
		if !t.cardinal() || skip.hold(i) {
			continue
		}
		if n := len(runs) - 1; n >= 0 && ts[runs[n].to:i].only(span{}, "between-digits") {
			runs[n].to = i + 1
		} else {
			runs = append(runs, span{i, i + 1})
		}
	}
	return runs
}

// Digits returns the one run of exactly n digits, or of any length if n is 0.
// A shorter run is returned as Unfinished, so that the next turn can add to it.
func (u Utterance) Digits(n int) (string, Status) {
	ts := u.tokens
	if digits, ok := ts.onlyDigits(); ok && len(digits) == n {
		return digits, Found
	}
	var runs []reading[string]
	for _, run := range ts.digitRuns(n) {
		runs = append(runs, reading[string]{run, ts[run.from:run.to].partOf(n), Found})
	}
	if len(runs) == 0 {
		return "", Absent
	}
	longest := slices.MaxFunc(runs, func(a, b reading[string]) int { return len(a.value) - len(b.value) }).value
	size := cmp.Or(n, len(longest))
	switch best := ts.chooseRun(slices.DeleteFunc(runs, func(r reading[string]) bool { return len(r.value) != size })); {
	case best.status == Found:
		return best.value, Found
	case best.status == Ambiguous:
		return "", Ambiguous
	case len(longest) > n:
		return "", Impossible
	}
	return longest, Unfinished
}

// chooseRun settles among runs of the right length. Of "0314 or 9431" it takes
// the speaker's first guess, and only that, so one turn is never two tries.
func (ts tokens) chooseRun(runs []reading[string]) reading[string] {
	if len(runs) == 2 && ts.at(runs[0].to).is("or") && !ts.corrects(runs[0].to, runs[1].from) {
		return runs[0]
	}
	if best := settle(ts, runs); best.status != Ambiguous {
		return best
	}
	return settle(ts, prefer(runs, func(r reading[string]) bool { return phrases("code-label").endsAt(ts, r.from) }))
}

// digitRuns returns the runs that could answer a request for n digits.
func (ts tokens) digitRuns(n int) spans {
	skip := slices.Concat(phrases("not-a-value").find(ts), ts.writtenDates(), ts.prefixedIDs())
	for _, m := range ts.amounts(nil) {
		if m.value.Currency != "" {
			skip = append(skip, m.span)
		}
	}
	var accounts, others spans
	for _, run := range ts.splitLongFigures(ts.runs(skip)) {
		switch {
		case ts.denies(run.from) || phrases("card-label").endsAt(ts, run.from):
		case phrases("account-label").endsAt(ts, run.from):
			accounts = append(accounts, run)
		default:
			others = append(others, run)
		}
	}
	if n == 0 && len(accounts) > 0 || n > maxFactorDigits && len(others) == 0 {
		return accounts
	}
	return others
}

// splitLongFigures parts "4321 5550123456": no one groups a single number like that.
func (ts tokens) splitLongFigures(runs spans) spans {
	var parts spans
	for _, run := range runs {
		for i := run.from + 1; i < run.to; i++ {
			a, b := len(ts[i-1].digits), len(ts[i].digits)
			if ts[i].figure && min(a, b) >= 4 && max(a, b) >= 8 && !ts[i].attached() {
				parts, run.from = append(parts, span{run.from, i}), i
			}
		}
		parts = append(parts, run)
	}
	return parts
}

// partOf finds n digits in a longer run that plainly holds two things: a birth
// date and a code, or a ZIP code and its four-digit extension. Otherwise it
// returns the whole run.
func (ts tokens) partOf(n int) string {
	for cut := 1; n > 0 && cut < len(ts) && len(ts) <= maxDateParts; cut++ {
		head, tail := ts[:cut], ts[cut:]
		switch {
		case len(tail.digits()) == n && head.looksLikeBirthDate():
			return tail.digits()
		case len(head.digits()) == n && tail.looksLikeBirthDate():
			return head.digits()
		case n == 5 && len(ts) == 2 && len(ts[0].digits) == 5 && len(ts[1].digits) == 4:
			return ts[0].digits
		}
	}
	return ts.digits()
}

// onlyDigits returns the digits of an utterance that holds nothing else. Among
// digits, it takes "to", "for" and "free" as a recogniser's spelling of 2, 4 and 3.
func (ts tokens) onlyDigits() (string, bool) {
	var b strings.Builder
	for _, t := range ts {
		switch {
		case t.cardinal():
			b.WriteString(t.digits)
		case t.in("digit-homophone"):
			b.WriteByte('0' + byte(lexicon().value("homophone", t.text)))
		case !t.in("around-digits"):
			return "", false
		}
	}
	return b.String(), b.Len() > 0
}

// OnlyDigits reports whether the utterance is digits and fillers, and nothing else.
func (u Utterance) OnlyDigits() bool {
	_, ok := u.tokens.onlyDigits()
	return ok
}

// DigitCount returns how many digits were said, as words or figures.
func (u Utterance) DigitCount() int {
	if digits, ok := u.tokens.onlyDigits(); ok {
		return len(digits)
	}
	return len(u.tokens.digits())
}
