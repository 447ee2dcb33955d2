package contact

import (
	"errors"
	"math"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Pace keeps sends within the providers' limits, over all nodes. The zero value limits nothing.
type Pace struct {
	// PerMinute is how many may leave on each channel.
	PerMinute map[policy.Channel]int
	// CallsAtOnce is how many calls may be under way before the planner's next one waits.
	CallsAtOnce int
}

const (
	// staffBurst is how far ahead of the pace staff's own calls and texts may run.
	staffBurst = 30 * time.Second
	// longestCall is when a call whose end was never reported stops taking up a line.
	longestCall = 15 * time.Minute
	lineWait    = 3 * time.Second
)

// takeTurn uses up a turn on the attempt's channel, unless it returns a later
// time at which to ask again. What a borrower is waiting for goes at once, and
// outreach gives way to it.
func (s *Service) takeTurn(tx *store.Tx, a store.Attempt, now time.Time) (time.Time, error) {
	rate := s.Pace.PerMinute[a.Channel]
	if rate == 0 {
		return now, nil
	}
	next, err := tx.LockPace(a.Channel)
	if err != nil {
		return now, err
	}
	turn := next
	if !a.Automatic && !isReminder(a) {
		turn = next.Add(-staffBurst)
	}
	if a.Purpose == policy.Outreach && turn.After(now) {
		return turn, nil
	}
	if a.Automatic && a.Channel == policy.Voice && s.Pace.CallsAtOnce > 0 {
		if calls, err := tx.CallsUnderWay(now.Add(-longestCall)); err != nil || calls >= s.Pace.CallsAtOnce {
			return now.Add(lineWait), err
		}
	}
	if next.Before(now) {
		next = now
	}
	return now, tx.PutPace(a.Channel, next.Add(time.Minute/time.Duration(rate)))
}

// Micros returns major units of a currency in millionths.
func Micros(units float64) int64 { return int64(math.Round(units * 1e6)) }

var costKinds = map[policy.Channel]store.CostKind{policy.Voice: store.CostOfCall, policy.SMS: store.CostOfText, policy.Email: store.CostOfEmail}

// BookCost books one call, text or email at the policy's price, once for each reference. accountID may be empty.
func (s *Service) BookCost(tx *store.Tx, channel policy.Channel, reference, accountID string) error {
	currency := s.Policy.Region("").Currency
	if account, err := tx.Account(accountID); err == nil {
		currency = account.Balance.Currency
	} else if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return tx.PostCost(store.Cost{
		Kind: costKinds[channel], Reference: reference, AccountID: accountID, Channel: channel,
		Micros: Micros(s.Policy.CostsIn(currency).Of(channel)), Currency: currency, At: s.Now(),
	})
}

func (s *Service) bookInboundCall(tx *store.Tx, sid string) error {
	call, err := tx.Conversation(sid)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil || call.AttemptID != "" {
		return err
	}
	return s.BookCost(tx, policy.Voice, sid, call.AccountID)
}
