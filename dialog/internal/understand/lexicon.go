package understand

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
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

	concepts map[string]*phraseSet // what cues and vetoes are made of
	known    map[string]bool       // every word of the data, which is never respelt
	loose    map[string][]string   // shorthand that could also be a name or an initial
	keyWords []string              // what a slip may be mended to, in order
}

var lexicon = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{
		spellings: map[string][]string{},
		values:    map[string]map[string]int64{},
		classes:   map[string]choice{},
		sets:      map[string]*phraseSet{},
		spoken:    map[string]bool{},
		concepts:  map[string]*phraseSet{},
		known:     map[string]bool{},
		loose:     map[string][]string{},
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
	v.keyWords = slices.Sorted(maps.Keys(v.classes["key-word"]))
	return v
})

func (v *vocabulary) value(table, word string) int64 { return v.values[table][word] }

func phrases(name string) *phraseSet { return lexicon().sets[name] }

// read takes one file. A heading with several names gives its lines to each.
func (v *vocabulary) read(text string) {
	var kind, names string
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case line == "" || strings.HasPrefix(line, "//"):
		case strings.HasPrefix(line, "["):
			kind, names, _ = strings.Cut(strings.Trim(line, "[]"), " ")
		default:
			for name := range strings.SplitSeq(names, " ") {
				v.readLine(kind, name, line)
			}
		}
	}
}

func (v *vocabulary) readLine(kind, name, line string) {
	switch kind {
	case "spellings":
		readSpellings(v.spellings, line)
	case "loose-spellings":
		readSpellings(v.loose, line)
	case "values":
		v.readValues(name, line)
	case "class":
		if v.classes[name] == nil {
			v.classes[name] = choice{}
		}
		v.addChoices(v.classes[name], strings.Fields(line))
	case "phrases", "intent":
		p := v.compile(line)
		setNamed(v.sets, name, kind == "intent").add(p)
		for _, s := range p.steps {
			for word := range s.choice {
				v.spoken[word] = true
			}
		}
	case "topic", "concept":
		setNamed(v.concepts, name, kind == "concept").add(v.compile(line))
	case "cues":
		set := setNamed(v.sets, name, true)
		set.cues = append(set.cues, v.compileCue(line))
	case "vetoes":
		set := setNamed(v.sets, name, true)
		set.vetoes = append(set.vetoes, v.compileVeto(line))
	default:
		panic("understand: unknown section " + kind)
	}
}

func setNamed(sets map[string]*phraseSet, name string, deniable bool) *phraseSet {
	if sets[name] == nil {
		sets[name] = &phraseSet{byFirst: map[string][]*pattern{}, deniable: deniable}
	}
	return sets[name]
}

// readSpellings reads an entry such as "do not: dont dnt".
func readSpellings(into map[string][]string, line string) {
	meaning, forms, _ := strings.Cut(line, ":")
	for _, form := range strings.Fields(forms) {
		into[form] = strings.Fields(meaning)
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
		words := strings.Split(fold(alt), "_")
		for _, first := range inflect(words[0]) {
			c[first] = append(c[first], words[1:])
			v.known[first] = true
		}
		for _, word := range words[1:] {
			v.known[word] = true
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
