package synthetic_test

import (
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/synthetic"
)

var start = time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if math.Abs(got-want) > within {
		t.Errorf("%s is %.3f, want %.3f ± %.3f", what, got, want, within)
	}
}

func TestBorrowersActAsPlanted(t *testing.T) {
	population := synthetic.Population(10000, 1)
	for _, s := range synthetic.Segments() {
		share := func(does func(*synthetic.Borrower) bool) float64 {
			var yes, all float64
			for _, b := range population {
				if b.Segment == s {
					if all++; does(b) {
						yes++
					}
				}
			}
			near(t, s.Name+" share", all/10000, s.Share, .02)
			return yes / all
		}
		near(t, s.Name+" by day", share(func(b *synthetic.Borrower) bool { return b.PicksUp(16) }), s.AnswersDay, .04)
		near(t, s.Name+" by evening", share(func(b *synthetic.Borrower) bool { return b.PicksUp(17) }), s.AnswersEvening, .04)
		near(t, s.Name+" kept", share(func(b *synthetic.Borrower) bool { return b.KeepsPromise(false) }), s.KeepsPromise, .04)
		near(t, s.Name+" reminded", share(func(b *synthetic.Borrower) bool { return b.KeepsPromise(true) }), s.KeepsPromise+s.ReminderAdds, .04)
		near(t, s.Name+" slow", share(func(b *synthetic.Borrower) bool { return b.PayDelay() > s.MeanPayDelay }), 1/math.E, .04)
		near(t, s.Name+" large", share(func(b *synthetic.Borrower) bool { return float64(b.BalanceMinor) > 100*math.Exp(s.LogBalance) }), .5, .04)
		for reply, chance := range s.Replies {
			near(t, s.Name+" reply", share(func(b *synthetic.Borrower) bool { return b.Says() == synthetic.Reply(reply) }), chance, .04)
		}
	}
}

func TestASeedFixesTheCampaign(t *testing.T) {
	small, large := synthetic.Campaign(synthetic.Population(20, 7), start), synthetic.Campaign(synthetic.Population(40, 7), start)
	other := synthetic.Campaign(synthetic.Population(20, 8), start)
	for i, b := range small.Borrowers {
		if !reflect.DeepEqual(b.Contacts, large.Borrowers[i].Contacts) || reflect.DeepEqual(b.Contacts, other.Borrowers[i].Contacts) {
			t.Fatalf("the calls to %s do not follow from the seed alone", b.ID)
		}
	}
}

// SettleWise reported 79.4% and 29.9% of its 1,000 borrowers, each with a standard error near 1.4 points.
func TestCampaignAgreesWithThePublishedOne(t *testing.T) {
	var paid, escalated float64
	for _, b := range synthetic.Campaign(synthetic.Population(5000, 1), start).Borrowers {
		if len(b.Payments) > 0 {
			paid++
		}
		if !b.EscalatedAt.IsZero() {
			escalated++
		}
	}
	t.Logf("paid %.3f, escalated %.3f", paid/5000, escalated/5000)
	near(t, "paid at least once", paid/5000, .794, .04)
	near(t, "escalated", escalated/5000, .299, .04)
}
