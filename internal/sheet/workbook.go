package sheet

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	maxUnzipped = 2 << 30
	// A part of a workbook that is larger than this is unzipped to a temporary file.
	maxPartInMemory = 8 << 20
)

func openWorkbook(r io.Reader, o Options) (*Table, error) {
	file, err := excelize.OpenReader(r, excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxPartInMemory})
	if err != nil {
		return nil, fmt.Errorf("the file is not an xlsx workbook that can be read: %w", err)
	}
	table, err := workbookTable(file, o)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return table, nil
}

func workbookTable(file *excelize.File, o Options) (*Table, error) {
	name, best, err := chooseSheet(file, o)
	if err != nil {
		return nil, err
	}
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	rows, err := file.Rows(name)
	if err != nil {
		return nil, err
	}
	return &Table{
		Header: best.Cells, Dates1904: properties.Date1904 != nil && *properties.Date1904,
		headerRow: best.Number, next: sheetRows(rows), close: func() error { return errors.Join(rows.Close(), file.Close()) },
	}, nil
}

func chooseSheet(file *excelize.File, o Options) (name string, best header, err error) {
	names := file.GetSheetList()
	candidates := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		if o.Sheet != "" {
			return !strings.EqualFold(name, o.Sheet)
		}
		shown, _ := file.GetSheetVisible(name) // one that cannot be read counts as hidden
		return !shown
	})
	if o.Sheet != "" && len(candidates) == 0 {
		return "", best, fmt.Errorf("--sheet: there is no sheet %q, only %q", o.Sheet, names)
	}
	var tied []string
	for _, name := range candidates {
		rows, err := file.Rows(name)
		if err != nil {
			return "", best, err
		}
		found := findHeader(sheetRows(rows), o.Score)
		if err := rows.Close(); err != nil {
			return "", best, err
		}
		if found.score > best.score {
			best, tied = found, nil
		}
		if found.score == best.score {
			tied = append(tied, name)
		}
	}
	switch {
	case best.score == 0:
		return "", best, ErrNoHeader
	case len(tied) > 1:
		return "", best, fmt.Errorf("the sheets %q all have such a table; choose one with --sheet", tied)
	}
	return tied[0], best, nil
}

// sheetRows reads stored values, not displayed ones, which may be rounded or in any order of day and month.
func sheetRows(rows *excelize.Rows) func() (Row, error) {
	number := 0
	return func() (Row, error) {
		if !rows.Next() {
			if err := rows.Error(); err != nil {
				return Row{}, err
			}
			return Row{}, io.EOF
		}
		number++
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		for i, cell := range cells {
			cells[i] = plainNumber(cell)
		}
		return Row{Number: number, Cells: cells}, err
	}
}

// storedFloat matches how programs store some numbers: 0.07 as 7.0000000000000007E-2,
// 1001 as 1001.0, a phone as 4.155550111E9. One of over 15 digits has lost some, and is left to be refused.
var storedFloat = regexp.MustCompile(`^-?([1-9]\d{0,14}\.0|[1-9]\.\d+E(-\d\d?|\d|1[0-4]))$`)

func plainNumber(cell string) string {
	if !storedFloat.MatchString(cell) {
		return cell
	}
	value, _ := strconv.ParseFloat(cell, 64) // storedFloat has matched
	return strconv.FormatFloat(value, 'f', -1, 64)
}
