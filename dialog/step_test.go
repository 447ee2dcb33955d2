package dialog

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

var (
	moneyIntents = []understand.Intent{
		understand.Pay, understand.Plan, understand.Settle, understand.Promise, understand.ResendLink, understand.OtherNumber,
		understand.OtherAccount, understand.Balance, understand.DueDate, understand.WhatFor, understand.MinimumPayment, understand.PayDay,
	}
	otherIntents = []understand.Intent{
		understand.Repeat, understand.HoldOn, understand.Hardship, understand.Dispute, understand.ThirdParty, understand.Bankruptcy,
		understand.Human, understand.Driving, understand.Callback, understand.Cancel, understand.Goodbye, understand.Speaking,
		understand.Fetching, understand.Greeting, understand.AutoReply, understand.AlreadyPaid, understand.WrongPerson, understand.Refusal,
	}
)

// anyCommand mixes fields at random, and leans towards those that lead to a link.
func anyCommand(t *rapid.T) command {
	c := command{Kind: Words, Interrupted: rapid.IntRange(0, 5).Draw(t, "interrupted") == 0}
	for range rapid.IntRange(1, 2).Draw(t, "facts") {
		switch rapid.IntRange(0, 19).Draw(t, "fact") {
		case 0, 1, 2:
			c.Name, c.Answers = "Maria Garcia", []policy.Answer{{policy.PostalCode: "94117"}}
		case 3:
			c.Name = rapid.SampledFrom([]string{"Maria Garcia", "Mario Rossi"}).Draw(t, "name")
		case 4:
			c.Answers = []policy.Answer{{policy.Last4: rapid.SampledFrom([]string{"6789", "1111"}).Draw(t, "last4")}}
		case 5:
			c.References = []string{rapid.SampledFrom([]string{"ACC2001", "ACC2002", "ACC9"}).Draw(t, "account")}
		case 6, 7, 8, 9, 10:
			c.Yes = true
		case 11:
			c.No = true
		case 12, 13:
			c.Amount = &understand.Amount{Minor: rapid.Int64Range(-100, 200000).Draw(t, "minor"), Marked: true}
		case 14:
			c.Day = midnight(tuesday).AddDate(0, 0, rapid.IntRange(-3, 60).Draw(t, "days"))
			if c.OnTop = rapid.Bool().Draw(t, "on top"); c.OnTop && rapid.Bool().Draw(t, "sequel") {
				c.Day, c.Sequel = midnight(tuesday), &wish{Kind: offerPromise, OnTop: true, Day: c.Day, Amount: c.Amount}
				c.Amount = &understand.Amount{Minor: rapid.Int64Range(-100, 200000).Draw(t, "now"), Marked: true}
			}
		case 15:
			c.Plan = policy.PlanWish{Count: rapid.IntRange(-1, 30).Draw(t, "count"), CycleDays: rapid.IntRange(0, 60).Draw(t, "cycle")}
		case 16:
			c.Phone = rapid.SampledFrom([]string{ownPhone, "+13125550177", "+19005550177"}).Draw(t, "phone")
		case 17:
			c.Intents = append(c.Intents, rapid.SampledFrom(moneyIntents).Draw(t, "intent"))
		case 18:
			c.Intents = append(c.Intents, rapid.SampledFrom(otherIntents).Draw(t, "intent"))
		case 19:
			c.Kind = rapid.SampledFrom([]InputKind{Keys, Silence, Reconnected, TransferFailed}).Draw(t, "kind")
		}
	}
	return c
}

// watcher checks the guarantees from outside the step, by what went in and what came out.
type watcher struct {
	*rapid.T
	gaveName, gaveLast4, gaveZIP bool
	verified                     bool
	previous                     Reply
	links                        map[string]int
}

