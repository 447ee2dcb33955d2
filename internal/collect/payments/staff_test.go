package payments_test

import (
	"errors"
	"testing"

	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
)

func (r *rig) rejects(err error) {
	r.Helper()
	if _, ok := errors.AsType[payments.Rejection](err); !ok {
		r.Fatalf("got %v, want a rejection", err)
	}
}

func TestStaffAdjustABalanceOnce(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		r, ctx := sandboxRig(t, database), t.Context()
		token := r.link(900)
		cheque := payments.Adjustment{AccountID: "A1", Reference: "cheque 7", Amount: dollars(300)}
		r.must(r.Payments.RecordPayment(ctx, cheque))
		r.must(r.Payments.RecordPayment(ctx, cheque))
		r.stands(token, payments.Retired)
		for _, bad := range []payments.Adjustment{
			{Reference: "cheque 7", Amount: dollars(301)},
			{Reference: " ", Amount: dollars(1)},
			{Reference: "x", Amount: dollars(-1)},
			{Reference: "x", Amount: policy.Money{Minor: 100, Currency: "INR"}},
			{Reference: "x", Amount: dollars(1), At: r.now().AddDate(1, 0, 0)},
		} {
			bad.AccountID = "A1"
			r.rejects(r.Payments.RecordPayment(ctx, bad))
		}
		r.rejects(r.Payments.WriteOff(ctx, payments.Adjustment{AccountID: "A1", Reference: "form 1", Amount: dollars(701)}))
		r.must(r.Payments.WriteOff(ctx, payments.Adjustment{AccountID: "A1", Reference: "form 1", Amount: dollars(700)}))
		r.owes(0)

		r.addAccount("A2")
		cheque.AccountID, cheque.Amount = "A2", dollars(1200)
		r.must(r.Payments.RecordPayment(ctx, cheque))
		r.owes(-200)
		r.hasCases("overpayment")
	})
}
