package dialog

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// action is something that a model may add to a command. There is none that
// verifies, confirms, clears a hold, names an account or sends words.
type action struct {
	name, description string
	// kinds are the values of its kind argument, each standing for an intent. With none, it stands for intent.
	kinds  map[string]understand.Intent
	intent understand.Intent
	// terms are the other arguments that it takes.
	terms []string
	// verified offers it only after verification.
	verified bool
}

// arguments is what a model gives with an action. Every value but Action and
// Kind must be a quotation, which the rules then read.
type arguments struct {
	Action string `json:"action"`
	Kind   string `json:"kind"`
	Quote  string `json:"quote"`
	Amount string `json:"amount_words"`
	When   string `json:"when_words"`
}

const (
	noAction    = "none"
	raiseStop   = "raise_stop"
	withdraw    = "withdraw_offer"
	amountWords = "amount_words"
	whenWords   = "when_words"
)

var allActions = []action{
	{name: raiseStop, description: "The borrower gives a reason to stop or pause collection.", kinds: map[string]understand.Intent{
		"crisis": understand.Crisis, "deceased": understand.Deceased, "bankruptcy": understand.Bankruptcy, "attorney": understand.Attorney,
		"minor": understand.Minor, "fraud": understand.Fraud, "already_paid": understand.AlreadyPaid, "dispute": understand.Dispute,
		"cease": understand.Cease, "stop_calls": understand.StopCalls, "stop_texts": understand.StopTexts, "wrong_person": understand.WrongPerson,
		"refusal": understand.Refusal, "hardship": understand.Hardship, "third_party": understand.ThirdParty, "abuse": understand.Abuse,
		"other_language": understand.OtherLanguage,
	}},
	{name: "answer_question", description: "The borrower asks a question. The agent answers in its own fixed words.", kinds: map[string]understand.Intent{
		"balance": understand.Balance, "due_date": understand.DueDate, "what_for": understand.WhatFor, "minimum_payment": understand.MinimumPayment,
		"who_is_this": understand.WhoIsThis, "are_you_a_robot": understand.Robot, "is_this_a_scam": understand.Wary, "repeat": understand.Repeat,
	}},
	{name: "transfer_to_person", description: "The borrower wants a person.", intent: understand.Human},
	{name: "book_callback", description: "It is a bad time, or they want to be contacted later.", intent: understand.Callback, terms: []string{whenWords}},
	{name: "end_conversation", description: "The borrower is saying goodbye.", intent: understand.Goodbye},
	{name: "propose_payment", description: "The borrower offers to pay now.", intent: understand.Pay, terms: []string{amountWords}, verified: true},
	{name: "propose_promise", description: "The borrower offers to pay on a later day.", intent: understand.Promise, terms: []string{amountWords, whenWords}, verified: true},
	{name: "propose_plan", description: "The borrower wants to pay in instalments.", intent: understand.Plan, terms: []string{amountWords}, verified: true},
	{name: "propose_settlement", description: "The borrower asks to close the account for less.", intent: understand.Settle, terms: []string{amountWords}, verified: true},
	{name: "resend_link", description: "The borrower needs their link again.", intent: understand.ResendLink, verified: true},
	{name: "remember_pay_day", description: "The borrower says when they are paid.", intent: understand.PayDay, terms: []string{whenWords}, verified: true},
	{name: "switch_account", description: "The borrower wants to talk about another of their accounts.", intent: understand.OtherAccount, verified: true},
	{name: withdraw, description: "The borrower turns down what was just suggested or read back.", verified: true},
}

// actions returns those of the current phase.
func (k *consultation) actions() []action {
	return slices.DeleteFunc(slices.Clone(allActions), func(a action) bool { return a.verified && !k.state.Verified })
}

// The reasons for refusing an action. They are logged, so they hold nothing that a model wrote.
var (
	errNotOffered = errors.New("not offered")
	errUngrounded = errors.New("ungrounded")
	errRulesRead  = errors.New("already read by the rules")
)

