package understand

import (
	"cmp"
	"slices"
	"strings"
)

// Share is a fraction of the balance.
type Share struct{ Num, Den int }

// Amount is a sum of money, or a share of the balance.
type Amount struct {
	Minor       int64  // hundredths; 0 when Share is set
	Share       Share  // the zero value when Minor is set
	Currency    string // an ISO code, or empty when none was said
	Marked      bool   // said as money, not as a bare number
	Alternative int64  // with Ambiguous, the other reading
}

// Amount reads the sum that the speaker names. Of a correction it takes the
// last, and it passes over numbers that belong to dates, IDs and counts.
func (u Utterance) Amount() (Amount, Status) {
	r := u.tokens.chooseSum(u.tokens.sums())
	return r.value, r.status
}

// sums returns every sum that is not ruled out, in the order they were said.
func (ts tokens) sums() []reading[Amount] {
	sums := slices.Concat(ts.amounts(ts.notMoney()), ts.shares())
	slices.SortStableFunc(sums, func(a, b reading[Amount]) int { return a.from - b.from })
	differences := phrases("difference").find(ts)
	return slices.DeleteFunc(sums, func(r reading[Amount]) bool { return ts.denies(r.from) || differences.overlap(r.span) })
}

func (ts tokens) chooseSum(sums []reading[Amount]) reading[Amount] {
	for i := len(sums) - 1; i > 0; i-- {
		if ts.corrects(sums[i-1].to, sums[i].from) {
			inherit(&sums[i].value, sums[i-1].value)
			sums = sums[i:]
			break
		}
		if ts.ranges(sums[i-1].span, sums[i].span) {
			inherit(&sums[i].value, sums[i-1].value)
			inherit(&sums[i-1].value, sums[i].value)
		}
	}
	sums = prefer(sums, func(r reading[Amount]) bool { return !phrases("before-debt").endsAt(ts, r.from) })
	sums = prefer(sums, func(r reading[Amount]) bool { return r.value.Marked })
	if len(sums) == 0 {
		return reading[Amount]{}
	}
	best := sums[0]
	for _, other := range sums[1:] {
		if other.value.Minor != best.value.Minor || other.value.Share != best.value.Share {
			best.status, best.value.Alternative = Ambiguous, other.value.Minor
		}
	}
	return best
}

// ranges reports whether two sums are offered together: "$50 or 60", "50-60 bucks".
func (ts tokens) ranges(low, high span) bool {
	return low.to == high.from || low.to+1 == high.from && ts[low.to].is("or", "to", "and", "maybe")
}

// inherit lets a sum keep what was said of the one that it corrects or is paired with.
func inherit(a *Amount, old Amount) {
	a.Marked = a.Marked || old.Marked
	if a.Share == (Share{}) {
		a.Currency = cmp.Or(a.Currency, old.Currency)
	}
}

// prefer keeps the readings that pass a test, or all of them if none does.
func prefer[T comparable](all []reading[T], good func(reading[T]) bool) []reading[T] {
	if kept := slices.DeleteFunc(slices.Clone(all), func(r reading[T]) bool { return !good(r) }); len(kept) > 0 {
		return kept
	}
	return all
}

// notMoney returns the numbers that are something else, unless a currency says otherwise.
func (ts tokens) notMoney() spans {
	taken := slices.Concat(ts.writtenDates(), ts.prefixedIDs(), phrases("not-a-value").find(ts), phrases("count").find(ts), ts.dayAndHourSpans())
	for _, share := range ts.shares() {
		taken = append(taken, share.span)
	}
	for _, run := range ts.runs(nil) {
		if phrases("account-label").endsAt(ts, run.from) || phrases("code-label").endsAt(ts, run.from) {
			taken = append(taken, run)
		}
	}
	return taken
}

func (t token) currency() string {
	for _, code := range []string{"USD", "INR", "GBP", "EUR", "JPY", "MXN", "CAD", "AUD"} {
		if t.in(code) {
			return code
		}
	}
	return ""
}

