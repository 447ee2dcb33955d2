package demo

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/term"
)

// style is a terminal's code for a colour or a weight.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	green  style = "32"
	yellow style = "33"
	purple style = "35"
	cyan   style = "36"
)

const (
	widest, narrowest = 100, 40
	// margin is the room for a speaker's name and a delay.
	margin = 16
)

// printer sets the demo out as a script, in colour on a terminal.
type printer struct {
	w       io.Writer
	width   int
	colours bool
	// spaced says that the last line was blank.
	spaced bool
}

func newPrinter(w io.Writer) *printer {
	p := &printer{w: w, width: widest}
	if file, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			p.width, p.colours = max(narrowest, min(width-1, widest)), os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		}
	}
	return p
}

func (p *printer) heading(text string)   { p.block(bold, wrap(text, p.width)...) }
func (p *printer) success(text string)   { p.block(green, wrap(text, p.width)...) }
func (p *printer) paragraph(text string) { p.block(plain, wrap(text, p.width)...) }
func (p *printer) link(address string)   { p.block(bold, "    "+address) }

// problem keeps its text's own lines, which may hold a command to copy.
func (p *printer) problem(text string) { p.block(yellow, text) }

// block prints lines with a blank line on each side.
func (p *printer) block(s style, lines ...string) {
	if !p.spaced {
		fmt.Fprintln(p.w)
	}
	fmt.Fprintf(p.w, "%s\n\n", p.paint(s, strings.Join(lines, "\n")))
	p.spaced = true
}

// Write passes on what another package prints, such as a progress bar.
func (p *printer) Write(text []byte) (int, error) {
	p.spaced = false
	return p.w.Write(text)
}

func (p *printer) borrower(name, text string) { p.row(purple, name, "", bold, text) }
func (p *printer) event(label, text string)   { p.row(green, label, "", green, text) }
func (p *printer) aside(text string)          { p.row(plain, "", "", faint, text) }

func (p *printer) agent(label, text string, delay time.Duration) {
	took := ""
	if delay > 0 {
		took = fmt.Sprintf("%.1f s", delay.Seconds())
	}
	p.row(cyan, label, took, plain, text)
}

func (p *printer) row(labelStyle style, label, note string, textStyle style, text string) {
	lead := "  " + p.paint(labelStyle, fmt.Sprintf("%-6s", label)) + p.paint(faint, fmt.Sprintf("%6s", note)) + "  "
	for _, line := range wrap(text, p.width-margin) {
		fmt.Fprintln(p, lead+p.paint(textStyle, line))
		lead = strings.Repeat(" ", margin)
	}
}

func (p *printer) paint(s style, text string) string {
	if !p.colours || s == plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// wrap never breaks a word, so a link stays whole.
func wrap(text string, width int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last]+word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
