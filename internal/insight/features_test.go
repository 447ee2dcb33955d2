package insight

import (
	"slices"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/insight/history"
)

// withAnotherFuture changes all that happens from a moment on. It does not use Borrower.Before, which is under test.
func withAnotherFuture(b history.Borrower, from time.Time) history.Borrower {
	swap := func(at time.Time) time.Time {
		switch {
		case at.IsZero():
			return from
		case at.Before(from):
			return at
		}
		return time.Time{}
	}
	b.Payments = append(slices.DeleteFunc(slices.Clone(b.Payments), func(at time.Time) bool { return !at.Before(from) }), from, from.Add(time.Hour))
	b.Contacts = slices.DeleteFunc(slices.Clone(b.Contacts), func(c history.Contact) bool { return !c.At.Before(from) })
	b.Contacts = append(b.Contacts, history.Contact{At: from, Channel: "sms"})
	for i, c := range b.Contacts {
		b.Contacts[i].Replies = append(slices.Clone(c.Replies), history.Reply{At: from, Outcome: history.Disputed})
	}
	b.Promises = slices.DeleteFunc(slices.Clone(b.Promises), func(p history.Promise) bool { return !p.MadeAt.Before(from) })
	for i, p := range b.Promises {
		b.Promises[i].KeptAt, b.Promises[i].RemindedAt, b.Promises[i].ReplacedAt = swap(p.KeptAt), swap(p.RemindedAt), swap(p.ReplacedAt)
	}
	b.Promises = append(b.Promises, history.Promise{MadeAt: from, Due: from.Add(history.Day)})
	b.RecoveredAt, b.EscalatedAt = swap(b.RecoveredAt), swap(b.EscalatedAt)
	return b
}

func TestLaterEventsCannotChangeAFeature(t *testing.T) {
	a := newAnalysis(campaign(60), 1)
	wholeTally := func(counts []float64) []float64 { return counts }
	for _, b := range a.sample {
		for _, c := range b.Contacts {
			// The second moment falls while a promise from this contact is still open.
			for _, c.At = range []time.Time{c.At, c.At.Add(36 * time.Hour)} {
				want := a.features(b, c, wholeTally)
				if got := a.features(withAnotherFuture(b, c.At), c, wholeTally); !slices.Equal(got, want) {
					t.Fatalf("%s at %v: the future changed\n%v to\n%v", b.ID, c.At, want, got)
				}
				if got := a.features(withAnotherFuture(b, c.At.Add(-time.Second)), c, wholeTally); slices.Equal(got, want) {
					t.Fatalf("%s at %v: the same events a second earlier changed nothing", b.ID, c.At)
				}
			}
		}
	}
}

func TestNoBorrowerIsInTwoParts(t *testing.T) {
	a := newAnalysis(campaign(100), 1)
	partOf := map[int]int{}
	for part, set := range a.examplesOf(a.split(), func(int, []float64) []float64 { return nil }) {
		for _, borrower := range set.borrowers {
			if earlier, seen := partOf[borrower]; seen && earlier != part {
				t.Fatalf("borrower %d is in parts %d and %d", borrower, earlier, part)
			}
			partOf[borrower] = part
		}
	}
	if len(partOf) != 100 {
		t.Errorf("%d of 100 borrowers were used", len(partOf))
	}
}
