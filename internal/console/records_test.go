package console_test

import (
	"database/sql"
	"encoding/csv"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/records"
)

func TestExportsStayText(t *testing.T) {
	inEachOffice(t, func(o *office) {
		api := o.api(access.Admin)
		api.post(maria+"/payments", `{"amount":"20","reference":"=SUM(A1:A2),\"x\""}`).ok()
		api.post(maria+"/payments", `{"amount":"30","reference":"earlier","date":"2026-11-30"}`).ok()
		rows, err := csv.NewReader(strings.NewReader(api.get("/exports/payments?from=2026-12-01").ok().body)).ReadAll()
		o.must(err)
		want := []string{"2026-12-01T14:00:00-05:00", "ACC2001", "payment", "20.00", "USD", "staff ACC2001", `'=SUM(A1:A2),"x"`, ""}
		if len(rows) != 2 || !slices.Equal(rows[1], want) {
			o.Errorf("got %q", rows)
		}
		user := o.user(access.Admin)
		user.get("/exports/activity").ok("payment_recorded")
		user.get("/exports/activity?through=2026-11-01").ok("event,at").lacks("payment_recorded")
		user.get("/exports/activity?from=soon").rejected("dates")
		user.get("/audit").ok("Export payments", "token:admin")
	})
}

func TestExportOfAPerson(t *testing.T) {
	o := newOffice(t)
	api := o.api(access.Admin)
	api.post(maria+"/texts", "").ok()
	o.wait(12 * time.Hour)
	api.post(maria+"/calls", "").is(http.StatusConflict)
	o.text(mariaPhone, verifyMaria)
	p := parse[records.Person](api.get(maria + "/export"))
	if len(p.Attempts) != 2 || len(p.Conversations) != 1 || len(p.Conversations[0].Turns) != 1 || p.BirthDate != "1985-03-04" {
		t.Fatalf("got %+v", p)
	}
	text, call := p.Attempts[0], p.Attempts[1]
	if !strings.Contains(text.Wording, "a message for Maria Garcia") || text.Consent[0].Source != "import: book.csv" {
		t.Errorf("the text is %+v", text)
	}
	if call.Status != "refused" || call.Blocks[0].Rule != "regf.hours" || call.LocalTime.Format("15:04 -07") != "23:00 -08" {
		t.Errorf("the call is %+v", call)
	}
}

func TestErasure(t *testing.T) {
	const unusedPhone, laterPhone = "+14155550196", "+14155550197"
	inEachOffice(t, func(o *office) {
		api := o.api(access.Admin)
		api.post(maria+"/details", `{"email":"maria@example.com","description":"Water for Garcia house"}`).ok()
		const selection = `{"account_ids":["ACC2001"],"channel":"email"}`
		keyed := api.with("Idempotency-Key", "k1")
		keyed.post("/outreach/start", selection).ok("ACC2001")
		keyedText := api.with("Idempotency-Key", "k2")
		keyedText.post(maria+"/texts", "").ok()
		api.post(maria+"/holds", `{"hold":"review","reason":"Maria rang"}`).ok()
		api.get(maria + "/export").ok("Maria rang")
		api.post(maria+"/holds/lift", `{"hold":"review","reason":"done"}`).ok()
		api.post(maria+"/payments", `{"amount":"20","reference":"check"}`).ok()
		o.text(mariaPhone, verifyMaria, "200", "yes")
		live := o.call(mariaPhone, "Maria Garcia here, please stop calling me")
		o.text(jamesPhone, "This is James Miller")
		o.text(mariaPhone, "HELP")
		o.text(laterPhone, "who is this?") // before the number was hers, so it names nobody
		for _, phone := range []string{unusedPhone, laterPhone, "+14155550198"} {
			api.post(maria+"/details", `{"phone":"`+phone+`","sms_consent":"yes"}`).ok()
		}

		api.post(maria+"/erasure", `{"reason":"she asked"}`).rejected("until 1 December 2029")
		o.user(access.Admin).get(maria).ok("retention period runs until December 1, 2029")
		api.post(maria+"/erasure", `{"reason":"she asked","despite_retention":true}`).ok()
		keyed.post("/outreach/start", selection).ok("ACC2001")
		keyedText.post(maria+"/texts", "").is(http.StatusConflict, "erased")
		o.hangUp(live)
		o.count("texts", o.sent(mariaPhone), 1)
		api.get(maria+"/file").ok(`"balance_minor":123075`, `"holds":["closed"]`, `"erased":true`, `"status":"retired"`, "she asked")
		api.get("/accounts/ACC2002/file").ok("This is James Miller", jamesPhone)
		if audit, err := o.Ledger.Check(o.Context()); err != nil || len(audit.Faults) > 0 {
			o.Errorf("the ledger: %v, %v", audit.Faults, err)
		}
		want := []string{"permissions: [" + mariaPhone + " voice opted_out asked"}
		if got := o.rowsWith("Maria", "Garcia", "maria@", mariaPhone[2:], unusedPhone[2:], laterPhone[2:], "4155550198", "94117"); len(got) != 1 || !strings.HasPrefix(got[0], want[0]) {
			o.Errorf("what is left of her: %q, want only her opt-out", got)
		}
	})
}

// rowsWith searches every table, those added later too.
func (o *office) rowsWith(words ...string) (found []string) {
	driver, listTables := "sqlite", `SELECT name FROM sqlite_master WHERE type = 'table'`
	if strings.HasPrefix(o.DatabaseURL, "postgres") {
		driver, listTables = "pgx", `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`
	}
	db, err := sql.Open(driver, o.DatabaseURL)
	o.must(err)
	defer db.Close()
	for _, table := range o.query(db, listTables) {
		for _, row := range o.query(db, "SELECT * FROM "+table[0]) {
			text := fmt.Sprint(table[0], ": ", row)
			if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) }) {
				found = append(found, text)
			}
		}
	}
	return found
}

func (o *office) query(db *sql.DB, query string) (table [][]string) {
	rows, err := db.Query(query)
	o.must(err)
	defer rows.Close()
	columns, err := rows.Columns()
	o.must(err)
	for rows.Next() {
		cells, places, row := make([]sql.NullString, len(columns)), make([]any, len(columns)), make([]string, len(columns))
		for i := range cells {
			places[i] = &cells[i]
		}
		o.must(rows.Scan(places...))
		for i, cell := range cells {
			row[i] = cell.String
		}
		table = append(table, row)
	}
	o.must(rows.Err())
	return table
}
