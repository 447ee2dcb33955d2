package insight

import (
	"bytes"
	_ "embed" // the report's template
	"encoding/csv"
	"encoding/json"
	"errors"
	"html/template"
	"io"
	"os"
	"path/filepath"

	"github.com/settleline/settleline/internal/cell"
)

//go:embed report.html
var reportPage string

// Write saves report.html, summary.json and every table as CSV in a folder that exists.
func (r Results) Write(dir string) error {
	files := map[string]func(io.Writer) error{
		"report.html": func(w io.Writer) error { return template.Must(template.New("").Parse(reportPage)).Execute(w, r) },
		"summary.json": func(w io.Writer) error {
			encoder := json.NewEncoder(w)
			encoder.SetIndent("", "  ")
			return encoder.Encode(r.Summary)
		},
		"borrowers.csv":       r.csv(r.borrowers),
		"recommendations.csv": r.csv(adviceTable(r.advice)),
	}
	for _, s := range r.Sections {
		files[s.Name+".csv"] = r.csv(s.Table)
	}
	var errs []error
	for name, write := range files {
		var content bytes.Buffer
		if err := write(&content); err != nil {
			return err
		}
		errs = append(errs, os.WriteFile(filepath.Join(dir, name), content.Bytes(), 0o600))
	}
	return errors.Join(errs...)
}

// csv ends every row with its source, so that a synthetic table is known as one wherever it is copied.
func (r Results) csv(table Table) func(io.Writer) error {
	source := "live"
	if r.Summary.Synthetic {
		source = "synthetic"
	}
	return func(w io.Writer) error {
		records := [][]string{append(cell.Inert(table.Columns...), "Source")}
		for _, row := range table.Rows {
			records = append(records, append(cell.Inert(row...), source))
		}
		return csv.NewWriter(w).WriteAll(records)
	}
}
