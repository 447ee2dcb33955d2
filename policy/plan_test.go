package policy

import (
	"math/rand/v2"
	"testing"
	"time"
)

func total(p Plan) (minor int64) {
	for _, i := range p.Schedule(time.Time{}) {
		minor += i.Amount.Minor
	}
	return minor
}

func TestEveryPlanSumsToTheCentWithinTheLimits(t *testing.T) {
	random, made := rand.New(rand.NewPCG(1, 2)), 0
	offers := Default().Offers
	for range 20000 {
		offers.DueNowPercent, offers.FloorPercent, offers.MaxInstalments = float64(random.IntN(60)), float64(random.IntN(20)), random.IntN(30)
		balance := Money{1 + random.Int64N(1<<random.IntN(24)), "USD"}
		wish := []PlanWish{{}, {Count: random.IntN(30)}, {EachMinor: random.Int64N(balance.Minor)}}[random.IntN(3)]
		plan, refusal := offers.Plan(balance, wish)
		if refusal != nil {
			continue
		}
		made++
		if total(plan) != balance.Minor || plan.Later >= offers.MaxInstalments || float64(plan.Today.Minor)*100 < float64(balance.Minor)*offers.DueNowPercent {
			t.Fatalf("%+v for %s under %+v", plan, balance, offers)
		}
		// Each instalment must be payable when its day comes.
		for _, i := range plan.Schedule(time.Time{}) {
			if refusal := offers.Payment(balance, i.Amount); refusal != nil {
				t.Fatalf("%+v: %s of %s would be refused: %+v", plan, i.Amount, balance, refusal)
			}
			balance.Minor -= i.Amount.Minor
		}
	}
	if made < 5000 {
		t.Errorf("only %d plans were made", made)
	}
}

func TestWorkedExample(t *testing.T) {
	offers, owed := parse(t, "offers: {max_discount_percent: 15}").Offers, Money{505000, "USD"}
	if plan, _ := offers.Plan(owed, PlanWish{}); plan.Today.Minor != 50500 || plan.Each.Minor != 50500 || plan.Later != 9 {
		t.Errorf("got %+v, want ten payments of 505.00", plan)
	}
	if r := offers.Payment(owed, Money{25249, "USD"}); r == nil || *r != (Refusal{UnderFloor, Money{25250, "USD"}}) {
		t.Errorf("got %+v, want a floor of 252.50", r)
	}
	if offers.Settlement(owed, Money{429250, "USD"}) != nil || offers.Settlement(owed, Money{429249, "USD"}) == nil {
		t.Error("the least settlement is not 4,292.50")
	}
}
