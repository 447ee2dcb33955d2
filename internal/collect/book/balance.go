package book

import (
	"fmt"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// balanceRule is what to do when a file's balance is not the ledger's.
type balanceRule struct {
	// ignore leaves the ledger alone and says nothing.
	ignore   bool
	snapshot bool
	caughtUp time.Time
}

// reconcile compares a row's balance with the ledger. The two may differ
// without any change, by what we collected and the business has yet to record.
func (rule balanceRule) reconcile(b *batch, e entry[accountRow], a *store.Listing, collected []store.Movement) {
	if rule.ignore {
		return
	}
	listed := e.Amount.Minor
	if listed > 0 && b.held(a, policy.HoldClosed) {
		b.refer(e.Row, a, ClosedButListed, fmt.Sprintf("was closed, and is listed again with %s; it stays closed until staff lift the hold", e.Amount))
	}
	repeated, seenBefore := listed == a.Listed, a.SeenPosting
	a.Listed = listed
	unseen := rule.unseen(a, collected)
	if explains(a, unseen) || listed == a.Accepted && a.SeenPosting == seenBefore {
		a.Accepted = listed
		return
	}
	if rule.snapshot {
		bookDifference(b, e.Row, a, unseen)
		return
	}
	text := fmt.Sprintf("the file has %s and the ledger %s; the ledger is kept, and outreach paused for review", e.Amount, a.Balance)
	if repeated && a.Listed != a.Accepted { // staff may have dealt with it since
		b.notice(e.Row, a, BalanceChanged, fmt.Sprintf("the file still has %s and the ledger %s", e.Amount, a.Balance))
		return
	}
	b.hold(a, policy.HoldReview)
	b.refer(e.Row, a, BalanceChanged, text)
}

// unseen returns what we collected that the business is not known to have recorded.
func (rule balanceRule) unseen(a *store.Listing, collected []store.Movement) []store.Movement {
	unseen := slices.DeleteFunc(slices.Clone(collected), func(m store.Movement) bool { return m.ID <= a.SeenPosting })
	for len(unseen) > 0 && unseen[0].At.Before(rule.caughtUp) {
		a.SeenPosting, unseen = unseen[0].ID, unseen[1:]
	}
	return unseen
}

func sum(movements []store.Movement) (minor int64) {
	for _, m := range movements {
		minor += m.Minor
	}
	return minor
}

// explains reports whether the listed balance is the ledger's but for our
// latest movements, and marks the earlier ones as seen.
func explains(a *store.Listing, unseen []store.Movement) bool {
	for seen := range len(unseen) + 1 {
		if a.Listed+sum(unseen[seen:]) == a.Balance.Minor {
			if seen > 0 {
				a.SeenPosting = unseen[seen-1].ID
			}
			return true
		}
	}
	return false
}

// bookDifference moves the ledger to the listed balance. Where it cannot be
// told whether that includes our payments, it assumes not, and so asks for less.
func bookDifference(b *batch, row int, a *store.Listing, unseen []store.Movement) {
	if a.Listed <= 0 && len(unseen) > 0 {
		a.SeenPosting, unseen = unseen[len(unseen)-1].ID, nil
	}
	target, from := a.Listed, a.Balance
	if pending := sum(unseen); pending != 0 {
		target = max(0, a.Listed+pending)
		b.refer(row, a, BalanceAmbiguous, fmt.Sprintf("the export has %s, which may not include the %s that we collected, so the balance is now %s",
			moneyOf(a, a.Listed), moneyOf(a, -pending), moneyOf(a, target)))
	} else {
		b.notice(row, a, BalanceBooked, fmt.Sprintf("the balance moves from %s to %s", from, moneyOf(a, target)))
	}
	b.adjust(a, store.SourceSnapshot, store.NewID(), target-from.Minor)
	a.Balance.Minor, a.Accepted = target, a.Listed
}