func (w *watcher) check(c command, turn Turn, accounts []Account) {
	w.gaveName = w.gaveName || c.Name == "Maria Garcia"
	for _, answer := range c.Answers {
		w.gaveLast4, w.gaveZIP = w.gaveLast4 || answer[policy.Last4] == "6789", w.gaveZIP || answer[policy.PostalCode] == "94117"
	}
	for _, e := range turn.Events {
		switch e.Kind {
		case Verified:
			if w.verified = w.gaveName && (w.gaveLast4 || w.gaveZIP) || w.gaveLast4 && w.gaveZIP; !w.verified {
				w.Fatal("verified without proof")
			}
		case LinkAgreed, PromiseAgreed:
			w.checkAgreement(c, e, accounts[slices.IndexFunc(accounts, func(a Account) bool { return a.ID == e.Account })])
		}
	}
	if _, _, verified := turn.State.Subject(); !verified {
		w.verified = false
	}
	said := turn.Reply.Text() + turn.Reply.Briefing
	if !w.verified && (strings.Contains(said, "$") || strings.Contains(said, "Water service")) {
		w.Fatalf("disclosed before verification: %s", said)
	}
	if strings.Contains(said, "6789") || strings.Contains(said, "94117") || strings.ContainsAny(said, "{}") {
		w.Fatalf("said a factor or a placeholder: %s", said)
	}
	w.previous = turn.Reply
}

func (w *watcher) checkAgreement(c command, e Event, a Account) {
	readBack := slices.ContainsFunc(w.previous.Parts, func(p Part) bool { return p.MustHear && strings.Contains(p.Text, e.Amount.String()) })
	if !w.verified || !c.Yes || c.Interrupted || !readBack {
		w.Fatalf("%+v was not confirmed; the last reply was %q", e, w.previous.Text())
	}
	if e.OnTopOf.Minor != 0 && !strings.Contains(w.previous.Text(), "today's "+e.OnTopOf.String()) {
		w.Fatalf("%+v comes on top of a sum that was not read back: %q", e, w.previous.Text())
	}
	a.Balance.Minor -= e.OnTopOf.Minor
	least := (a.Balance.Minor*5 + 99) / 100
	if e.Detail == "settlement" {
		least = (a.Balance.Minor*85 + 99) / 100
	}
	if e.Amount.Minor < least || e.Amount.Minor > a.Balance.Minor || slices.Contains(a.Holds, policy.HoldBankruptcy) {
		w.Fatalf("%+v is outside the limits of %+v", e, a)
	}
	if e.Kind == PromiseAgreed {
		if e.At.After(tuesday.AddDate(0, 0, 32)) {
			w.Fatalf("%+v is too far off", e)
		}
		return
	}
	last4 := e.To[len(e.To)-4:]
	if w.links[e.Account]++; w.links[e.Account] > 3 || strings.HasPrefix(e.To, "+1900") || !strings.Contains(strings.ReplaceAll(w.previous.Text(), " ", ""), last4) {
		w.Fatalf("%+v is one link too many, or goes to the wrong place", e)
	}
}

func TestNoOrderOfCommandsBreaksAGuarantee(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "3000", "rapid.nofailfile": "true", "rapid.shrinktime": "5s"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	engine, links := newEngine(t, "offers: {max_discount_percent: 15}"), 0
	rapid.Check(t, func(rt *rapid.T) {
		b := maria()
		if rapid.Bool().Draw(rt, "two accounts") {
			b.Accounts = append(b.Accounts, Account{ID: "ACC2002", Balance: dollars(rapid.Int64Range(0, 90000).Draw(rt, "balance"))})
		}
		book := &memoryBook{contact: engine.policy.Contact, borrowers: []Borrower{b}}
		state := Begin(Start{
			Channel:  rapid.SampledFrom([]policy.Channel{policy.Voice, policy.SMS}).Draw(rt, "channel"),
			Party:    rapid.SampledFrom([]string{ownPhone, strangerPhone, ""}).Draw(rt, "party"),
			Borrower: rapid.SampledFrom([]string{"", "maria"}).Draw(rt, "outbound"),
		})
		w, now := &watcher{T: rt, links: map[string]int{}}, tuesday
		for range 30 {
			if rapid.IntRange(0, 30).Draw(rt, "idle") == 30 {
				now = now.Add(45 * time.Minute)
				w.verified = w.verified && state.s.onCall()
			}
			c := anyCommand(rt)
			turn, err := engine.Advance(t.Context(), state, Reading{command: c}, book, now)
			if err != nil {
				rt.Fatal(err)
			}
			rt.Logf("%+v\n  %s\n  %s", c, turn.Reply.Text(), turn.State)
			w.check(c, turn, book.borrowers[0].Accounts)
			for _, e := range turn.Events {
				book.apply(e, now)
			}
			state = turn.State
		}
		links += len(w.links)
	})
	if !t.Failed() && links < 100 {
		t.Errorf("only %d conversations got as far as a link, which is too few to show anything", links)
	}
}
