package wording

import (
	"fmt"
	"strings"
	"time"

	"github.com/nyaruka/phonenumbers"

	"github.com/settleline/settleline/policy"
)

// SpokenMoney returns an amount in a form that every voice reads well.
func SpokenMoney(m policy.Money) string {
	if m.Currency == "USD" {
		return m.String()
	}
	unit, ok := map[string]string{"INR": "rupees", "EUR": "euros", "GBP": "pounds"}[m.Currency]
	if !ok {
		unit = m.Currency
	}
	return strings.Replace(m.String(), m.Currency+" ", "", 1) + " " + unit
}

// SpokenDigits spaces digits out, so that they are not read as one quantity.
func SpokenDigits(digits string) string { return strings.Join(strings.Split(digits, ""), " ") }

// WrittenPhone returns a number as it is written in its own country.
func WrittenPhone(e164 string) string {
	number, err := phonenumbers.Parse(e164, "")
	if err != nil {
		return e164
	}
	return phonenumbers.Format(number, phonenumbers.NATIONAL)
}

// SpokenPhone returns a number digit by digit, with a pause between its groups.
func SpokenPhone(e164 string) string {
	groups := strings.FieldsFunc(WrittenPhone(e164), func(r rune) bool { return r < '0' || r > '9' })
	for i, group := range groups {
		groups[i] = SpokenDigits(group)
	}
	return strings.Join(groups, ", ")
}

// Day returns a date with its weekday, or with its year if it is far from today.
func Day(day, today time.Time) string {
	if day.Sub(today).Abs() > 180*24*time.Hour {
		return day.Format("January 2, 2006")
	}
	return day.Format("Monday, January 2")
}

// Duration returns a length of time in the largest unit of which it holds at least two.
func Duration(d time.Duration) string {
	switch {
	case d >= 48*time.Hour:
		return fmt.Sprintf("%d days", d/(24*time.Hour))
	case d >= 2*time.Hour:
		return fmt.Sprintf("%d hours", d/time.Hour)
	}
	return fmt.Sprintf("%d minutes", d/time.Minute)
}
