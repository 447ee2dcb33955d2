package dialog

import (
	"slices"
	"time"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// Expectation tells a call's turn-taking what the agent is waiting for. It
// knows the shape of a whole answer, and never whether one is right.
type Expectation struct {
	// Keys is how many key presses make a whole answer, or 0 if that varies. It
	// is never 1, since a 1 for yes may be the start of an amount or a card number.
	Keys int `json:"keys,omitempty"`
	// Patience is how long a silence may last. 0 leaves that to the host.
	Patience time.Duration `json:"patience,omitempty"`
	// Hints are words for a recogniser to favour.
	Hints []string `json:"hints,omitempty"`
	// Shape is for Judge, and is opaque.
	Shape State `json:"shape"`
}

func expectation(s state) Expectation {
	x := Expectation{Hints: hintsByPhase[s.Phase], Shape: State{state{
		Version: s.Version, Channel: s.Channel, Phase: s.Phase, Aside: s.Aside, Currency: s.Currency, Business: s.Business, Factors: s.Factors,
	}}}
	switch {
	case s.Watching:
		x.Patience = watchPeriod
	case s.Waiting || s.Phase == phaseFetching:
		x.Patience = time.Minute
	}
	return x
}

// Judge says of a caller's words so far that they cannot go on, that they must, or neither.
func (e *Engine) Judge(x Expectation, transcript string, now time.Time) (complete, unfinished bool) {
	return e.reader(x.Shape.s, understand.Parse(transcript), now).progress()
}

var hintsByPhase = map[phase][]string{
	phaseReach:   {"yes", "speaking", "wrong number"},
	phaseAmount:  {"in full", "half", "payment plan", "dollars", "rupees"},
	phaseConfirm: {"yes", "no"},
}

func (r reader) progress() (complete, unfinished bool) {
	if r.u.Trailing() {
		return false, true
	}
	var status understand.Status
	switch {
	case r.Aside != "" || r.Phase == phaseConfirm || r.Phase == phaseDone:
		_, status = r.u.YesNo()
	case r.Phase == phaseFactor && !r.Business:
		return r.factorProgress()
	case r.Phase == phaseName && !r.Business && len(r.u.Intents()) == 0:
		_, status = r.u.Name()
	case r.Phase == phaseDestination:
		_, status = r.u.Digits(10)
	case r.Phase == phaseAmount:
		_, status = r.u.Amount()
	case r.Phase == phaseAccount:
		return false, r.u.DigitCount() > 0 && r.u.DigitCount() < 4
	}
	return false, status == understand.Unfinished
}

// factorProgress ends a turn early only on the full length of the longest run of digits that could be meant.
func (r reader) factorProgress() (complete, unfinished bool) {
	date := understand.Absent
	if slices.Contains(r.Factors, policy.BirthDate) {
		_, date = r.u.BirthDate(understand.Locale{DayFirst: r.region.DayFirst}, r.today)
	}
	askedForDigits := len(r.Factors) > 0 && r.Factors[0] != policy.BirthDate
	if _, ok := r.runTogetherDate(); ok && !askedForDigits {
		date = understand.Found
	}
	length := 0
	switch {
	case slices.Contains(r.Factors, policy.PostalCode):
		length = r.region.PostalDigits
	case slices.Contains(r.Factors, policy.Last4):
		length = 4
	}
	_, digits := r.u.Digits(length)
	switch {
	case length > 0 && digits == understand.Found:
		return askedForDigits && date != understand.Found, !askedForDigits && date == understand.Unfinished
	case date == understand.Found && (!r.u.OnlyDigits() || r.u.DigitCount() > 4):
		return false, false
	}
	return false, date == understand.Unfinished || length > 0 && digits == understand.Unfinished
}
