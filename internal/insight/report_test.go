package insight

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/insight/history"
)

func written(t *testing.T, r Results) (read func(name string) string) {
	t.Helper()
	dir := t.TempDir()
	if err := r.Write(dir); err != nil {
		t.Fatal(err)
	}
	return func(name string) string {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
}

func records(t *testing.T, text string) [][]string {
	t.Helper()
	all, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestEverySyntheticFileSaysSo(t *testing.T) {
	r := plantedResults(t)
	read := written(t, r)
	for _, s := range append([]Section{{Name: "borrowers"}, {Name: "recommendations"}}, r.Sections...) {
		rows := records(t, read(s.Name+".csv"))
		if last := rows[len(rows)-1]; last[len(last)-1] != "synthetic" {
			t.Errorf("%s.csv ends in %q", s.Name, last)
		}
	}
	if page := read("report.html"); strings.Count(page, "(synthetic)</h2>") != len(r.Sections) {
		t.Error("a heading of the report is not labelled")
	}
	var summary map[string]json.RawMessage
	if err := json.Unmarshal([]byte(read("summary.json")), &summary); err != nil || string(summary["synthetic"]) != "true" {
		t.Fatalf("got %s, %v", summary, err)
	}
	for _, key := range []string{"adjusted_rand", "modularity", "roc_auc", "roc_auc_ceiling", "brier"} {
		if !strings.HasPrefix(string(summary[key]), "0.") {
			t.Errorf("%s is %s", key, summary[key])
		}
	}
}

func TestChartsSuitAStrictContentSecurityPolicy(t *testing.T) {
	barred := regexp.MustCompile(`<style|\sstyle=|<script|href=|url\(`)
	for _, s := range plantedResults(t).Sections {
		if s.Name == "load" {
			continue // one figure needs no chart
		}
		var svg struct {
			Label string `xml:"aria-label,attr"`
		}
		if err := xml.Unmarshal([]byte(s.SVG), &svg); err != nil || svg.Label != s.Title || barred.MatchString(string(s.SVG)) {
			t.Errorf("the chart of %s is labelled %q and has %q: %v", s.Name, svg.Label, barred.FindString(string(s.SVG)), err)
		}
	}
}

func TestAnAccountIDStaysTextInASpreadsheet(t *testing.T) {
	for id, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1+1": "'-1+1", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1", "\t=1": "'\t=1", "＝1": "'＝1",
		"-1.5": "-1.5", "A,\"1\"\n": "A,\"1\"\n",
	} {
		book := history.Book{Borrowers: []history.Borrower{{ID: id, Accounts: []string{id}, Contacts: []history.Contact{{At: campaignStart}}}}, End: campaignStart}
		read := written(t, analyse(t, book))
		for _, name := range []string{"recommendations.csv", "borrowers.csv"} {
			if got := records(t, read(name))[1][0]; got != want {
				t.Errorf("%s has %q, want %q", name, got, want)
			}
		}
	}
}
