package dialog

import (
	"fmt"
	"strconv"
	"time"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// Probe is a text to be read outside any conversation, as the answer to one kind of question.
type Probe struct {
	// Task is dob, date, digits, amount, name, yesno or intent.
	Task string
	Text string
	// DayFirst reads 05/04 as the fifth of April.
	DayFirst bool
	Today    time.Time
	// Digits is how many digits were asked for, or 0 for any number.
	Digits     int
	NameOnFile string
}

// Read returns what a call's rules make of the text: an ISO date, digits, minor
// units, yes or no, or an intent's label. It is empty where they would ask again.
func (p Probe) Read() (string, error) {
	u, locale := understand.Parse(p.Text), understand.Locale{DayFirst: p.DayFirst}
	yesNo := map[bool]string{true: "yes", false: "no"}
	switch p.Task {
	case "dob":
		date, status := u.BirthDate(locale, p.Today)
		if short, ok := u.RunTogetherBirthDate(locale, p.Today); ok && status != understand.Found {
			return short.String(), nil
		}
		return ifFound(date.String(), status), nil
	case "date":
		date, status := u.Date(locale, p.Today)
		return ifFound(date.String(), status), nil
	case "digits":
		return ifFound(u.Digits(p.Digits)), nil
	case "amount":
		if amount, status := u.Amount(); amount.Minor > 0 {
			return ifFound(strconv.FormatInt(amount.Minor, 10), status), nil
		}
		return "", nil
	case "name":
		name, _ := u.Name()
		return yesNo[policy.SoundAlikeName.Accepts(p.NameOnFile, name)], nil
	case "yesno":
		yes, status := u.YesNo()
		return ifFound(yesNo[yes], status), nil
	case "intent":
		return u.Label(), nil
	}
	return "", fmt.Errorf("task %q is not one of dob, date, digits, amount, name, yesno and intent", p.Task)
}

func ifFound(value string, status understand.Status) string {
	if status != understand.Found {
		return ""
	}
	return value
}
