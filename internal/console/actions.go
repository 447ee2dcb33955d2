package console

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/cases"
	"github.com/settleline/settleline/internal/collect/desk"
	"github.com/settleline/settleline/internal/collect/records"
	"github.com/settleline/settleline/internal/insight"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

func (c *Console) accountActions() {
	saved := func(s book.Summary) notice {
		return notice{Message: "Account saved.", path: "/accounts/" + url.PathEscape(s.AccountID)}
	}
	action[desk.NewAccount, book.Summary]{
		endpoint: endpoint{"add-account", "/accounts", access.Collector, "Add an account"}, once: true,
		do: func(ctx context.Context, _ string, a desk.NewAccount) (book.Summary, error) {
			return c.Desk.Add(ctx, a)
		},
		subject: func(a desk.NewAccount) string { return strings.TrimSpace(a.AccountID) }, tell: saved,
	}.register(c)
	action[desk.Details, book.Summary]{
		endpoint: endpoint{"edit-account", "/accounts/{id}/details", access.Collector, "Change an account's details"}, do: c.Desk.Edit, tell: saved,
	}.register(c)

	c.reachAction("call", policy.Voice, "Calling.")
	c.reachAction("text", policy.SMS, "Text sent.")
	c.reachAction("email", policy.Email, "Email sent.")
	c.moneyActions()

	holdNote := func(h desk.HoldChange) string { return desk.Words(string(h.Hold)) + ": " + h.Reason }
	action[desk.HoldChange, notice]{
		endpoint: endpoint{"place-hold", "/accounts/{id}/holds", access.Collector, "Place a hold"},
		do:       saying("Hold placed.", c.Desk.PlaceHold), note: holdNote,
	}.register(c)
	action[desk.HoldChange, notice]{
		endpoint: endpoint{"lift-hold", "/accounts/{id}/holds/lift", access.Collector, "Lift a hold"},
		do:       saying("Hold lifted.", c.Desk.LiftHold), note: holdNote,
	}.register(c)
	action[desk.Reason, notice]{
		endpoint: endpoint{"lift-lockout", "/accounts/{id}/lockout/lift", access.Collector, "Let a locked-out borrower try to verify again"},
		do:       saying("Lock-out lifted.", c.Desk.LiftLockout), note: func(r desk.Reason) string { return r.Reason },
	}.register(c)
	action[desk.OptOut, notice]{
		endpoint: endpoint{"opt-out", "/accounts/{id}/opt-outs", access.Collector, "Stop all contact at one address"},
		do:       saying("Opt-out recorded.", c.Desk.OptOut),
	}.register(c)
	action[records.Erasure, notice]{
		endpoint: endpoint{"erase-person", "/accounts/{id}/erasure", access.Admin, "Erase the account's borrower"},
		do:       saying("Personal details erased.", c.Records.Erase), note: func(e records.Erasure) string { return e.Reason },
	}.register(c)
}

func (c *Console) reachAction(name string, channel policy.Channel, sent string) {
	action[none, desk.Attempt]{
		endpoint: endpoint{name, "/accounts/{id}/" + name + "s", access.Collector, sentence(name + " the borrower now, if the rules allow")}, once: true,
		do: func(ctx context.Context, id string, _ none) (desk.Attempt, error) {
			return c.Desk.Reach(ctx, id, channel)
		},
		tell: func(a desk.Attempt) notice {
			if a.Status == store.AttemptQueued {
				return notice{Message: "Queued. It will leave when its turn comes."}
			}
			return notice{Message: sent}
		},
	}.register(c)
}