// amounts reads every sum of money, passing over numbers in taken that have no currency.
func (ts tokens) amounts(taken spans) []reading[Amount] {
	var sums []reading[Amount]
	for i := 0; i < len(ts); i++ {
		if !ts[i].cardinal() {
			continue
		}
		r := ts.readMoney(i, taken)
		if taken.hold(i) && r.value.Currency == "" {
			continue
		}
		r.value.Marked = r.value.Marked || phrases("before-amount").endsAt(ts, r.from)
		pronoun := r.to == i+1 && ts[i].is("one") && !r.value.Marked && !ts.only(r.span, "around-digits")
		if !pronoun {
			sums = append(sums, r)
		}
		i = r.to - 1
	}
	return sums
}

// readMoney reads one sum whose first number is at i, with its currency and cents.
func (ts tokens) readMoney(i int, taken spans) reading[Amount] {
	r := ts.readQuantity(i, taken)
	a := &r.value
	if before := ts.at(i - 1); before.in("leading-currency") && (!ts[i].opens || before.is("rs")) && (!ts.at(i-2).number() || before.gap != "") {
		a.Currency, r.from = before.currency(), i-1
	}
	switch after := ts.at(r.to); {
	case after.in("cent") && a.Currency == "":
		if a.Minor%100 != 0 {
			r.status = Impossible
		} else if r.status == Ambiguous { // "twelve fifty cents"
			r.status = Found
		}
		a.Minor, a.Alternative, a.Marked, r.to = a.Minor/100, 0, true, r.to+1
	case after.currency() != "" && !after.opens && (after.gap == "" || !after.in("sign") || !ts.at(r.to+1).number()):
		a.Currency, r.to = after.currency(), r.to+1
		if r.status == Ambiguous && a.Alternative*100 == a.Minor && !ts[i].figure { // "one fifty dollars"
			r.status, a.Alternative = Found, 0
		}
		r = ts.withCents(r, true)
	default:
		r = ts.withCents(r, false)
	}
	r.value.Marked = r.value.Marked || r.value.Currency != ""
	if ts.negative(r.from) || ts.negative(i) {
		r.status = Impossible
	}
	return r
}

func (ts tokens) negative(i int) bool {
	gap := ts[i].gap
	dash := strings.HasSuffix(gap, "-") || strings.HasSuffix(gap, "−")
	return ts.at(i-1).is("minus", "negative") || dash && (i == 0 || gap[0] == ' ' || ts[i-1].in("sign"))
}

// withCents adds "and fifty cents" or, after a currency word, a bare "fifty".
func (ts tokens) withCents(r reading[Amount], bare bool) reading[Amount] {
	j := ts.skip(r.to, "and")
	cents, after := ts.at(j), ts.at(j+1)
	if !cents.cardinal() || cents.value > 99 || r.value.Minor%100 != 0 {
		return r
	}
	if after.in("cent") {
		r.value.Minor, r.value.Marked, r.to = r.value.Minor+cents.value, true, j+2
	} else if bare && !cents.opens && cents.value > 9 && ts.atEdge(j, 1, true) {
		r.value.Minor, r.to = r.value.Minor+cents.value, j+1
	}
	return r
}

// shares reads "half", "a third", "20 percent" and "the whole thing".
func (ts tokens) shares() []reading[Amount] {
	var shares []reading[Amount]
	add := func(s span, num, den int64) {
		r := reading[Amount]{s, Amount{Share: Share{int(min(num, maxCount)), int(den)}, Marked: true}, Found}
		if num == 0 || num > den || ts.decimalMark(s.from) || ts.at(s.from-1).is("point") {
			r.status = Impossible
		}
		shares = append(shares, r)
	}
	for _, s := range phrases("fraction").find(ts) {
		if len(shares) > 0 && shares[len(shares)-1].overlaps(s) {
			continue
		}
		num := int64(1)
		if ts[s.from].cardinal() {
			num = ts[s.from].value
		}
		add(s, num, lexicon().value("denominator", ts[s.to-1].text))
	}
	for _, all := range phrases("in-full").find(ts) {
		if !phrases("part-of").endsAt(ts, all.from) && !ts.denies(all.from) {
			add(all, 1, 1)
			break
		}
	}
	return shares
}
