package payments_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/sandbox/stripe"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
)

// story is what happened at Stripe, and the ledger that must come of it.
type story struct {
	events   []stripe.Event
	postings []string
	owed     int64
	receipts int
}

func (s *story) expect(kind string, minor, owed int64) {
	s.postings, s.owed = append(s.postings, fmt.Sprint(kind, " ", minor)), s.owed+owed
}

// add has a session end in a random way. A paid one may then be refunded and disputed.
func (s *story) add(api *stripe.API, random *rand.Rand, session string, minor int64) {
	switch random.IntN(5) {
	case 0:
		s.events = slices.Concat(s.events, api.PayLater(session), api.Bounce(session))
		return
	case 1, 2:
		s.events = slices.Concat(s.events, api.PayLater(session), api.Clear(session))
	default:
		s.events = append(s.events, api.Pay(session)...)
	}
	s.receipts++
	s.expect("payment", minor, -minor)
	s.expect("commission", minor/8, 0)
	for range random.IntN(4) {
		part, undone := 1+random.Int64N(minor/3), random.IntN(2) == 0
		kind, happen := "refund", api.Refund
		if random.IntN(2) == 0 {
			kind, happen = "chargeback", api.Dispute
		}
		s.events = append(s.events, happen(session, part, undone)...)
		if s.expect(kind, part, part); undone {
			s.expect("reinstatement", part, -part)
		}
	}
}

func TestEventsInAnyOrderGiveTheSameLedger(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		r := stripeRig(t, database)
		for seed := range uint64(30) {
			random := rand.New(rand.NewPCG(seed, 0))
			r.addAccount(fmt.Sprint("SEED", seed))
			want := story{owed: 100_000, postings: []string{"charge 100000"}}
			amount := 10 + random.Int64N(900)
			session := r.session(r.link(amount))
			if random.IntN(2) == 0 {
				r.link(50) // so that the money arrives through a retired link
			}
			want.add(r.stripe, random, session, amount*100)

			deliveries := slices.Repeat(want.events, 1+random.IntN(3))
			random.Shuffle(len(deliveries), func(i, j int) { deliveries[i], deliveries[j] = deliveries[j], deliveries[i] })
			var senders sync.WaitGroup
			for share := range slices.Chunk(deliveries, 1+random.IntN(len(deliveries))/2) {
				senders.Go(func() { r.deliver(share...) })
			}
			senders.Wait()

			summary, err := r.Book.Summary(t.Context(), r.account)
			r.must(err)
			same(r, r.account+"'s postings", r.postings(), slices.Sorted(slices.Values(want.postings)))
			same(r, r.account+"'s balance", summary.BalanceMinor, want.owed)
			same(r, r.account+"'s receipts", len(r.sent("text_receipt")), want.receipts)
		}
		r.addAccount("LAST")
		r.owes(1000)
	})
}

func TestBadWebhooksChangeNothing(t *testing.T) {
	r := stripeRig(t, storetest.SQLite(t))
	paid := r.stripe.Pay(r.session(r.link(200)))[0]
	signed := func(api *stripe.API, at time.Time) *http.Request {
		request, err := api.Webhook(t.Context(), "/webhooks/stripe", paid, at)
		r.must(err)
		return request
	}
	unsigned := signed(r.stripe, time.Now())
	unsigned.Header.Del("Stripe-Signature")
	for name, request := range map[string]*http.Request{
		"unsigned":     unsigned,
		"stale":        signed(r.stripe, time.Now().Add(-6*time.Minute)),
		"wrong secret": signed(stripe.New(stripe.Config{WebhookSecret: "whsec_2"}), time.Now()),
		"empty secret": signed(stripe.New(stripe.Config{}), time.Now()),
	} {
		same(r, name, r.request(request).Code, http.StatusBadRequest)
	}

	otherAccount, otherSession, otherRefund, otherType := paid, paid, paid, paid
	otherAccount.Account, otherType.Type, otherRefund.Type = "acct_2", "invoice.paid", "refund.created"
	otherSession.Data.Object = []byte(`{"id":"cs_9","payment_status":"paid","payment_intent":"pi_9","amount_total":500,"currency":"usd"}`)
	otherRefund.Data.Object = []byte(`{"id":"re_9","status":"succeeded","payment_intent":"pi_9","amount":500,"currency":"usd"}`)
	r.deliver(otherAccount, otherSession, otherRefund, otherType)
	r.owes(1000)
	r.hasCases()
	r.deliver(paid)
	r.owes(800)
}

func TestDelayedPaymentPausesTheAccountUntilItSettles(t *testing.T) {
	r := stripeRig(t, storetest.SQLite(t))
	token := r.link(200)
	first := r.session(token)
	r.deliver(r.stripe.PayLater(first)...)
	r.wait(2 * day)
	r.stands(token, payments.Working)
	r.owes(1000)

	r.deliver(r.stripe.Bounce(first)...)
	r.stands(token, payments.Payable)
	same(r, "notices of failure", len(r.sent("text_payment_failed")), 1)

	second := r.session(token)
	r.deliver(slices.Concat(r.stripe.PayLater(second), r.stripe.Clear(second))...)
	r.stands(token, payments.Paid)
	r.owes(800)
}

func TestLostWebhooksAreCaughtUpOn(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		r := stripeRig(t, database)
		session := r.session(r.link(200))
		r.stripe.Pay(session)
		r.wait(5 * time.Minute) // too soon for the list of events
		r.owes(800)

		r.elapsed.Add(int64(36 * time.Hour))
		r.stripe.Refund(session, 3000, false)
		r.stripe.Refund(session, 1000, true)
		r.wait(0)
		r.wait(0)
		r.owes(830, policy.HoldReview)
		r.hasCases("payment_refunded")
	})
}

func TestDisputeStopsChasingBeforeMoneyMoves(t *testing.T) {
	r := stripeRig(t, storetest.SQLite(t))
	session := r.session(r.link(200))
	r.deliver(r.stripe.Pay(session)...)
	dispute := r.stripe.Dispute(session, 20000, false)
	r.deliver(dispute[0])
	r.owes(800, policy.HoldDispute)
	r.deliver(dispute...)
	r.owes(1000, policy.HoldDispute)
	r.hasCases("payment_disputed")
}

func TestPaymentInAnotherCurrencyGoesToStaff(t *testing.T) {
	r := stripeRig(t, storetest.SQLite(t))
	paid := r.stripe.Pay(r.session(r.link(200)))[0]
	paid.Data.Object = []byte(`{"id":"cs_test_1","payment_status":"paid","payment_intent":"pi_1","amount_total":20000,"currency":"eur"}`)
	r.deliver(paid)
	r.owes(1000, policy.HoldPaymentUnknown)
	r.hasCases("payment_unknown")
}
