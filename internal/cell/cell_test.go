package cell_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/cell"
)

func TestAmountsAreReadByTheirColumn(t *testing.T) {
	for _, c := range []struct {
		column []string // the first is read
		want   int64
	}{
		{[]string{"$1,234.50"}, 123450},
		{[]string{"1,25,000.00"}, 12500000},
		{[]string{"Rs. 1,25,000/-"}, 12500000},
		{[]string{"1.234,50 €"}, 123450},
		{[]string{"1 234,5"}, 123450},
		{[]string{"1'234.50"}, 123450},
		{[]string{"(12.00)"}, -1200},
		{[]string{"12.00 CR"}, -1200},
		{[]string{"$ -"}, 0},
		{[]string{"1250.7499999999998"}, 125075},
		{[]string{"1,250"}, 125000},
		{[]string{"1.250", "80,5"}, 125000},
		{[]string{"1,250", "80,5"}, 125},
	} {
		var amounts cell.Amounts
		for _, text := range c.column {
			amounts.Observe(text)
		}
		if got, err := amounts.Read(c.column[0]); err != nil || got.Minor != c.want {
			t.Errorf("%q: got %d, %v; want %d", c.column, got.Minor, err, c.want)
		}
	}
}

func TestDoubtfulAmountsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"1.250": "does not settle", "12.3456": "two decimal places", "1.2E+07": "scientific", "12 apples": "not an amount",
		"1,2,3": "not an amount", "99999999999999999999": "too large",
	} {
		var amounts cell.Amounts
		amounts.Observe(text)
		if got, err := amounts.Read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestDatesAreReadByTheirColumn(t *testing.T) {
	for _, c := range []struct {
		column []string // the first is read
		want   string
	}{
		{[]string{"03/04/1985", "25/12/1990"}, "1985-04-03"},
		{[]string{"03/04/1985", "12/25/1990"}, "1985-03-04"},
		{[]string{"3/27/84"}, "1984-03-27"},
		{[]string{"27-Mar-84"}, "1984-03-27"},
		{[]string{"Tuesday, March 27th, 1984"}, "1984-03-27"},
		{[]string{"19840327"}, "1984-03-27"},
		{[]string{"1984-03-27 00:00:00"}, "1984-03-27"},
		{[]string{"30768"}, "1984-03-27"},
		{[]string{"04.04.1985"}, "1985-04-04"},
	} {
		dates := cell.Dates{LatestYear: 2026}
		for _, text := range c.column {
			dates.Observe(text)
		}
		if got, err := dates.Date(c.column[0]); err != nil || got.Format(time.DateOnly) != c.want {
			t.Errorf("%q: got %v, %v; want %s", c.column, got, err, c.want)
		}
	}
	if _, err := new(cell.Dates).Date("03/04/1985"); !errors.Is(err, cell.ErrAmbiguousDate) {
		t.Errorf("a date that reads both ways gave %v", err)
	}
	if got, err := new(cell.Dates).Date("1985-02-30"); err == nil {
		t.Errorf("30 February was read as %v", got)
	}
}

func TestMomentsNeedAZone(t *testing.T) {
	var dates cell.Dates
	if got, err := dates.Moment("11/16/2026 2:05 PM -0500", nil); err != nil || got.Format(time.RFC3339) != "2026-11-16T19:05:00Z" {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := dates.Moment("2026-11-16 14:05", nil); !errors.Is(err, cell.ErrNoZone) {
		t.Errorf("a time with no offset gave %v", err)
	}
}

func TestDigitsSurviveASpreadsheet(t *testing.T) {
	phones := func(text string) (string, error) {
		list, err := cell.Phones(text, "US")
		return strings.Join(list, " "), err
	}
	for _, c := range []struct {
		read       func(string) (string, error)
		text, want string // nothing is wanted of a text that must be refused
	}{
		{cell.ZIP, "2139", "02139"},
		{cell.ZIP, "2139.0", "02139"},
		{cell.ZIP, "02139-4307", "02139"},
		{cell.ZIP, "21394307", "02139"},
		{cell.ZIP, "SW1A 1AA", ""},
		{cell.Last4, "412", "0412"},
		{cell.Last4, "XXX-XX-0412", "0412"},
		{cell.Last4, "123-45-6789", ""},
		{cell.Pincode, "400 001", "400001"},
		{cell.Identifier, "1.23E+11", ""},
		{phones, "(415) 555-0111", "+14155550111"},
		{phones, "14155550111.0", "+14155550111"},
		{phones, "415/555-0111", "+14155550111"},
		{phones, "415.555.0111; 0091 98765 43210", "+14155550111 +919876543210"},
		{phones, "555-0111", ""},
		{phones, "4.15556E+09", ""},
	} {
		if got, err := c.read(c.text); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%q: got %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}
