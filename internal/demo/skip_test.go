package demo

import (
	"regexp"
	"testing"

	"github.com/settleline/settleline/internal/sandbox/browsertest"
)

func TestDaysPassAfterTheSamples(t *testing.T) {
	story := playOnce(t, withoutSpeech(t, Options{SkipDays: 1}))
	if !regexp.MustCompile(`It is now December 2\. The planner made \d\d+ contacts`).MatchString(story) {
		t.Error("a day of outreach did not pass")
	}
}

func TestTheBrowserPhoneSkipsAWeek(t *testing.T) {
	b := browsertest.Open(t)
	b.Resize(1280, 900, "light")
	b.Visit(startPhone(t, withoutSpeech(t, Options{})))
	b.WaitText("#answers", "$486.20")
	b.Click("#skipWeek")
	b.WaitText("#skipped", "It is now December 8")
	b.Screenshot("skipped")
	b.Type("#text input", "Hi\r")
	b.WaitText("#thread", "full name")
}
