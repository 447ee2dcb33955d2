package insight

import (
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/store"
)

// Service runs the analysis on a database, and keeps its results there.
type Service struct {
	DB  *store.DB
	Now func() time.Time
}

// Run analyses the book and stores the results, with each account's
// recommendation. A synthetic run is stored too, but recommends nothing to the planner.
func (s Service) Run(ctx context.Context, o Options) (Results, error) {
	results, err := s.analyse(ctx, o)
	if err != nil {
		return results, err
	}
	summary, err := json.Marshal(results.Summary)
	if err != nil {
		return results, err
	}
	run := store.InsightRun{At: s.Now(), Synthetic: results.Summary.Synthetic, Summary: string(summary)}
	if err := s.DB.SaveInsight(ctx, run, results.content()); err != nil {
		return results, fmt.Errorf("storing the analysis: %w", err)
	}
	return results, nil
}

func (s Service) analyse(ctx context.Context, o Options) (Results, error) {
	if o.Synthetic > 0 {
		return Synthetic(ctx, o)
	}
	now := s.Now()
	record, err := store.Get(ctx, s.DB, func(tx *store.Tx) (store.Record, error) {
		return tx.Record(slices.Collect(maps.Keys(eventOutcomes())))
	})
	if err != nil {
		return Results{}, fmt.Errorf("reading the book: %w", err)
	}
	return newAnalysis(readBook(record, now), o.Seed).run(ctx, o.Progress)
}

func (r Results) content() (c store.InsightContent) {
	addTable := func(name string, table Table) {
		for i, cells := range append([][]string{table.Columns}, table.Rows...) {
			c.Rows = append(c.Rows, store.InsightRow{Table: name, Position: i, Cells: cells})
		}
	}
	for i, s := range r.Sections {
		c.Sections = append(c.Sections, store.InsightSection{Position: i, Name: s.Name, Title: s.Title, Sentence: s.Sentence, SVG: string(s.SVG)})
		addTable(s.Name, s.Table)
	}
	if !r.Summary.Synthetic {
		addTable("borrowers", r.borrowers)
		c.Recommendations = r.advice
	}
	return c
}

// Latest returns the summary and sections of the last stored run. The error is store.ErrNotFound if there is none.
func (s Service) Latest(ctx context.Context) (r Results, err error) {
	var run store.InsightRun
	var content store.InsightContent
	if err := s.DB.Read(ctx, func(tx *store.Tx) (err error) {
		run, content, err = tx.LatestInsight()
		return err
	}); err != nil {
		return r, err
	}
	tables := map[string]Table{}
	for _, row := range content.Rows {
		table := tables[row.Table]
		if row.Position == 0 {
			table.Columns = row.Cells
		} else {
			table.add(row.Cells...)
		}
		tables[row.Table] = table
	}
	for _, section := range content.Sections {
		r.Sections = append(r.Sections, Section{section.Name, section.Title, section.Sentence, template.HTML(section.SVG), tables[section.Name]})
	}
	err = json.Unmarshal([]byte(run.Summary), &r.Summary)
	return r, err
}
