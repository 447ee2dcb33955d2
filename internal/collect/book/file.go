package book

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/sheet"
	"github.com/settleline/settleline/internal/spool"
	"github.com/settleline/settleline/policy"
)

const maxCellLength = 1000

// file is a table that has been read once, so that what depends on a whole column is settled.
type file struct {
	layout
	rows    spool.Spool[sheet.Row]
	amounts cell.Amounts
	// amountColumn is balance or amount, and amountCurrency the currency in its header.
	amountColumn, amountCurrency string
	dates                        map[string]*cell.Dates
}

func readFile(ctx context.Context, r io.Reader, o *ImportOptions, now time.Time) (*file, error) {
	limited := &io.LimitedReader{R: r, N: MaxBytes + 1}
	f, err := readTable(ctx, limited, o, now)
	if limited.N == 0 {
		return nil, errTooLarge
	}
	return f, err
}

func readTable(ctx context.Context, r io.Reader, o *ImportOptions, now time.Time) (*file, error) {
	score := func(cells []string) int { return len(matchColumns(cells, o).places) }
	table, err := sheet.Open(r, sheet.Options{Score: score, Encoding: o.Encoding, Sheet: o.Sheet})
	if errors.Is(err, sheet.ErrNoHeader) {
		return nil, fmt.Errorf("%w: %w", err, layout{}.check(o))
	} else if err != nil {
		return nil, err
	}
	defer table.Close()
	f := newFile(table, o, now)
	if err := f.check(o); err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		row, err := table.Next()
		if errors.Is(err, io.EOF) {
			return f, nil
		} else if err != nil {
			return nil, err
		}
		if err := f.add(row); err != nil {
			return nil, err
		}
		if f.rows.Len()%1024 == 0 {
			o.Progress(Progress{Stage: Reading, Done: f.rows.Len()})
		}
	}
	return nil, ctx.Err()
}

func newFile(table *sheet.Table, o *ImportOptions, now time.Time) *file {
	f := &file{
		layout:  matchColumns(table.Header, o),
		amounts: cell.Amounts{Decimal: o.Decimal, CommaLikely: table.Separator == ';'}, amountColumn: "amount",
		dates: map[string]*cell.Dates{},
	}
	if o.Kind == Accounts {
		f.amountColumn = "balance"
	}
	f.amountCurrency = f.currencyOf(f.amountColumn)
	for _, name := range dateColumns {
		f.dates[name] = &cell.Dates{Order: cmp.Or(o.DateOrder[name], o.DateOrder[""]), LatestYear: now.Year() + 20, From1904: table.Dates1904}
	}
	f.dates["dob"].LatestYear = now.Year()
	return f
}

func (f *file) add(row sheet.Row) error {
	if f.isTotal(row) {
		return nil
	}
	if f.rows.Len() == MaxRows {
		return errTooLarge
	}
	f.amounts.Observe(f.text(row, f.amountColumn))
	for _, name := range dateColumns {
		f.dates[name].Observe(f.text(row, name))
	}
	return f.rows.Add(row)
}

func (f *file) text(row sheet.Row, name string) string {
	if at, ok := f.places[name]; ok {
		return row.Cells[at]
	}
	return ""
}

// isTotal spots a report's line of totals: it has that word, and no other account ID.
func (f *file) isTotal(row sheet.Row) bool {
	isLabel := func(text string) bool {
		return slices.Contains([]string{"total", "totals", "subtotal", "grandtotal", "sum"}, cell.Key(text))
	}
	id := f.text(row, "account_id")
	return isLabel(id) || id == "" && slices.ContainsFunc(row.Cells, isLabel)
}

// reading is the reading of one row, which gathers its problems.
type reading struct {
	*file
	row      sheet.Row
	problems []Problem
	// unsettled is an ambiguity, which is the whole column's and so ends the import.
	unsettled error
}

func (r *reading) fail(name, reason string) {
	problem := Problem{Row: r.row.Number, Column: r.headerOf(name), Reason: reason}
	if !slices.Contains(r.problems, problem) { // one header may serve two columns
		r.problems = append(r.problems, problem)
	}
}

// optional reads a cell, and gives the zero value if it is blank or bad.
func optional[T any](r *reading, name string, parse func(string) (T, error)) (value T) {
	if cell.Blank(r.text(r.row, name)) {
		return value
	}
	return required(r, name, parse)
}

// required reads a cell, and gives the zero value if it is bad.
func required[T any](r *reading, name string, parse func(string) (T, error)) (zero T) {
	text := r.text(r.row, name)
	if text == "" {
		r.fail(name, "is empty, and every row needs one")
		return zero
	} else if utf8.RuneCountInString(text) > maxCellLength {
		r.fail(name, fmt.Sprintf("is over %d characters long; shorten it", maxCellLength))
		return zero
	}
	value, err := parse(text)
	if err == nil {
		return value
	}
	if advice := adviceFor(name, err); advice != "" {
		r.unsettled = fmt.Errorf("row %d, column %q: %w; %s", r.row.Number, r.headerOf(name), err, advice)
	}
	r.fail(name, err.Error())
	return zero
}

func adviceFor(name string, err error) string {
	switch {
	case errors.Is(err, cell.ErrAmbiguousDate):
		return "say which with --date-order dmy or --date-order mdy (for this column alone, --date-order " + name + "=dmy)"
	case errors.Is(err, cell.ErrAmbiguousAmount):
		return "name the decimal mark with --decimal point or --decimal comma"
	case errors.Is(err, cell.ErrNoZone):
		return "say where the times were, as in --time-zone America/Chicago"
	}
	return ""
}

// money reads the row's amount. Its currency is the one that the row or header names, or else the usual one.
func (r *reading) money(usual string) policy.Money {
	amount := required(r, r.amountColumn, r.amounts.Read)
	named := optional(r, "currency", func(text string) (string, error) {
		if code, known := cell.CurrencyOf(text); known {
			return code, nil
		}
		return "", errors.New("is not a currency code such as USD")
	})
	signs := []string{named, amount.Currency, r.amountCurrency}
	isCode := func(sign string) bool { return sign != "" && sign != "$" }
	switch at := slices.IndexFunc(signs, isCode); {
	case at >= 0:
		amount.Currency = signs[at]
	case slices.Contains(signs, "$") && !isDollar(usual):
		amount.Currency = "USD"
	default:
		amount.Currency = usual
	}
	disagrees := func(sign string) bool {
		return isCode(sign) && sign != amount.Currency || sign == "$" && !isDollar(amount.Currency)
	}
	if slices.ContainsFunc(signs, disagrees) {
		r.fail(r.amountColumn, "has the sign of a currency other than the row's; make the two agree")
	} else if amount.Currency != usual && !cell.HasCents(amount.Currency) {
		r.fail(r.amountColumn, "is in "+amount.Currency+", and only currencies with two decimal places can be collected")
	}
	return amount
}

func isDollar(code string) bool {
	return slices.Contains([]string{"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"}, code)
}

// oneOf returns a reader of a fixed set of words, which are keyed by cell.Key.
func oneOf[T any](words map[string]T, expected string) func(string) (T, error) {
	return func(text string) (T, error) {
		value, known := words[cell.Key(text)]
		if !known {
			return value, errors.New("is not " + expected)
		}
		return value, nil
	}
}
