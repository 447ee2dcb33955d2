package payments_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/sandbox/stripe"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
)

const (
	phone = "+14155550110"
	day   = 24 * time.Hour
)

// rig is the wired use cases on a real database, with a clock that the test moves and one account in hand.
type rig struct {
	*testing.T
	*app.Core
	elapsed atomic.Int64
	account string
	stripe  *stripe.API
	public  http.Handler
}

func (r *rig) now() time.Time {
	return time.Date(2027, time.March, 1, 18, 0, 0, 0, time.UTC).Add(time.Duration(r.elapsed.Load()))
}

func (r *rig) open(t *testing.T, database string, s config.Settings) *rig {
	t.Helper()
	s.DatabaseURL, s.SecretKey, s.BusinessName, s.PublicURL = database, storetest.Key, "Riverbend Water", "https://agent.example.com"
	s.TwilioAccountSID, s.TwilioAuthToken, s.TwilioNumber = "AC"+strings.Repeat("0", 32), "token", "+14155550100"
	s.TwilioBaseURL = "http://127.0.0.1:1" // nothing is dispatched
	r.T = t
	var err error
	r.Core, err = app.Open(t.Context(), app.Options{Settings: s, Now: r.now})
	r.must(err)
	t.Cleanup(func() { r.Close() })
	server, err := app.NewServer(t.Context(), r.Core, app.ServerOptions{})
	r.must(err)
	r.public = server.Public
	r.addAccount("A1")
	r.wait(0)
	return r
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func sandboxRig(t *testing.T, database string) *rig {
	return new(rig).open(t, database, config.Settings{Processor: "sandbox"})
}

// stripeRig takes a commission of 12.5%.
func stripeRig(t *testing.T, database string) *rig {
	r := new(rig)
	r.stripe = stripe.New(stripe.Config{SecretKey: "sk_test_1", WebhookSecret: "whsec_1", Account: "acct_1", Now: r.now})
	return r.open(t, database, config.Settings{Processor: "stripe", PaymentSettings: config.PaymentSettings{
		StripeKey: "sk_test_1", StripeWebhookSecret: "whsec_1", StripeBaseURL: serve(t, r.stripe), StripeAccount: "acct_1", CommissionPercent: 12.5,
	}})
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func same[T any](r *rig, what string, got, want T) {
	r.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		r.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func read[T any](r *rig, query func(*store.Tx) (T, error)) T {
	r.Helper()
	result, err := store.Get(r.Context(), r.DB, query)
	r.must(err)
	return result
}

func dollars(n int64) policy.Money { return policy.Money{Minor: n * 100, Currency: "USD"} }

// addAccount takes in hand a new account that owes $1,000.
func (r *rig) addAccount(id string) {
	r.Helper()
	r.account = id
	r.must(r.Book.Add(r.Context(), book.Record{AccountID: id, Name: "Maria Garcia", Balance: "1000", Phone: phone}))
}

// wait moves the clock on, and sweeps.
func (r *rig) wait(d time.Duration) {
	r.Helper()
	r.elapsed.Add(int64(d))
	r.must(r.Payments.Sweep(r.Context()))
	if r.stripe != nil {
		r.must(r.Payments.SweepCheckouts(r.Context()))
	}
}

func (r *rig) issue(request payments.LinkRequest) (token string) {
	r.Helper()
	request.AccountID, request.Channel, request.Address = r.account, policy.SMS, phone
	r.must(r.DB.Write(r.Context(), func(tx *store.Tx) error { return r.Payments.IssueLink(tx, request) }))
	return r.newestLink()
}

func (r *rig) link(amount int64) (token string) {
	return r.issue(payments.LinkRequest{Amount: dollars(amount)})
}

func (r *rig) newestLink() (token string) {
	links := read(r, func(tx *store.Tx) ([]store.Link, error) { return tx.Links(r.account) })
	return r.DB.LinkToken(links[len(links)-1].ID)
}

// importPayment posts straight to the ledger, as an import does. A reversal is negative.
func (r *rig) importPayment(amount int64) {
	r.Helper()
	p := store.Posting{Source: store.SourceImport, Reference: store.NewID(), Kind: store.Payment, AccountID: r.account, Amount: dollars(amount), At: r.now()}
	if amount < 0 {
		p.Kind, p.Amount = store.Reversal, dollars(-amount)
	}
	r.must(r.DB.Write(r.Context(), func(tx *store.Tx) error {
		_, err := tx.Post(p)
		return err
	}))
}

func (r *rig) stands(token string, want payments.Standing) {
	r.Helper()
	bill, err := r.Payments.Bill(r.Context(), token)
	r.must(err)
	same(r, "the link", bill.Standing, want)
}

// owes checks the balance, the holds, and that the whole ledger adds up.
func (r *rig) owes(amount int64, holds ...policy.Hold) {
	r.Helper()
	summary, err := r.Book.Summary(r.Context(), r.account)
	r.must(err)
	same(r, "the balance", summary.Balance(), dollars(amount))
	same(r, "the holds", summary.Holds, holds)
	audit, err := r.Ledger.Check(r.Context())
	r.must(err)
	same(r, "the ledger's faults", audit.Faults, nil)
}

func (r *rig) hasCases(want ...string) {
	r.Helper()
	var kinds []string
	for _, c := range read(r, (*store.Tx).OpenCases) {
		kinds = append(kinds, c.Kind)
	}
	same(r, "the open cases", kinds, want)
}

// sent returns the words of the queued messages of one kind.
func (r *rig) sent(notice string) (texts []string) {
	for _, a := range read(r, func(tx *store.Tx) ([]store.Attempt, error) { return tx.AttemptsOn("account:"+r.account, time.Time{}) }) {
		if a.Notice == notice {
			texts = append(texts, r.Script.Written(notice, map[string]string(a.Vars)))
		}
	}
	return texts
}

// postings returns the account's postings, commission included, without their order.
func (r *rig) postings() (lines []string) {
	for _, e := range read(r, func(tx *store.Tx) ([]store.Entry, error) { return tx.EntriesAfter(0, 10_000) }) {
		if e.AccountID == r.account && e.Micros > 0 {
			lines = append(lines, fmt.Sprint(e.Kind, " ", e.Micros/1e4))
		}
	}
	slices.Sort(lines)
	return lines
}

func (r *rig) request(request *http.Request) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	r.public.ServeHTTP(response, request)
	return response
}

func (r *rig) press(token string) *httptest.ResponseRecorder {
	return r.request(httptest.NewRequest(http.MethodPost, "/pay/"+token, nil))
}

// session presses Pay, and returns the ID of the session that it leads to.
func (r *rig) session(token string) string {
	r.Helper()
	response := r.press(token)
	same(r, "the answer to Pay", response.Code, http.StatusSeeOther)
	_, id, _ := strings.Cut(response.Header().Get("Location"), "/c/pay/")
	return id
}

func (r *rig) deliver(events ...stripe.Event) {
	r.Helper()
	for _, e := range events {
		request, err := r.stripe.Webhook(r.Context(), "/webhooks/stripe", e, time.Now())
		if err != nil || r.request(request).Code != http.StatusOK {
			r.Errorf("%s was not acknowledged (%v)", e.Type, err)
		}
	}
}
