package understand

import "slices"

// YesNo reads the answer to a yes-or-no question. A yes is Found only when
// nothing beside it hedges, sets a condition, objects or asks to wait.
func (u Utterance) YesNo() (yes bool, s Status) {
	ts := u.tokens
	hedges := phrases("hedge").find(ts)
	yeses := slices.DeleteFunc(phrases("yes").find(ts), hedges.overlap)
	noes := slices.DeleteFunc(phrases("no").find(ts), hedges.overlap)
	noes = slices.DeleteFunc(noes, func(no span) bool { return yeses.hold(no.from) }) // "no problem"
	switch {
	case len(noes) > 0:
		return false, u.noStatus(noes[0], yeses, hedges)
	case len(yeses) > 0:
		s = u.yesStatus(yeses[0], hedges)
		return s == Found, s
	case len(hedges) > 0 || u.Has(DontKnow):
		return false, Ambiguous
	case phrases("objection").in(ts) && !ts[len(ts)-1].asks && !u.Has(Repeat), phrases("change-request").in(ts):
		return false, Found
	}
	return false, Absent
}

func (u Utterance) noStatus(no span, yeses, hedges spans) Status {
	takenBack := slices.ContainsFunc(yeses, func(yes span) bool {
		return yes.from >= no.to && u.tokens[yes.from].in("plain-yes")
	})
	contradicts := len(yeses) > 0 && yeses[0].to <= no.from && u.tokens[yeses[0].from].in("plain-yes") &&
		!u.tokens.corrects(yeses[0].to, no.from)
	if takenBack || contradicts || len(hedges) > 0 && hedges[0].from < no.from {
		return Ambiguous
	}
	return Found
}

func (u Utterance) yesStatus(yes span, hedges spans) Status {
	ts := u.tokens
	// "Yes what time is it due?" answers and then asks, but "yes?" and "right, is it?" only ask.
	end := ts.clauseEnd(yes.from)
	onlyAsks := ts[end-1].asks && (!ts[yes.from].is("yes") || end-yes.from < 4)
	switch {
	case u.Trailing() && yes.to < len(ts):
		return Unfinished
	case len(hedges) > 0 || u.cut || onlyAsks || phrases("reservation").in(ts):
		return Ambiguous
	case slices.ContainsFunc([]Intent{DontKnow, HoldOn, Cancel, Repeat, Refusal, Cease}, u.Has):
		return Ambiguous
	case ts[yes.from].is("okay", "alright", "right", "fine", "sure") && slices.ContainsFunc([]Intent{Balance, WhatFor, WhoIsThis, Wary, Robot, Human, Goodbye}, u.Has):
		return Ambiguous // "okay, so what do I owe" only moves the talk along
	}
	return Found
}

// Confirms reports a yes that can stand as consent: its other words are only
// filler, thanks or the terms themselves, which the caller must compare.
func (u Utterance) Confirms() bool {
	ts := u.tokens
	if yes, _ := u.YesNo(); !yes || slices.ContainsFunc(ts, func(t token) bool { return t.asks }) {
		return false
	}
	said := slices.Concat(phrases("yes").find(ts), phrases("assent").find(ts), ts.dayAndHourSpans())
	if offer := u.offer(); offer.status == Found {
		said = append(said, offer.span)
	}
	return ts.filledBy(span{0, len(ts)}, said, "around-yes")
}

// Asks reports whether the utterance holds a question.
func (u Utterance) Asks() bool {
	ts := u.tokens
	return len(ts) > 2 && (ts[len(ts)-1].asks || phrases("question").in(ts))
}

// Ordinal reads a choice from a list, counted from 1. The last item is -1.
func (u Utterance) Ordinal() (int, Status) {
	ts := u.tokens
	var picks []reading[int]
	for i, t := range ts {
		pick := reading[int]{span{i, i + 1}, int(t.value), Found}
		named := ts.at(i-1).is("number", "option", "choice", "account") || ts.only(pick.span, "choosing")
		switch {
		case t.is("last", "latter", "final") && (named || ts.at(i+1).is("one", "account", "bill", "option")):
			pick.value = -1
		case t.in("digit-homophone") && (ts.at(i-1).is("number", "option") || ts.only(pick.span, "padding")):
			pick.value = int(lexicon().value("homophone", t.text))
		case t.value < 1 || t.value > 20:
			continue
		case t.ordinal && ts.at(i-1).is("a", "one"): // "wait a second"
			continue
		case !t.ordinal && (!named || t.is("one") && ts.at(i-1).is("the", "that", "this", "last", "other")):
			continue
		}
		if !ts.denies(i) {
			picks = append(picks, pick)
		}
	}
	best := settle(ts, picks)
	return best.value, best.status
}
