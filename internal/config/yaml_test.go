package config

import (
	"errors"
	"strings"
	"testing"
)

func TestExplainYAML(t *testing.T) {
	for source, want := range map[string]string{
		"a:\n\tb: 1": "line 2 is indented with a tab", "```yaml\na: 1": "line 1 is a Markdown fence", "a:\n  b:\u00a01": "line 2 has a no-break space",
	} {
		if got := ExplainYAML([]byte(source), errors.New("bad")); !strings.Contains(got.Error(), want) {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
