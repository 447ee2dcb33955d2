package policy

import (
	"strings"
	"testing"
	"time"
)

func parse(t *testing.T, source string) *Policy {
	t.Helper()
	p, err := Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestFileChangesOnlyWhatItNames(t *testing.T) {
	p := parse(t, "\ufeffprofile: india\r\noffers: {floor_percent: 2}\r\naccounts: {A1: {max_payment: 99.5}}\r\n")
	if p.Region("").PostalName != "pincode" || p.Region("USD").PostalName != "ZIP code" || p.Identity.Tries != 3 {
		t.Errorf("got %+v", p)
	}
	if own := p.OffersFor("A1"); own.MaxPayment != 9950 || own.FloorPercent != 2 || p.OffersFor("A2").MaxPayment != 99999999 {
		t.Errorf("got %+v", own)
	}
	parse(t, DefaultFile())
}

func TestBadFileNamesItsFault(t *testing.T) {
	for source, want := range map[string]string{
		"offers: {flor_percent: 2}":               "flor_percent",
		"accounts: {A1: {flor_percent: 2}}":       "accounts.A1",
		"offers: {floor_percent: .nan}":           "percentages",
		"offers: {max_payment: 1.005}":            "two decimal places",
		"profile: mars":                           "us-creditor",
		"version: 2":                              "version",
		"identity: {tries: 0}":                    "identity.tries",
		"regions: {US: {factors: [shoe_size]}}":   "shoe_size",
		"staff: {transfer_number: '555 0100'}":    "transfer_number",
		"staff: {time_zone: Mars/Olympus}":        "Mars/Olympus",
		"staff: {opens: 9am}":                     "17:30",
		"contact: {countries: [USA]}":             "USA",
		"questions: [{ask: [cut off]}]":           "question 1",
		"offers:\n\tfloor_percent: 2":             "line 2",
		"links: {per_day: 1}\n---\nlinks: {}":     "more than one",
		"offers: {cycle_days: 1}\noffers: {a: 1}": "already defined",
	} {
		if _, err := Parse([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", source, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(DefaultFile())
	f.Add("staff: {time_zone: null}")
	f.Add("regions: {US: {time_zone: {}}}")
	f.Add("accounts: {A: {due_now_percent: 100, min_payment: 0.01}}")
	f.Fuzz(func(t *testing.T, source string) {
		p, err := Parse([]byte(source))
		if err != nil {
			return
		}
		if p.Staff.Available(time.Unix(0, 0)); p.Region("USD").Zone.Location == nil {
			t.Error("a region has no time zone")
		}
		balance := Money{125075, "USD"}
		if plan, refusal := p.OffersFor("A").Plan(balance, PlanWish{}); refusal == nil && total(plan) != balance.Minor {
			t.Errorf("%+v does not sum to the balance", plan)
		}
	})
}

func TestMoney(t *testing.T) {
	for want, m := range map[string]Money{
		"$0.05": {5, "USD"}, "$999.00": {99900, "USD"}, "-$1,250.75": {-125075, "USD"}, "$1,000,000.00": {1e8, "USD"},
		"INR 1,25,000.00": {12500000, "INR"}, "EUR 12,500.00": {1250000, "EUR"},
	} {
		if got, err := ParseMoney(m.Decimal(), m.Currency); m.String() != want || got != m || err != nil {
			t.Errorf("%s: written as %s, read back as %v, %v", want, m, got, err)
		}
	}
	for _, text := range []string{"", ".", "1e3", "1.2.3", "1,000", "--1", "0.001", "NaN", "99999999999999999999"} {
		if got, err := ParseMoney(text, "USD"); err == nil {
			t.Errorf("%q was read as %s", text, got)
		}
	}
}

func TestTriesLeft(t *testing.T) {
	start := time.Unix(1e9, 0)
	hours := func(hs ...int) (times []time.Time) {
		for _, h := range hs {
			times = append(times, start.Add(time.Duration(h)*time.Hour))
		}
		return times
	}
	for _, c := range []struct {
		failures  []time.Time
		now, want int
	}{{nil, 0, 3}, {hours(0), 1, 2}, {hours(0, 20, 40), 63, 0}, {hours(0, 20, 40), 64, 3}, {hours(0, 1, 2, 30), 31, 2}} {
		if got := Default().Identity.TriesLeft(c.failures, hours(c.now)[0]); got != c.want {
			t.Errorf("%d failures, at hour %d: got %d tries, want %d", len(c.failures), c.now, got, c.want)
		}
	}
}
