package understand

import (
	"slices"
	"strings"
)

// A wrong answer to a question of identity costs a try, so these take only what is plainly offered as one.

const lastFour = 4

// Code returns n digits that are offered as a postal code or, if n is 4, as the
// end of an ID. Four digits are also a year, a house or a sum, so they must be labelled or stand alone.
func (u Utterance) Code(n int) (string, bool) {
	ts := u.tokens
	if digits, ok := ts.onlyDigits(); ok && len(digits) == n {
		return digits, true
	}
	others := phrases("other-digits").find(ts)
	for _, sum := range ts.amounts(nil) {
		if sum.value.Marked {
			others = append(others, sum.span)
		}
	}
	var codes []reading[string]
	for _, run := range ts.digitRuns(n) {
		digits, labelled := ts[run.from:run.to].partOf(n), ts.labelled(run, "id-label")
		if n == lastFour && labelled && wholeID(digits) {
			digits = digits[len(digits)-n:]
		}
		if len(digits) == n && !others.overlap(run) && (n > lastFour || labelled || u.standsAlone(run)) {
			codes = append(codes, reading[string]{run, digits, Found})
		}
	}
	best := ts.chooseRun(codes)
	return best.value, best.status == Found
}

// wholeID reports whether digits are as long as a Social Security or an Aadhaar number.
func wholeID(digits string) bool { return len(digits) == 9 || len(digits) == 12 }

// labelled reports whether a label comes before a run with no other number between, or ends its statement.
func (ts tokens) labelled(run span, label string) bool {
	return slices.ContainsFunc(phrases(label).find(ts), func(l span) bool {
		if l.to <= run.from {
			return ts[l.to:run.from].only(span{}, "around-code")
		}
		return l.from >= run.to && ts[run.to].is("is", "are") && ts[run.to:l.from].only(span{}, "around-code")
	})
}

// labelledCodes returns the runs that are said to be a postal code or an ID, and so are no date.
func (ts tokens) labelledCodes() spans {
	return slices.DeleteFunc(ts.runs(ts.writtenDates()), func(run span) bool {
		digits := ts[run.from:run.to].digits()
		fits := len(digits) <= maxFactorDigits || wholeID(digits) && len(ts[run.from:run.to].partOf(lastFour)) != lastFour
		return !fits || !ts.labelled(run, "id-label") && !ts.labelled(run, "postal-label")
	})
}

// standsAlone reports whether a run shares its statement with nothing but fillers and other proofs.
func (u Utterance) standsAlone(run span) bool {
	ts := u.tokens
	leadIns := ts.nameLeadIns()
	proofs := slices.Concat(ts.runs(nil), ts.writtenDates(), ts.prefixedIDs(), leadIns, u.nameRuns(leadIns), spans{run})
	return ts.filledBy(ts.statement(run), proofs, "around-code")
}

// OffersID reports whether any digits are put forward as an account's, and are not just a number in a sentence.
func (u Utterance) OffersID() bool {
	ts := u.tokens
	codes := ts.labelledCodes()
	return slices.ContainsFunc(ts.identifiers(), func(id span) bool {
		return !codes.overlap(id) && (!ts[id.from].number() || phrases("speaks-of-account").in(ts) || u.standsAlone(id))
	})
}

// BirthDatePart returns the words that are offered as a birth date or a piece
// of one, so that a date given over two turns can be read as a whole.
func (u Utterance) BirthDatePart() string {
	ts := u.tokens
	born := phrases("speaks-of-birth").in(ts)
	for _, run := range ts.dateRuns() {
		if run.to-run.from <= maxDateParts && (born || u.standsAlone(run)) {
			return u.text[ts[run.from].start:ts[run.to-1].end]
		}
	}
	return ""
}

// SpeaksOfBirthDate reports whether the utterance's numbers can be meant as nothing but a date.
func (u Utterance) SpeaksOfBirthDate() bool {
	ts := u.tokens
	slashed := slices.ContainsFunc(ts, func(t token) bool { return t.figure && t.gap == "/" })
	return u.BirthDatePart() != "" && (slashed || ts.namesMonth() || phrases("speaks-of-birth").in(ts))
}

// Company returns the firm that a speaker says they are from: "This is Paula from Harbor Street Bakery".
func (u Utterance) Company() string {
	ts := u.tokens
	leadIns := phrases("company-lead-in").find(ts)
	if len(leadIns) == 0 || leadIns[0].to == len(ts) {
		return ""
	}
	from, ids := leadIns[0].to, ts.identifiers()
	to := from + 1
	for to < ts.clauseEnd(from) && !ids.hold(to) && !ts[to].is("invoice", "about", "calling") {
		to++
	}
	return strings.TrimSpace(u.text[ts[from].start:ts[to-1].end])
}
