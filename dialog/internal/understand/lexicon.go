package understand

import (
	"embed"
	"io/fs"
	"strconv"
	"strings"
	"sync"
)

// The format of these files is described in docs/understanding.md.
//
//go:embed data/*.txt
var dataFiles embed.FS

// vocabulary is the data folder, compiled. It never changes once built.
type vocabulary struct {
	spellings map[string][]string         // shorthand to the words it stands for
	values    map[string]map[string]int64 // table name to word to number
	classes   map[string]choice
	sets      map[string]*phraseSet
	spoken    map[string]bool // every word that starts an alternative in a phrase
}

var lexicon = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{
		spellings: map[string][]string{},
		values:    map[string]map[string]int64{},
		classes:   map[string]choice{},
		sets:      map[string]*phraseSet{},
		spoken:    map[string]bool{},
	}
	// The files are part of the program, so a fault in them is a bug that any test shows.
	names, err := fs.Glob(dataFiles, "data/*.txt")
	if err != nil {
		panic(err)
	}
	for _, name := range names { // in order, so classes.txt comes before its users
		text, err := dataFiles.ReadFile(name)
		if err != nil {
			panic(err)
		}
		v.read(string(text))
	}
	return v
})

func (v *vocabulary) value(table, word string) int64 { return v.values[table][word] }

func phrases(name string) *phraseSet { return lexicon().sets[name] }

func (v *vocabulary) read(text string) {
	var kind, name string
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case line == "" || strings.HasPrefix(line, "//"):
		case strings.HasPrefix(line, "["):
			kind, name, _ = strings.Cut(strings.Trim(line, "[]"), " ")
		default:
			v.readLine(kind, name, line)
		}
	}
}

func (v *vocabulary) readLine(kind, name, line string) {
	switch kind {
	case "spellings":
		meaning, forms, _ := strings.Cut(line, ":")
		for _, form := range strings.Fields(forms) {
			v.spellings[form] = strings.Fields(meaning)
		}
	case "values":
		v.readValues(name, line)
	case "class":
		if v.classes[name] == nil {
			v.classes[name] = choice{}
		}
		v.addChoices(v.classes[name], strings.Fields(line))
	case "phrases", "intent":
		if v.sets[name] == nil {
			v.sets[name] = &phraseSet{byFirst: map[string][]*pattern{}, deniable: kind == "intent"}
		}
		p := v.compile(line)
		v.sets[name].add(p)
		for _, s := range p.steps {
			for word := range s.choice {
				v.spoken[word] = true
			}
		}
	default:
		panic("understand: unknown section " + kind)
	}
}

// readValues reads entries such as "jan|january=1".
func (v *vocabulary) readValues(table, line string) {
	if v.values[table] == nil {
		v.values[table] = map[string]int64{}
	}
	for _, entry := range strings.Fields(line) {
		words, number, _ := strings.Cut(entry, "=")
		value, err := strconv.ParseInt(number, 10, 64)
		if err != nil {
			panic(err)
		}
		for word := range strings.SplitSeq(words, "|") {
			v.values[table][word] = value
		}
	}
}

// addChoices adds alternatives: "word", "two_words", "verb+" with its endings, or "@class".
func (v *vocabulary) addChoices(c choice, alternatives []string) {
	for _, alt := range alternatives {
		if name, ok := strings.CutPrefix(alt, "@"); ok {
			if v.classes[name] == nil {
				panic("understand: unknown class " + name)
			}
			for first, rests := range v.classes[name] {
				c[first] = append(c[first], rests...)
			}
			continue
		}
		words := strings.Split(alt, "_")
		for _, first := range inflect(words[0]) {
			c[first] = append(c[first], words[1:])
		}
	}
}

// inflect lists the regular forms of a word marked with "+". Some are not English, and match nothing.
func inflect(word string) []string {
	w, ok := strings.CutSuffix(word, "+")
	if !ok {
		return []string{word}
	}
	stem, doubled := strings.TrimSuffix(w, "e"), w+w[len(w)-1:]
	return []string{w, w + "s", stem + "ed", stem + "ing", doubled + "ed", doubled + "ing"}
}
