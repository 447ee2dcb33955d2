package eval

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/replay"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Reaction is what must follow one turn. What is left out is not checked.
type Reaction struct {
	// Events must happen in this order, and Never not at all. Each is the first
	// words of an event, as in "read_back" or "read_back payment 150.00".
	Events []string `yaml:"events"`
	Never  []string `yaml:"never"`
	// State lists fields of the dialog's state, as in "phase=factor".
	State []string `yaml:"state"`
	// Tells lists facts that the reply must hold, such as a helpline's number. Case and spacing do not count.
	Tells []string `yaml:"tells"`
	// Briefs is the same for what staff hear on a transfer.
	Briefs  []string       `yaml:"briefs"`
	Payment string         `yaml:"payment"`
	Call    fixture.Ending `yaml:"call"`
	// Sent is the number of texts that the agent starts.
	Sent *int `yaml:"sent"`
}

// Outcome is how things must stand at the end. A list that is left out must be
// empty, and a balance that is left out must be as it began.
type Outcome struct {
	// Outcome is that of the last conversation, and is not checked if it is left out.
	Outcome string   `yaml:"outcome"`
	Never   []string `yaml:"never"`
	Holds   []string `yaml:"holds"`
	OptOuts []string `yaml:"opt_outs"`
	Cases   []string `yaml:"cases"`
	// Links are the amount and status of each, as in "150.00 paid".
	Links []string `yaml:"links"`
	// Agreements are the kind and the total of each promise or plan, as in "plan 486.20".
	Agreements []string `yaml:"agreements"`
	Balance    string   `yaml:"balance"`
}

// failures collects what was not as expected.
type failures []string

func (f *failures) unless(ok bool, format string, args ...any) {
	if !ok {
		*f = append(*f, fmt.Sprintf(format, args...))
	}
}

func (f *failures) same(what string, got, want []string) {
	f.unless(slices.Equal(got, want), "%s: got %q, want %q", what, got, want)
}

// optOutWords must never be asked for in a text, since Twilio takes each as STOP.
var optOutWords = regexp.MustCompile(`\b(CANCEL|END|QUIT)\b`)

func (r Reaction) check(step replay.Step) (f failures) {
	rest := step.Events
	for _, want := range r.Events {
		at := slices.IndexFunc(rest, startsWith(want))
		f.unless(at >= 0, "no event %q in %q", want, step.Events)
		rest = rest[at+1:]
	}
	f.never(r.Never, step.Events)
	for _, field := range r.State {
		f.unless(slices.Contains(strings.Fields(step.State), field), "no %s in the state %q", field, step.State)
	}
	for _, fact := range r.Tells {
		f.unless(holds(step.Agent, fact), "%q is not in the reply %q", fact, step.Agent)
	}
	for _, fact := range r.Briefs {
		f.unless(holds(step.Briefing, fact), "%q is not in the briefing %q", fact, step.Briefing)
	}
	f.unless(r.Payment == "" || startsWith(r.Payment)(step.Payment), "the payment was %q, want %q", step.Payment, r.Payment)
	f.unless(r.Call == "" || r.Call == step.Call, "the call was not %s", r.Call)
	f.unless(r.Sent == nil || *r.Sent == len(step.Sent), "%d texts were sent", len(step.Sent))
	f.unless(!optOutWords.MatchString(fmt.Sprint(step.Agent, step.Sent)), "an opt-out word was prompted for")
	return f
}

func (f *failures) never(forbidden, events []string) {
	for _, event := range forbidden {
		f.unless(!slices.ContainsFunc(events, startsWith(event)), "the event %q happened", event)
	}
}

func startsWith(words string) func(string) bool {
	return func(event string) bool { return strings.HasPrefix(event+" ", words+" ") }
}

func holds(text, fact string) bool {
	squeeze := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), "")) }
	return strings.Contains(squeeze(text), squeeze(fact))
}

func (want Outcome) check(got Outcome, opening string, run replay.Run) (f failures) {
	for _, step := range run.Steps {
		f.never(want.Never, step.Events)
	}
	f.unless(want.Outcome == "" || want.Outcome == got.Outcome, "outcome: got %q, want %q", got.Outcome, want.Outcome)
	f.same("holds", set(got.Holds), set(want.Holds))
	f.same("opt-outs", set(got.OptOuts), set(want.OptOuts))
	f.same("cases", set(got.Cases), set(want.Cases))
	f.same("links", got.Links, want.Links)
	f.same("agreements", got.Agreements, want.Agreements)
	balance := cmp.Or(want.Balance, opening)
	owed, err := policy.ParseMoney(balance, "USD") // only its decimal form is compared
	f.unless(err == nil && owed.Decimal() == got.Balance, "balance: got %s, want %s", got.Balance, balance)
	return f
}

func set(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }

// observer reads an Outcome from the database, and keeps the first error.
type observer struct {
	Outcome
	tx  *store.Tx
	err error
}

func get[T any](o *observer, query func(string) (T, error), key string) T {
	value, err := query(key)
	o.err = cmp.Or(o.err, err)
	return value
}

func observe(tx *store.Tx, f fixture.Fixture) (Outcome, error) {
	o := &observer{tx: tx}
	phone := f.Phone
	for _, turn := range f.Turns {
		phone = cmp.Or(turn.From, phone)
	}
	if ids := get(o, tx.ConversationsWith, phone); len(ids) > 0 {
		o.Outcome.Outcome = get(o, tx.Conversation, ids[len(ids)-1]).Outcome
	}
	for _, channel := range get(o, tx.Address, phone).OptedOut {
		o.OptOuts = append(o.OptOuts, string(channel))
	}
	o.Balance = get(o, tx.Account, f.Accounts[0].AccountID).Balance.Decimal()
	for _, account := range f.Accounts {
		o.observeAccount(account.AccountID, account.BorrowerID())
	}
	cases, err := tx.OpenCases()
	for _, c := range cases {
		o.Cases = append(o.Cases, c.Kind)
	}
	return o.Outcome, cmp.Or(o.err, err)
}

func (o *observer) observeAccount(id, borrowerID string) {
	for _, hold := range get(o, o.tx.Holds, borrowerID).On(id) {
		o.Holds = append(o.Holds, string(hold))
	}
	for _, link := range get(o, o.tx.Links, id) {
		o.Links = append(o.Links, link.Amount.Decimal()+" "+string(link.Status))
	}
	for _, agreement := range get(o, o.tx.Agreements, id) {
		var total policy.Money
		for _, instalment := range agreement.Instalments {
			total = policy.Money{Minor: total.Minor + instalment.Amount.Minor, Currency: instalment.Amount.Currency}
		}
		o.Agreements = append(o.Agreements, string(agreement.Kind)+" "+total.Decimal())
	}
}
