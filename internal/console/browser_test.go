package console_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/desk"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/insight"
	"github.com/settleline/settleline/internal/sandbox/browsertest"
	"github.com/settleline/settleline/internal/store/storetest"
)

const markup = `<img src=x id=planted>`

// tour looks at pages on a laptop and a phone. With go test -artifacts it keeps a picture of each, in light and dark.
type tour struct {
	*office
	*browsertest.Browser
}

func (t tour) look(name string) {
	t.Helper()
	pictures := flag.Lookup("test.artifacts").Value.String() == "true"
	for device, width := range map[string]int64{"laptop": 1280, "phone": 375} {
		t.Resize(width, 760, "light")
		const sound = `document.documentElement.scrollWidth <= innerWidth && document.styleSheets.length == 1 && !document.getElementById("planted")
			&& [...document.querySelectorAll("input:not([type=hidden]), select, textarea")].every(f => f.labels.length || f.ariaLabel)`
		if !browsertest.Eval[bool](t.Browser, sound) {
			t.Errorf("%s on a %s is too wide, has lost its style, has an unlabelled field, or shows a borrower's markup", name, device)
		}
		if pictures {
			t.Screenshot(name + "-" + device + "-light")
			t.Resize(width, 760, "dark")
			t.Screenshot(name + "-" + device + "-dark")
		}
	}
}

func (t tour) visit(prefix string, pages ...[3]string) {
	t.Helper()
	for _, page := range pages {
		name, path, text := page[0], page[1], page[2]
		t.Visit(t.url + path)
		t.WaitText("main", text)
		t.look(prefix + name)
	}
}

func TestEveryPageInABrowser(test *testing.T) {
	t := tour{Browser: browsertest.Open(test), office: openOffice(test, storetest.SQLite(test))}
	t.visit("empty-", [3]string{"sign-in", "/", "no users yet"})
	token, err := t.Access().Invite(t.Context(), "dana", access.Admin)
	t.must(err)
	t.visit("empty-", [][3]string{
		{"today", "/sign-in/" + token, "Nobody is on the line"}, {"accounts", "/accounts", "no accounts yet"}, {"conversations", "/conversations", "Nobody has"},
		{"cases", "/cases", "No cases"}, {"results", "/results", "Nothing, in these weeks"}, {"insight", "/insight", "No analysis"},
		{"import", "/imports", "Check the file"}, {"exports", "/exports", "Payments"}, {"access", "/access", "There are none"}, {"audit", "/audit", "Sign in"},
		{"new-account", "/new-account", "The debt"}, {"password", "/password", "Current password"}, {"missing", "/nowhere", "no such page"},
	}...)

	api := t.busyDay()
	t.visit("full-", [][3]string{
		{"today", "/", "under the $52.54 floor"}, {"accounts", "/accounts", markup}, {"account", maria, "Refused $10"}, {"held", "/accounts/ACC2002", "On hold"},
		{"quiet", "/accounts/ACC1001", "There have been none"}, {"edit", maria + "/details", "keeps what is on file"},
		{"preview", "/outreach/preview?account_ids=ACC2001&account_ids=ACC2002&account_ids=B1&account_ids=B3&account_ids=ACC1001", "Will be left alone"},
		{"conversations", "/conversations", "Maria"}, {"conversation", api.latestThread(), markup}, {"cases", "/cases", "Dispute"},
		{"case", "/cases/" + parse[desk.Page[desk.Case]](api.get("/cases")).Items[0].ID, "988"}, {"results", "/results", "purple"},
		{"insight", "/insight", "Synthetic"}, {"access", "/access", "Revoke"}, {"audit", "/audit", "Take over"},
	}...)

	t.Visit(t.url + maria)
	t.Click("[popovertarget=link]")
	t.Type("#link [name=amount]", "10\r")
	t.WaitText("#link .fault", "under the $")
	t.look("full-dialog")

	t.Visit(t.url + "/accounts")
	browsertest.Run(t.Browser, "search by keyboard", chromedp.KeyEvent("/\blee")) // chromedp types the slash even when the page takes the key
	t.Wait(`location.search.includes("q=lee")`)
	t.Click("[data-all]")
	t.look("full-selection")
	t.Click(".selection button")
	t.WaitText("#left", "Ann Lee")

	file := filepath.Join(test.TempDir(), "book.csv")
	t.must(os.WriteFile(file, []byte("Account No,Customer,Amount due,"+markup+"\nN1,Ann Lee,5.00,\nN2,Bo Lee,lots,\n"), 0o600))
	t.Visit(t.url + "/imports")
	t.Choose("[type=file]", file)
	t.Click("#check")
	t.WaitText("#report", "cannot be loaded")
	t.look("full-import")
}

// busyDay fills the office with some of everything.
func (o *office) busyDay() *visitor {
	sample, err := book.Sample()
	o.must(err)
	sample = slices.DeleteFunc(sample, func(r book.Record) bool {
		return r.Phone == mariaPhone || r.Phone == jamesPhone || r.AccountID == "ACC2001" || r.AccountID == "ACC2002"
	})
	o.must(o.Book.Add(o.Context(), sample...))
	o.load(twoAccounts).load(fmt.Sprintf("account_id,name,balance,phone,postal_code,sms_consent\n"+
		"B1,Ann Lee,500,+14155550190,94117,yes\nB2,%s %s,75,+14155550191,94117,yes\nB3,Omar Hassan,930,+14155550192,94110,yes\n", markup, strings.Repeat("W", 40)))
	api := o.api(access.Admin)
	api.post("/accounts/B1/promises", `{"amount":"100","date":"2026-12-03"}`).ok()
	api.post("/accounts/B2/texts", "").ok()
	api.post(maria+"/texts", "").ok()
	o.text(mariaPhone, verifyMaria, "purple monkey", "200", "yes")
	link := o.DB.LinkToken(parse[desk.File](api.get(maria + "/file")).Links[0].ID)
	_, err = o.Payments.PayByCard(o.Context(), link, payments.Card{Holder: "Maria Garcia", Number: "4532015112830366", CVV: "123", ExpiryMonth: 12, ExpiryYear: 2099})
	o.must(err)
	o.hangUp(o.call("+14155550190", "Ann Lee, 94117", "I dispute this bill"))
	o.text(jamesPhone, inCrisis)
	o.wait(20 * time.Minute)
	o.call(mariaPhone, verifyMaria, "I can do ten dollars")
	o.text("+14155550191", markup)
	api.post(api.latestThread()+"/take-over", "").ok()
	api.post(api.latestThread()+"/replies", `{"text":"Hello, this is Dana. How can I help?"}`).ok()
	o.sent("")
	_, err = insight.Service{DB: o.DB, Now: o.Now}.Run(o.Context(), insight.Options{Synthetic: 60, Seed: 1})
	o.must(err)
	return api
}
