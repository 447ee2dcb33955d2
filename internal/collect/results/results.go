// Package results says how collecting has gone, week by week.
package results

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/collect/ledger"
	"github.com/settleline/settleline/internal/store"
)

// Service is the use cases of results. Its database and zone are those of Ledger.
type Service struct {
	Ledger *ledger.Service
	Now    func() time.Time
}

// Query asks for results.
type Query struct {
	Weeks int `query:"weeks" minimum:"1" maximum:"53" default:"8"`
}

// Results are some weeks, the latest first, and what was not understood in them.
type Results struct {
	Weeks  []Week       `json:"weeks"`
	Misses []store.Miss `json:"not_understood" doc:"The commonest fifty"`
}

// Week is the business's Monday to Sunday.
type Week struct {
	Start   string      `json:"start" format:"date"`
	Contact store.Tally `json:"contact" doc:"Our calls and texts on which the borrower spoke or wrote back"`
	Unaided store.Tally `json:"finished_without_staff" doc:"Conversations that reached an end with no transfer, case or take-over"`
	HungUp  store.Tally `json:"hung_up" doc:"Calls that the other party left before any outcome"`
	Kept    store.Tally `json:"promises_kept" doc:"Promises due in the week that were paid in full, of those judged so far"`
	Costs   []Cost      `json:"cost_to_collect"`
}

// Cost is what was spent and collected in one currency, in millionths of its unit.
type Cost struct {
	Currency  string `json:"currency"`
	Spent     int64  `json:"spent_micros"`
	Collected int64  `json:"collected_micros"`
}

// Weekly returns this week and those before it.
func (s *Service) Weekly(ctx context.Context, q Query) (r Results, err error) {
	const usualWeeks, mostWeeks, mostMisses = 8, 53, 50
	if q.Weeks <= 0 {
		q.Weeks = usualWeeks
	}
	now := s.Now().In(s.Ledger.Zone)
	start := time.Date(now.Year(), now.Month(), now.Day()-(int(now.Weekday())+6)%7+7, 0, 0, 0, 0, now.Location())
	for range min(q.Weeks, mostWeeks) {
		start = start.AddDate(0, 0, -7)
		week, err := s.week(ctx, store.Period{From: start, Through: start.AddDate(0, 0, 7).Add(-time.Millisecond)})
		if err != nil {
			return r, err
		}
		r.Weeks = append(r.Weeks, week)
	}
	misses, err := store.Get(ctx, s.Ledger.DB, func(tx *store.Tx) ([]store.Miss, error) { return tx.Misses(start, mostMisses) })
	r.Misses = append([]store.Miss{}, misses...)
	return r, err
}

func (s *Service) week(ctx context.Context, p store.Period) (Week, error) {
	w := Week{Start: p.From.Format(time.DateOnly), Costs: []Cost{}}
	lines, err := s.Ledger.ProfitAndLoss(ctx, p.From, p.Through)
	if err != nil {
		return w, err
	}
	for _, l := range lines {
		if l.Spent() == 0 && l.Collected == l.Returned {
			continue
		}
		at := slices.IndexFunc(w.Costs, func(c Cost) bool { return c.Currency == l.Currency })
		if at < 0 {
			at, w.Costs = len(w.Costs), append(w.Costs, Cost{Currency: l.Currency})
		}
		w.Costs[at].Spent += int64(l.Spent())
		w.Costs[at].Collected += int64(l.Collected - l.Returned)
	}
	err = s.Ledger.DB.Read(ctx, func(tx *store.Tx) error {
		var errs [4]error
		w.Contact, errs[0] = tx.Reached(p)
		w.Unaided, errs[1] = tx.Unaided(p)
		w.HungUp, errs[2] = tx.HungUp(p)
		w.Kept, errs[3] = tx.PromisesKept(w.Start, p.Through.Format(time.DateOnly))
		return errors.Join(errs[:]...)
	})
	return w, err
}
