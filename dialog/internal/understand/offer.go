package understand

import "slices"

// Offer is Amount for a sum that the speaker puts forward to pay. It must stand
// alone or in a paying frame, which an income, a rent or a sum asked about does not.
func (u Utterance) Offer() (Amount, Status) {
	r := u.offer()
	return r.value, r.status
}

// OffersNow reports whether the offer is for now, whatever other day is named: "100 now and 100 on Friday".
func (u Utterance) OffersNow() bool {
	_, ok := u.afterOfferForNow()
	return ok
}

// Sequel returns what follows an offer for now, unless that is an alternative to it or a denial.
func (u Utterance) Sequel() (Utterance, bool) {
	at, ok := u.afterOfferForNow()
	if !ok || at == len(u.tokens) || u.tokens[at].is("or", "instead", "rather") || u.tokens[at:].hasNegation() {
		return Utterance{}, false
	}
	return Parse(u.text[u.tokens[at].start:]), true
}

func (u Utterance) afterOfferForNow() (at int, ok bool) {
	r := u.offer()
	if r.status == Absent {
		return 0, false
	}
	for _, now := range phrases("for-now").find(u.tokens) {
		if now.from == r.to {
			return now.to, true
		}
	}
	otherDay := func(day span) bool { return day.from < r.from && !phrases("for-now").startsAt(u.tokens, day.from) }
	return r.to, phrases("and-the-rest").startsAt(u.tokens, r.to) && !slices.ContainsFunc(u.tokens.dayAndHourSpans(), otherDay)
}

// NamesRest reports whether the speaker offers what a payment leaves of the balance.
func (u Utterance) NamesRest() bool { return u.affirms("the-rest") }

// AddsOn reports whether the speaker offers something besides an earlier payment: "and another 100 on Friday".
func (u Utterance) AddsOn() bool { return u.NamesRest() || u.affirms("on-top") }

// affirms reports a phrase with no negation before it in its statement.
func (u Utterance) affirms(name string) bool {
	return slices.ContainsFunc(phrases(name).find(u.tokens), func(s span) bool {
		return !u.tokens[u.tokens.statement(s).from:s.from].hasNegation()
	})
}

func (ts tokens) hasNegation() bool {
	return slices.ContainsFunc(ts, func(t token) bool { return t.is("not", "never", "nothing") })
}

// NamesOtherDay reports whether every day named is a letter's or an office's, and so no offer.
func (u Utterance) NamesOtherDay() bool {
	others := phrases("other-day").find(u.tokens)
	return len(others) > 0 && !slices.ContainsFunc(u.tokens.dayAndHourSpans(), func(day span) bool { return !others.overlap(day) })
}

func (u Utterance) offer() reading[Amount] {
	ts := u.tokens
	sums := ts.sums()
	terms := ts.dayAndHourSpans()
	for _, sum := range sums {
		terms = append(terms, sum.span)
	}
	frames, others := phrases("paying-frame").find(ts), phrases("other-money").find(ts)
	sums = slices.DeleteFunc(sums, func(r reading[Amount]) bool {
		around := ts.statement(r.span)
		return others.overlap(r.span) || !frames.overlap(around) && !ts.filledBy(around, terms, "around-amount")
	})
	for _, when := range []string{"each-cycle", "for-now"} {
		sums = prefer(sums, func(r reading[Amount]) bool {
			return phrases(when).startsAt(ts, r.to) || ts.corrects(sums[0].to, r.from)
		})
	}
	return ts.chooseSum(sums)
}

// dayAndHourSpans returns the words that say when.
func (ts tokens) dayAndHourSpans() spans {
	var when spans
	for _, day := range ts.dates(Locale{}, Date{2024, 1, 1}) {
		when = append(when, day.span)
	}
	for _, hour := range ts.clockTimes(false) {
		when = append(when, hour.span)
	}
	return when
}

// statement widens a span to its clause, or to the part of it that no "and" or "but" divides.
func (ts tokens) statement(s span) span {
	divides := func(t token) bool { return t.in("conjunction") && !t.is("or") }
	for s.from > 0 && !ts[s.from].opens && !divides(ts[s.from-1]) {
		s.from--
	}
	for s.to < len(ts) && !ts[s.to].opens && !divides(ts[s.to]) {
		s.to++
	}
	return s
}

// filledBy reports whether every token of s lies in one of the spans or belongs to a class.
func (ts tokens) filledBy(s span, parts spans, class string) bool {
	for i := s.from; i < s.to; i++ {
		if !parts.hold(i) && !ts[i].in(class) {
			return false
		}
	}
	return true
}
