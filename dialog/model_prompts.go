package dialog

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

//go:embed prompts/*.md
var builtInPrompts embed.FS

// prompts are the Markdown files that instruct a model, by name without the extension.
type prompts map[string]string

// loadPrompts returns the built-in prompts, with any that the operator replaces.
func loadPrompts(own fs.FS, business string) (prompts, error) {
	builtIn, err := fs.Sub(builtInPrompts, "prompts")
	if err != nil {
		return nil, err
	}
	p := prompts{}
	for layer, folder := range []fs.FS{builtIn, own} {
		if folder == nil {
			continue
		}
		files, err := fs.ReadDir(folder, ".")
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			name, markdown := strings.CutSuffix(file.Name(), ".md")
			if !markdown {
				continue
			}
			if _, known := p[name]; !known && layer > 0 {
				return nil, fmt.Errorf("%s replaces no prompt; they are %v", file.Name(), slices.Sorted(maps.Keys(p)))
			}
			text, err := fs.ReadFile(folder, file.Name())
			if err != nil {
				return nil, err
			}
			p[name] = strings.ReplaceAll(strings.TrimSpace(string(text)), "{business}", business)
		}
	}
	return p, nil
}

// forPhase returns the prompts for a task, and for what can be done where the conversation stands.
func (p prompts) forPhase(s state, task string) string {
	if s.Verified {
		return p.join("base", task, "stops", "negotiate")
	}
	return p.join("base", task, "stops", "identify")
}

func (p prompts) join(names ...string) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = p[name]
	}
	return strings.Join(texts, "\n\n")
}
