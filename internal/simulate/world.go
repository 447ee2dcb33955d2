package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/mail"
	"github.com/settleline/settleline/internal/sandbox/memnet"
	"github.com/settleline/settleline/internal/synthetic"
	"github.com/settleline/settleline/policy"
)

// sweepEvery is how often the planner looks at the book, by night as by day.
const sweepEvery = 3 * time.Hour

// World is the borrowers of a book, and the carrier and mail service that reach them.
type World struct {
	core     *app.Core
	setClock func(time.Time)
	people   map[string]*person
	pages    *http.Server
	browser  *http.Client

	// mu guards the agenda, since a host's workers may send too.
	mu     sync.Mutex
	agenda []errand
}

// errand is something that a borrower will do.
type errand struct {
	at time.Time
	do func(context.Context) error
}

// NewWorld gives each record the habits at its position. setClock must set what the core's Now returns.
// The caller makes the world the core's carrier and mailer.
func NewWorld(core *app.Core, records []book.Record, habits []*synthetic.Borrower, setClock func(time.Time)) (*World, error) {
	w := &World{core: core, setClock: setClock, people: map[string]*person{}}
	for i, r := range records {
		owed, err := policy.ParseMoney(r.Balance, r.Currency)
		if err != nil {
			return nil, err
		}
		habits[i].BalanceMinor = owed.Minor
		zone := cmp.Or(cmp.Or(policy.Zones(r.TimeZone, []string{r.Phone})...), time.UTC)
		p := &person{World: w, Record: r, habits: habits[i], zone: zone}
		w.people[r.Phone], w.people[r.Email] = p, p
	}
	routes, listener := chi.NewRouter(), memnet.Listen()
	core.PaymentPage().Routes(routes)
	core.Portal().Routes(routes)
	w.pages, w.browser = &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}, listener.Client()
	go func() { _ = w.pages.Serve(listener) }() // ends when it is closed
	return w, nil
}

// Close stops the world's pages.
func (w *World) Close() error { return w.pages.Close() }

// Advance lets time pass with automatic outreach on, and then puts that switch back.
func (w *World) Advance(ctx context.Context, span time.Duration) error {
	var wasOn bool
	if err := w.core.Contact.ChangeSwitches(ctx, func(sw *contact.Switches) { wasOn, sw.On = sw.On, true }); err != nil {
		return err
	}
	var err error
	for at, end := w.core.Now(), w.core.Now().Add(span); at.Before(end) && err == nil; at = at.Add(sweepEvery) {
		err = w.pass(ctx, at.Add(sweepEvery))
	}
	return errors.Join(err, w.core.Contact.ChangeSwitches(context.WithoutCancel(ctx), func(sw *contact.Switches) { sw.On = wasOn }))
}

// pass sweeps once, and does all that borrowers have in mind before a moment.
func (w *World) pass(ctx context.Context, until time.Time) error {
	for _, sweep := range w.core.Sweeps() {
		if err := sweep(ctx); err != nil {
			return err
		}
	}
	for {
		if err := w.core.Contact.Flush(ctx); err != nil {
			return err
		}
		next, ok := w.next(until)
		if !ok {
			w.setClock(until)
			return nil
		}
		if next.at.After(w.core.Now()) {
			w.setClock(next.at)
		}
		if err := next.do(ctx); err != nil {
			return err
		}
	}
}

func (w *World) next(before time.Time) (errand, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.agenda) == 0 || !w.agenda[0].at.Before(before) {
		return errand{}, false
	}
	first := w.agenda[0]
	w.agenda = w.agenda[1:]
	return first, true
}

// later adds an errand, after any others of the same moment.
func (w *World) later(wait time.Duration, do func(context.Context) error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	at := w.core.Now().Add(wait)
	place := sort.Search(len(w.agenda), func(i int) bool { return w.agenda[i].at.After(at) })
	w.agenda = slices.Insert(w.agenda, place, errand{at, do})
}

func (w *World) deliver(address, ref string, receive func(context.Context, *person) error) (string, error) {
	p := w.people[address]
	if p == nil {
		return "", fmt.Errorf("no simulated borrower is at %s", address)
	}
	w.later(0, func(ctx context.Context) error { return receive(ctx, p) })
	return ref, nil
}

// Call implements contact.Carrier.
func (w *World) Call(_ context.Context, to, ref string) (string, error) {
	return w.deliver(to, ref, func(ctx context.Context, p *person) error { return p.ring(ctx, ref) })
}

// Text implements contact.Carrier.
func (w *World) Text(_ context.Context, to, body, ref string, _ time.Duration) (string, error) {
	return w.deliver(to, ref, func(_ context.Context, p *person) error { p.read(body); return nil })
}

// Send implements contact.Mailer.
func (w *World) Send(_ context.Context, m mail.Message) (string, error) {
	return w.deliver(m.To, m.Ref, func(_ context.Context, p *person) error { p.read(m.Text); return nil })
}
