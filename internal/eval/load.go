package eval

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/settleline/settleline/fixtures"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/fixture"
)

// Builtin returns the scenarios that ship in the binary.
func Builtin() ([]Scenario, error) { return load(fixtures.FS, "scenarios") }

// Load returns the scenarios in a file, or in the YAML files of a folder.
func Load(name string) (scenarios []Scenario, err error) {
	if name, err = filepath.Abs(name); err != nil {
		return nil, err
	}
	if scenarios, err = load(os.DirFS(filepath.Dir(name)), filepath.Base(name)); err == nil && len(scenarios) == 0 {
		err = fmt.Errorf("there are no scenarios in %s", name)
	}
	return scenarios, err
}

func load(files fs.FS, root string) (scenarios []Scenario, err error) {
	sample, err := book.Sample()
	if err != nil {
		return nil, err
	}
	err = fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name != root && !fixture.IsYAML(entry.Name()) {
			return err
		}
		found, err := readFile(files, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		for i, s := range found {
			if err = s.check(sample); slices.ContainsFunc(scenarios, func(o Scenario) bool { return o.Name == s.Name }) {
				err = errors.New("another has the same name")
			}
			if err != nil {
				return fmt.Errorf("%s: scenario %d (%s): %w", name, i+1, s.Name, err)
			}
			s.Group = strings.TrimSuffix(entry.Name(), path.Ext(name))
			scenarios = append(scenarios, s)
		}
		return nil
	})
	return scenarios, err
}

func readFile(files fs.FS, name string) ([]Scenario, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	source, err := fixture.ReadAll(file)
	if err != nil {
		return nil, err
	}
	var content struct {
		Version   int        `yaml:"version"`
		Scenarios []Scenario `yaml:"scenarios"`
	}
	if err := fixture.Decode(source, &content); err != nil {
		return nil, err
	}
	if content.Version != 1 {
		return nil, errors.New("version must be 1")
	}
	return content.Scenarios, nil
}

// Select returns the scenarios that some filters pick. A filter is a name, a
// group or a part of a name, tried in that order, and must pick something.
func Select(all []Scenario, filters ...string) ([]Scenario, error) {
	picked := map[string]bool{}
	for _, filter := range filters {
		tests := []func(Scenario) bool{
			func(s Scenario) bool { return strings.EqualFold(s.Name, filter) },
			func(s Scenario) bool { return strings.EqualFold(s.Group, filter) },
			func(s Scenario) bool { return strings.Contains(strings.ToLower(s.Name), strings.ToLower(filter)) },
		}
		at := slices.IndexFunc(tests, func(test func(Scenario) bool) bool { return slices.ContainsFunc(all, test) })
		if at < 0 {
			return nil, fmt.Errorf("no scenario matches %q; --list shows them", filter)
		}
		for _, s := range all {
			picked[s.Name] = picked[s.Name] || tests[at](s)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(s Scenario) bool { return len(filters) > 0 && !picked[s.Name] }), nil
}
