package understand

import (
	"slices"
	"strings"
)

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
	var exact []reading[string]
	longest := ""
	for _, run := range ts.digitRuns(n) {
		digits := ts[run.from:run.to].digits()
		if n > 0 && len(digits) > n {
			digits = ts[run.from:run.to].partOf(n)
		}
		if n == 0 && len(digits) > len(longest) && !ts.corrects(0, run.from) {
			exact = nil
		}
		if len(digits) > len(longest) {
			longest = digits
		}
		if len(digits) == n || n == 0 && len(digits) == len(longest) {
			exact = append(exact, reading[string]{run, digits, Found})
		}
	}
	switch best := settle(ts, exact); {
	case best.status == Found:
		return best.value, Found
	case best.status == Ambiguous:
		return "", Ambiguous
	case len(longest) > n:
		return "", Impossible
	case longest != "":
		return longest, Unfinished
	}
	return "", Absent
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
	for _, run := range ts.runs(skip) {
		switch {
		case ts.denies(run.from):
		case phrases("account-label").endsAt(ts, run.from):
			accounts = append(accounts, run)
		default:
			others = append(others, run)
		}
	}
	if n == 0 && len(accounts) > 0 {
		return accounts
	}
	if len(others) == 0 && n > 6 { // too long for an identity factor
		return accounts
	}
	return others
}

// partOf finds n digits in a longer run that plainly holds two things: a birth
// date and a code, or a ZIP code and its four-digit extension. Otherwise it
// returns the whole run.
func (ts tokens) partOf(n int) string {
	for cut := 1; cut < len(ts); cut++ {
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
