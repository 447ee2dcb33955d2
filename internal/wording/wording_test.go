package wording

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/settleline/settleline/policy"
)

func load(t *testing.T, overrides string) *Script {
	t.Helper()
	script, err := Load([]byte(overrides), "A & B {amount}", "+14155550100")
	if err != nil {
		t.Fatal(err)
	}
	return script
}

func TestOverrideChangesOnlyWhatItNames(t *testing.T) {
	script := load(t, "lines:\n  greeting: {voice: 'Hi from {business}, on {number}.'}")
	if got, want := script.Spoken("greeting", Vars{"amount": "$5"}), "Hi from A & B {amount}, on 4 1 5, 5 5 5, 0 1 0 0."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := script.Written("greeting", nil); !strings.Contains(got, "automated") {
		t.Errorf("the text form became %q", got)
	}
	load(t, DefaultFile())
}

func TestBadOverrideNamesItsFault(t *testing.T) {
	for source, want := range map[string]string{
		"lines: {gretting: Hi}":                         "gretting",
		"lines: {ask_name: 'You owe {balance}. Name?'}": "placeholders",
		"lines: {text_link: 'Pay {amount}'}":            "{link}",
		"lines: {ask_confirm: Reply CANCEL to go back}": "opt-out",
		"lines:\n  who: {business}":                     "quotes",
		"greeting: Hi":                                  "greeting",
	} {
		if _, err := Load([]byte(source), "A", ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", source, err, want)
		}
	}
}

func TestEveryLineThatTheDialogNamesExists(t *testing.T) {
	files, err := filepath.Glob("../../dialog/*.go")
	if err != nil {
		t.Fatal(err)
	}
	named := regexp.MustCompile(`(?:\bt\.(?:say|disclose|phrase)\(|t\.pose\(\w+, |Key: +|Fault = )"(\w*[a-z])"`)
	script, found := load(t, ""), 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range named.FindAllSubmatch(source, -1) {
			found++
			if _, ok := script.lines[string(match[1])]; !ok && !strings.HasSuffix(file, "_test.go") {
				t.Errorf("%s names the line %q, which the file lacks", file, match[1])
			}
		}
	}
	if found < 80 {
		t.Errorf("found only %d names, so the pattern is out of date", found)
	}
}

func TestSpokenMoney(t *testing.T) {
	if got, want := SpokenMoney(policy.Money{Minor: 125075, Currency: "INR"}), "1,250.75 rupees"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
