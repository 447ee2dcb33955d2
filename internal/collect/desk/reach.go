package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/collect/planner"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Block is a rule that forbids a contact.
type Block struct {
	Rule policy.Rule `json:"rule"`
	Why  string      `json:"why"`
}

func blockOf(rule policy.Rule) Block { return Block{rule, rule.Explain()} }

// Opening says whether staff may use a channel now.
type Opening struct {
	Channel     policy.Channel `json:"channel"`
	Blocks      []Block        `json:"blocks"`
	NextAllowed time.Time      `json:"next_allowed,omitzero" doc:"Absent if nothing blocks it, or if waiting will not help"`
}

// Blocked is the error for a contact that the rules forbid.
type Blocked struct{ Opening }

func (b Blocked) Error() string {
	return (&contact.Refusal{Rules: each(b.Blocks, func(b Block) policy.Rule { return b.Rule })}).Error()
}

func (s *Service) opening(tx *store.Tx, subject contact.Subject, channel policy.Channel) (Opening, error) {
	send, byPolicy := s.Contact.Route(s.Contact.Describe(subject), channel, subject.Reachable, s.Now())
	rules, err := s.Contact.Blocks(tx, store.Attempt{Purpose: policy.Outreach, Channel: channel, Address: send.To.Value, AccountID: subject.Debt.ID})
	opening := Opening{Channel: channel, Blocks: each(rules, blockOf)}
	// Waiting does not lift the sender's own blocks, such as the stop switch.
	if len(rules) > 0 && len(rules) <= len(byPolicy) {
		opening.NextAllowed, _ = s.Policy.NextAllowed(send, s.Now())
	}
	return opening, err
}

// Attempt is one call, text or email, sent or not.
type Attempt struct {
	ID      string              `json:"id"`
	At      time.Time           `json:"at"`
	Channel policy.Channel      `json:"channel"`
	Purpose policy.Purpose      `json:"purpose"`
	Inbound bool                `json:"inbound"`
	Status  store.AttemptStatus `json:"status" enum:"queued,refused,sending,sent,unknown,lost,done,failed"`
	Outcome string              `json:"outcome,omitempty"`
	Blocks  []Block             `json:"blocks,omitempty" doc:"The rules that refused it"`
	Fault   string              `json:"fault,omitempty" doc:"What the provider said"`
}

func attemptOf(a store.Attempt) Attempt {
	view := Attempt{ID: a.ID, At: a.CreatedAt, Channel: a.Channel, Purpose: a.Purpose, Inbound: a.Inbound, Status: a.Status, Outcome: a.Outcome}
	switch a.Status {
	case store.AttemptRefused:
		view.Blocks = BlocksIn(a.Detail)
	case store.AttemptFailed, store.AttemptLost:
		view.Fault = a.Detail
	}
	return view
}

// BlocksIn reads the rules that a refused attempt or its event records.
func BlocksIn(detail string) []Block {
	return each(strings.Fields(detail), func(id string) Block { return blockOf(policy.Rule(id)) })
}

// Reach makes one contact now. The error is a Blocked if a rule forbids it, and a contact.Undelivered if the carrier failed.
func (s *Service) Reach(ctx context.Context, accountID string, channel policy.Channel) (Attempt, error) {
	a, err := s.Contact.Reach(ctx, accountID, channel)
	refusal, refused := errors.AsType[*contact.Refusal](err)
	if !refused {
		return attemptOf(a), err
	}
	opening, err := store.Get(ctx, s.DB, func(tx *store.Tx) (Opening, error) {
		subject, err := s.subject(tx, accountID)
		if err != nil {
			return Opening{}, err
		}
		return s.opening(tx, subject, channel)
	})
	if err != nil {
		return attemptOf(a), err
	}
	opening.Blocks = each(refusal.Rules, blockOf)
	return attemptOf(a), Blocked{opening}
}

// Selection is some accounts to contact together.
type Selection struct {
	AccountIDs []string       `json:"account_ids" minItems:"1" maxItems:"200"`
	Channel    policy.Channel `json:"channel,omitempty" enum:"voice,sms,email" doc:"Leave it out to let the planner choose, or hold back"`
}

// Prospect says whether one account of a selection is contacted.
type Prospect struct {
	AccountID   string         `json:"account_id"`
	Name        string         `json:"name,omitempty" doc:"Only in a preview"`
	Balance     policy.Money   `json:"balance"`
	Channel     policy.Channel `json:"channel,omitempty" doc:"Absent if it is not contacted"`
	Why         []string       `json:"why_not"`
	NextAllowed time.Time      `json:"next_allowed,omitzero"`
}

