package desk

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/store"
)

// Today is the state of the business's day.
type Today struct {
	Date     string           `json:"date"`
	Outreach string           `json:"outreach" enum:"stopped,off,pilot,on"`
	Takings  []Takings        `json:"money" doc:"One for each currency, the usual one first"`
	Calls    []Conversation   `json:"calls" doc:"In progress. Only the latest twelve have their turns"`
	Threads  []Conversation   `json:"threads" doc:"Taken over by staff"`
	Due      []store.Due      `json:"due" doc:"The first fifty agreed payments that are late or due within a week"`
	Cases    []store.CaseLoad `json:"cases"`
	Faults   []Fault          `json:"faults" doc:"In the past 24 hours"`
}

// Takings are a day's money in one currency, in millionths of its unit.
type Takings struct {
	Currency  string `json:"currency"`
	Collected int64  `json:"collected_micros" doc:"Through links, less refunds and chargebacks"`
	Elsewhere int64  `json:"paid_elsewhere_micros"`
	Spent     int64  `json:"spent_micros"`
	Saved     int64  `json:"saved_micros" doc:"The expected loss on the calls and texts that the planner chose not to make"`
}

// Fault is a failure at a provider.
type Fault struct {
	Provider string    `json:"provider"`
	What     string    `json:"what"`
	Times    int       `json:"times"`
	LastAt   time.Time `json:"last_at"`
}

var faultWords = map[string]Fault{
	"voice":   {Provider: "Twilio calls", What: "no answer to a request, so a call may or may not have been placed"},
	"sms":     {Provider: "Twilio texts", What: "no answer to a request, so a text may or may not have left"},
	"email":   {Provider: "Email", What: "no answer to a request, so an email may or may not have left"},
	"payment": {Provider: "Payments", What: "a charge may or may not have gone through"},
	"model":   {Provider: "Language model"},
	"stream":  {Provider: "Speech", What: "a call lost its audio stream, and carried on with Twilio's own speech"},
}

func faultOf(t store.Trouble) Fault {
	fault := faultWords[t.Source]
	if fault.Times, fault.LastAt = t.Times, t.LastAt; t.Detail != "" {
		fault.What = t.Detail
	}
	return fault
}

// Today returns the state of the day.
func (s *Service) Today(ctx context.Context) (t Today, err error) {
	const transcripts, mostDue, week = 12, 50, 7
	now := s.Now()
	if t.Takings, err = s.takings(ctx); err != nil {
		return t, err
	}
	err = s.DB.Read(ctx, func(tx *store.Tx) error {
		switches, switchesErr := contact.ReadSwitches(tx)
		calls, callsErr := tx.CallsInProgress(now.Add(-callLife))
		threads, threadsErr := tx.TakenThreads(now.Add(-s.Policy.Identity.ThreadLife))
		due, dueErr := tx.DueBy(s.today(week), mostDue)
		cases, casesErr := tx.CountCases()
		troubles, troublesErr := tx.Troubles(now.Add(-24 * time.Hour))
		t.Date, t.Outreach, t.Calls, t.Threads = s.today(0), switches.Mode(), each(calls, s.heading), each(threads, s.heading)
		t.Due, t.Cases, t.Faults = append([]store.Due{}, due...), append([]store.CaseLoad{}, cases...), each(troubles, faultOf)
		err := errors.Join(switchesErr, callsErr, threadsErr, dueErr, casesErr, troublesErr)
		for i := 0; i < min(len(calls), transcripts) && err == nil; i++ {
			t.Calls[i].Turns, err = Transcript(tx, calls[i].ID)
		}
		return err
	})
	return t, err
}

func (s *Service) takings(ctx context.Context) ([]Takings, error) {
	takings := []Takings{{Currency: s.Policy.Region("").Currency}}
	in := func(currency string) *Takings {
		at := slices.IndexFunc(takings, func(t Takings) bool { return t.Currency == currency })
		if at < 0 {
			at, takings = len(takings), append(takings, Takings{Currency: currency})
		}
		return &takings[at]
	}
	lines, linesErr := s.Ledger.Totals(ctx, s.Now())
	for _, l := range lines {
		t := in(l.Currency)
		t.Collected, t.Elsewhere, t.Spent = int64(l.Collected-l.Returned), int64(l.Elsewhere), int64(l.Spent())
	}
	days, daysErr := s.Planner.Days(ctx, s.Now(), s.Now())
	for _, day := range days {
		in(day.Currency).Saved = day.AvoidedMicros
	}
	return takings, errors.Join(linesErr, daysErr)
}

// Pulse returns a number that changes soon after anything on a live page does, on any node.
func (s *Service) Pulse(ctx context.Context) (int64, error) {
	return store.Get(ctx, s.DB, func(tx *store.Tx) (int64, error) { return tx.Pulse(s.Now().Add(-callLife)) })
}
