package planner

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

const (
	// listLife is how long a ranking of the book is used before it is made again.
	listLife = 10 * time.Minute
	// evidenceLife is the same for the book's results and costs, which move slowly.
	evidenceLife = 12 * time.Hour
	// batchSize keeps each transaction short, and mostPerStep each step.
	batchSize, mostPerStep = 20, 2000
	// avoidedEvery is how often a loss avoided is recorded for an account to which nothing can be sent.
	avoidedEvery = 7 * day
)

// worklist is the accounts worth acting on, best first. It is only a hint:
// each is decided again under lock, so nodes need not share it.
type worklist struct {
	made       time.Time
	switches   contact.Switches
	evidence   evidence
	scarcities map[string]float64
	leads      []lead
}

type lead struct {
	accountID string
	channel   policy.Channel
	value     int64
}

// Step queues the contacts that are due, best first, as far as the switches,
// the day's budget and a minute of the pace allow. Workers or Contact.Flush then send them.
func (s *Service) Step(ctx context.Context) error {
	if !s.mu.TryLock() {
		return nil // the last step is still at it
	}
	defer s.mu.Unlock()
	var leads []lead
	err := s.Contact.DB.Read(ctx, func(tx *store.Tx) error {
		allowed, err := s.readAllowance(tx)
		if err != nil || !allowed.switches.On || allowed.switches.Stopped {
			return err
		}
		err = s.refresh(tx, allowed)
		leads = s.work.take(allowed.room)
		return err
	})
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(leads, batchSize) {
		if err := s.Contact.DB.Write(ctx, func(tx *store.Tx) error { return s.pursue(tx, batch) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) refresh(tx *store.Tx, allowed *allowance) (err error) {
	now, old := s.Contact.Now(), s.work.switches
	sameSwitches := old.PilotAccounts == allowed.switches.PilotAccounts && slices.Equal(old.PilotAddresses, allowed.switches.PilotAddresses)
	if sameSwitches && now.Sub(s.work.made).Abs() < listLife {
		return nil
	}
	o := &outlook{Service: s, evidence: s.work.evidence, at: now, switches: allowed.switches, usable: allowed.admits}
	if now.Sub(o.asOf).Abs() >= evidenceLife {
		if o.evidence, err = readEvidence(tx, s.Contact.Policy, now); err != nil {
			return err
		}
	}
	var due []Plan
	choices := map[string][][]Option{}
	err = o.each(tx, func(subject contact.Subject) error {
		plan := o.plan(subject)
		if plan.worthRecording() {
			due = append(due, plan)
		} else {
			plan = o.laterToday(subject, plan)
		}
		if plan.Channel != None {
			choices[plan.Balance.Currency] = append(choices[plan.Balance.Currency], plan.open)
		}
		return nil
	})
	if err == nil {
		s.work = worklist{made: now, switches: allowed.switches, evidence: o.evidence}
		if s.Strategy == nil {
			s.work.scarcities = allowed.scarcities(choices)
		}
		s.work.rank(due)
	}
	return err
}

// laterToday returns the plan that a waiting account will have by its evening, so that some budget is kept for it.
func (o outlook) laterToday(subject contact.Subject, waiting Plan) Plan {
	if !waiting.evening.After(o.at) || o.day(waiting.evening) != o.day(o.at) {
		return waiting
	}
	o.at = waiting.evening
	return o.plan(subject)
}

// rank lists plans, best first.
func (w *worklist) rank(plans []Plan) {
	for _, plan := range plans {
		l := lead{plan.AccountID, plan.Channel, plan.Chosen().ValueMicros}
		if scarcity := w.scarcities[plan.Balance.Currency]; plan.Reason == Callback {
			l.value = math.MaxInt64
		} else if scarcity > 0 && plan.Channel != None {
			l.channel = bestOf(plan.open, scarcity).Channel
		}
		w.leads = append(w.leads, l)
	}
	slices.SortStableFunc(w.leads, func(a, b lead) int { return cmp.Compare(b.value, a.value) })
}

func (p Plan) worthRecording() bool {
	return p.Channel != None || p.AvoidedMicros > 0 && !p.avoidedLately
}

// take removes and returns the best leads for which there is room.
func (w *worklist) take(room map[policy.Channel]int) (taken []lead) {
	w.leads = slices.DeleteFunc(w.leads, func(l lead) bool {
		if room[l.channel] <= 0 {
			return false
		}
		room[l.channel]--
		taken = append(taken, l)
		return true
	})
	return taken
}

func (s *Service) pursue(tx *store.Tx, leads []lead) error {
	if err := tx.Lock("outreach budget"); err != nil {
		return err
	}
	allowed, err := s.readAllowance(tx)
	if err != nil {
		return err
	}
	o := &outlook{Service: s, evidence: s.work.evidence, at: s.Contact.Now(), switches: allowed.switches, usable: allowed.admits, scarcities: s.work.scarcities}
	for _, l := range leads {
		if _, err := tx.LockAccount(l.accountID); err != nil {
			return err
		}
		subject, err := contact.SubjectOf(tx, l.accountID, contact.Live(o.at))
		if err != nil {
			return err
		}
		plan := o.plan(subject)
		if !plan.worthRecording() || allowed.room[plan.Channel] <= 0 {
			continue
		}
		if err := s.act(tx, subject, plan); err != nil {
			return err
		}
		allowed.spend(plan)
	}
	return nil
}

func (s *Service) act(tx *store.Tx, subject contact.Subject, plan Plan) (err error) {
	now, chosen := s.Contact.Now(), plan.Chosen()
	decision := store.Decision{
		At: now, Day: s.day(now), AccountID: plan.AccountID, Channel: chosen.Channel, OverdueBand: plan.overdueBand,
		Currency: plan.Balance.Currency, CostMicros: chosen.CostMicros, AvoidedMicros: plan.AvoidedMicros,
	}
	event := store.Event{At: now, BorrowerID: subject.ID, AccountID: plan.AccountID, Channel: chosen.Channel, Amount: plan.Balance}
	if plan.Channel != None {
		if decision.AttemptID, err = s.Contact.QueuePlanned(tx, subject, plan.Channel, chosen.address); err != nil {
			return err
		}
		event.Kind, event.Detail = "contact_planned", string(plan.Reason)
		err = tx.Log(event)
	}
	if plan.AvoidedMicros > 0 {
		event.Kind, event.Detail = "loss_avoided", strconv.FormatInt(plan.AvoidedMicros, 10)
		err = errors.Join(err, tx.Log(event))
	}
	return errors.Join(err, tx.AddDecision(decision))
}
