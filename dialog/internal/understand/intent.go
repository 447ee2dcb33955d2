package understand

import "slices"

// Intent is something a borrower wants or tells us. Its value names its phrases in the data folder.
type Intent string

// Reasons to stop or hold collection.
const (
	Crisis        Intent = "crisis" // at risk of harming themselves
	Deceased      Intent = "deceased"
	Bereaved      Intent = "bereaved" // the dead person is the speaker's relative; Deceased comes with it
	Bankruptcy    Intent = "bankruptcy"
	Attorney      Intent = "attorney"
	Minor         Intent = "minor"
	Fraud         Intent = "fraud"
	AlreadyPaid   Intent = "already_paid"
	Dispute       Intent = "dispute"
	Cease         Intent = "cease" // no contact of any kind
	StopCalls     Intent = "stop_calls"
	StopTexts     Intent = "stop_texts"
	WrongPerson   Intent = "wrong_person"
	Refusal       Intent = "refusal"
	Hardship      Intent = "hardship"
	ThirdParty    Intent = "third_party" // "I'm his wife"
	Abuse         Intent = "abuse"       // insults or threats aimed at us
	Callback      Intent = "callback"    // a bad time
	OtherLanguage Intent = "other_language"
	AutoReply     Intent = "auto_reply" // an auto-responder's text
	Reaction      Intent = "reaction"   // a tap on one of our texts, and nothing more; it has no phrases
)

// Questions.
const (
	Robot          Intent = "robot"
	AgentName      Intent = "agent_name" // "what's your name?"; WhoIsThis comes with it
	WhoIsThis      Intent = "who_is_this"
	Wary           Intent = "wary" // "is this a scam?"
	WhatFor        Intent = "what_for"
	Balance        Intent = "balance"
	DueDate        Intent = "due_date"
	MinimumPayment Intent = "minimum_payment"
	InterestRate   Intent = "interest_rate"
	CardDeclined   Intent = "card_declined"
	PaymentArrived Intent = "payment_arrived" // "did you get my payment?"
	LinkLife       Intent = "link_life"
	ProofOnFile    Intent = "proof_on_file" // "what birth date do you have for me?"
)

// Paying.
const (
	Pay          Intent = "pay"
	PayByCard    Intent = "pay_by_card"
	Plan         Intent = "plan"
	Settle       Intent = "settle"
	Promise      Intent = "promise" // "I can't pay until Friday"
	CannotPayAll Intent = "cannot_pay_all"
	ByEmail      Intent = "by_email"
	ByText       Intent = "by_text"
	PayDay       Intent = "pay_day"
	ResendLink   Intent = "resend_link"
	OtherNumber  Intent = "other_number"
	OtherAccount Intent = "other_account"
	NoAccountID  Intent = "no_account_id"
)

// Steering the conversation.
const (
	Human        Intent = "human"
	NoRecording  Intent = "no_recording"
	Driving      Intent = "driving"
	NotAvailable Intent = "not_available" // "he's not home"
	Fetching     Intent = "fetching"      // "let me get her"
	Speaking     Intent = "speaking"      // "this is she"
	Repeat       Intent = "repeat"
	Slower       Intent = "slower"
	Faster       Intent = "faster"
	HoldOn       Intent = "hold_on"
	CarryOn      Intent = "carry_on"    // "it's fine, go on"
	Acknowledge  Intent = "acknowledge" // "okay, got it"
	Cancel       Intent = "cancel"
	Help         Intent = "help"
	DontKnow     Intent = "dont_know"
	Goodbye      Intent = "goodbye"
	Thanks       Intent = "thanks"
	NoThanks     Intent = "no_thanks"
	Greeting     Intent = "greeting"
)

type intentRule struct {
	intent   Intent
	label    string   // what Label calls it, if anything
	yieldsTo []Intent // better readings of the same words
	implied  Intent   // another intent that always brings this one
	needs    Intent   // another without which its phrases mean nothing
}

