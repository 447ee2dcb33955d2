// Package sheet reads the one table in a CSV, TSV or xlsx file, as people really save them.
package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// ErrNoHeader is returned when no row near the top names the columns.
var ErrNoHeader = errors.New("found no header row")

// headerSearch is how many rows from the top may be the header.
const headerSearch = 50

// Options say how to read a file.
type Options struct {
	// Score counts the known column names in a row. The best row near the top is the header.
	Score func(cells []string) int
	// Encoding names the encoding of a text file with no byte-order mark. The default is UTF-8.
	Encoding string
	// Sheet names a workbook's sheet. The default is the one with the best header.
	Sheet string
}

// Row is one row of tidied cells.
type Row struct {
	// Number is the row of the sheet, or the line on which it starts, counted from 1.
	Number int
	Cells  []string
	// Flaw says why the cells cannot be trusted to be in their columns, if so.
	Flaw string
}

// Table is an open file, read as far as its header.
type Table struct {
	Header []string
	// Separator is a text file's, and 0 for a workbook.
	Separator rune
	// Dates1904 reports a workbook that counts days from 1904.
	Dates1904 bool

	headerRow int
	next      func() (Row, error)
	close     func() error
}

// Open finds a file's table. The content, not the file's name, tells its format.
func Open(r io.Reader, o Options) (*Table, error) {
	buffered := bufio.NewReader(r)
	magic, err := buffered.Peek(4)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(magic) == 0:
		return nil, errors.New("the file is empty")
	case bytes.Equal(magic, []byte("PK\x03\x04")):
		return openWorkbook(buffered, o)
	case bytes.Equal(magic, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("this is an old .xls workbook, or one with a password; save it as .xlsx or CSV, with no password")
	}
	return openText(buffered, o)
}

// Close releases a workbook's temporary files.
func (t *Table) Close() error {
	if t.close == nil {
		return nil
	}
	return t.close()
}

// Next returns the next row, as wide as the header, or io.EOF. It passes over
// blank rows and repeats of the header.
func (t *Table) Next() (Row, error) {
	for {
		row, err := t.next()
		if err != nil {
			return Row{}, err
		}
		cells := tidy(row.Cells)
		if row.Number <= t.headerRow || len(cells) == 0 || slices.Equal(cells, t.Header) {
			continue
		}
		row.Cells = make([]string, len(t.Header))
		if copy(row.Cells, cells) < len(cells) && t.Separator != 0 {
			row.Flaw = "it has more cells than the header; put quotes round any value that contains the separator"
		}
		return row, nil
	}
}

type header struct {
	Row
	score int
}

// findHeader returns the first of the best-scoring rows. It leaves any fault for the real reading to meet.
func findHeader(next func() (Row, error), score func([]string) int) (best header) {
	for range headerSearch {
		row, err := next()
		if err != nil {
			break
		}
		row.Cells = tidy(row.Cells)
		if s := score(row.Cells); s > best.score {
			best = header{row, s}
		}
	}
	return best
}

// tidy cleans each cell in place, and drops the empty ones at the end.
func tidy(cells []string) []string {
	last := -1
	for i, cell := range cells {
		if cells[i] = tidyCell(cell); cells[i] != "" {
			last = i
		}
	}
	return cells[:last+1]
}

// tidyCell leaves single spaces and no invisible characters, and unwraps the ="007" that guards leading zeros.
func tidyCell(cell string) string {
	if strings.Contains(cell, "  ") || strings.ContainsFunc(cell, func(r rune) bool { return r < ' ' || r > '~' }) {
		cell = strings.Join(strings.Fields(strings.Map(visible, norm.NFC.String(cell))), " ")
	}
	cell = strings.TrimSpace(cell)
	if inner, ok := strings.CutPrefix(cell, `="`); ok && strings.Index(inner, `"`) == len(inner)-1 {
		return strings.TrimSuffix(inner, `"`)
	}
	if len(cell) > 1 && cell[0] == '\'' && strings.ContainsRune("0123456789+-", rune(cell[1])) {
		return cell[1:]
	}
	return cell
}

func visible(r rune) rune {
	joiner := r == '\u200c' || r == '\u200d' // part of the spelling in Indian scripts
	if unicode.IsControl(r) && !unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) && !joiner {
		return -1
	}
	return r
}
