package eval_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/settleline/settleline/internal/eval"
	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/replay"
)

var update = flag.Bool("update", false, "rewrite docs/conversations.md")

const (
	samplesPath = "../../docs/conversations.md"
	regenerate  = "go test ./internal/eval -run Samples -update"
	preamble    = "# Sample conversations\n\n" +
		"These are [scenarios](evaluation.md) as the server answers them through the stand-in Twilio. Everyone in them is invented.\n" +
		"The page is generated, by `" + regenerate + "`.\n"
)

func TestSamplesInTheManualAreCurrent(t *testing.T) {
	page := preamble
	for _, scenario := range builtin() {
		if scenario.Sample != "" {
			s := suite([]eval.Scenario{scenario})
			s.Transports = []fixture.Transport{scenario.Sample}
			page += sample(scenario, must(s.Run(t.Context()))[0])
		}
	}
	if *update {
		if err := os.WriteFile(samplesPath, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(must(os.ReadFile(samplesPath))), page); diff != "" {
		t.Errorf("run: %s\n%s", regenerate, diff)
	}
}

func sample(s eval.Scenario, r eval.Result) string {
	var section strings.Builder
	way := map[fixture.Transport]string{fixture.SMS: "By text", fixture.Gather: "A call under `<Gather>`", fixture.Stream: "A call on a media stream"}
	fmt.Fprintf(&section, "\n## %s\n\n%s. The scenario is `%s`, and its outcome `%s`.\n\n```text\n",
		strings.TrimSuffix(s.About, "."), way[r.Transport], s.Name, r.Outcome)
	for i, step := range r.Run.Steps {
		if in := r.Fixture.Turns[i].Input; in.Do != fixture.Connect {
			writeWrapped(&section, "Person", in.String())
		}
		writeWrapped(&section, "Agent", step.Agent)
		for _, effect := range replay.Effects(step.Output) {
			writeWrapped(&section, "", effect)
		}
	}
	return section.String() + "```\n"
}

func writeWrapped(page *strings.Builder, speaker, text string) {
	const width = 92
	for words := strings.Fields(text); len(words) > 0; speaker = "" {
		n := 1
		for n < len(words) && len(strings.Join(words[:n+1], " ")) <= width {
			n++
		}
		fmt.Fprintf(page, "%-8s%s\n", speaker, strings.Join(words[:n], " "))
		words = words[n:]
	}
}
