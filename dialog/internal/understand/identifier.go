package understand

import (
	"slices"
	"strings"
)

const (
	maxIdentifiers = 3
	maxPrefix      = 6 // letters
	minIDDigits    = 2 // in an identifier with no letters
)

// Identifiers returns up to three readings of an account ID or invoice number,
// best first, in upper-case letters and digits.
func (u Utterance) Identifiers() []string {
	ts := u.tokens
	var best, rest []string
	last := 0
	for _, id := range ts.identifiers() {
		if ts.denies(id.from) {
			continue
		}
		if len(best)+len(rest) > 0 && ts.corrects(last, id.from) {
			best, rest = nil, nil
		}
		whole, digits := ts[id.from:id.to].spelled(), ts[id.from:id.to].digits()
		if whole != digits || phrases("account-label").endsAt(ts, id.from) {
			best = append(best, whole)
		}
		if len(digits) >= minIDDigits {
			rest = append(rest, digits)
		}
		last = id.to
	}
	var ids []string
	for _, id := range slices.Concat(best, rest) {
		if len(ids) < maxIdentifiers && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// identifiers returns each run of digits with the letters that belong to it.
func (ts tokens) identifiers() spans {
	skip := slices.Concat(phrases("not-a-value").find(ts), phrases("street").find(ts), ts.writtenDates())
	for _, m := range ts.amounts(nil) {
		if m.value.Marked {
			skip = append(skip, m.span)
		}
	}
	var ids spans
	for _, run := range ts.partIDsFromCodes(ts.runs(skip)) {
		id := span{ts.prefixStart(run.from), run.to}
		for t := ts.at(id.to); t.attached() && !t.number() || t.letter() && !t.opens && t.raw != "i"; t = ts.at(id.to) {
			id.to++
		}
		if n := len(ids) - 1; n >= 0 && id.from < ids[n].to {
			ids[n].to = id.to
		} else {
			ids = append(ids, id)
		}
	}
	return ids
}

// prefixedIDs returns the identifiers that start with letters, and so are no other kind of number.
func (ts tokens) prefixedIDs() spans {
	var ids spans
	for _, run := range ts.partIDsFromCodes(ts.runs(nil)) {
		from := ts.prefixStart(run.from)
		prefix := ts[from:run.from]
		if len(prefix) > 1 || len(prefix) == 1 && (ts[run.from].attached() || prefix[0].in("id-prefix")) {
			ids = append(ids, span{from, run.to})
		}
	}
	return ids
}

// partIDsFromCodes cuts the run of "ACC1001 4321" after the figure that the letters lead into.
func (ts tokens) partIDsFromCodes(runs spans) spans {
	var parts spans
	for _, run := range runs {
		first, cut := ts[run.from], run.from+1
		led := first.attached() && ts.prefixStart(run.from) < run.from || ts.at(run.from-1).in("id-prefix")
		if led && first.figure && len(first.digits) > 3 && cut < run.to && !ts[cut].attached() {
			parts, run.from = append(parts, span{run.from, cut}), cut
		}
		parts = append(parts, run)
	}
	return parts
}

// attached reports whether the token is written onto the one before it: "INV-2041".
func (t token) attached() bool { return t.raw != "" && (t.gap == "" || t.gap == "-" || t.gap == "_") }

// prefixStart returns where the letters before the digits at i begin.
func (ts tokens) prefixStart(i int) int {
	start := i
	for j := i - 1; j >= 0 && i-j <= 2*maxPrefix; j-- {
		t := ts[j]
		switch {
		case t.is("dash", "hyphen"):
			continue
		case t.number() || t.currency() != "" && !t.letter() || t.in("number-label") || t.month() > 0 || len(t.raw) > 2*maxPrefix:
			return start
		case t.letter() || t.in("alphabet") || t.in("id-prefix") || ts[j+1].attached() && t.raw != "":
		case j == i-1 && len(t.raw) <= maxPrefix && t.raw != "" && !t.everyday():
		default:
			return start
		}
		start = j
	}
	return start
}

// spelled writes tokens as one word in capitals, reading "alpha" as A.
func (ts tokens) spelled() string {
	var b strings.Builder
	for _, t := range ts {
		switch {
		case t.number():
			b.WriteString(t.digits)
		case t.in("between-digits"):
		case t.in("alphabet"):
			b.WriteString(t.raw[:min(1, len(t.raw))])
		default:
			b.WriteString(t.raw)
		}
	}
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, strings.ToUpper(b.String()))
}
