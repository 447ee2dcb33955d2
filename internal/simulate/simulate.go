// Package simulate runs the real planner, dialog and pages against invented borrowers, on a fast clock.
package simulate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/ledger"
	"github.com/settleline/settleline/internal/collect/planner"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/synthetic"
	"github.com/settleline/settleline/policy"
)

// The largest simulation.
const (
	mostDays      = 365
	mostBorrowers = 10_000
)

// start lets 90 days take in New York City's new rule and a change of the clocks.
var start = time.Date(2026, time.December, 21, 5, 0, 0, 0, time.UTC)

var strategies = map[string]planner.Strategy{
	"planner": nil, "call-everyone": planner.Always(policy.Voice), "text-everyone": planner.Always(policy.SMS),
}

// Strategies returns the ways of choosing a channel, the product's own first.
func Strategies() []string { return []string{"planner", "call-everyone", "text-everyone"} }

// Options describe one simulation. The same ones give the same result.
type Options struct {
	Days, Borrowers int
	Seed            uint64
	Strategy        string
	// Policy is the text of a policy file.
	Policy []byte
	// Progress, if set, is called after each day.
	Progress func()
}

// Check refuses options that Run would.
func (o Options) Check() error {
	if _, known := strategies[o.Strategy]; !known {
		return fmt.Errorf("the strategy %q is not one of %v", o.Strategy, Strategies())
	}
	if o.Days < 1 || o.Days > mostDays || o.Borrowers < 1 || o.Borrowers > mostBorrowers {
		return fmt.Errorf("a simulation takes 1 to %d days and 1 to %d borrowers", mostDays, mostBorrowers)
	}
	return nil
}

// Result is what a simulation came to. Money is in dollars.
type Result struct {
	Strategy  string  `json:"strategy"`
	Calls     int     `json:"calls"`
	Texts     int     `json:"texts"`
	Emails    int     `json:"emails"`
	Payments  int     `json:"payments"`
	Held      int     `json:"held"`
	Owed      float64 `json:"owed"`
	Recovered float64 `json:"recovered"`
	Spent     float64 `json:"spent"`
	Net       float64 `json:"net"`

	// Book is the accounts as they began, and Events the whole log.
	Book   []book.Record `json:"-"`
	Events []store.Event `json:"-"`
}

// Run works a new book for some days, in a database that it then deletes.
func Run(ctx context.Context, o Options) (r Result, err error) {
	if err := o.Check(); err != nil {
		return r, err
	}
	now, habits := start, synthetic.Population(o.Borrowers, o.Seed)
	r = Result{Strategy: o.Strategy, Book: invent(habits, o.Seed, start)}
	settings := config.Settings{BusinessName: app.SampleBusiness, TwilioNumber: app.SampleNumber, PublicURL: "http://simulation", Policy: o.Policy}
	core, err := app.OpenThrowaway(ctx, app.Options{Settings: settings, Now: func() time.Time { return now }}, r.Book)
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, core.Close()) }()
	if core.Rules.Profile != policy.USCreditor {
		return r, errors.New("the simulated borrowers are a US creditor's, so the policy's profile must be us-creditor")
	}
	world, err := NewWorld(core, r.Book, habits, func(t time.Time) { now = t })
	if err != nil {
		return r, err
	}
	defer world.Close()
	core.Contact.Carrier, core.Contact.Mailer, core.Planner.Strategy = world, world, strategies[o.Strategy]
	for range o.Days {
		if err := world.Advance(ctx, 24*time.Hour); err != nil {
			return r, err
		}
		if o.Progress != nil {
			o.Progress()
		}
	}
	for _, b := range habits {
		r.Owed += float64(b.BalanceMinor) / 100
	}
	err = errors.Join(r.count(ctx, core), r.sum(ctx, core))
	return r, err
}

func (r *Result) count(ctx context.Context, core *app.Core) (err error) {
	r.Events, err = store.Get(ctx, core.DB, func(tx *store.Tx) ([]store.Event, error) { return tx.EventsAfter(0, math.MaxInt) })
	sent, held := map[policy.Channel]int{}, map[string]bool{}
	for _, e := range r.Events {
		switch {
		case e.Kind == "send_sent" && e.Detail == string(policy.Outreach):
			sent[e.Channel]++
		case e.Kind == "payment_received":
			r.Payments++
		case e.Kind == "held":
			held[e.BorrowerID] = true
		}
	}
	r.Calls, r.Texts, r.Emails, r.Held = sent[policy.Voice], sent[policy.SMS], sent[policy.Email], len(held)
	return err
}

func (r *Result) sum(ctx context.Context, core *app.Core) error {
	lines, err := core.Ledger.ProfitAndLoss(ctx, start, core.Now())
	var recovered, spent ledger.Micros
	for _, line := range lines {
		recovered, spent = recovered+line.Collected, spent+line.Spent()
	}
	r.Recovered, r.Spent, r.Net = float64(recovered)/1e6, float64(spent)/1e6, float64(recovered-spent)/1e6
	return err
}
