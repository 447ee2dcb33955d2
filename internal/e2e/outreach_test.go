package e2e

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/mail/mailtest"
	"github.com/settleline/settleline/internal/sandbox/browsertest"
	"github.com/settleline/settleline/internal/store/storetest"
)

var accountLink = regexp.MustCompile(`https\S+/account/\S+`)

// emailing returns a running site that has imported a file, with automatic outreach on for its one address.
func emailing(t *testing.T, csv string) (*site, *mailtest.Mailpit) {
	inbox := mailtest.Start(t)
	s := newSite(t, storetest.SQLite(t),
		"SETTLELINE_SMTP_URL=smtp://"+inbox.Addr, "SETTLELINE_EMAIL_FROM=billing@example.com", "SETTLELINE_EMAIL_REPLY_TO=team@example.com")
	s.mustRun("import", s.write("export.csv", csv))
	s.mustRun("outreach", "pilot", "--only", "payer@example.com")
	return s.start(), inbox
}

func TestInvoiceExportIsWorkedToPayment(t *testing.T) {
	s, inbox := emailing(t, "Company,Invoice Number,Amount,Email\nHarbor Bakery,INV-2041,\"$1,840.50\",payer@example.com\n")
	email := inbox.Await("INV-2041")
	if strings.Contains(email.Text, "840.50") || email.Headers.Get("Reply-To") != "<team@example.com>" {
		t.Errorf("the first email is %+v", email)
	}
	link := accountLink.FindString(email.Text)
	s.contains(s.get(link).body, "Invoice INV-2041", "Pay $1,840.50")
	paying, err := s.web.PostForm(link, url.Values{"do": {"pay"}, "account": {"INV-2041"}, "amount": {"1840.50"}})
	s.contains(s.read(paying, err).body, "Confirm and pay $1,840.50")
	s.contains(s.post(paying.Request.URL.String(), cardForm(testCard)).body, "Payment received")
	s.contains(inbox.Await("Your receipt").Text, "$1,840.50", "txn_")

	s.post(strings.Trim(email.Headers.Get("List-Unsubscribe"), "<>"), url.Values{"List-Unsubscribe": {"One-Click"}})
	s.contains(string(s.mustRun("accounts", "INV-2041", "--json")), `"balance_minor":0`, `"opt_outs":["email"]`)
	if s.mustRun("ledger", "check"); len(s.cases()) > 0 {
		t.Errorf("staff were left %v", s.cases())
	}
}

func TestEmailsPageOnAPhone(t *testing.T) {
	b := browsertest.Open(t)
	s, inbox := emailing(t, "account_id,name,balance,email,dob,last4,time_zone,due_date,description,email_consent\n"+
		"A7,Ann Lee,486.20,payer@example.com,1985-03-04,6789,"+zoneAt(12)+",2020-10-28,Water service,yes\n")
	shows := func(name, selector, text string) {
		t.Helper()
		b.WaitText(selector, text)
		if !browsertest.Eval[bool](b, "document.documentElement.scrollWidth <= innerWidth && document.styleSheets.length == 1") {
			t.Errorf("the %s page is too wide, or has lost its style", name)
		}
		b.Screenshot(name)
	}
	b.Resize(360, 740, "light")
	b.Visit(strings.Replace(accountLink.FindString(inbox.Await("A message").Text), publicURL, "http://"+*s.addr.Load(), 1))
	shows("verify", "h1", "Confirm who you are")
	b.Type("#name", "Ann Lee")
	b.Type("#last4", "6789\r")
	shows("account", ".amount", "$486.20")
	b.Click("[value=dispute]")
	shows("disputed", ".business + h1", "Thank you")
	if got := s.cases(); len(got) != 1 || got[0] != "dispute" {
		t.Errorf("staff were left %v", got)
	}
}

func TestPlanNamesEveryBlock(t *testing.T) {
	s := newSite(t, storetest.SQLite(t))
	for at, want := range map[string]string{
		"2027-03-02T12:00:00-08:00": "{ACC2001 voice map[email:[address.none] sms:[] voice:[]]}{ACC2002 none map[email:[address.none] sms:[tcpa.consent] voice:[tcpa.consent]]}",
		"2027-03-02T21:00:00-08:00": "{ACC2001 none map[email:[address.none regf.hours] sms:[regf.hours] voice:[regf.hours]]}" +
			"{ACC2002 none map[email:[address.none regf.hours] sms:[tcpa.consent regf.hours] voice:[tcpa.consent regf.hours]]}",
	} {
		var got string
		for line := range strings.Lines(string(s.mustRun("plan", "--json", "--at", at))) {
			var plan struct {
				ID      string `json:"account_id"`
				Channel string
				Blocked map[string][]string
			}
			s.must(json.Unmarshal([]byte(line), &plan))
			got += fmt.Sprint(plan)
		}
		if got != want {
			t.Errorf("at %s: got %s", at, got)
		}
	}
	s.contains(s.mustFail("plan", "--at", "tomorrow"), "--at")
	s.contains(s.mustFail("simulate", "--days", "0"), "1 to 365 days")
}
