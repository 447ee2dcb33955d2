package cell

import "regexp"

var (
	formulaStart   = regexp.MustCompile(`^[\s\pZ=+\-@＝＋－＠]`)
	negativeNumber = regexp.MustCompile(`^-\d+(\.\d+)?%?$`)
)

// Inert returns a row in which no spreadsheet will run a cell as a formula.
func Inert(row ...string) []string {
	safe := make([]string, len(row))
	for i, text := range row {
		if safe[i] = text; formulaStart.MatchString(text) && !negativeNumber.MatchString(text) {
			safe[i] = "'" + text
		}
	}
	return safe
}
