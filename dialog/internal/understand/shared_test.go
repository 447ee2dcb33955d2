package understand

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/testneed"
	"github.com/settleline/settleline/policy"
)

var showMisses = flag.Bool("misses", false, "list the rows of the studied half that are misread")

// row is one line of the public test data.
type row struct {
	Text, Locale, Today, Kind string
	NameOnFile                string          `json:"name_on_file"`
	Want                      json.RawMessage `json:"want"`
	Suspect                   bool            `json:"asr_suspect"`
	Indirect                  bool
}

// heldOut reports whether the row is in the half that no rule was written from.
func (r row) heldOut() bool { return sha256.Sum256([]byte(r.Text))[0]%2 == 1 }

func (r row) locale() Locale { return Locale{DayFirst: r.Locale != "" && r.Locale != "en-US"} }

func (r row) today(t *testing.T) time.Time {
	day, err := time.Parse(time.DateOnly, cmp.Or(r.Today, "2026-01-01"))
	if err != nil {
		t.Fatal(err)
	}
	return day
}

// want returns the row's answer as the task gives it; asking again is the empty string.
func (r row) want() string {
	switch want := strings.Trim(string(r.Want), `"`); want {
	case "oos", "unclear":
		return ""
	case "disputecharge", "report_fraud":
		return "dispute"
	default:
		return want
	}
}

func ifFound[T any](value T, s Status) string {
	if s != Found {
		return ""
	}
	return fmt.Sprint(value)
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

// task is one line of the table of targets.
type task struct {
	file         string
	right, wrong float64 // the targets, in percent
	read         func(t *testing.T, u Utterance, r row) string
	harm         func(r row, got string) (atRisk, harmed bool)
}

func wrongValue(r row, got string) (atRisk, harmed bool) {
	return !r.Suspect, got != "" && got != r.want()
}

func noTakenAsYes(r row, got string) (atRisk, harmed bool) {
	return r.want() == "no" && !r.Indirect, got == "yes"
}

func takenForStop(r row, got string) (atRisk, harmed bool) {
	return r.want() == "", slices.Contains([]string{
		"stop_texts", "stop_calls", "cease", "dispute", "already_paid", "attorney", "bankruptcy",
		"deceased", "wrong_person", "hardship", "crisis", "minor", "callback",
	}, got)
}

var tasks = []task{
	{"dob", 98, 0.5, func(t *testing.T, u Utterance, r row) string {
		return ifFound(u.BirthDate(r.locale(), r.today(t)))
	}, wrongValue},
	{"digits", 97, 1, func(_ *testing.T, u Utterance, r row) string {
		return ifFound(u.Digits(map[string]int{"last4": 4, "pin": 4, "zip": 5}[r.Kind]))
	}, wrongValue},
	{"amounts", 97, 1, func(_ *testing.T, u Utterance, _ row) string {
		a, s := u.Amount()
		if a.Minor == 0 {
			return ""
		}
		return ifFound(a.Minor, s)
	}, wrongValue},
	{"dates", 93, 3, func(t *testing.T, u Utterance, r row) string {
		return ifFound(u.Date(r.locale(), r.today(t)))
	}, wrongValue},
	{"yesno", 92, 0.5, func(_ *testing.T, u Utterance, _ row) string {
		yes, s := u.YesNo()
		return ifFound(yesOrNo(yes), s)
	}, noTakenAsYes},
	{"names", 99, 0.5, func(_ *testing.T, u Utterance, r row) string {
		name, _ := u.Name()
		return yesOrNo(policy.SoundAlikeName.Accepts(r.NameOnFile, name))
	}, func(r row, got string) (bool, bool) { return r.want() == "no", got == "yes" }},
	{"intents", 85, 2, func(_ *testing.T, u Utterance, _ row) string { return u.Label() }, takenForStop},
}

type rate struct{ hits, of int }

func (r *rate) count(counts, hit bool) {
	if counts {
		r.of++
	}
	if counts && hit {
		r.hits++
	}
}

func (r rate) percent() float64 { return 100 * float64(r.hits) / float64(r.of) }
func (r rate) String() string   { return fmt.Sprintf("%.1f%% (%d/%d)", r.percent(), r.hits, r.of) }

func readRows(t *testing.T, file string) []row {
	f, err := os.Open(testneed.Shared(t, "data/"+file+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	var rows []row
	for dec := json.NewDecoder(f); dec.More(); {
		var r row
		if err := dec.Decode(&r); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, r)
	}
	return rows
}

func (k task) score(t *testing.T, rows []row) (right, wrong rate) {
	for _, r := range rows {
		got := k.read(t, Parse(r.Text), r)
		right.count(!r.Suspect && !r.Indirect, got == r.want())
		wrong.count(k.harm(r, got))
	}
	return right, wrong
}

func TestPublicData(t *testing.T) {
	for _, k := range tasks {
		t.Run(k.file, func(t *testing.T) {
			all := readRows(t, k.file)
			studied := slices.DeleteFunc(slices.Clone(all), row.heldOut)
			heldOut := slices.DeleteFunc(slices.Clone(all), func(r row) bool { return !r.heldOut() })
			right, wrong := k.score(t, studied)
			t.Logf("studied:  right %v, wrong %v", right, wrong)
			right, wrong = k.score(t, heldOut)
			t.Logf("held out: right %v, wrong %v", right, wrong)
			if right, wrong = k.score(t, all); right.percent() < k.right || wrong.percent() > k.wrong {
				t.Errorf("all rows: right %v, wrong %v; want at least %v%% and at most %v%%", right, wrong, k.right, k.wrong)
			}
			for _, r := range studied {
				if got := k.read(t, Parse(r.Text), r); *showMisses && got != r.want() && !r.Suspect && !r.Indirect {
					t.Logf("%q %s%s%s: got %q, want %q", r.Text, r.Kind, r.Today, r.NameOnFile, got, r.want())
				}
			}
		})
	}
}