// apply adds an action to the command, if it is offered and grounded in what the borrower said.
func (k *consultation) apply(name string, args arguments) error {
	offered := k.actions()
	at := slices.IndexFunc(offered, func(a action) bool { return a.name == name })
	if at < 0 {
		return errNotOffered
	}
	a, c := offered[at], k.reading.command
	if a.kinds != nil {
		if a.intent = a.kinds[args.Kind]; a.intent == "" {
			return errNotOffered
		}
	}
	// The rules' reading stands, but a long input may hold a stop that they missed.
	if !k.unsure && (name != raiseStop || len(k.reading.utterance.Words()) <= shortInput) {
		return errRulesRead
	}
	if quote, ok := k.said.Quote(args.Quote); !ok || len(strings.Fields(quote)) < 2 {
		return errUngrounded
	}
	if err := k.readTerms(a, args, &c); err != nil {
		return err
	}
	if c.Yes, c.No = false, name == withdraw; a.intent != "" {
		c.Intents = append(slices.Clone(c.Intents), a.intent)
	}
	k.reading.command, k.unsure = c, false
	return nil
}

// readTerms has the rules read the words that the model pointed to.
func (k *consultation) readTerms(a action, args arguments, c *command) error {
	if slices.Contains(a.terms, amountWords) && args.Amount != "" {
		words, _ := k.said.Quote(args.Amount)
		amount, status := understand.Parse(words).Amount()
		if _, whole := k.reading.utterance.Amount(); status != understand.Found && status != understand.Ambiguous || whole == understand.Impossible {
			return errUngrounded
		}
		c.Amount, c.Plan = &amount, policy.PlanWish{}
	}
	if slices.Contains(a.terms, whenWords) && args.When != "" {
		words, _ := k.said.Quote(args.When)
		u, today := understand.Parse(words), k.today(k.state, k.now)
		day, dayStatus := u.Date(understand.Locale{DayFirst: k.policy.Region(k.state.Currency).DayFirst}, today)
		hour, hourStatus := u.TimeOfDay()
		if dayStatus != understand.Found && hourStatus != understand.Found {
			return errUngrounded
		}
		if dayStatus == understand.Found {
			c.Day = day.At(today.Location())
		}
		if hourStatus == understand.Found {
			c.Hour = hour
		}
	}
	return nil
}

// property is one string in a JSON schema.
type property struct {
	Type        string   `json:"type"`
	Description string   `json:"description,omitempty"`
	Enum        []string `json:"enum,omitempty"`
}

var termProperties = map[string]property{
	"quote":     {Type: "string", Description: "The borrower's exact words that show this, at least two of them."},
	amountWords: {Type: "string", Description: "The borrower's exact words for the amount, such as $[n1], or empty."},
	whenWords:   {Type: "string", Description: "The borrower's exact words for the day or time, or empty."},
}

// objectSchema is strict: every property is required, and there are no others.
func objectSchema(properties map[string]property) json.RawMessage {
	schema, _ := json.Marshal(struct { // plain strings always marshal
		Type       string              `json:"type"`
		Properties map[string]property `json:"properties"`
		Required   []string            `json:"required"`
		Others     bool                `json:"additionalProperties"`
	}{Type: "object", Properties: properties, Required: append([]string{}, slices.Sorted(maps.Keys(properties))...)})
	return schema
}

func (a action) tool() Tool {
	properties := map[string]property{"quote": termProperties["quote"]}
	for _, term := range a.terms {
		properties[term] = termProperties[term]
	}
	if a.kinds != nil {
		properties["kind"] = property{Type: "string", Enum: slices.Sorted(maps.Keys(a.kinds))}
	}
	return Tool{Name: a.name, Description: a.description, Parameters: objectSchema(properties)}
}

// choiceSchema is the schema of one choice among actions.
func choiceSchema(offered []action) json.RawMessage {
	names, kinds := []string{noAction}, []string{""}
	for _, a := range offered {
		names, kinds = append(names, a.name), append(kinds, slices.Sorted(maps.Keys(a.kinds))...)
	}
	properties := maps.Clone(termProperties)
	properties["action"] = property{Type: "string", Enum: names}
	properties["kind"] = property{Type: "string", Description: "For raise_stop and answer_question; otherwise empty.", Enum: kinds}
	return objectSchema(properties)
}