func (c *Console) moneyActions() {
	action[desk.LinkOffer, notice]{
		endpoint: endpoint{"send-link", "/accounts/{id}/links", access.Collector, "Send a payment link"}, once: true,
		do: saying("The link is on its way.", c.Desk.SendLink), note: func(o desk.LinkOffer) string { return o.Amount },
	}.register(c)
	action[desk.PromiseOffer, notice]{
		endpoint: endpoint{"take-promise", "/accounts/{id}/promises", access.Collector, "Take a promise to pay"}, once: true,
		do: saying("Promise recorded.", c.Desk.Promise), note: func(o desk.PromiseOffer) string { return o.Amount + " on " + o.Date },
	}.register(c)
	action[desk.PlanOffer, notice]{
		endpoint: endpoint{"agree-plan", "/accounts/{id}/plans", access.Collector, "Agree a plan, and send its first link"}, once: true,
		do: saying("Plan agreed. Its schedule and first link are on their way.", c.Desk.Plan),
	}.register(c)
	action[desk.OutsidePayment, notice]{
		endpoint: endpoint{"record-payment", "/accounts/{id}/payments", access.Collector, "Record a payment made elsewhere"}, once: true,
		do: saying("Payment recorded.", c.Desk.RecordPayment), note: func(p desk.OutsidePayment) string { return p.Amount },
	}.register(c)
	action[desk.Finding, notice]{
		endpoint: endpoint{"settle-charge", "/accounts/{id}/unknown-charges", access.Collector, "Say what became of a charge whose outcome is unknown"}, once: true,
		do: saying("Charge settled.", c.Desk.Settle), note: func(f desk.Finding) string { return fmt.Sprintf("paid: %t", f.Paid) },
	}.register(c)
	action[desk.WriteOff, notice]{
		endpoint: endpoint{"write-off", "/accounts/{id}/write-offs", access.Admin, "Write off some or all of a balance"}, once: true,
		do: saying("Written off.", c.Desk.WriteOff), note: func(w desk.WriteOff) string { return w.Amount + ": " + w.Reason },
	}.register(c)
}

func (c *Console) dayActions() {
	action[none, notice]{
		endpoint: endpoint{"stop-outreach", "/outreach/stop", access.Collector, "Stop all outreach, on every node"},
		do:       saying("All outreach is stopped.", func(ctx context.Context, _ string, _ none) error { return c.Desk.Stop(ctx, true) }),
	}.register(c)
	action[none, notice]{
		endpoint: endpoint{"resume-outreach", "/outreach/resume", access.Admin, "Release the stop switch"},
		do:       saying("The stop switch is released.", func(ctx context.Context, _ string, _ none) error { return c.Desk.Stop(ctx, false) }),
	}.register(c)
	action[desk.Selection, desk.Preview]{
		endpoint: endpoint{"contact-many", "/outreach/start", access.Collector, "Contact those of some accounts whom the rules allow"}, once: true,
		do: func(ctx context.Context, _ string, s desk.Selection) (desk.Preview, error) {
			return c.Desk.Start(ctx, s)
		},
		note: func(s desk.Selection) string { return strings.Join(s.AccountIDs, ", ") },
		tell: func(p desk.Preview) notice {
			return notice{Message: fmt.Sprintf("Contacting %d of %d.", len(p.Contacted), len(p.Contacted)+len(p.Left)), path: "/"}
		},
	}.register(c)

	action[cases.Assignment, notice]{
		endpoint: endpoint{"assign-case", "/cases/{id}/owner", access.Collector, "Give a case an owner"},
		do:       saying("Owner changed.", c.Cases.Assign), note: func(a cases.Assignment) string { return a.Owner },
	}.register(c)
	action[cases.Resolution, notice]{
		endpoint: endpoint{"close-case", "/cases/{id}/close", access.Collector, "Close a case"}, do: saying("Case closed.", c.Cases.Close),
	}.register(c)
	action[none, notice]{
		endpoint: endpoint{"take-over", "/conversations/{id}/take-over", access.Collector, "Take a text thread over from the agent"},
		do:       saying("The thread is yours. The agent will stay quiet.", func(ctx context.Context, id string, _ none) error { return c.Cases.TakeOver(ctx, id) }),
	}.register(c)
	action[none, notice]{
		endpoint: endpoint{"hand-back", "/conversations/{id}/hand-back", access.Collector, "Hand a text thread back to the agent"},
		do:       saying("The agent will answer their next text.", func(ctx context.Context, id string, _ none) error { return c.Cases.HandBack(ctx, id) }),
	}.register(c)
	action[cases.Message, notice]{
		endpoint: endpoint{"reply", "/conversations/{id}/replies", access.Collector, "Reply in a thread that staff have taken over"}, once: true,
		do: saying("The reply is on its way.", c.Cases.Reply),
	}.register(c)

	action[analysis, notice]{
		endpoint: endpoint{"analyse", "/insight", access.Admin, "Run the analysis, which can take minutes on a large book"},
		do:       saying("The analysis is ready.", c.analyse),
	}.register(c)
}

type analysis struct {
	Synthetic bool `json:"synthetic,omitempty" doc:"Analyse invented borrowers, as an example"`
}

func (c *Console) analyse(ctx context.Context, _ string, a analysis) error {
	if !c.analysing.TryLock() {
		return access.Invalid("an analysis is already running")
	}
	defer c.analysing.Unlock()
	options := insight.Options{Seed: 42}
	if a.Synthetic {
		options.Synthetic = 1000
	}
	_, err := c.Insight.Run(ctx, options)
	return err
}
