package config

import (
	"bytes"
	"fmt"
)

// ExplainYAML adds the likely cause to an error from reading a YAML file, since
// the parser's own message does not name the mistakes that are hardest to see.
func ExplainYAML(source []byte, err error) error {
	number := 0
	for line := range bytes.Lines(source) {
		number++
		key, _, _ := bytes.Cut(line, []byte(": "))
		switch text := bytes.TrimLeft(line, " "); {
		case bytes.HasPrefix(text, []byte("\t")):
			return fmt.Errorf("%w (line %d is indented with a tab; use spaces)", err, number)
		case bytes.HasPrefix(text, []byte("```")):
			return fmt.Errorf("%w (line %d is a Markdown fence; remove it)", err, number)
		case bytes.Contains(key, []byte("\u00a0")):
			return fmt.Errorf("%w (line %d has a no-break space, as text copied from a web page does)", err, number)
		}
	}
	return err
}
