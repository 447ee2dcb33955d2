package console

import (
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/settleline/settleline/internal/collect/desk"
	"github.com/settleline/settleline/internal/collect/results"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

// Templates pass names of many string types, so those that take a name take any.
var templateFuncs = template.FuncMap{
	"asset":    asset,
	"segment":  url.PathEscape,
	"words":    func(name any) string { return desk.Words(fmt.Sprint(name)) },
	"label":    func(name any) string { return capital(desk.Words(strings.ReplaceAll(fmt.Sprint(name), "-", " "))) },
	"sentence": sentence,
	"list":     func(items ...string) []string { return items },
	"address":  address,
	"date":     date,
	"micros":   micros,
	"percent":  percent,
	"cost":     cost,
	"unflag":   flagNames.Replace,
	"latest":   func(n int, turns []desk.Turn) []desk.Turn { return turns[max(0, len(turns)-n):] },
}

func capital(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

func sentence(text string) string { return strings.TrimSuffix(capital(text), ".") + "." }

func address(value string) string {
	if value == "" || store.IsEmail(value) {
		return value
	}
	return wording.WrittenPhone(value)
}

func date(iso string) string {
	day, err := time.Parse(time.DateOnly, iso)
	if err != nil {
		return iso
	}
	return day.Format("Jan 2, 2006")
}

// micros rounds millionths to a whole minor unit.
func micros(amount int64, currency string) policy.Money {
	const perMinor = 10_000
	half := int64(perMinor / 2)
	if amount < 0 {
		half = -half
	}
	return policy.Money{Minor: (amount + half) / perMinor, Currency: currency}
}

func percent(t store.Tally) string { return fmt.Sprintf("%.0f%%", 100*float64(t.Count)/float64(t.Of)) }

func cost(c results.Cost) string {
	if c.Collected <= 0 {
		return "–"
	}
	return fmt.Sprintf("%.2f%%", 100*float64(c.Spent)/float64(c.Collected))
}

// clock shows times as the business's clock does.
type clock struct{ Now time.Time }

func (c *Console) clock() clock { return clock{c.Desk.Now().In(c.Desk.Policy.Staff.Zone.Location)} }

// Today returns the date.
func (c clock) Today() string { return c.Now.Format(time.DateOnly) }

// When leaves out as much of a moment's date as goes without saying.
func (c clock) When(t time.Time) string {
	switch t = t.In(c.Now.Location()); {
	case t.Format(time.DateOnly) == c.Today():
		return t.Format("3:04\u00a0PM MST")
	case t.Year() == c.Now.Year():
		return t.Format("Jan 2, 3:04\u00a0PM")
	}
	return t.Format("Jan 2, 2006, 3:04\u00a0PM")
}

// Age returns how long ago a moment was.
func (c clock) Age(t time.Time) string {
	switch age := c.Now.Sub(t); {
	case age < time.Hour:
		return fmt.Sprintf("%d min", max(0, int(age.Minutes())))
	case age < 48*time.Hour:
		return fmt.Sprintf("%d h", int(age.Hours()))
	default:
		return fmt.Sprintf("%d days", int(age.Hours()/24))
	}
}
