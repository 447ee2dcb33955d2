package e2e

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
)

// audit compares the book with what the borrowers were told and what the providers saw.
func (s *storm) audit() {
	s.contains(string(s.mustRun("ledger", "check")), "balances")
	accounts, sent := s.accounts(), textsSent(s.twilio)
	charges, frozen := s.charges()
	var paid, stopped, unknown, texts int
	for _, b := range s.borrowers {
		credited, charged := (owedMinor-accounts[b.id].Balance)/paidMinor, charges[b.id]
		switch {
		case charged > 1:
			s.Errorf("%s was charged %d times", b.id, charged)
		case credited > charged:
			s.Errorf("%s was credited %d times for %d charges", b.id, credited, charged)
		case b.paid.Load() && credited == 0:
			s.Errorf("the acknowledged payment of %s was lost", b.id)
		case credited < charged && !frozen[b.id]:
			s.Errorf("%s was charged, and is neither credited nor kept from paying again", b.id)
		}
		if b.stopped.Load() {
			if stopped++; !slices.Contains(accounts[b.id].OptOuts, "sms") {
				s.Errorf("the acknowledged opt-out of %s was lost", b.id)
			}
		}
		b.auditTexts(sent[b.number], credited)
		paid, unknown, texts = paid+int(credited), unknown+int(charged-credited), texts+len(sent[b.number])
	}
	s.Logf("%d of %d paid, %d charges left for staff, %d opt-outs, %d texts; %d kills, %d database crashes, %d provider faults, %d repeated webhooks",
		paid, *stormPayers, unknown, stopped, texts, s.kills, s.crashes, s.weather.failed.Load(), s.weather.repeats.Load())
	if paid == 0 || stopped == 0 || s.kills == 0 {
		s.Error("too little happened to prove anything")
	}
}

func (b *borrower) auditTexts(sent []url.Values, payments int64) {
	// Each link differs from every other, so equal words are a repeat of a link, a receipt or outreach.
	seen := map[string]bool{}
	for _, text := range sent {
		body := text.Get("Body")
		switch {
		case seen[body]:
			b.Errorf("%s was sent twice: %s", b.id, body)
		case b.part == asleep || b.part == unwilling || b.stopped.Load():
			b.Errorf("%s (%s) was sent: %s", b.id, b.part, body)
		case strings.Contains(body, "we received your payment") && payments == 0:
			b.Errorf("%s has a receipt and no payment", b.id)
		}
		seen[body] = true
	}
}

func (s *storm) accounts() map[string]account {
	accounts := map[string]account{}
	for line := range strings.Lines(string(s.mustRun("accounts", "--json"))) {
		var a account
		s.must(json.Unmarshal([]byte(line), &a))
		accounts[a.ID] = a
	}
	return accounts
}

// charges counts what the processor took from each account, and names the accounts on which a charge is unsettled.
func (s *storm) charges() (charges map[string]int64, frozen map[string]bool) {
	charges, frozen = map[string]int64{}, map[string]bool{}
	for _, charge := range s.billing.Charges() {
		charges[charge.AccountID]++
	}
	for _, b := range s.borrowers {
		charges[b.id] += b.sessionsPaid.Load()
	}
	s.must(storetest.Open(s, s.database).Read(s.ctx, func(tx *store.Tx) error {
		for _, status := range []store.LinkStatus{store.LinkCharging, store.LinkUnknown} {
			links, err := tx.LinksIn(status, time.Now())
			if err != nil {
				return err
			}
			for _, link := range links {
				frozen[link.AccountID] = true
			}
		}
		return nil
	}))
	return charges, frozen
}
