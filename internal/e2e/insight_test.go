package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/store/storetest"
)

func (s *site) insightFile(name string) string {
	s.Helper()
	content, err := os.ReadFile(filepath.Join(s.dir, "out", name))
	s.must(err)
	return string(content)
}

func TestInsightLearnsFromImportedHistory(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	s.mustRun("insight", "--out", "out")
	if got := s.insightFile("recommendations.csv"); !strings.Contains(got, "ACC2001,Everyone,any,any,yes,Time: not enough yet.") {
		t.Errorf("with no history, the advice is\n%s", got)
	}

	accounts, contacts := "account_id,name,balance,phone,time_zone\n", "account_id,at,channel,outcome\n"
	for i := range 40 {
		accounts += fmt.Sprintf("H%d,Ann Lee,100,+131255501%d,America/Chicago\n", i, 20+i)
		for day := range 8 {
			// 15:00 and 24:00 UTC are morning and evening in Chicago. One in four answers the first, and three the second.
			at, outcome := time.Date(2025, time.February, 3+day, 15+day%2*9, 0, 0, 0, time.UTC), "no_answer"
			if ((i+day/2)%4 == 0) == (day%2 == 0) {
				outcome = "conversation"
			}
			contacts += fmt.Sprintf("H%d,%s,voice,%s\n", i, at.Format(time.RFC3339), outcome)
		}
	}
	s.mustRun("import", s.write("accounts.csv", accounts))
	s.mustRun("import", "--kind", "contacts", s.write("contacts.csv", contacts))
	s.mustRun("insight", "--out", "out")
	if got := s.insightFile("recommendations.csv"); !strings.Contains(got, `ACC2001,Everyone,evening,voice,yes,"Time: 75% of evening calls were answered, against 25% by day.`) {
		t.Errorf("with history, the advice is\n%s", got)
	}
}

func TestInsightRefusesBadFlags(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	for flags, want := range map[string]string{
		"--synthetic":                         "--out DIR",
		"--out book.csv":                      "not a directory",
		"--out out --borrowers 5":             "needs --synthetic",
		"--out out --synthetic --borrowers 0": "from 1 to 100000",
	} {
		if got := s.mustFail(strings.Fields("insight " + flags)...); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", flags, got, want)
		}
	}
}
