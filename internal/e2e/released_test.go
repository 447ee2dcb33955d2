package e2e

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/internal/testneed"
)

var newRelease = flag.String("release", "", "add databases of this build to testdata/released, under this name")

// TestReleasedDatabasesOpenWhole keeps the promise that what a release stored opens in every later one.
func TestReleasedDatabasesOpenWhole(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		kind, fresh := "sqlite", storetest.SQLite
		if store.IsPostgres(database) {
			testneed.Program(t, "pg_restore")
			kind, fresh = "postgres", storetest.Postgres
		}
		released, err := filepath.Abs("testdata/released")
		s := newSite(t, database, "PATH="+os.Getenv("PATH"))
		s.must(err)
		if *newRelease != "" {
			s.start().saveRelease(filepath.Join(released, *newRelease+"-"+kind))
		}
		backups, err := filepath.Glob(filepath.Join(released, "*-"+kind+".backup"))
		if err != nil || len(backups) == 0 {
			t.Fatal("no released database:", err)
		}
		for _, backup := range backups {
			s.close()
			s.env = append(s.env, "DATABASE_URL="+fresh(t))
			s.mustRun("restore", backup)
			s.checkRelease(strings.TrimSuffix(backup, ".backup"))
		}
	})
}

func (s *site) saveRelease(name string) {
	s.post(s.linkByText("200"), cardForm(testCard))
	s.nextText(mariaPhone)
	s.text(mariaPhone, "I will pay 300 in ten days", "yes")
	s.text("+13125550111", "I dispute this bill", "STOP")
	s.mustRun("token", "add", "kept")
	s.mustRun("backup", name+".backup")
	s.must(os.WriteFile(name+".accounts.jsonl", s.mustRun("accounts", "--json"), 0o600))
	s.must(os.WriteFile(name+".ledger.csv", s.mustRun("ledger", "export"), 0o600))
}

func (s *site) checkRelease(name string) {
	ledger, err := os.ReadFile(name + ".ledger.csv")
	s.must(err)
	s.contains(string(s.mustRun("ledger", "export")), string(ledger))
	s.contains(string(s.mustRun("ledger", "check")), "balances")
	s.contains(string(s.mustRun("token", "list")), "kept")

	accounts, err := os.ReadFile(name + ".accounts.jsonl")
	s.must(err)
	for line := range strings.Lines(string(accounts)) {
		var then, now map[string]json.RawMessage
		s.must(json.Unmarshal([]byte(line), &then))
		s.must(json.Unmarshal(s.mustRun("accounts", strings.Trim(string(then["account_id"]), `"`), "--json"), &now))
		maps.DeleteFunc(now, func(field string, _ json.RawMessage) bool { return then[field] == nil }) // later releases may add some
		if !reflect.DeepEqual(now, then) {
			s.Errorf("%s: an account was %s, and is %s", name, then, now)
		}
	}

	// A call needs the sealed birth date.
	call := s.start().twilio.Phone(mariaPhone).Dial()
	s.hear(call, askName)
	s.contains(s.answer(call, "Maria Garcia, born March 4 1985", "?").Text, "verified", "1,050")
}