// Preview is who is contacted, and why the rest are not.
type Preview struct {
	Contacted []Prospect `json:"contacted"`
	Left      []Prospect `json:"left_alone"`
}

func (p *Preview) add(prospect Prospect) {
	if prospect.Channel == "" {
		p.Left = append(p.Left, prospect)
	} else {
		p.Contacted = append(p.Contacted, prospect)
	}
}

// Preview says what Start would do now. It sends nothing.
func (s *Service) Preview(ctx context.Context, chosen Selection) (Preview, error) {
	preview := Preview{Contacted: []Prospect{}, Left: []Prospect{}}
	if n := len(chosen.AccountIDs); n == 0 || n > 200 {
		return preview, rejectf("select from 1 to 200 accounts")
	}
	if channels := planner.Channels(); chosen.Channel != "" && !slices.Contains(channels[:], chosen.Channel) {
		return preview, rejectf("the channel must be voice, sms or email")
	}
	plans, err := s.Planner.Explain(ctx, s.Now(), chosen.AccountIDs...)
	if err != nil {
		return preview, err
	}
	err = s.DB.Read(ctx, func(tx *store.Tx) error {
		covered := map[string]string{}
		for _, plan := range plans {
			subject, err := s.subject(tx, plan.AccountID)
			if err != nil {
				return err
			}
			p, err := s.prospect(tx, subject, plan, chosen.Channel)
			if err != nil {
				return err
			}
			if first := covered[subject.ID]; first != "" && p.Channel != "" {
				p.Channel, p.Why = "", []string{"the same person is contacted about " + first}
			} else if p.Channel != "" {
				covered[subject.ID] = p.AccountID
			}
			preview.add(p)
		}
		return nil
	})
	return preview, err
}

var waits = map[planner.Reason]string{
	planner.NotWorthIt:  "a call or text would cost more than it is likely to bring",
	planner.NotDue:      "it is not yet due",
	planner.Arranged:    "there is a promise or a plan",
	planner.LinkLive:    "a payment link is waiting to be paid",
	planner.Resting:     "the borrower was contacted recently",
	planner.BetterHour:  "the borrower is easier to reach later in the day",
	planner.HoursEnding: "the allowed hours are about to close",
}

func (s *Service) prospect(tx *store.Tx, subject contact.Subject, plan planner.Plan, channel policy.Channel) (Prospect, error) {
	p := Prospect{AccountID: plan.AccountID, Name: subject.Name, Balance: plan.Balance, Why: []string{}}
	if channel == "" && plan.Channel == planner.None && waits[plan.Reason] != "" {
		p.Why, p.NextAllowed = []string{waits[plan.Reason]}, plan.Until
		return p, nil
	}
	if channel == "" {
		if channel = plan.Channel; channel == planner.None { // all are blocked, so the nearest to open is explained
			channel = slices.MinFunc(plan.Options[:], func(a, b planner.Option) int { return distance(a) - distance(b) }).Channel
		}
	}
	opening, err := s.opening(tx, subject, channel)
	if len(opening.Blocks) == 0 {
		p.Channel = channel
	}
	p.Why, p.NextAllowed = each(opening.Blocks, func(b Block) string { return fmt.Sprintf("%s (%s)", b.Why, b.Rule) }), opening.NextAllowed
	return p, err
}

func distance(o planner.Option) int {
	if !o.NextAllowed.IsZero() {
		return 0
	}
	return len(o.Blocked)
}

// Start queues a contact for each whom Preview names. Each passes the gate again as it leaves.
// The answer has no names, because it is kept for a repeated request and must outlive an erasure.
func (s *Service) Start(ctx context.Context, chosen Selection) (Preview, error) {
	preview, err := s.Preview(ctx, chosen)
	for _, prospects := range [][]Prospect{preview.Contacted, preview.Left} {
		for i := range prospects {
			prospects[i].Name = ""
		}
	}
	for i := 0; i < len(preview.Contacted) && err == nil; i++ {
		p := preview.Contacted[i]
		err = s.change(ctx, p.AccountID, func(tx *store.Tx, _ store.Account) error {
			subject, err := s.subject(tx, p.AccountID)
			if err != nil {
				return err
			}
			send, _ := s.Contact.Route(s.Contact.Describe(subject), p.Channel, subject.Reachable, s.Now())
			_, err = s.Contact.QueueChosen(tx, subject, p.Channel, send.To.Value)
			return err
		})
	}
	return preview, err
}

// Stop turns the stop switch on or off.
func (s *Service) Stop(ctx context.Context, stopped bool) error {
	return s.Contact.ChangeSwitches(ctx, func(sw *contact.Switches) { sw.Stopped = stopped })
}
