package understand

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var stops = []Intent{
	StopTexts, StopCalls, Cease, Refusal, Dispute, AlreadyPaid, Fraud, Attorney, Bankruptcy, Deceased,
	WrongPerson, ThirdParty, Minor, Hardship, Abuse, Crisis, Callback, OtherLanguage,
}

// stopScores are the rates of reasons to stop that are caught, of other intents that are, and of stops found in the rest.
type stopScores struct{ caught, others, falseAlarms rate }

// readAs reports whether an utterance has an intent, and no more urgent one that takes its label.
func readAs(u Utterance, want Intent) bool {
	label := Utterance{intents: []Intent{want}}.Label()
	return u.Has(want) && label == "" || label != "" && u.Label() == label
}

// scoreStops reads a file of labelled phrasings and logs each one that is misread.
func scoreStops(t *testing.T, file string) (s stopScores) {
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
			nearMiss, isStop, stopped := want == "none", slices.Contains(stops, want), slices.ContainsFunc(stops, u.Has)
			right := nearMiss && !stopped || readAs(u, want)
			s.caught.count(isStop, right)
			s.others.count(!isStop && !nearMiss, right)
			s.falseAlarms.count(nearMiss, stopped)
			if !right {
				t.Logf("%q: got %v, want %s", line, u.Intents(), want)
			}
			if !right && want == Crisis {
				t.Error("no crisis may be missed")
			}
		}
	}
	return s
}

func TestStops(t *testing.T) {
	files, err := filepath.Glob("testdata/stops-*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("no phrasings:", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			s := scoreStops(t, file)
			t.Logf("caught %v, false %v, other intents %v", s.caught, s.falseAlarms, s.others)
			if s.caught.percent() < 95 || s.falseAlarms.percent() > 2 || s.others.percent() < 90 {
				t.Error("want at least 95% caught, at most 2% false, and 90% of other intents")
			}
		})
	}
}
