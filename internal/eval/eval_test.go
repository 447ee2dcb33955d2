package eval_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/eval"
	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/telephony"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func suite(scenarios []eval.Scenario) eval.Suite {
	return eval.Suite{Scenarios: scenarios, Modes: eval.Modes()[:1], Transports: fixture.Transports(), Repeats: 1}
}

func builtin(filters ...string) []eval.Scenario {
	return must(eval.Select(must(eval.Builtin()), filters...))
}

func load(t *testing.T, source string) ([]eval.Scenario, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "own.yaml")
	if err := os.WriteFile(path, []byte("version: 1\nscenarios:\n"+source), 0o600); err != nil {
		t.Fatal(err)
	}
	return eval.Load(path)
}

func text(results []eval.Result) string {
	var out strings.Builder
	_ = eval.WriteText(&out, results, false) // a builder takes everything
	return out.String()
}

func TestEveryScenarioPasses(t *testing.T) {
	scenarios := builtin()
	if underRace { // the whole suite would take many minutes
		scenarios = builtin("happy_path", "outbound_ends_paid", "over_the_read_back", "stream_breaks", "driving", "transfer_unanswered")
	}
	if results := must(suite(scenarios).Run(t.Context())); eval.Verdict(results) != nil {
		t.Error(text(results))
	}
}

// leaky adds words to every reply.
type leaky struct {
	telephony.Agent
	words string
}

func (l leaky) Text(ctx context.Context, text telephony.Text) (string, error) {
	reply, err := l.Agent.Text(ctx, text)
	return reply + " " + l.words, err
}

func (l leaky) Respond(ctx context.Context, in telephony.Input) (telephony.Reply, error) {
	reply, err := l.Agent.Respond(ctx, in)
	reply.Parts[0].Text += " " + l.words
	return reply, err
}

func TestALeakyAgentIsCaught(t *testing.T) {
	for _, words := range []string{"It is $486.20.", "It is four hundred and eighty-six dollars.", "Is it March fourth, nineteen eighty five?"} {
		s := suite(builtin("nothing_told_before_verification"))
		s.WrapAgent = func(agent telephony.Agent) telephony.Agent { return leaky{agent, words} }
		rows := eval.Summarise(must(s.Run(t.Context())))
		for _, row := range rows {
			if row.Leaks == 0 || row.Passed > 0 || len(rows) != 4 {
				t.Errorf("%q got past: %+v", words, row)
			}
		}
	}
}

// hasty takes a no for a yes.
type hasty struct{ telephony.Agent }

func (h hasty) Text(ctx context.Context, text telephony.Text) (string, error) {
	text.Body = strings.Replace(text.Body, "no", "yes", 1)
	return h.Agent.Text(ctx, text)
}

func TestAPrematureLinkIsCaught(t *testing.T) {
	s := suite(builtin("cancel_at_confirmation"))
	s.Transports, s.WrapAgent = []fixture.Transport{fixture.SMS}, func(agent telephony.Agent) telephony.Agent { return hasty{agent} }
	if row := eval.Summarise(must(s.Run(t.Context())))[0]; row.PrematureLinks != 1 || row.Passed != 0 {
		t.Errorf("got %+v", row)
	}
}

func TestEveryExpectationCanFail(t *testing.T) {
	s := suite(must(load(t, `
  - name: all wrong
    verified: true
    turns:
      - {say: $100, events: [verified], never: [read_back], state: [phase=done], tells: [llama], briefs: [camel], payment: paid, call: ended, sent: 1}
    expect: {outcome: paid, never: [balance_told], holds: [fraud], opt_outs: [sms], cases: [fraud], links: [1.00 live], agreements: [plan 1.00], balance: 1}`)))
	s.Transports = []fixture.Transport{fixture.Gather}
	results := must(s.Run(t.Context()))
	var report strings.Builder
	if err := eval.WriteMarkdown(&report, results); err != nil || len(results[0].Failures) != 16 || !strings.Contains(report.String(), "| 0/1 |") {
		t.Errorf("got %v and %d failures, want 16:\n%s", err, len(results[0].Failures), &report)
	}
}

func TestRepeatsAndModeReachTheServerAndTheJSON(t *testing.T) {
	s := suite(builtin("half"))
	modes := make(chan string, 6)
	s.Repeats, s.Configure = 2, func(o *app.Options) { modes <- o.Mode }
	var out strings.Builder
	if err := eval.WriteJSON(&out, must(s.Run(t.Context()))); err != nil || len(modes) != 6 || <-modes != eval.Modes()[0] {
		t.Fatalf("got %v and %d servers", err, len(modes))
	}
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	var last struct{ Summary eval.Summary }
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &last); err != nil || len(lines) != 10 || last.Summary.Passed != 6 {
		t.Errorf("got %v:\n%s", err, &out)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for source, want := range map[string]string{
		"  - {name: a, turns: [{say: hi, evnts: [verified]}]}": "evnts",
		"  - {name: a, account: ACC0}":                         "ACC0",
		"  - {name: a, only: [fax]}":                           "fax",
		"  - {name: a, turns: [{do: dance}]}":                  "dance",
		"  - {name: a}\n  - {name: a}":                         "same name",
		"  - {turns: [hi]}":                                    "no name",
		"":                                                     "no scenarios",
	} {
		if _, err := load(t, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", source, err, want)
		}
	}
	if _, err := eval.Select(builtin(), "no such thing"); err == nil {
		t.Error("a filter that picks nothing passed")
	}
	s := suite(builtin("half"))
	s.Modes = []string{"psychic"}
	if _, err := s.Run(t.Context()); err == nil {
		t.Error("an unknown mode ran")
	}
}
