// Package wording holds everything that a borrower hears or reads, in one data
// file that an operator can override line by line.
package wording

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

//go:embed wording.yaml
var defaults []byte

// DefaultFile returns the built-in wording as commented YAML.
func DefaultFile() string { return string(defaults) }

// Vars are the values of a line's placeholders.
type Vars map[string]string

// Script is the wording of one business.
type Script struct {
	business, number string
	lines            map[string]forms
}

type forms struct{ Voice, Text string }

// UnmarshalYAML takes one string for both forms, or a mapping of either or both.
func (f *forms) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		f.Voice, f.Text = node.Value, node.Value
		return nil
	}
	var given map[string]string
	if err := node.Decode(&given); err != nil {
		return err
	}
	for name := range given {
		if name != "voice" && name != "text" {
			return fmt.Errorf("line %d: %q is not voice or text (put quotes round a line that starts with a brace)", node.Line, name)
		}
	}
	f.Voice, f.Text = given["voice"], given["text"]
	return nil
}

// Load returns the built-in wording with the lines of a YAML file put over it.
// number is the business's phone number in E.164.
func Load(overrides []byte, business, number string) (*Script, error) {
	lines, err := decode(defaults)
	if err != nil {
		return nil, err
	}
	own, err := decode(overrides)
	if err != nil {
		return nil, err
	}
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(own)) {
		line, known := lines[key]
		if !known {
			faults = append(faults, fmt.Errorf("there is no line called %q", key))
			continue
		}
		faults = append(faults, replace(key, &line.Voice, own[key].Voice), replace(key, &line.Text, own[key].Text))
		lines[key] = line
	}
	return &Script{business: business, number: number, lines: lines}, errors.Join(faults...)
}

func decode(source []byte) (map[string]forms, error) {
	file := struct {
		Version int
		Lines   map[string]forms
	}{Version: 1}
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if file.Version != 1 {
		return nil, errors.New("version must be 1")
	}
	return file.Lines, nil
}

var (
	placeholder = regexp.MustCompile(`\{\w+\}`)
	optOutWord  = regexp.MustCompile(`\b(CANCEL|END|QUIT)\b`)
)

// replace keeps a line's placeholders, so that no override can drop the amount
// from a read-back or the link from its text.
func replace(key string, line *string, with string) error {
	if with == "" {
		return nil
	}
	if want, got := ownPlaceholders(*line), ownPlaceholders(with); !slices.Equal(want, got) {
		return fmt.Errorf("%s must have the placeholders %v, but has %v", key, want, got)
	}
	if word := optOutWord.FindString(with); word != "" {
		return fmt.Errorf("%s mentions %s, which Twilio takes as an opt-out when a borrower texts it", key, word)
	}
	*line = with
	return nil
}

func ownPlaceholders(line string) []string {
	names := slices.DeleteFunc(placeholder.FindAllString(line, -1), func(name string) bool {
		return name == "{business}" || name == "{number}"
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// Spoken returns a line as it is said on a call.
func (s *Script) Spoken(key string, vars Vars) string {
	return s.fill(s.line(key).Voice, SpokenPhone(s.number), vars)
}

// Written returns a line as it is shown in a text or on a page.
func (s *Script) Written(key string, vars Vars) string {
	return s.fill(s.line(key).Text, WrittenPhone(s.number), vars)
}

// Text returns a whole text message: a line and the way to opt out.
func (s *Script) Text(key string, vars Vars) string {
	return s.Written(key, vars) + "\n" + s.Written("opt_out", nil)
}

// Fixed returns the spoken lines that are the same for every caller.
func (s *Script) Fixed() []string {
	var fixed []string
	for _, key := range slices.Sorted(maps.Keys(s.lines)) {
		written := strings.HasPrefix(key, "text_") || strings.HasPrefix(key, "page_") || strings.HasPrefix(key, "email_")
		if !written && len(ownPlaceholders(s.lines[key].Voice)) == 0 {
			fixed = append(fixed, s.Spoken(key, nil))
		}
	}
	return fixed
}

func (s *Script) line(key string) forms {
	line, ok := s.lines[key]
	if !ok {
		panic("wording: no line called " + key) // keys are constants in the code, which a test compares with the file
	}
	return line
}

// fill makes one pass, so a value that looks like a placeholder stays text.
func (s *Script) fill(line, number string, vars Vars) string {
	return placeholder.ReplaceAllStringFunc(line, func(name string) string {
		switch name = strings.Trim(name, "{}"); name {
		case "business":
			return s.business
		case "number":
			return number
		}
		return vars[name]
	})
}
