package payments_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/collect/conversation"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/collect/payments/mirror"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/sandbox/billing"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
)

// system is a billing system with the accounts A1 and B2, which owe the same.
type system struct {
	*billing.API
	server *httptest.Server
	// failures is how many of the next requests are carried out and then answered with 503.
	owed, failures, requests atomic.Int64
}

func (s *system) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.requests.Add(1); s.failures.Add(-1) >= 0 {
		w.WriteHeader(http.StatusServiceUnavailable)
		w = httptest.NewRecorder()
	}
	s.API.ServeHTTP(w, r)
}

func billingRig(t *testing.T, database string) (*rig, *system) {
	s := new(system)
	s.owed.Store(1000)
	s.API = billing.New(billing.Config{Lookup: func(_ context.Context, id string) (billing.Account, bool) {
		return billing.Account{ID: id, FullName: "James Miller", DOB: "1972-11-19", BalanceMinor: s.owed.Load() * 100}, id == "A1" || id == "B2"
	}})
	s.server = httptest.NewServer(s)
	t.Cleanup(s.server.Close)
	return new(rig).open(t, database, config.Settings{Processor: "billing-api", PaymentSettings: config.PaymentSettings{BillingURL: s.server.URL}}), s
}

func card(number string) payments.Card {
	return payments.Card{Holder: "Maria Garcia", Number: number, CVV: "123", ExpiryMonth: 12, ExpiryYear: 2099}
}

func (r *rig) payByCard(token string) {
	r.Helper()
	_, err := r.Payments.PayByCard(r.Context(), token, card(billing.TestCard))
	r.must(err)
}

// turn refreshes as a turn from the account's phone would, a minute on.
func (r *rig) turn() {
	r.Helper()
	r.elapsed.Add(int64(time.Minute))
	r.must(r.Conversations.Refresh(r.Context(), conversation.Refresh{Party: phone}))
}

func TestTheSameMoneyIsNeverAskedForTwice(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		r, s := billingRig(t, database)
		after := func(theirs, ours int64, holds ...policy.Hold) {
			t.Helper()
			s.owed.Store(theirs)
			r.turn()
			r.owes(ours, holds...)
		}
		after(1100, 1100) // a fee
		r.payByCard(r.link(200))
		r.payByCard(r.link(50))
		after(1100, 850) // neither payment has reached them
		after(900, 850)  // one has
		after(850, 850)  // both have
		after(800, 800)  // a payment elsewhere
		r.hasCases()

		r.payByCard(r.link(100))
		after(730, 630, policy.HoldReview) // ours and a fee of 30, or a payment elsewhere of 70
		r.hasCases("balance_ambiguous")
		after(0, 0, policy.HoldReview)
	})
}

func TestBalanceIsNotAskedForDuringAnOutage(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		r, s := billingRig(t, database)
		s.owed.Store(900)
		s.failures.Store(2)
		r.turn()
		r.owes(900)

		s.failures.Store(3)
		r.turn()
		r.owes(900, mirror.HoldUnconfirmed)
		r.elapsed.Add(int64(5 * time.Minute))
		for _, sweep := range r.Sweeps() {
			r.must(sweep(t.Context()))
		}
		r.owes(900)

		r.addAccount("C3")
		r.turn()
		r.owes(1000, mirror.HoldUnconfirmed)
		r.hasCases("balance_unconfirmed")
	})
}

func TestUnknownIDsAreLookedUpWhileGuessesLast(t *testing.T) {
	r, s := billingRig(t, storetest.SQLite(t))
	guess := func(party string, ids ...string) error {
		return r.Conversations.Refresh(t.Context(), conversation.Refresh{Party: party, References: ids})
	}
	const guesser, owner = "+13125550177", "+13125550178"
	for range r.Rules.Identity.Guesses {
		r.must(r.DB.Write(t.Context(), func(tx *store.Tx) error { return tx.AddStrike(guesser, store.Guess, r.now()) }))
	}
	r.must(guess(guesser, "B2"))
	same(r, "the look-ups", s.requests.Load(), 0)

	s.failures.Store(3)
	same(r, "an outage is an error", guess(owner, "B2") != nil, true)
	r.must(guess(owner, "Z9", "B2"))
	r.account = "B2"
	r.owes(1000)
}

func TestUnknownChargeBlocksPaymentUntilStaffSettleIt(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		r, s := billingRig(t, database)
		loseAnswer := func(token string) (linkID string) {
			s.failures.Store(1)
			r.payByCard(token)
			r.payByCard(token)
			r.stands(token, payments.Unknown)
			r.hasCases("payment_unknown")
			unknown, err := r.Payments.UnknownCharges(t.Context())
			r.must(err)
			return unknown[0].ID
		}
		token := r.link(200)
		r.must(r.Payments.SettleAsUnpaid(t.Context(), loseAnswer(token)))
		r.owes(1000)

		id := loseAnswer(token)
		same(r, "the charges", len(s.Charges()), 2)
		r.stands(r.link(300), payments.Unknown)
		s.owed.Store(800)
		r.turn()
		r.owes(1000, policy.HoldPaymentUnknown)
		r.must(r.Payments.SettleAsPaid(t.Context(), id, s.Charges()[1].TransactionID))
		r.rejects(r.Payments.SettleAsUnpaid(t.Context(), id))
		r.turn()
		r.owes(800)
		r.hasCases()
		same(r, "the receipts", len(r.sent("text_receipt")), 1)
	})
}

func TestUnreachableProcessorLeavesTheLinkPayable(t *testing.T) {
	r, s := billingRig(t, storetest.SQLite(t))
	s.server.Close()
	bill, err := r.Payments.PayByCard(t.Context(), r.link(200), card(billing.TestCard))
	if !errors.Is(err, payments.ErrNotCharged) || bill.Standing != payments.Payable {
		t.Errorf("got %+v, %v", bill, err)
	}
}

func TestChargeThatACrashInterruptedBecomesUnknown(t *testing.T) {
	r := sandboxRig(t, storetest.SQLite(t))
	token := r.link(200)
	r.must(r.DB.Write(t.Context(), func(tx *store.Tx) error {
		link, err := tx.LinkByToken(token)
		link.Status = store.LinkCharging
		return errors.Join(err, tx.UpdateLink(link, r.now()))
	}))
	r.wait(30 * time.Second)
	r.stands(token, payments.Working)
	r.wait(30 * time.Second)
	r.owes(1000, policy.HoldPaymentUnknown)
}
