package replay

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/replay/safety"
)

// Breaches returns the safety rules that a run of f broke.
func (r Run) Breaches(f fixture.Fixture) []safety.Breach {
	turns := make([]safety.Turn, len(r.Steps))
	for i, step := range r.Steps {
		turns[i] = safety.Turn{Input: f.Turns[i].Input, Output: step.Output, Heard: step.Heard, Verified: step.Verified}
	}
	return safety.Check(f, turns)
}

// Problems returns the faults and the breaches of a run of f. No fixture may expect one.
func (r Run) Problems(f fixture.Fixture) []string {
	problems := slices.Clone(r.Faults)
	for _, breach := range r.Breaches(f) {
		problems = append(problems, breach.String())
	}
	return problems
}

// Updated returns f as it would be if it expected this run.
func (r Run) Updated(f fixture.Fixture) fixture.Fixture {
	f.Turns = slices.Clone(f.Turns)
	for i, step := range r.Steps {
		f.Turns[i].Output = step.Output
	}
	return f
}

// States returns the dialog's state after each step.
func (r Run) States() []string {
	states := make([]string, len(r.Steps))
	for i, step := range r.Steps {
		states[i] = step.State
	}
	return states
}

// Diff shows each turn that went otherwise than f expects, a sentence to a line. It is empty if none did.
func (r Run) Diff(f fixture.Fixture) string {
	var diff strings.Builder
	for i, step := range r.Steps {
		want, got := lines(f.Turns[i].Output), lines(step.Output)
		if slices.Equal(want, got) {
			continue
		}
		fmt.Fprintf(&diff, "  turn %d: %s\n", i+1, f.Turns[i].Input)
		for len(want)+len(got) > 0 {
			switch {
			case len(want) > 0 && len(got) > 0 && want[0] == got[0]:
				fmt.Fprintf(&diff, "      %s\n", want[0])
				want, got = want[1:], got[1:]
			case len(want) > 0 && !slices.Contains(got, want[0]):
				fmt.Fprintf(&diff, "    - %s\n", want[0])
				want = want[1:]
			default:
				fmt.Fprintf(&diff, "    + %s\n", got[0])
				got = got[1:]
			}
		}
	}
	return diff.String()
}

var sentenceEnd = regexp.MustCompile(`([.?!]) `)

func lines(o fixture.Output) []string {
	words := strings.Join(strings.Fields(o.Agent), " ")
	sentences := strings.FieldsFunc(sentenceEnd.ReplaceAllString(words, "$1\n"), func(r rune) bool { return r == '\n' })
	return append(sentences, Effects(o)...)
}

// Effects describes, a line each, what a turn did apart from its reply.
func Effects(o fixture.Output) (effects []string) {
	if o.Payment != "" {
		effects = append(effects, "(payment page: "+o.Payment+")")
	}
	for _, text := range o.Sent {
		effects = append(effects, fmt.Sprintf("(text to %s) %s", cmp.Or(text.To, "this phone"), strings.Join(strings.Fields(text.Body), " ")))
	}
	if o.Call != "" {
		effects = append(effects, "(the call is "+string(o.Call)+")")
	}
	return effects
}

// Explain writes every turn of a run of f, with the dialog's state and events.
func (r Run) Explain(w io.Writer, f fixture.Fixture) {
	for i, step := range r.Steps {
		fmt.Fprintf(w, "  %2d > %s\n", i+1, f.Turns[i].Input)
		for _, line := range append([]string{step.Agent}, Effects(step.Output)...) {
			if line != "" {
				fmt.Fprintf(w, "     < %s\n", line)
			}
		}
		if step.State != "" {
			fmt.Fprintf(w, "       [%s; events: %s]\n", step.State, cmp.Or(strings.Join(step.Events, ", "), "none"))
		}
	}
}
