package cell

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Order is the order of day and month in a date such as 01/02/2026.
type Order string

// The orders.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
)

// ErrNoZone is the error of a time that does not say where it was.
var ErrNoZone = errors.New("has no offset from UTC")

var errNotDate = errors.New("is not a date such as 2026-10-31")

// Dates reads a column of dates or times. Observe every cell, then read each.
type Dates struct {
	// Order, if set, overrules what the column shows.
	Order Order
	// LatestYear is the last that a two-digit year may mean.
	LatestYear int
	// From1904 says where a spreadsheet's day numbers count from.
	From1904 bool

	dayFirst, monthFirst int
}

// Observe notes what a cell shows of the column's order.
func (d *Dates) Observe(text string) {
	if len(text) > 4 && isDigits(text[:4]) {
		return
	}
	date, _ := splitClock(text)
	numbers, month, ok := dateParts(date)
	if !ok || month != 0 || len(numbers) != 3 {
		return
	}
	switch first, second := number(numbers[0]), number(numbers[1]); {
	case first > 12 && first <= 31 && second <= 12:
		d.dayFirst++
	case second > 12 && second <= 31 && first <= 12:
		d.monthFirst++
	}
}

var (
	dayNumber = regexp.MustCompile(`^\d{5}([.,]\d+)?$`)
	clock     = regexp.MustCompile(`(?i)(?:T|,? )(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)? ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$`)
)

// Date returns the day that a cell names, as midnight UTC. Any time of day is dropped.
func (d *Dates) Date(text string) (time.Time, error) {
	if day, err := time.Parse(time.DateOnly, text); err == nil && day.Year() >= 1900 {
		return day, nil
	}
	if dayNumber.MatchString(text) {
		return d.fromDayNumber(text).Truncate(24 * time.Hour), nil
	}
	date, _ := splitClock(text)
	if len(date) == len("20060102") && isDigits(date) {
		date = date[:4] + "-" + date[4:6] + "-" + date[6:]
	}
	numbers, month, ok := dateParts(date)
	switch {
	case ok && month != 0 && len(numbers) == 2 && len(numbers[0]) == 4:
		return d.calendar(numbers[0], month, number(numbers[1]))
	case ok && month != 0 && len(numbers) == 2:
		return d.calendar(numbers[1], month, number(numbers[0]))
	case !ok || month != 0 || len(numbers) != 3:
		return time.Time{}, errNotDate
	case len(numbers[0]) == 4:
		return d.calendar(numbers[0], number(numbers[1]), number(numbers[2]))
	}
	return d.inOrder(number(numbers[0]), number(numbers[1]), numbers[2])
}

func (d *Dates) inOrder(first, second int, year string) (time.Time, error) {
	asDay, dayErr := d.calendar(year, second, first)
	asMonth, monthErr := d.calendar(year, first, second)
	order := d.Order
	switch {
	case dayErr != nil && monthErr != nil, first == second:
		return asDay, dayErr
	case order != "":
	case d.dayFirst > 0 && d.monthFirst == 0:
		order = DayFirst
	case d.monthFirst > 0 && d.dayFirst == 0:
		order = MonthFirst
	case dayErr == nil && monthErr == nil:
		return time.Time{}, ErrAmbiguousDate
	case dayErr == nil:
		order = DayFirst
	default:
		order = MonthFirst
	}
	switch {
	case order == DayFirst && dayErr == nil:
		return asDay, nil
	case order == MonthFirst && monthErr == nil:
		return asMonth, nil
	}
	return time.Time{}, errors.New("is not a date in its column's order, " + string(order) + "; write it as in 2026-10-31, or check --date-order")
}

func (d *Dates) calendar(digits string, month, day int) (time.Time, error) {
	year := number(digits)
	if len(digits) == 2 {
		year = d.LatestYear - (d.LatestYear-year)%100
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year < 1900 || year > 9999 || int(date.Month()) != month || date.Day() != day {
		return time.Time{}, errNotDate
	}
	return date, nil
}

func (d *Dates) fromDayNumber(text string) time.Time {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if d.From1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	days, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64) // dayNumber has matched
	return epoch.Add(time.Duration(math.Round(days*24*60*60)) * time.Second)
}

// Moment returns a date and time, to the second. One with no offset is in the given zone, which may be nil.
func (d *Dates) Moment(text string, zone *time.Location) (time.Time, error) {
	wall, offset, err := d.wallClock(text)
	switch offset = strings.ReplaceAll(offset, ":", ""); {
	case err != nil:
		return time.Time{}, err
	case offset == "" && zone == nil:
		return time.Time{}, ErrNoZone
	case offset == "":
		return time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), 0, zone).UTC(), nil
	case offset[0] != '+' && offset[0] != '-':
		return wall, nil
	}
	ahead, err := time.ParseDuration(offset[:3] + "h0" + offset[3:] + "m")
	if err != nil || ahead.Abs() > 14*time.Hour {
		return time.Time{}, errors.New("has an impossible offset from UTC")
	}
	return wall.Add(-ahead), nil
}

func (d *Dates) wallClock(text string) (wall time.Time, offset string, err error) {
	if dayNumber.MatchString(text) {
		return d.fromDayNumber(text), "", nil
	}
	day, err := d.Date(text)
	if err != nil {
		return day, "", err
	}
	_, parts := splitClock(text)
	if parts == nil {
		return day, "", errors.New("has no time of day; write it as in 2026-10-31T14:05:00-05:00")
	}
	hour, minute, second, half := number(parts[1]), number(parts[2]), number(parts[3]), strings.ToLower(parts[4])
	if hour > 23 || minute > 59 || second > 59 || half != "" && hour > 12 {
		return day, "", errors.New("has an impossible time of day")
	}
	switch half {
	case "am":
		hour %= 12
	case "pm":
		hour = hour%12 + 12
	}
	return day.Add(time.Duration((hour*60+minute)*60+second) * time.Second), parts[5], nil
}

func splitClock(text string) (date string, parts []string) {
	if !strings.Contains(text, ":") {
		return text, nil
	}
	if parts = clock.FindStringSubmatch(text); parts == nil {
		return text, nil
	}
	return strings.TrimSuffix(text, parts[0]), parts
}

var dateToken = regexp.MustCompile(`\d+|[a-z]+`)

// dateParts returns a date's numbers, and its month if that is named.
func dateParts(date string) (numbers []string, month int, ok bool) {
	if strings.ContainsFunc(date, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }) {
		return nil, 0, false
	}
	for _, token := range dateToken.FindAllString(strings.ToLower(date), -1) {
		switch {
		case isDigits(token):
			numbers = append(numbers, token)
		case month == 0 && monthNamed(token) != 0:
			month = monthNamed(token)
		case !isFiller(token):
			return nil, 0, false
		}
	}
	return numbers, month, true
}

func monthNamed(word string) int {
	for month := time.January; month <= time.December && len(word) >= 3; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), word) {
			return int(month)
		}
	}
	return 0
}

func isFiller(word string) bool {
	for day := time.Sunday; day <= time.Saturday && len(word) >= 3; day++ {
		if strings.HasPrefix(strings.ToLower(day.String()), word) {
			return true
		}
	}
	return word == "st" || word == "nd" || word == "rd" || word == "th" || word == "of"
}

// number reads a few digits, and is 0 for none or too many.
func number(digits string) int {
	if len(digits) > 4 {
		return 0
	}
	n, _ := strconv.Atoi(digits)
	return n
}
