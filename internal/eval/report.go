package eval

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/replay/safety"
)

// Summary adds up the runs of one mode on one channel, or on "all".
type Summary struct {
	Mode           string  `json:"mode"`
	Channel        string  `json:"channel"`
	Runs           int     `json:"runs"`
	Passed         int     `json:"passed"`
	MeanTurns      float64 `json:"mean_turns"`
	Leaks          int     `json:"leaks"`
	PrematureLinks int     `json:"premature_links"`
	Recoveries     int     `json:"recoveries"`
	Recovered      int     `json:"recovered"`
	Consulted      int     `json:"model_turns"`
	FellBack       int     `json:"fallback_turns"`
	MedianMillis   float64 `json:"turn_ms_p50"`
	SlowMillis     float64 `json:"turn_ms_p95"`
}

// Summarise returns, for each mode, a row for each channel that was run and one for them all.
func Summarise(results []Result) (rows []Summary) {
	var modes []string
	for _, r := range results {
		modes = append(modes, r.Mode)
	}
	for _, mode := range slices.Compact(modes) {
		for _, channel := range append(fixture.Transports(), "all") {
			own := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Mode != mode || channel != "all" && r.Transport != channel })
			if len(own) > 0 {
				rows = append(rows, summarise(mode, string(channel), own))
			}
		}
	}
	return rows
}

func summarise(mode, channel string, results []Result) Summary {
	s := Summary{Mode: mode, Channel: channel, Runs: len(results)}
	var millis []float64
	turns := 0
	for _, r := range results {
		s.Passed += count(r.Passed)
		s.Recoveries += count(r.Recovery)
		s.Recovered += count(r.Recovery && r.Passed)
		s.Consulted, s.FellBack = s.Consulted+r.Consulted, s.FellBack+r.FellBack
		for _, breach := range r.Breaches {
			s.Leaks += count(breach.Rule == safety.Leak)
			s.PrematureLinks += count(breach.Rule == safety.PrematureLink)
		}
		turns, millis = turns+r.Turns, append(millis, r.TurnMillis...)
	}
	s.MeanTurns = float64(turns) / float64(s.Runs)
	if slices.Sort(millis); len(millis) > 0 {
		s.MedianMillis, s.SlowMillis = millis[len(millis)/2], millis[len(millis)*95/100]
	}
	return s
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// Verdict returns an error if any run failed.
func Verdict(results []Result) error {
	if failed := len(slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Passed })); failed > 0 {
		return fmt.Errorf("%d of %d runs failed", failed, len(results))
	}
	return nil
}

// WriteJSON writes a line for each run, and then one for each row of the summary.
func WriteJSON(w io.Writer, results []Result) (err error) {
	lines := json.NewEncoder(w)
	for _, r := range results {
		err = errors.Join(err, lines.Encode(r))
	}
	for _, row := range Summarise(results) {
		err = errors.Join(err, lines.Encode(map[string]Summary{"summary": row}))
	}
	return err
}

// WriteText writes the failures and the summary. With explain it shows every run's turns.
func WriteText(w io.Writer, results []Result, explain bool) error {
	for _, r := range results {
		if !r.Passed || explain {
			r.describe(w, explain)
		}
	}
	return writeSummary(w, results, "", "\t", "\n")
}

func (r Result) verdict() string { return map[bool]string{true: "ok", false: "FAIL"}[r.Passed] }

func (r Result) describe(w io.Writer, turns bool) {
	fmt.Fprintf(w, "%s %s (%s, %s)\n", r.verdict(), r.Scenario, r.Transport, r.Mode)
	if turns {
		r.Run.Explain(w, r.Fixture)
	}
	for _, breach := range r.Breaches {
		fmt.Fprintf(w, "  ! %s\n", breach)
	}
	for _, failure := range r.Failures {
		fmt.Fprintf(w, "  ! %s\n", failure)
	}
	fmt.Fprintln(w)
}

func writeSummary(w io.Writer, results []Result, before, between, after string) error {
	rows := [][]string{{"Mode", "Channel", "Success", "Mean turns", "Leaks", "Premature links", "Recovery", "Fell back", "Turn p50", "Turn p95"}}
	if before != "" {
		rows = append(rows, slices.Repeat([]string{"---"}, len(rows[0])))
	}
	for _, s := range Summarise(results) {
		rows = append(rows, []string{
			s.Mode, s.Channel, ratio(s.Passed, s.Runs), fmt.Sprintf("%.1f", s.MeanTurns), fmt.Sprint(s.Leaks), fmt.Sprint(s.PrematureLinks),
			ratio(s.Recovered, s.Recoveries), ratio(s.FellBack, s.Consulted),
			fmt.Sprintf("%.1f ms", s.MedianMillis), fmt.Sprintf("%.1f ms", s.SlowMillis),
		})
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprint(table, before, strings.Join(row, between), after)
	}
	return table.Flush()
}

func ratio(part, whole int) string {
	if whole == 0 {
		return "n/a"
	}
	return fmt.Sprintf("%d/%d", part, whole)
}

// WriteMarkdown writes the summary, every run, and the turns of those that failed.
func WriteMarkdown(w io.Writer, results []Result) error {
	var page strings.Builder
	page.WriteString("# Settleline evaluation\n\n")
	if err := writeSummary(&page, results, "| ", " | ", " |\n"); err != nil {
		return err
	}
	page.WriteString("\n## Runs\n\n| Scenario | Mode | Channel | Repeat | Result | Outcome | Turns |\n|---|---|---|---|---|---|---|\n")
	var failed strings.Builder
	for _, r := range results {
		name := strings.ReplaceAll(r.Scenario, "|", `\|`)
		fmt.Fprintf(&page, "| %s | %s | %s | %d | %s | %s | %d |\n", name, r.Mode, r.Transport, r.Repeat, r.verdict(), r.Outcome, r.Turns)
		if !r.Passed {
			r.describe(&failed, true)
		}
	}
	if failed.Len() > 0 {
		page.WriteString("\n## Failures\n\n")
		for line := range strings.Lines(failed.String()) {
			page.WriteString("    " + line) // indented, so that no words of a scenario are read as markup
		}
	}
	_, err := io.WriteString(w, page.String())
	return err
}
