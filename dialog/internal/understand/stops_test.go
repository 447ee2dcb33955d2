package understand

import (
	"os"
	"slices"
	"strings"
	"testing"
)

var stops = []Intent{
	StopTexts, StopCalls, Cease, Refusal, Dispute, AlreadyPaid, Fraud, Attorney, Bankruptcy, Deceased,
	WrongPerson, ThirdParty, Minor, Hardship, Abuse, Crisis, Callback, OtherLanguage,
}

// scoreStops reads a file of labelled phrasings and logs each one that is misread.
func scoreStops(t *testing.T, file string) (caught, falseAlarms rate) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var want Intent
	for line := range strings.Lines(string(text)) {
		switch line = strings.TrimSpace(line); {
		case line == "" || strings.HasPrefix(line, "//"):
		case strings.HasPrefix(line, "["):
			want = Intent(strings.Trim(line, "[]"))
		default:
			u := Parse(line)
			nearMiss, stopped := want == "none", slices.ContainsFunc(stops, u.Has)
			caught.count(!nearMiss, u.Has(want))
			falseAlarms.count(nearMiss, stopped)
			if nearMiss && stopped || !nearMiss && !u.Has(want) {
				t.Logf("%q: got %v, want %s", line, u.Intents(), want)
			}
		}
	}
	return caught, falseAlarms
}

func TestStops(t *testing.T) {
	for _, file := range []string{"stops-first.txt", "stops-second.txt", "stops-third.txt", "stops-fourth.txt"} {
		t.Run(file, func(t *testing.T) {
			caught, falseAlarms := scoreStops(t, "testdata/"+file)
			t.Logf("caught %v, false %v", caught, falseAlarms)
			if caught.percent() < 95 || falseAlarms.percent() > 2 {
				t.Error("want at least 95% caught and at most 2% false")
			}
		})
	}
}
