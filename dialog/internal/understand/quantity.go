package understand

import "strings"

// maxAmountDigits keeps account and phone numbers from being read as money.
const maxAmountDigits = 9

// readQuantity reads the number itself: decimals, "2.5k", or groups such as "one thirty one sixty three".
func (ts tokens) readQuantity(i int, taken spans) reading[Amount] {
	end := i + 1
	for t := ts.at(end); t.cardinal() && !t.opens && !taken.hold(end) && !ts.decimalMark(end); t = ts.at(end) {
		if t.scaled || t.figure && len(t.digits) > 2 || t.gap == "-" && t.figure && t.value > 9 {
			break
		}
		end++
	}
	whole := ts[i:end]
	fraction, next := ts.readFraction(end)
	if gap := ts[i].gap; strings.HasSuffix(gap, ".") && (i == 0 || ts[i-1].in("sign") || gap == " .") && len(gap) < 3 {
		whole, fraction = nil, whole.digits() // "$.50"
	}
	scale := int64(1)
	for ; ts.at(next).multiplier() > scale && !ts.at(next).opens && scale <= 100; next++ {
		scale *= ts[next].multiplier()
	}
	r := reading[Amount]{span: span{i, next}, status: Found}
	switch {
	case len(whole.digits()) > maxAmountDigits || len(fraction) > maxAmountDigits || ts.at(next).gap == "." && ts.at(next).figure:
		r.status = Impossible
	case fraction != "" || scale > 1:
		r.value.Minor, r.status = decimal(whole.digits(), fraction, scale)
		r.value.Marked = len(fraction) == 2 && scale == 1
		if j := ts.skip(next, "and"); scale > 1 && ts.at(j).cardinal() && !ts[j].opens && !taken.hold(j) && ts.at(j+1).multiplier() < scale {
			if rest := ts.readQuantity(j, taken); rest.status == Found && rest.value.Minor < 100*scale { // "2 thousand 500"
				r.value.Minor, r.to = r.value.Minor+rest.value.Minor, rest.to
			}
		}
	default:
		r.value.Minor, r.value.Alternative, r.status = whole.grouped()
	}
	return r
}

func (t token) multiplier() int64 {
	if t.raw == "k" {
		return 1000
	}
	return t.scale()
}

// decimalMark reports whether figure i is the part after a decimal point or comma.
func (ts tokens) decimalMark(i int) bool {
	t := ts.at(i)
	return t.figure && ts.at(i-1).figure && (t.gap == "." || t.gap == "," && len(t.digits) <= 2)
}

// readFraction reads ".50", "point five" or "and a half".
func (ts tokens) readFraction(i int) (digits string, next int) {
	switch {
	case ts.decimalMark(i):
		return ts[i].digits, i + 1
	case ts.spell(i, []string{"and", "a", "half"}):
		return "5", i + 3
	case ts.at(i).is("point", "dot") && ts.at(i+1).cardinal():
		for next = i + 1; ts.at(next).cardinal() && !ts.at(next).scaled; next++ {
			digits += ts[next].digits
		}
		return digits, next
	}
	return "", i
}

// decimal returns whole.fraction times scale in hundredths, which must be a whole number of them.
func decimal(whole, fraction string, scale int64) (int64, Status) {
	value, divisor := atoi(whole+fraction), atoi("1"+strings.Repeat("0", len(fraction)))
	if value > huge/scale || value*scale*100%divisor != 0 || len(fraction) > 2 && scale == 1 {
		return 0, Impossible
	}
	return value * scale * 100 / divisor, Found
}

// grouped reads numbers said side by side as one sum, in hundredths.
func (ts tokens) grouped() (minor, alternative int64, s Status) {
	joined, last := atoi(ts.digits()), ts[len(ts)-1]
	endsInPair := len(last.digits) == 2 || len(ts) > 2 && ts[len(ts)-2].is("oh", "o") && last.value > 0
	switch {
	case len(ts) == 1 || !endsInPair && len(ts.digits()) == len(ts) && len(ts) > 2: // "five zero zero"
		return joined * 100, 0, Found
	case !endsInPair:
		return joined * 100, ts[0].value * 100, Ambiguous
	case len(ts.digits()) > 4: // "one thirty one sixty three"
		return joined, 0, Found
	}
	return joined * 100, joined, Ambiguous // "one fifty"
}
