package cell

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/currency"

	"github.com/settleline/settleline/policy"
)

// Errors of a cell that can be read in two ways, where its column does not settle which.
var (
	ErrAmbiguousAmount = errors.New("could have a decimal mark or a thousands separator, and the rest of the column does not settle which")
	ErrAmbiguousDate   = errors.New("could be day first or month first, and the rest of the column does not settle which")
)

var errNotAmount = errors.New("is not an amount such as 1234.50")

// Amounts reads a column of money. Observe every cell, then Read each.
type Amounts struct {
	// Decimal, if set, is the decimal mark: '.' or ','.
	Decimal byte
	// CommaLikely doubts that 1,250 is a thousand and more, as a file with semicolons should.
	CommaLikely bool

	points, commas int
}

// Observe notes what a cell shows of the column's decimal mark.
func (a *Amounts) Observe(text string) {
	number, _, _ := splitAmount(text)
	switch evidentMark(number) {
	case '.':
		a.points++
	case ',':
		a.commas++
	}
}

// Read returns an amount. Its currency is the cell's own code, or "$" for any dollar, or empty.
func (a *Amounts) Read(text string) (policy.Money, error) {
	if scientific.MatchString(text) {
		return policy.Money{}, errScientific
	}
	number, symbol, negative := splitAmount(text)
	code, known := CurrencyOf(symbol)
	if number == "" || symbol != "" && !known {
		return policy.Money{}, errNotAmount
	}
	mark, err := a.mark(number)
	if err != nil {
		return policy.Money{}, err
	}
	units, fraction, _ := strings.Cut(number, string(mark))
	if !grouped.MatchString(units) || fraction != "" && !isDigits(fraction) {
		if evident := evidentMark(number); evident != 0 && evident != mark {
			return policy.Money{}, errors.New("does not use the same decimal mark as the rest of its column; rewrite it to match, or check --decimal")
		}
		return policy.Money{}, errNotAmount
	}
	money, err := policy.ParseMoney(withoutFloatNoise(Key(units), fraction), code)
	if err != nil && len(strings.TrimRight(fraction, "0")) > 2 {
		return policy.Money{}, errors.New("has more than two decimal places; round it, or check --decimal")
	} else if err != nil {
		return policy.Money{}, errors.New("is too large to be a debt; check that the cell holds an amount")
	}
	if negative {
		money.Minor = -money.Minor
	}
	return money, nil
}

// grouped matches plain digits, thousands, and Indian lakhs and crores.
var grouped = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}([., '’]\d{3})+|[1-9]\d?([, ]\d\d)+[, ]\d{3})$`)

func (a *Amounts) mark(number string) (byte, error) {
	switch {
	case a.Decimal != 0:
		return a.Decimal, nil
	case a.commas > a.points:
		return ',', nil
	case a.points == 0 && (strings.Contains(number, ".") || a.CommaLikely && strings.Contains(number, ",")):
		return 0, ErrAmbiguousAmount
	}
	return '.', nil
}

// evidentMark returns the decimal mark that a number proves, or 0.
func evidentMark(number string) byte {
	at := strings.LastIndexAny(number, ".,")
	if at < 0 {
		return 0
	}
	mark, before := number[at], number[:at]
	switch {
	case strings.IndexByte(before, mark) >= 0 && mark == '.':
		return ','
	case strings.IndexByte(before, mark) >= 0:
		return '.'
	case len(number)-at-1 != 3 || len(before) > 3 || before == "" || before[0] == '0':
		return mark
	}
	return 0
}

// withoutFloatNoise rounds the likes of 1250.7499999999998, and nothing that a person would have typed.
func withoutFloatNoise(units, fraction string) string {
	decimal := units + "." + fraction
	if value, err := strconv.ParseFloat(decimal, 64); err == nil && len(fraction) > 6 && math.Abs(value*100-math.Round(value*100)) < 1e-4 {
		return strconv.FormatFloat(value, 'f', 2, 64)
	}
	return decimal
}

// splitAmount parts a number from the symbol and sign around it.
func splitAmount(text string) (number, symbol string, negative bool) {
	text = strings.TrimSuffix(text, "/-")
	first, last := strings.IndexAny(text, "0123456789"), strings.LastIndexAny(text, "0123456789")
	if first < 0 {
		if rest := strings.Trim(text, "$€£₹ "); rest == "-" && rest != text { // zero, in accounting format
			return "0", strings.Trim(text, "- "), false
		}
		return "", "", false
	}
	if first > 0 && (text[first-1] == '.' || text[first-1] == ',') && !strings.HasSuffix(strings.ToLower(text[:first]), "rs.") {
		first--
	}
	around := strings.ToUpper(text[:first] + text[last+1:])
	around, credit := strings.CutSuffix(around, "CR")
	negative = credit || strings.ContainsAny(around, "-−–") || strings.Contains(around, "(") && strings.Contains(around, ")")
	symbol = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("-−–+().", r) {
			return -1
		}
		return r
	}, strings.TrimSuffix(around, " DR"))
	return text[first : last+1], symbol, negative
}

// CurrencyOf returns the code for a currency's code or symbol, and "$" for any dollar.
func CurrencyOf(symbol string) (code string, known bool) {
	switch symbol = strings.ToUpper(symbol); symbol {
	case "":
		return "", false
	case "$":
		return "$", true
	case "US$", "$USD", "USD$":
		return "USD", true
	case "₹", "RS", "RS.":
		return "INR", true
	case "€":
		return "EUR", true
	case "£":
		return "GBP", true
	case "¥":
		return "JPY", true
	}
	unit, err := currency.ParseISO(symbol)
	if err != nil || unit == currency.XXX {
		return "", false
	}
	return unit.String(), true
}

// HasCents reports whether a currency has two decimal places.
func HasCents(code string) bool {
	unit, err := currency.ParseISO(code)
	places, _ := currency.Standard.Rounding(unit)
	return err == nil && places == 2
}
