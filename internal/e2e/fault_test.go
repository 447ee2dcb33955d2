package e2e

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/settleline/settleline/internal/sandbox/billing"
	"github.com/settleline/settleline/internal/sandbox/stripe"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
)

var (
	stormPayers = flag.Int("payers", 80, "how many borrowers try to pay in the fault test")
	stormSeed   = flag.Uint64("seed", 1, "the seed of the fault test")
	stormDrain  = flag.Bool("drain", false, "have the fault test wait for the jobs of killed nodes to be taken up")
)

// storm is a group of nodes at work while everything round them fails.
type storm struct {
	*site
	weather   *weather
	balancer  *balancer
	nodes     []*site
	postgres  *postgres
	billing   *billing.API
	stripe    *stripe.API
	borrowers []*borrower

	kills, crashes int
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		database, processor string
		nodes               int
	}{{"sqlite", "billing-api", 1}, {"postgres", "billing-api", 3}, {"postgres", "stripe", 3}} {
		t.Run(c.database+"_"+c.processor, func(t *testing.T) {
			s := newStorm(t, c.database, c.processor, c.nodes)
			half := len(s.borrowers) / 2
			s.blowDuring(s.borrowers[:half])
			s.mustRun("outreach", "on")
			s.blowDuring(s.borrowers[half:])
			s.clearUp()
			s.audit()
		})
	}
}

func newStorm(t *testing.T, database, processor string, nodes int) *storm {
	s := &storm{weather: &weather{random: rand.New(rand.NewPCG(*stormSeed, 0))}}
	address := storetest.SQLite(t)
	if database == "postgres" {
		s.postgres = startPostgres(t)
		address = s.postgres.url()
	}
	s.site = newSite(t, address, streaming...)
	ctx, cancel := context.WithTimeout(t.Context(), 2*testTimeout+time.Duration(*stormPayers)*time.Second)
	t.Cleanup(cancel)
	s.ctx = ctx

	s.stripe = stripe.New(stripe.Config{SecretKey: "sk_test_1", WebhookSecret: "whsec_1"})
	s.billing = billing.New(billing.Config{Lookup: func(_ context.Context, id string) (billing.Account, bool) {
		return billing.Account{ID: id, FullName: "Maria Garcia", Pincode: "94117", BalanceMinor: owedMinor}, true
	}})
	s.env = append(s.env,
		"SETTLELINE_PROCESSOR="+processor, "SETTLELINE_TEXTS_PER_MINUTE=60000",
		"SETTLELINE_POLICY="+s.write("policy.yaml", "costs: {USD: {call: 1.20, text: 0.08, email: 0.001, daily_budget: 100000}}"),
		"TWILIO_BASE_URL="+s.serve(s.weather.unreliable(s.twilio)).URL,
		"SETTLELINE_BILLING_URL="+s.serve(s.weather.unreliable(s.billing)).URL,
		"STRIPE_BASE_URL="+s.serve(s.weather.unreliable(s.stripe)).URL, "STRIPE_SECRET_KEY=sk_test_1", "STRIPE_WEBHOOK_SECRET=whsec_1",
	)
	s.mustRun("import", "--kind", "recalls", s.write("recalls.csv", "account_id\nACC2001\nACC2002\n"))
	s.mustRun("import", s.write("storm.csv", s.cast()))
	for range nodes {
		s.nodes = append(s.nodes, s.node().start())
	}
	s.balancer = newBalancer(ctx, s.weather, s.nodes)
	s.addr.Store(new(s.serve(s.balancer).Listener.Addr().String()))
	return s
}

func (s *storm) serve(handler http.Handler) *httptest.Server {
	server := httptest.NewServer(handler)
	s.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

// cast makes the borrowers, with the stoppers all in the first half, and returns their book.
func (s *storm) cast() string {
	extras := *stormPayers / 8
	parts := slices.Concat(
		slices.Repeat([]part{stopper}, extras),
		slices.Repeat([]part{texter, texter, texter, caller}, *stormPayers/4),
		slices.Repeat([]part{reachable, asleep, unwilling}, extras),
	)
	var book strings.Builder
	book.WriteString("account_id,name,balance,due_date,phone,postal_code,time_zone,sms_consent\n")
	for i, p := range parts {
		b := &borrower{storm: s, part: p, id: fmt.Sprintf("F%05d", i), number: fmt.Sprintf("+1555%07d", 5550000+i)}
		s.borrowers = append(s.borrowers, b)
		book.WriteString(b.row())
	}
	return book.String()
}

// blowDuring kills nodes, and now and then the database, until some borrowers are done.
func (s *storm) blowDuring(borrowers []*borrower) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		var crowd errgroup.Group
		crowd.SetLimit(40)
		for _, b := range borrowers {
			if slices.Contains([]part{texter, caller, stopper}, b.part) {
				crowd.Go(func() error { b.act(); return nil })
				time.Sleep(50 * time.Millisecond)
			}
		}
		_ = crowd.Wait() // none returns an error
	}()
	for {
		select {
		case <-done:
			return
		case <-time.After(time.Duration(500+s.weather.below(2000)) * time.Millisecond):
		}
		node := s.nodes[s.weather.below(len(s.nodes))]
		node.stop(syscall.SIGKILL)
		if s.kills++; s.postgres != nil && s.kills%4 == 1 {
			s.crashes++
			s.postgres.crash()
			s.postgres.start()
		}
		node.start()
	}
}

// clearUp ends the faults, and lets the work that is left finish.
func (s *storm) clearUp() {
	s.weather.calm.Store(true)
	s.eventually("automatic outreach", func() bool {
		sent := textsSent(s.twilio)
		return slices.ContainsFunc(s.borrowers, func(b *borrower) bool { return b.part == reachable && len(sent[b.number]) > 0 })
	})
	db := storetest.Open(s, s.database)
	s.eventually("the queue to empty", func() bool {
		queued, err := store.Get(s.ctx, db, func(tx *store.Tx) ([]store.Attempt, error) { return tx.AttemptsIn(store.AttemptQueued, time.Now()) })
		s.must(err)
		return len(queued) == 0 || !*stormDrain
	})
	s.balancer.late.Wait()
	for _, node := range s.nodes {
		node.stop(syscall.SIGKILL)
	}
}
