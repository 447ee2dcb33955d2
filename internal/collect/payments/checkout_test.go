package payments_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store/storetest"
)

func (r *rig) sessionsAre(want ...string) {
	r.Helper()
	var statuses []string
	for _, s := range r.stripe.Sessions() {
		statuses = append(statuses, s.Status)
	}
	same(r, "the sessions", statuses, want)
}

func TestFiftyPressesOnTwoNodesOpenOneSession(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		r := stripeRig(t, database)
		other, err := app.Open(t.Context(), r.Options)
		r.must(err)
		defer other.Close()
		token := r.link(200)
		r.sessionsAre()
		var presses sync.WaitGroup
		for i := range 50 {
			presses.Go(func() {
				node := []*app.Core{r.Core, other}[i%2]
				if address, _, err := node.Payments.Checkout(t.Context(), token); !strings.HasSuffix(address, "/cs_test_1") {
					t.Errorf("got %q, %v", address, err)
				}
			})
		}
		presses.Wait()
		r.sessionsAre("open")
		same(r, "the application fee", r.stripe.Sessions()[0].Fee, 2500)
	})
}

func TestLinkOutlivesItsSessions(t *testing.T) {
	r := stripeRig(t, storetest.SQLite(t))
	token := r.link(200)
	r.session(token)
	r.elapsed.Add(int64(3 * day))
	r.stripe.Pay(r.session(token))
	r.sessionsAre("expired", "complete")

	// With its webhook lost, the paid session must not be replaced by another.
	r.elapsed.Add(int64(2 * time.Hour))
	same(r, "the page says paid", strings.Contains(r.press(token).Body.String(), "Payment received"), true)
	r.sessionsAre("expired", "complete")
	r.owes(800)
}

func TestRetiringALinkExpiresItsSession(t *testing.T) {
	r := stripeRig(t, storetest.SQLite(t))
	r.session(r.link(200))
	r.session(r.link(300))
	r.sessionsAre("expired", "open")
	r.importPayment(750)
	r.wait(time.Second)
	r.sessionsAre("expired", "expired")
	same(r, "the answer to Pay", r.press(r.newestLink()).Code, http.StatusGone)
}

func TestMoneyThatArrivesAnywayIsBooked(t *testing.T) {
	r := stripeRig(t, storetest.SQLite(t))
	session := r.session(r.link(1000))
	r.importPayment(400)
	r.stripe.Pay(session)
	r.wait(time.Second)
	r.owes(-400)
	r.hasCases("overpayment")
	r.deliver(r.stripe.Refund(session, 40000, false)...)
	r.owes(0)
}

func TestComingBackFromStripeProvesNothing(t *testing.T) {
	r := stripeRig(t, storetest.SQLite(t))
	token := r.issue(payments.LinkRequest{Amount: dollars(850), Settles: true})
	session := r.session(token)
	comeBack := func(want string) {
		t.Helper()
		if page := r.request(httptest.NewRequest(http.MethodGet, r.stripe.Sessions()[0].SuccessURL, nil)).Body.String(); !strings.Contains(page, want) {
			t.Fatalf("the page lacks %q:\n%s", want, page)
		}
	}
	comeBack("Confirm and pay $850.00")
	r.stripe.Pay(session)
	r.stripe.SetDown(true)
	comeBack("being processed")
	r.owes(1000)
	r.stripe.SetDown(false)
	comeBack("pi_test_1")
	same(r, "the postings", r.postings(), []string{"charge 100000", "commission 10625", "payment 85000", "write_off 15000"})
	r.owes(0)
}

func TestPayCanBePressedAgainAfterAnOutage(t *testing.T) {
	r := stripeRig(t, storetest.SQLite(t))
	token := r.link(200)
	r.stripe.SetDown(true)
	same(r, "the page says so", strings.Contains(r.press(token).Body.String(), "nothing was charged"), true)
	r.stripe.SetDown(false)
	r.session(token)
	r.sessionsAre("open")
}
