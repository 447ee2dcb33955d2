package e2e

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/sandbox/billing"
	"github.com/settleline/settleline/internal/sandbox/stripe"
	"github.com/settleline/settleline/internal/store/storetest"
)

// withStripe returns a stand-in for Stripe, and the settings that use it.
func withStripe(t *testing.T) (*stripe.API, []string) {
	api := stripe.New(stripe.Config{SecretKey: "sk_test_1", WebhookSecret: "whsec_1"})
	server := httptest.NewServer(api)
	t.Cleanup(server.Close)
	return api, []string{"SETTLELINE_PROCESSOR=stripe", "STRIPE_SECRET_KEY=sk_test_1", "STRIPE_WEBHOOK_SECRET=whsec_1", "STRIPE_BASE_URL=" + server.URL}
}

func TestStripeFromTextToLedger(t *testing.T) {
	api, env := withStripe(t)
	s := serving(t, env...)
	s.contains(s.post(s.linkByText("300"), nil).body, "Stripe Checkout")
	s.text(mariaPhone, "make it 200", "yes")
	link := s.nextText(mariaPhone).Link()
	s.eventually("the first session to expire", func() bool { return api.Sessions()[0].Status == "expired" })

	s.post(link, nil)
	webhook, err := api.Webhook(s.ctx, publicURL+"/webhooks/stripe", api.Pay("cs_test_2")[0], time.Now())
	s.must(err)
	if got := s.read(s.web.Do(webhook)); got.status != http.StatusOK {
		t.Fatalf("the webhook got %+v", got)
	}
	s.contains(s.nextText(mariaPhone).Body, "$200.00", "pi_test_2")
	s.contains(string(s.mustRun("ledger", "check")), "balances")
	s.contains(string(s.mustRun("ledger", "export")), "payment,stripe,pi_test_2,ACC2001,sms,cash,USD,200.00,")
	s.contains(string(s.mustRun("ledger", "profit")), "200.00")
	s.contains(s.mustFail("ledger", "chekc"), "chekc")
}

func TestBillingAPIFindsAnAccountAndKeepsNoCard(t *testing.T) {
	api := billing.New(billing.Config{Lookup: func(_ context.Context, id string) (billing.Account, bool) {
		return billing.Account{ID: id, FullName: "Nithin Jain", DOB: "1990-05-14", Last4: "4321", Pincode: "400001", BalanceMinor: 125075}, id == "ACC1001"
	}})
	server := httptest.NewServer(api)
	t.Cleanup(server.Close)
	s := serving(t, "SETTLELINE_PROCESSOR=billing-api", "SETTLELINE_BILLING_URL="+server.URL, "SETTLELINE_BILLING_CURRENCY=INR")
	s.contains(s.text(otherPhone, "hello", "ACC9999"), "couldn't find")
	s.contains(s.text(otherPhone, "ACC1001", "Nithin Jain", "14 May 1990"), "INR 1,250.75")
	s.text(otherPhone, "500", "yes")
	s.contains(s.post(s.nextText(otherPhone).Link(), cardForm(testCard)).body, "Payment received", "INR 500.00")
	s.contains(string(s.mustRun("accounts", "ACC1001", "--json")), `"balance_minor":75075`)

	s.stop(syscall.SIGKILL)
	kept := s.logged()
	files, err := filepath.Glob(s.database + "*")
	s.must(err)
	for _, name := range files {
		content, err := os.ReadFile(name)
		s.must(err)
		kept += string(content)
	}
	if s.contains(kept, api.Charges()[0].TransactionID); strings.Contains(kept, testCard) {
		t.Error("the card's number is in the log or the database")
	}
}

func TestServeRefusesAProcessorThatCannotWork(t *testing.T) {
	_, env := withStripe(t)
	s := newSite(t, storetest.SQLite(t), env...).start()
	s.stop(syscall.SIGKILL)
	working := s.env
	for want, settings := range map[string][]string{
		"agencies may not use Stripe":                {"SETTLELINE_POLICY=" + s.write("a.yaml", "profile: us-agency")},
		"offers.min_payment must be at least 0.50":   {"SETTLELINE_POLICY=" + s.write("b.yaml", "offers: {min_payment: 0.10}")},
		"accounts.A1.max_payment must be at most 99": {"SETTLELINE_POLICY=" + s.write("c.yaml", "accounts: {A1: {max_payment: 2000000}}")},
		"STRIPE_WEBHOOK_SECRET is not set":           {"STRIPE_WEBHOOK_SECRET="},
		"needs stripe and STRIPE_CONNECT_ACCOUNT":    {"SETTLELINE_COMMISSION_PERCENT=10"},
		"need a new DATABASE_URL":                    {"STRIPE_SECRET_KEY=sk_live_1"},
		"must start with https://":                   {"SETTLELINE_PROCESSOR=billing-api", "SETTLELINE_BILLING_URL=http://billing.invalid"},
	} {
		s.env = slices.Concat(working, settings)
		s.contains(s.mustFail("serve"), want)
	}
}
