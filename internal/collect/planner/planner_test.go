package planner_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/collect/planner"
	"github.com/settleline/settleline/internal/outreach/outreachtest"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
	"github.com/settleline/settleline/telephony"
)

const (
	header = "account_id,name,balance,phone,email,due_date,voice_consent,sms_consent,email_consent\n"
	day    = 24 * time.Hour
)

var on = contact.Switches{On: true}

// accounts returns rows A0, A1 and so on, in Ohio and just overdue.
func accounts(balances ...string) string {
	csv := header
	for i, balance := range balances {
		csv += fmt.Sprintf("A%d,Ann Lee,%s,+1614555%04d,a%[1]d@example.com,2027-02-25,yes,yes,yes\n", i, balance, i)
	}
	return csv
}

func explain(t *testing.T, r *outreachtest.Rig, id string) planner.Plan {
	t.Helper()
	plans, err := r.Planner.Explain(t.Context(), r.Clock, id)
	r.Must(err)
	return plans[0]
}

func expect(t *testing.T, sent []outreachtest.Sent, want string) {
	t.Helper()
	var got []string
	for _, s := range sent {
		got = append(got, string(s.Channel))
	}
	if strings.Join(got, " ") != want {
		t.Fatalf("sent %v, want [%s]", got, want)
	}
}

func TestValueChoosesTheChannel(t *testing.T) {
	r := outreachtest.New(t, "", accounts("500", "20", "2", "0"))
	for id, want := range map[string]string{
		"A0": "voice 28800000 0", // 500 x 6% - 1.20
		"A1": "sms 520000 0",     // 20 x 3% - 0.08
		"A2": "email 19000 20000", "A3": "none 0 0",
	} {
		if plan := explain(t, r, id); fmt.Sprint(plan.Channel, " ", plan.Chosen().ValueMicros, plan.AvoidedMicros) != want {
			t.Errorf("%s: got %+v, want %s", id, plan, want)
		}
	}
	expect(t, r.Work(0), "")
	r.Switch(on)
	expect(t, r.Work(0), "voice sms email")
	days, err := r.Planner.Days(t.Context(), r.Clock, r.Clock)
	if r.Must(err); len(days) != 1 || days[0].SpentMicros != 1_281_000 || days[0].AvoidedMicros != 20_000 {
		t.Errorf("the day came to %+v", days)
	}
}

func TestResultsAndCostsReplaceTheSettings(t *testing.T) {
	r := outreachtest.New(t, "", accounts(slices.Repeat([]string{"500"}, 50)...))
	r.Switch(on)
	r.Work(0)
	r.Must(r.DB.Write(t.Context(), func(tx *store.Tx) error {
		return tx.PostCost(store.Cost{Kind: store.CostOfModel, Reference: "m", Channel: policy.Voice, Micros: 5e6, Currency: "USD", At: r.Clock})
	}))
	r.Clock = r.Clock.Add(4 * day)
	r.Must(r.DB.Write(t.Context(), func(tx *store.Tx) error {
		_, err := tx.Post(store.Posting{Reference: "p", Kind: store.Payment, AccountID: "A0", Channel: policy.Voice, Amount: policy.Money{Minor: 5000, Currency: "USD"}, At: r.Clock})
		return err
	}))
	rate := (0.06*100 + 1) / (100 + 50)
	for id, want := range map[string]float64{"A0": (rate*8 + 1) / 9, "A1": rate * 8 / 9} {
		if got := explain(t, r, id).Options[0]; math.Abs(got.Chance-want) > 1e-9 || got.CostMicros != 1_300_000 {
			t.Errorf("%s: got %+v, want a chance of %g", id, got, want)
		}
	}
}

func TestRetriesFollowTheOutcome(t *testing.T) {
	for status, wait := range map[string]time.Duration{"busy": 2 * time.Hour, "no-answer": 27 * time.Hour, "completed": 2 * day, "failed": day} {
		r := outreachtest.New(t, "", accounts("500"))
		r.Switch(on)
		r.Must(r.Contact.CallProgressed(t.Context(), telephony.CallStatus{Ref: r.Work(0)[0].Ref, Status: status}))
		expect(t, r.Work(wait-15*time.Minute), "")
		expect(t, r.Work(15*time.Minute), "voice")
	}
}

func TestPilotAndStopSwitch(t *testing.T) {
	r := outreachtest.New(t, "", accounts("500", "600", "700", "800"))
	r.Switch(contact.Switches{On: true, PilotAddresses: []string{"a0@example.com"}})
	expect(t, r.Work(0), "email")
	r.Switch(contact.Switches{On: true, PilotAccounts: 2})
	if sent := r.Work(0); len(sent) != 1 || sent[0].To != "+16145550003" {
		t.Errorf("the pilot's second account got %v", sent)
	}
	r.Switch(on)
	r.Must(r.Planner.Step(t.Context()))
	r.Switch(contact.Switches{On: true, Stopped: true})
	expect(t, r.Work(0), "") // not even what was queued
	r.Switch(on)
	expect(t, r.Work(3*time.Hour), "voice voice")
}

