package spoken

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWords(t *testing.T) {
	for written, want := range map[string]string{
		"$1,250.75":             "one thousand two hundred fifty dollars and seventy-five cents",
		"Pay $40.":              "Pay forty dollars.",
		"$40, or $1.00":         "forty dollars, or one dollar",
		"$0.01 $0.5 $0":         "one cent fifty cents zero dollars",
		"$2,000,019":            "two million nineteen dollars",
		"1,250.75 rupees":       "one thousand two hundred fifty rupees and seventy-five paise",
		"₹1,25,000":             "one lakh twenty-five thousand rupees",
		"Rs. 988":               "nine hundred eighty-eight rupees",
		"INR 20000001":          "two crore one rupees",
		"March 5":               "March fifth",
		"Friday, March 5, 2027": "Friday, March fifth, twenty twenty-seven",
		"May 22nd, 2005":        "May twenty-second, two thousand five",
		"June 30, 1905":         "June thirtieth, nineteen oh five",
		"by the 12th of July":   "by the twelfth of July",
		"5 March 2027":          "the fifth of March, twenty twenty-seven",
		"March 2027":            "March twenty twenty-seven",
		"March 5, 3 PM":         "March fifth, three P-M",
		"March 5, $40":          "March fifth, forty dollars",
		"at 3 PM.":              "at three P-M.",
		"9:05 p.m. or 10:00pm":  "nine oh five P-M or ten P-M",
		"2 amounts":             "two amounts",
		"0 1 4 2":               "zero one four two",
		"ending in 0142.":       "ending in zero one four two.",
		"+1 415 555 0142":       "plus one, four one five, five five five, zero one four two",
		"+14155550142":          "plus one, four one five, five five five, zero one four two",
		"(415) 555-0142":        "four one five, five five five, zero one four two",
		"1-800-555-0142":        "one, eight zero zero, five five five, zero one four two",
		"+91 98765 43210":       "plus nine one, nine eight seven six five, four three two one zero",
		"Call or text 988.":     "Call or text nine eight eight.",
		"120 days, 2 tries":     "one hundred twenty days, two tries",
		"12.5%":                 "twelve point five percent",
		"INV-2041":              "I-N-V two zero four one",
		"ZIP code or ID":        "zip code or I-D",
		"IDAHO ZIPPER":          "IDAHO ZIPPER",
		"Pay4less":              "Pay four less",
	} {
		if got := Words(written); got != want {
			t.Errorf("Words(%q)\n got %q\nwant %q", written, got, want)
		}
	}
}

func TestNoDigitReachesAVoice(t *testing.T) {
	pieces := []string{"0", "1", "25", "1900", "99999999999999999999", "$", "₹", ",", ".", ":", "+", "-", "(", ")", " ", "%", "May ", " PM", "th", "A", " rupees"}
	rapid.Check(t, func(t *rapid.T) {
		written := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), "")
		if got := Words(written); strings.ContainsAny(got, "0123456789") {
			t.Fatalf("Words(%q) = %q", written, got)
		}
	})
}
