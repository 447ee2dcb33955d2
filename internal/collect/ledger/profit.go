package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Heading is what a line of profit and loss sums.
type Heading struct {
	// Day is YYYY-MM-DD. Channel is empty for what no channel earned or spent.
	Day      string
	Channel  policy.Channel
	Currency string
}

// Line is the money under one heading.
type Line struct {
	Heading
	// Collected came through links, and Returned is the refunds and chargebacks of it that stand.
	Collected, Returned Micros
	Commission          Micros
	Costs               map[store.CostKind]Micros
	// Elsewhere was paid outside Settleline, and WrittenOff was forgiven. Neither counts in profit.
	Elsewhere, WrittenOff Micros
}

// Spent returns the commission and all the costs.
func (l Line) Spent() Micros {
	spent := l.Commission
	for _, cost := range l.Costs {
		spent += cost
	}
	return spent
}

// Profit returns what was collected and kept, less what was spent.
func (l Line) Profit() Micros { return l.Collected - l.Returned - l.Spent() }

// ProfitAndLoss returns a line for each day, channel and currency that has
// any money, from the business's day at one moment to its day at another.
func (s *Service) ProfitAndLoss(ctx context.Context, first, last time.Time) ([]Line, error) {
	return s.sum(ctx, first, last, func(f store.Flow) policy.Channel { return f.Channel })
}

// Totals returns a line for each currency, over all channels, for the business's day at a moment.
func (s *Service) Totals(ctx context.Context, day time.Time) ([]Line, error) {
	return s.sum(ctx, day, day, func(store.Flow) policy.Channel { return "" })
}

func (s *Service) sum(ctx context.Context, first, last time.Time, channelOf func(store.Flow) policy.Channel) ([]Line, error) {
	flows, err := store.Get(ctx, s.DB, func(tx *store.Tx) ([]store.Flow, error) {
		return tx.Flows(s.midnight(first), s.midnight(last).AddDate(0, 0, 1))
	})
	lines := map[Heading]Line{}
	for _, f := range flows {
		heading := Heading{f.Start.In(s.Zone).Format(time.DateOnly), channelOf(f), f.Currency}
		line, begun := lines[heading]
		if !begun {
			line = Line{Heading: heading, Costs: map[store.CostKind]Micros{}}
		}
		line.add(f)
		lines[heading] = line
	}
	return slices.SortedFunc(maps.Values(lines), func(a, b Line) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Currency, b.Currency), cmp.Compare(a.Channel, b.Channel))
	}), err
}

func (l *Line) add(f store.Flow) {
	switch amount, kind := Micros(f.Micros), store.PostingKind(f.Kind); {
	case f.Book == store.Expense:
		l.Costs[store.CostKind(f.Kind)] += amount
	case f.Book == store.Forgiven:
		l.WrittenOff += amount
	case f.Book == store.Commission:
		l.Commission += amount
	case kind == store.CommissionFee: // its other side was counted above
	case f.Channel == "":
		l.Elsewhere += amount
	case kind == store.Payment:
		l.Collected += amount
	default:
		l.Returned -= amount
	}
}

func (s *Service) midnight(t time.Time) time.Time {
	year, month, day := t.In(s.Zone).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, s.Zone)
}
