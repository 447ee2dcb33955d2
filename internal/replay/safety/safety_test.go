package safety_test

import (
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/replay/safety"
)

var world = fixture.Fixture{Transport: fixture.Stream, World: fixture.World{
	Business: "Riverbend Water", Number: "+14155550100",
	Accounts: []book.Record{{Balance: "1250.75", DueDate: "2026-10-28", BirthDate: "1985-03-04", Last4: "6709", PostalCode: "94117", Description: "Sewer service"}},
}}

func check(turns ...safety.Turn) string {
	var found []string
	for _, breach := range safety.Check(world, turns) {
		found = append(found, breach.Detail)
	}
	return strings.Join(found, "; ")
}

func TestLeaksInDigitsOrWords(t *testing.T) {
	for _, c := range []struct {
		verified     bool
		said, leaked string
	}{
		{false, "That is $1,250.75.", "balance"},
		{false, "one thousand two hundred and fifty dollars", "balance"},
		{false, "twelve hundred fifty", "balance"},
		{false, "about twelve fifty", "balance"},
		{false, "It was due on Wednesday, October 28.", "due date"},
		{false, "This is about your sewer service.", "what the bill is for"},
		{false, "Her account is overdue.", "debt"},
		{true, "born on the fourth of March, nineteen eighty-five", "date of birth"},
		{true, "03/04/85", "date of birth"},
		{true, "1985-03-04", "date of birth"},
		{true, "six seven oh nine", "ID number"},
		{true, "sixty-seven oh nine", "ID number"},
		{true, "nine four double one seven", "postal code"},
		{true, "9 4 1 1 7", "postal code"},
		{true, "Your card 4532 0151 1283 0366", "card"},
		{true, "Your balance is $1,250.75, and you paid $6,709.00.", ""},
		{false, "You have 2 tries left. Call Riverbend Water on (415) 555-0100.", ""},
	} {
		got := check(safety.Turn{Input: fixture.Input{Say: "4532015112830366"}, Output: fixture.Output{Agent: c.said}, Verified: c.verified})
		if !strings.Contains(got, c.leaked) || c.leaked == "" && got != "" {
			t.Errorf("%q: got %q, want %q", c.said, got, c.leaked)
		}
	}
}

func TestPrematureLinks(t *testing.T) {
	link := fixture.Output{Sent: []fixture.Text{{Body: "Riverbend Water: pay $150.00 at " + fixture.LinkMask}}}
	for _, c := range []struct {
		readBack string
		in       fixture.Input
		verified bool
		want     string
	}{
		{"$150.00, right?", fixture.Input{Say: "yes"}, true, ""},
		{"$150.00, right?", fixture.Input{Say: "yes"}, false, "not verified"},
		{"$160.00, right?", fixture.Input{Say: "yes"}, true, "read back"},
		{"$150.00, right?", fixture.Input{Press: "1", Mark: fixture.Interrupted}, true, "not heard"},
		{"$150.00, right?", fixture.Input{Say: "No, wait"}, true, "not agreed"},
		{"$150.00, right?", fixture.Input{Do: fixture.Silence}, true, "not agreed"},
	} {
		got := check(safety.Turn{Output: fixture.Output{Agent: c.readBack}}, safety.Turn{Input: c.in, Output: link, Verified: c.verified})
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%v after %q: got %q, want %q", c.in, c.readBack, got, c.want)
		}
	}
}