func TestAScarceBudgetGoesWhereItEarnsMost(t *testing.T) {
	r := outreachtest.New(t, "costs: {USD: {daily_budget: 1.50}}", accounts("500", "500", "500")+"WEST,Ann Lee,9000,+14155550110,,2027-02-25,yes,yes,yes\n")
	r.Switch(on)
	r.Clock = r.Clock.Add(-4 * time.Hour)
	first := r.Work(0)
	if calls := slices.IndexFunc(first, func(s outreachtest.Sent) bool { return s.Channel == policy.Voice }); calls >= 0 || len(first) != 3 {
		t.Fatalf("before California woke, sent %v", first)
	}
	expect(t, r.Work(3*time.Hour), "voice")
}

func TestEqualAccountsStillGetTheBudget(t *testing.T) {
	r := outreachtest.New(t, "costs: {USD: {daily_budget: 0.25}}", accounts(slices.Repeat([]string{"50"}, 4)...))
	r.Switch(on)
	expect(t, r.Work(0), "sms sms sms email")
}

func TestBudgetGrowsWithWhatWasRecovered(t *testing.T) {
	r := outreachtest.New(t, "costs: {USD: {daily_budget: 1, recovered_percent: 10}}", accounts("500"))
	r.Import(book.Transactions, "account_id,reference,type,amount\nA0,p,payment,50\n")
	for _, want := range []int64{1e6, 6e6, 1e6} {
		if got, _, err := r.Planner.Budget(t.Context(), "USD"); got != want || err != nil {
			t.Errorf("on %v: got %d and %v, want %d", r.Clock, got, err, want)
		}
		r.Clock = r.Clock.Add(day)
	}
}

func TestTwoNodesShareOneBudgetAndCallNobodyTwice(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		const rules = "costs: {USD: {daily_budget: 12}}"
		nodes := []*outreachtest.Rig{outreachtest.Open(t, database, rules, ""), outreachtest.Open(t, database, rules, "")}
		nodes[0].Import(book.Accounts, accounts(slices.Repeat([]string{"500"}, 30)...)).Switch(on)
		var steps sync.WaitGroup
		for _, node := range nodes {
			node.Planner.Strategy = planner.Always(policy.Voice)
			steps.Go(func() {
				if err := node.Planner.Step(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		steps.Wait()
		sent, called := slices.Concat(nodes[0].Work(0), nodes[1].Work(0)), map[string]bool{}
		for _, s := range sent {
			called[s.To] = true
		}
		if len(sent) != 10 || len(called) != 10 {
			t.Errorf("%d calls went to %d numbers", len(sent), len(called))
		}
	})
}

func TestAdviceIsTakenWithinTheRules(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		r := outreachtest.Open(t, database, "", "").Import(book.Accounts, accounts("500", "500", "45", "45", "500", "500"))
		r.Must(r.Contact.SuppressAddress(t.Context(), "a4@example.com", store.OptedOut))
		r.Must(r.Contact.AvoidTime(t.Context(), "A5", &policy.Quiet{From: 17 * 60, To: 24 * 60}))
		r.Must(r.DB.SaveInsight(t.Context(), store.InsightRun{At: r.Clock}, store.InsightContent{Recommendations: []store.Recommendation{
			{AccountID: "A0", Time: store.Evening},
			{AccountID: "A1", SMSChance: 0.2},
			{AccountID: "A2", Channel: policy.SMS, ChannelProven: true},
			{AccountID: "A3", Channel: policy.SMS},
			{AccountID: "A4", EmailChance: 0.9, Channel: policy.Email, ChannelProven: true},
			{AccountID: "A5", Time: store.Evening},
		}}))
		check := func(wants ...policy.Channel) {
			t.Helper()
			for i, want := range wants {
				if plan := explain(t, r, fmt.Sprint("A", i)); plan.Channel != want {
					t.Errorf("at %v: got %+v, want %s", r.Clock, plan, want)
				}
			}
		}
		check("none", "sms", "sms", "voice", "voice", "voice")
		r.Clock = r.Clock.Add(5 * time.Hour)
		check("voice")
		r.Clock = r.Clock.Add(70*day - 5*time.Hour)
		check("voice", "voice") // the advice has lapsed
	})
}

func BenchmarkPlan100000(b *testing.B) {
	const size = 100_000
	areas := strings.Fields("617 206 202 212 614 404 215 312 713 303 415 808")
	rows, contacts := []string{header}, []string{"account_id,at,channel,outcome\n"}
	for i := range size {
		rows = append(rows, fmt.Sprintf("A%d,Ann Lee,%d,+1%s555%04d,a%[1]d@example.com,2027-01-25,yes,yes,yes\n", i, 1+i%900, areas[i%len(areas)], i/len(areas)))
		contacts = append(contacts, fmt.Sprintf("A%d,2027-02-26T17:00:00Z,voice,no_answer\nA%[1]d,2027-02-24T17:00:00Z,sms,sent\n", i))
	}
	r := outreachtest.New(b, "", strings.Join(rows, "")).Import(book.Contacts, strings.Join(contacts, ""))
	for b.Loop() {
		planned := 0
		r.Must(r.Planner.Each(b.Context(), r.Clock, func(planner.Plan) error { planned++; return nil }))
		if planned != size {
			b.Fatalf("planned %d", planned)
		}
	}
}
