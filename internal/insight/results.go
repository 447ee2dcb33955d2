package insight

import (
	"fmt"
	"html/template"
	"math"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/settleline/settleline/internal/insight/chart"
	"github.com/settleline/settleline/internal/insight/stats"
	"github.com/settleline/settleline/internal/store"
)

// Results are one run of the analysis.
type Results struct {
	Summary  Summary
	Sections []Section

	borrowers Table
	advice    []store.Recommendation
}

// Summary is the headline figures. One is nil when there is too little data,
// or when it needs planted truth and the book is real.
type Summary struct {
	Synthetic bool      `json:"synthetic"`
	Seed      uint64    `json:"seed"`
	AsOf      time.Time `json:"as_of"`
	Borrowers int       `json:"borrowers"`
	Contacted int       `json:"borrowers_contacted"`
	Analysed  int       `json:"borrowers_analysed"`

	Segments            *int     `json:"segments"`
	AdjustedRand        *float64 `json:"adjusted_rand"`
	AdjustedRandLouvain *float64 `json:"adjusted_rand_louvain"`
	AdjustedRandCeiling *float64 `json:"adjusted_rand_ceiling"`
	Modularity          *float64 `json:"modularity"`
	ModularityNull      *float64 `json:"modularity_null"`
	EffectsCovered      *float64 `json:"effects_covered"`
	EffectsCoveredKnown *float64 `json:"effects_covered_true_segments"`

	Model            string   `json:"model,omitempty"`
	ROCAUC           *float64 `json:"roc_auc"`
	ROCAUCCeiling    *float64 `json:"roc_auc_ceiling"`
	ROCAUCTrueHabits *float64 `json:"roc_auc_true_habits"`
	PRAUC            *float64 `json:"pr_auc"`
	Brier            *float64 `json:"brier"`
	BrierCeiling     *float64 `json:"brier_ceiling"`
	BrierPlainRate   *float64 `json:"brier_plain_rate"`
	ModelBeatsRate   bool     `json:"model_beats_plain_rate"`
}

// Label says what was analysed. Show it above the sections.
func (s Summary) Label() string {
	label := fmt.Sprintf("The live book on %s: %s of its %s borrowers have been contacted.",
		s.AsOf.Format("2 January 2006"), count(s.Contacted), count(s.Borrowers))
	if s.Synthetic {
		label = fmt.Sprintf("Synthetic: %s invented borrowers, seed %d. These results test the methods, and say nothing of any real book.",
			count(s.Borrowers), s.Seed)
	}
	if s.Analysed < s.Contacted {
		label += fmt.Sprintf(" A random sample of %s was analysed.", count(s.Analysed))
	}
	return label
}

// Section is one finding.
type Section struct {
	// Name is fixed, and fit for an anchor or a file.
	Name string
	// Title ends in "(synthetic)" if the borrowers were invented.
	Title    string
	Sentence string
	// SVG may be empty. It has no script or style, and takes its text colour from the page.
	SVG   template.HTML
	Table Table
}

// Table is plain text. It may have no rows.
type Table struct {
	Columns []string
	Rows    [][]string
}

func columns(names ...string) Table { return Table{Columns: names} }

func (t *Table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

func (r *Results) add(f finding, synthetic bool) error {
	section := Section{Name: f.name, Title: f.title, Sentence: f.sentence, Table: f.table}
	if synthetic {
		section.Title += " (synthetic)"
	}
	if rows, isRows := f.chart.(chart.Rows); f.chart != nil && (!isRows || len(rows.Rows) > 0) {
		svg, err := chart.SVG(f.chart, section.Title)
		if err != nil {
			return err
		}
		section.SVG = template.HTML(svg)
	}
	r.Sections = append(r.Sections, section)
	return nil
}

const notEnough = "not enough yet"

func count(n int) string { return humanize.Comma(int64(n)) }

func whole[T int | float64](n T) string { return strconv.Itoa(int(math.Round(float64(n)))) }

func decimal(value float64, places int) string { return strconv.FormatFloat(value, 'f', places, 64) }

func percent(share float64) string { return decimal(100*share, 0) + "%" }

func pValue(p float64) string {
	if p < .001 {
		return "<0.001"
	}
	return decimal(p, 3)
}

// rate shows a share, if enough cases stand behind it.
func rate(m stats.Mean) string {
	if m.N < leastCases {
		return notEnough
	}
	return percent(m.Value())
}

func figure(value float64) *float64 { return new(math.Round(value*1e4) / 1e4) }
