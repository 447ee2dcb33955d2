package payments_test

import (
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
)

// agree agrees to $100 on each of some days of March. It is 10:00 on the first for the borrower.
func (r *rig) agree(kind store.AgreementKind, days ...int) {
	r.Helper()
	var schedule []policy.Instalment
	for _, d := range days {
		schedule = append(schedule, policy.Instalment{Due: time.Date(2027, time.March, d, 0, 0, 0, 0, time.FixedZone("", -8*3600)), Amount: dollars(100)})
	}
	r.must(r.DB.Write(r.Context(), func(tx *store.Tx) error { return r.Payments.Agree(tx, r.account, kind, phone, schedule) }))
}

func (r *rig) agreementIs(want store.AgreementStatus, reminders int) {
	r.Helper()
	same(r, "the agreement", read(r, func(tx *store.Tx) ([]store.Agreement, error) { return tx.Agreements(r.account) })[0].Status, want)
	same(r, "the reminders", len(r.sent("text_reminder")), reminders)
}

func (r *rig) says(notice, phrase string) {
	r.Helper()
	if texts := r.sent(notice); len(texts) == 0 || !strings.Contains(texts[len(texts)-1], phrase) {
		r.Fatalf("%q lacks %q", texts, phrase)
	}
}

func TestPromiseIsJudgedAfterItsGrace(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		r := sandboxRig(t, database)
		for want, paid := range map[store.AgreementStatus]int64{store.Broken: 0, store.PartKept: 40, store.Kept: 100} {
			r.elapsed.Store(0)
			r.addAccount(string(want))
			r.agree(store.Promise, 5)
			r.says("text_promise", "$100.00 on Friday, March 5")
			r.wait(2*day + 13*time.Hour) // 23:00 on the third
			r.agreementIs(store.Current, 0)
			r.wait(time.Hour)
			r.wait(5*day - time.Minute) // the last minute of the third day of grace
			r.agreementIs(store.Current, 1)
			if paid > 0 {
				r.importPayment(paid)
			}
			r.wait(time.Minute)
			r.agreementIs(want, 1)
		}
	})
}

func TestPlanIsConfirmedAndEachLaterPaymentReminded(t *testing.T) {
	r := sandboxRig(t, storetest.SQLite(t))
	r.agree(store.Plan, 1, 11, 21)
	r.says("text_plan", "$300.00 in 3 payments: Mar 1 $100.00; Mar 11 $100.00; Mar 21 $100.00")
	r.wait(time.Minute)
	r.agreementIs(store.Current, 0)
	r.payByCard(r.link(130))

	r.wait(9 * day)
	r.says("text_reminder", "$70.00 is due on Thursday, March 11")
	r.payByCard(r.newestLink())
	r.wait(10 * day)
	r.payByCard(r.newestLink())
	r.agreementIs(store.Kept, 2)
	r.owes(700)

	r.importPayment(-100)
	r.wait(10 * day)
	r.agreementIs(store.PartKept, 2)
}

func TestLongPlanFitsInOneText(t *testing.T) {
	r := sandboxRig(t, storetest.SQLite(t))
	days := make([]int, 120)
	for i := range days {
		days[i] = 1 + 7*i
	}
	r.agree(store.Plan, days...)
	r.says("text_plan", "; ...; Jun 11 $100.00.")
	same(r, "it fits", len(r.sent("text_plan")[0]) < 1500, true)
}

func TestReminderLeavesARequestedLinkAlone(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		r := sandboxRig(t, database)
		r.agree(store.Promise, 2)
		requested := r.link(300)
		r.wait(time.Minute)
		reminder := r.newestLink()
		r.agreementIs(store.Current, 1)
		r.stands(reminder, payments.Payable)

		_, err := r.Payments.PayByCard(t.Context(), requested, card("4000000000000002"))
		same(r, "it was declined", err != nil, true)
		r.payByCard(requested)
		r.stands(reminder, payments.Retired)
		r.agreementIs(store.Kept, 1)
	})
}

func TestPromiseWaitsForADelayedPayment(t *testing.T) {
	r := stripeRig(t, storetest.SQLite(t))
	r.agree(store.Promise, 2)
	r.wait(time.Minute)
	session := r.session(r.newestLink())
	r.deliver(r.stripe.PayLater(session)...)
	r.wait(8 * day)
	r.agreementIs(store.Current, 1)
	r.stripe.Clear(session)
	r.wait(time.Hour)
	r.agreementIs(store.Kept, 1)
}
