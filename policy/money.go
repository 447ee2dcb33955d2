package policy

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Money is an amount in hundredths of a currency's unit.
type Money struct {
	Minor    int64  `json:"minor"`
	Currency string `json:"currency"`
}

// Decimal returns the amount in major units with no grouping, as in 1250.75.
func (m Money) Decimal() string {
	sign, minor := "", m.Minor
	if minor < 0 {
		sign, minor = "-", -minor
	}
	return fmt.Sprintf("%s%d.%02d", sign, minor/100, minor%100)
}

// String returns the amount as its payers write it: $1,250.75 or INR 1,25,000.00.
func (m Money) String() string {
	digits, negative := strings.CutPrefix(m.Decimal(), "-")
	group := 3
	if m.Currency == "INR" {
		group = 2
	}
	for at := len(digits) - len("000.00"); at > 0; at -= group {
		digits = digits[:at] + "," + digits[at:]
	}
	symbol := m.Currency + " "
	if m.Currency == "USD" {
		symbol = "$"
	}
	if negative {
		symbol = "-" + symbol
	}
	return symbol + digits
}

// ParseMoney reads a plain decimal number of major units, such as -1250.75.
func ParseMoney(decimal, currency string) (Money, error) {
	unsigned, negative := strings.CutPrefix(decimal, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	if whole+fraction == "" || strings.Trim(whole+fraction, "0123456789") != "" {
		return Money{}, fmt.Errorf("%q is not an amount", decimal)
	}
	if fraction = strings.TrimRight(fraction, "0"); len(fraction) > 2 {
		return Money{}, fmt.Errorf("%q has more than two decimal places", decimal)
	}
	minor, err := strconv.ParseInt(whole+(fraction + "00")[:2], 10, 64)
	if err != nil || minor > maxMinor {
		return Money{}, fmt.Errorf("%q is too large an amount", decimal)
	}
	if negative {
		minor = -minor
	}
	return Money{Minor: minor, Currency: currency}, nil
}

// maxMinor leaves room to take percentages and sum a large book in an int64.
const maxMinor = 999_999_999_999

func (m Money) with(minor int64) Money { return Money{Minor: minor, Currency: m.Currency} }

// percent returns that share of the amount, rounded up to a whole minor unit.
func (m Money) percent(share float64) int64 {
	return ceilDiv(m.Minor*int64(math.Round(share*100)), 100*100)
}

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }

// Limit is an amount in a policy file. It is written in major units, held in
// minor ones, and applies in each account's own currency.
type Limit int64

// UnmarshalText reads major units.
func (l *Limit) UnmarshalText(text []byte) error {
	m, err := ParseMoney(string(text), "")
	*l = Limit(m.Minor)
	return err
}
