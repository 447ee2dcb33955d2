package understand

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// readAll calls every grammar and fails on a result that none may give.
func readAll(t testing.TB, text string) {
	u := Parse(text)
	for _, l := range []Locale{{}, {DayFirst: true}} {
		if d, s := u.BirthDate(l, tuesday); s == Found && (!d.valid() || d.At(time.UTC).After(tuesday)) {
			t.Errorf("birth date %v", d)
		}
		if d, s := u.Date(l, tuesday); s == Found && !d.valid() {
			t.Errorf("date %v", d)
		}
	}
	if a, s := u.Amount(); a.Minor < 0 || s == Found && (a.Share.Num > a.Share.Den || a.Minor > 0 && a.Share.Den > 0) {
		t.Errorf("amount %+v", a)
	}
	if digits, s := u.Digits(5); s == Found && (len(digits) != 5 || strings.Trim(digits, "0123456789") != "") {
		t.Errorf("five digits %q", digits)
	}
	if hour, s := u.TimeOfDay(); s == Found && (hour < 0 || hour > 23) {
		t.Errorf("hour %d", hour)
	}
	if yes, s := u.YesNo(); yes && s != Found {
		t.Errorf("a yes that is %v", s)
	}
	if ids := u.Identifiers(); len(ids) > maxIdentifiers {
		t.Errorf("identifiers %q", ids)
	}
	if masked := u.Masked(0); strings.ContainsAny(masked, "0123456789") {
		t.Errorf("digits are left in %q", masked)
	}
	u.Masked(KeepAmount | KeepDate)
	u.Name()
	u.Introduces()
	u.Instalments()
	u.Ordinal()
	u.Trailing()
	u.DisputeReason()
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"", "\xff’", "yes, but not $1,250.75 a week from Friday the 13th at 5 p.m.",
		"I'm J-O-N O'Neil, ACC1001, born May twenty first nineteen oh five", "two and a half lakh or 20% over 3 months",
		"don't call 4532 0151 1283 0366 12/28", "the last Friday of next month, 2morrow, ९४११७ 👍",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { readAll(t, text) })
}

// Random bytes seldom reach the grammars, so this shuffles the words that they look for.
func TestWordSalad(t *testing.T) {
	words := strings.Fields(`0 1 5 12 31 50 100 1990 94117 999999999999 14th first twenty nineteen oh double hundred thousand
		lakh k point half and a $ % dollars cents May Friday next last of the in from day week month end at pm no not or to yes
		I'm am name is J o as alpha acc Lee pay payments card`)
	gaps := []string{" ", " ", " ", " ", ", ", ",", ".", "/", "-", ":", "? ", ""}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var text string
		for range 1 + random.IntN(8) {
			text += words[random.IntN(len(words))] + gaps[random.IntN(len(gaps))]
		}
		if readAll(t, text); t.Failed() {
			t.Fatalf("reading %q", text)
		}
	}
}

func TestLongTextIsCut(t *testing.T) {
	u := Parse("yes " + strings.Repeat("please ", maxText) + "do not, 4532015112830366")
	if _, s := u.YesNo(); s != Ambiguous {
		t.Errorf("a yes with unread text after it is %v", s)
	}
	if masked := u.Masked(0); len(masked) > maxText {
		t.Errorf("Masked returned %d bytes, more than were read", len(masked))
	}
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		Parse("Hi, this is Ana Lee, I can't pay it all but I could do a hundred and fifty on Friday")
	}
}

// BenchmarkLongest runs every grammar on the longest text of each awkward kind.
func BenchmarkLongest(b *testing.B) {
	for _, piece := range []string{"1 ", "1 x ", "a ", "no ", "may 1 ", "$5 or ", "a day after ", "today ", "um ", "zed, ", "a1"} {
		b.Run(piece, func(b *testing.B) {
			for b.Loop() {
				readAll(b, strings.Repeat(piece, maxText))
			}
		})
	}
}
