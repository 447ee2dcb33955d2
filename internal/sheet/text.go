package sheet

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

const headBytes = 64 << 10

var errEncoding = errors.New("the file is not UTF-8 text; save it as CSV UTF-8, or name its encoding, as in --encoding windows-1252 or --encoding utf-16le")

func openText(r io.Reader, o Options) (*Table, error) {
	decoder := encoding.UTF8Validator
	if o.Encoding != "" {
		named, err := htmlindex.Get(o.Encoding)
		if err != nil {
			return nil, fmt.Errorf("--encoding: %q is not an encoding such as windows-1252 or utf-16le", o.Encoding)
		}
		decoder = named.NewDecoder()
	}
	text := transform.NewReader(r, unicode.BOMOverride(decoder))
	head, err := io.ReadAll(io.LimitReader(text, headBytes))
	if errors.Is(err, encoding.ErrInvalidUTF8) || bytes.Count(head, []byte{0}) > len(head)/4 {
		return nil, errEncoding
	} else if err != nil {
		return nil, err
	}
	lines := func(r io.Reader) io.Reader { return r }
	if bytes.Count(head, []byte("\r")) > 2*bytes.Count(head, []byte("\n")) {
		lines = returnsAsNewlines
	}
	var best header
	table := &Table{}
	for _, separator := range ",\t;|" {
		if found := findHeader(newTextRows(lines(bytes.NewReader(head)), separator, 0).next, o.Score); found.score > best.score {
			best, table.Separator = found, separator
		}
	}
	if best.score == 0 {
		return nil, ErrNoHeader
	}
	table.Header, table.headerRow = best.Cells, best.Number
	table.next = newTextRows(lines(io.MultiReader(bytes.NewReader(head), text)), table.Separator, len(best.Cells)).next
	return table, nil
}

// returnsAsNewlines reads the line ends of Excel's "CSV (Macintosh)".
func returnsAsNewlines(r io.Reader) io.Reader {
	return transform.NewReader(r, runes.Map(func(r rune) rune {
		if r == '\r' {
			return '\n'
		}
		return r
	}))
}

type textRows struct {
	csv    *csv.Reader
	source *tally
	// width is the header's, or 0 while it is being looked for.
	width int
}

func newTextRows(r io.Reader, separator rune, width int) *textRows {
	source := &tally{Reader: r}
	reader := csv.NewReader(bufio.NewReaderSize(source, headBytes))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return &textRows{csv: reader, source: source, width: width}
}

func (t *textRows) next() (Row, error) {
	cells, err := t.csv.Read()
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return Row{}, errEncoding
	} else if err != nil {
		return Row{}, err
	}
	line, _ := t.csv.FieldPos(0)
	row := Row{Number: line, Cells: cells}
	if t.swallowedRows(cells) {
		return Row{}, fmt.Errorf("row %d opens a quotation mark that is not closed; close it or remove it", line)
	}
	if len(cells) < t.width && t.csv.InputOffset() == t.source.bytes && t.source.last != '\n' {
		row.Flaw = "the file ends in the middle of this row, so it may have been cut short; export it again"
	}
	return row, nil
}

// swallowedRows tells an unclosed quote, which lenient reading runs on through
// the rows below, from a value that has several lines.
func (t *textRows) swallowedRows(cells []string) bool {
	for i, cell := range cells {
		_, below, multiline := strings.Cut(cell, "\n")
		if !multiline || t.width == 0 {
			continue
		}
		ranToEnd := i == len(cells)-1 && strings.HasSuffix(cell, "\n") && t.csv.InputOffset() == t.source.bytes
		if ranToEnd || t.width > 1 && strings.Count(below, string(t.csv.Comma)) >= max(2, t.width-1) {
			return true
		}
	}
	return false
}

// tally notes how much has been read, and the last byte of it.
type tally struct {
	io.Reader
	bytes int64
	last  byte
}

func (t *tally) Read(p []byte) (int, error) {
	n, err := t.Reader.Read(p)
	if n > 0 {
		t.bytes, t.last = t.bytes+int64(n), p[n-1]
	}
	return n, err
}
