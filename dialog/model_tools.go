package dialog

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/settleline/settleline/policy"
)

const (
	// mostSteps bounds a turn's requests, and mostCalls its tool calls.
	mostSteps, mostCalls = 4, 8
	finish               = "finish"
)

// lookup is a tool that only reads. It is given a rehearsal of the turn, and so
// meets the same gate as the step does.
type lookup struct {
	name, description string
	verified          bool
	read              func(*turn) string
}

var lookups = []lookup{
	{name: "get_time", description: "The borrower's date, and whether staff can take a transfer.", read: func(t *turn) string {
		return fmt.Sprintf("Today is %s. Staff available: %t.", t.today.Format("Monday, January 2, 2006"), t.policy.Staff.Available(t.now))
	}},
	{name: "get_status", description: "Whether the borrower is verified, and whether a text can reach them.", read: func(t *turn) string {
		return fmt.Sprintf("Verified: %t. Account found: %t. Can text: %t.", t.Verified, t.borrower != nil, t.line.Textable)
	}},
	{name: "get_account", description: "The balance, due date and holds.", verified: true, read: aboutAccount(func(_ *turn, a *Account) string {
		return fmt.Sprintf("Balance: %s. Due: %s. Holds: %v.", a.Balance, dateOrNone(a.Due), a.Holds)
	})},
	{name: "get_history", description: "The latest link, any agreed payment, and the borrower's pay day.", verified: true, read: aboutAccount(history)},
	{name: "get_offers", description: "What kinds of offer the policy allows on this account.", verified: true, read: aboutAccount(func(t *turn, a *Account) string {
		offers := t.policy.OffersFor(a.ID)
		_, noPlan := t.plan(a, policy.PlanWish{})
		return fmt.Sprintf("Part payment: %t. Promise: %t. Plan: %t. Settlement: %t.",
			offers.PartialPayments, offers.PromiseDays > 0, noPlan == nil, offers.MaxDiscountPercent > 0)
	})},
}

func aboutAccount(describe func(*turn, *Account) string) func(*turn) string {
	return func(t *turn) string {
		if a := t.account(); a != nil {
			return describe(t, a)
		}
		return "No account has been chosen."
	}
}

func history(t *turn, a *Account) string {
	link, agreed := "none", "none"
	if a.Link != nil {
		link = fmt.Sprintf("%s, paid: %t", a.Link.Amount, a.Link.Paid)
	}
	if a.Agreed != nil {
		agreed = fmt.Sprintf("%s on %s", a.Agreed.Amount, dateOrNone(a.Agreed.Due))
	}
	return fmt.Sprintf("Latest link: %s. Next agreed payment: %s. Pay day of the month (0 if unknown): %d.", link, agreed, t.borrower.PayDay)
}

func dateOrNone(day time.Time) string {
	if day.IsZero() {
		return "none"
	}
	return day.Format(time.DateOnly)
}

func (k *consultation) lookups() []lookup {
	return slices.DeleteFunc(slices.Clone(lookups), func(l lookup) bool { return l.verified && !k.state.Verified })
}

func (k *consultation) tools() []Tool {
	none := objectSchema(map[string]property{})
	tools := []Tool{{Name: finish, Description: "End your part of this turn. The agent then replies.", Parameters: none}}
	for _, l := range k.lookups() {
		tools = append(tools, Tool{Name: l.name, Description: l.description, Parameters: none})
	}
	for _, a := range k.actions() {
		tools = append(tools, a.tool())
	}
	return tools
}

// act lets the model call tools until one acts, it finishes, or its steps run out.
func (k *consultation) act(ctx context.Context) {
	request := ModelRequest{System: k.prompts.forPhase(k.state, "act"), User: k.situation(), Tools: k.tools()}
	for range mostSteps {
		reply, ok := k.complete(ctx, "agent", request)
		if !ok {
			return
		}
		if len(reply.Calls) == 0 {
			k.fallBack("agent", "no tool")
			return
		}
		for _, call := range reply.Calls {
			if len(request.Earlier) == mostCalls {
				break
			}
			var done bool
			if call.Result, done = k.call(ctx, call, request.Tools); done {
				return
			}
			request.Earlier = append(request.Earlier, call)
		}
	}
	k.fallBack("agent", "too many steps")
}

// call runs one tool, and reports whether the model's part is over.
func (k *consultation) call(ctx context.Context, call ToolCall, offered []Tool) (result string, done bool) {
	outcome := "ok"
	if !slices.ContainsFunc(offered, func(t Tool) bool { return t.Name == call.Name }) {
		call.Name = "unknown_tool" // its name is the model's own text, and stays out of the log
	}
	defer func() { k.note(Event{Kind: ToolCalled, Detail: call.Name + ": " + outcome}) }()

	readers := k.lookups()
	if at := slices.IndexFunc(readers, func(l lookup) bool { return l.name == call.Name }); at >= 0 {
		t, err := k.rehearse(ctx)
		if err != nil {
			outcome = "unavailable"
			return "", true
		}
		return readers[at].read(t), false
	}
	if call.Name == finish {
		return "", true
	}
	var args arguments
	if err := json.Unmarshal([]byte(call.Arguments), &args); err != nil {
		outcome = "malformed"
	} else if err := k.apply(call.Name, args); err != nil {
		outcome = err.Error()
	}
	return "Refused: " + outcome + ".", outcome == "ok" || outcome == errRulesRead.Error()
}