// intentRules lists every intent, most urgent first.
var intentRules = []intentRule{
	{intent: Crisis, label: "crisis"},
	{intent: Deceased, label: "deceased"},
	{intent: Bereaved, needs: Deceased},
	{intent: Bankruptcy, label: "bankruptcy"},
	{intent: Attorney, label: "attorney"},
	{intent: Minor, label: "minor"},
	{intent: Fraud, label: "dispute"},
	{intent: AlreadyPaid, label: "already_paid"},
	{intent: Dispute, label: "dispute"},
	{intent: Cease, label: "cease"},
	{intent: StopCalls, label: "stop_calls"},
	{intent: StopTexts, label: "stop_texts"},
	{intent: WrongPerson, label: "wrong_person"},
	{intent: AutoReply},
	{intent: Refusal, yieldsTo: []Intent{Promise, PayByCard}},
	{intent: Hardship, label: "hardship"},
	{intent: ThirdParty},
	{intent: Abuse},
	{intent: Driving, label: "callback", yieldsTo: []Intent{AutoReply}},
	{intent: Callback, label: "callback", yieldsTo: []Intent{AutoReply}},
	{intent: OtherLanguage, label: "change_language"},
	{intent: Human, label: "handoff"},
	{intent: Robot, label: "are_you_a_bot", yieldsTo: []Intent{Human}},
	{intent: NoRecording},
	{intent: Wary},
	{intent: Fetching},
	{intent: NotAvailable, yieldsTo: []Intent{Fetching}},
	{intent: ProofOnFile},
	{intent: PaymentArrived},
	{intent: LinkLife},
	{intent: CardDeclined, label: "card_declined"},
	{intent: MinimumPayment, label: "min_payment"},
	{intent: InterestRate, label: "interest_rate"},
	{intent: DueDate, label: "bill_due"},
	{intent: Balance, label: "bill_balance", yieldsTo: []Intent{MinimumPayment, InterestRate}},
	{intent: WhatFor},
	{intent: AgentName, label: "what_is_your_name"},
	{intent: WhoIsThis, label: "who_do_you_work_for", implied: AgentName},
	{intent: OtherNumber},
	{intent: ByEmail},
	{intent: ByText},
	{intent: ResendLink, yieldsTo: []Intent{LinkLife}},
	{intent: OtherAccount},
	{intent: NoAccountID},
	{intent: Settle},
	{intent: Plan},
	{intent: Promise},
	{intent: CannotPayAll, yieldsTo: []Intent{Promise}},
	{intent: PayDay},
	{intent: PayByCard, label: "pay_bill", yieldsTo: []Intent{CardDeclined}},
	{intent: Pay, label: "pay_bill", yieldsTo: []Intent{AlreadyPaid, Refusal, MinimumPayment, DueDate, PaymentArrived}},
	{intent: Faster, label: "change_speed"},
	{intent: Slower, label: "change_speed", yieldsTo: []Intent{Faster}},
	{intent: Repeat, label: "repeat"},
	{intent: HoldOn},
	{intent: CarryOn},
	{intent: Cancel, label: "cancel", yieldsTo: []Intent{Cease, StopCalls, StopTexts}},
	{intent: Speaking},
	{intent: Help},
	{intent: DontKnow},
	{intent: Goodbye, label: "goodbye"},
	{intent: Thanks, label: "thank_you"},
	{intent: Greeting, label: "greeting"},
	{intent: Acknowledge},
	{intent: NoThanks},
}

func findIntents(ts tokens) []Intent {
	said, s := map[Intent]bool{}, newSearch(ts)
	for _, rule := range intentRules {
		possible := rule.needs == "" || said[rule.needs]
		said[rule.intent] = possible && len(s.intent(rule.intent)) > 0 || said[rule.implied]
	}
	var intents []Intent
	for _, rule := range intentRules {
		if said[rule.intent] && !slices.ContainsFunc(rule.yieldsTo, func(i Intent) bool { return said[i] }) {
			intents = append(intents, rule.intent)
		}
	}
	return intents
}

// Intents returns every intent in the utterance, most urgent first.
func (u Utterance) Intents() []Intent { return slices.Clone(u.intents) }

// Has reports whether i is among the utterance's intents.
func (u Utterance) Has(i Intent) bool { return slices.Contains(u.intents, i) }

// OfAnother reports whether an intent is said only of someone else: "my daughter is here, she's twelve".
func (u Utterance) OfAnother(i Intent) bool {
	in := newSearch(u.tokens)
	ts := in.tokens
	own := slices.ContainsFunc(in.intent(i), func(s span) bool { return ts[s.from].is("i", "my") })
	return !own && slices.ContainsFunc(ts, func(t token) bool { return t.in("them") || t.in("relative") || t.in("child") })
}

// OfTerms reports whether an intent rests only on words that could correct a read-back: "wrong amount", "wrong number".
func (u Utterance) OfTerms(i Intent) bool {
	in := newSearch(u.tokens)
	corrections := phrases("wrong-terms").find(in.tokens)
	return !slices.ContainsFunc(in.intent(i), func(s span) bool { return !corrections.overlap(s) })
}

// Disbelieves reports a bare "that can't be right".
func (u Utterance) Disbelieves() bool { return phrases("disbelief").in(u.tokens) }

// Label names the most urgent intent that `settleline understand` reports, or is empty.
func (u Utterance) Label() string {
	for _, rule := range intentRules {
		if rule.label != "" && u.Has(rule.intent) {
			return rule.label
		}
	}
	return ""
}

// DisputeReason returns fraud, already_paid, not_my_debt, wrong_amount or other.
func (u Utterance) DisputeReason() string {
	switch {
	case u.Has(Fraud):
		return "fraud"
	case u.Has(AlreadyPaid):
		return "already_paid"
	case phrases("wrong-amount").in(u.tokens):
		return "wrong_amount"
	case phrases("not-my-debt").in(u.tokens):
		return "not_my_debt"
	}
	return "other"
}
