package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/internal/testneed"
)

func TestBackupOfALiveServerIsRestoredWhole(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		fresh := storetest.SQLite(t)
		if store.IsPostgres(database) {
			testneed.Program(t, "pg_dump")
			fresh = storetest.Postgres(t)
		}
		s := newSite(t, database, "PATH="+os.Getenv("PATH")).start()
		s.post(s.linkByText("200"), cardForm(testCard))
		s.nextText(mariaPhone)
		s.text(mariaPhone, "I want to pay 100 more", "yes")
		unpaid := s.nextText(mariaPhone).Link()
		ledger, backup := string(s.mustRun("ledger", "export")), filepath.Join(s.dir, "backup")
		s.mustRun("backup", backup)
		s.contains(s.mustFail("backup", backup), "never overwritten")
		s.stop(syscall.SIGKILL)
		s.mustFail("restore", backup) // over the database in use

		s.env = append(s.env, "DATABASE_URL="+fresh)
		if !store.IsPostgres(fresh) {
			s.contains(s.mustFail("backup", backup+"2"), "no database")
		}
		s.mustFail("restore", filepath.Join(s.dir, "book.csv"))
		s.mustRun("restore", backup)
		s.contains(string(s.mustRun("ledger", "export")), ledger)
		s.contains(string(s.mustRun("outreach")), "stopped")
		s.contains(s.start().post(unpaid, cardForm(testCard)).body, "Payment received")
		s.contains(string(s.mustRun("ledger", "check")), "balances")
		if got := s.maria().Balance; got != 95075 {
			t.Errorf("the balance is %d, want 95075", got)
		}
	})
}

func TestTextsThatHeldACardAreRedactedAtTwilio(t *testing.T) {
	s := serving(t)
	s.text(mariaPhone, "This is Maria Garcia", "born March 4 1985", "what do I owe", "4532 0151", "1283 0366")
	var want []string
	for _, m := range s.twilio.Phone(mariaPhone).Thread() {
		if m.Body == "4532 0151" || m.Body == "1283 0366" {
			want = append(want, m.SID)
		}
	}
	slices.Sort(want)
	s.eventually("both halves, and no other text, to be redacted", func() bool {
		var got []string
		for _, r := range s.twilio.Requests() {
			got = append(got, strings.TrimSuffix(filepath.Base(r.Path), ".json"))
		}
		slices.Sort(got)
		return slices.Equal(slices.Compact(got), want)
	})
	s.noFaults()
}
