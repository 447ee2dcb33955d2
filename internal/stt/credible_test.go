package stt

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCredible(t *testing.T) {
	loud, faint := sound{seconds: 2, peak: 9000}, sound{seconds: 2, peak: 200}
	for _, c := range []struct {
		sound       sound
		heard, want string
	}{
		{loud, " you", ""},
		{loud, "THE", ""},
		{loud, "...", ""},
		{loud, "Thank you so much for watching!", ""},
		{loud, "[BLANK_AUDIO]", ""},
		{loud, "(coughs) Yes.", "Yes."},
		{faint, "Thank you.", ""},
		{faint, "Okay.", ""},
		{loud, "May " + strings.Repeat("16, ", 12), ""},
		{loud, strings.Repeat("0", 40), ""},
		{loud, strings.Repeat("I'm going to go. ", 8), ""},
	} {
		if got := c.sound.credible(c.heard); got != c.want {
			t.Errorf("credible(%q) = %q, want %q", c.heard, got, c.want)
		}
	}
}

func TestRealRepetitionSurvives(t *testing.T) {
	for _, said := range []string{
		"0 0 0 0", "4 0 0 0 0 1", "zero zero zero zero zero", "11/11/11", "No, no, no, no, no.", "Thank you.",
		"(415) 555-0142", "4242 4242 4242 4242", "Are you a person?",
		"I want to talk to a person. I want to talk to a person. I want to talk to a person.",
	} {
		if got := (sound{seconds: 0.5, peak: 9000}).credible(said); got != said {
			t.Errorf("credible(%q) = %q", said, got)
		}
	}
}

func TestAnyNumberUpToACardsLengthSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		digits := rapid.SliceOfN(rapid.SampledFrom([]string{"0", "0", "0", "4"}), 1, longestCardNumber).Draw(t, "digits")
		said := strings.Join(digits, rapid.SampledFrom([]string{"", " ", ", ", "-"}).Draw(t, "separator"))
		if got := (sound{seconds: 1, peak: 300}).credible(said); got != said {
			t.Fatalf("credible(%q) = %q", said, got)
		}
	})
}
