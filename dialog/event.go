package dialog

import (
	"time"

	"github.com/settleline/settleline/policy"
)

// Event is something that a turn decided. The host must record it, and carry
// out what its kind says. It holds nothing that the borrower wrote.
type Event struct {
	Kind     EventKind
	Borrower string
	Account  string
	Amount   policy.Money
	// Detail is a word from a closed set that depends on the kind.
	Detail string
	// To is a phone number or an email address.
	To     string
	At     time.Time
	Plan   policy.Plan
	Tokens Tokens
	// OnTopOf is an unpaid link's amount, which does not count towards a promise.
	OnTopOf policy.Money
}

// EventKind says what happened. Hosts must ignore kinds that they do not know.
type EventKind string

// Events that the host must act on.
const (
	// AccountGuessed is a look-up that found nothing. It counts towards Line.Guesses.
	AccountGuessed EventKind = "account_guessed"
	// VerificationFailed is a try spent. Detail is "on_file" or "stranger".
	VerificationFailed EventKind = "verification_failed"
	// Verified clears the failures of the same Detail.
	Verified EventKind = "verified"
	// LinkAgreed asks for a link for Amount to be sent To an address. Detail is
	// "settlement" if paying it closes the account.
	LinkAgreed EventKind = "link_agreed"
	// PromiseAgreed is Amount promised for the day At.
	PromiseAgreed EventKind = "promise_agreed"
	// PlanAgreed is a Plan that starts on the day At, to be confirmed in writing To an address.
	PlanAgreed EventKind = "plan_agreed"
	// OptedOut stops the channel named in Detail To a number.
	OptedOut EventKind = "opted_out"
	// Held puts the policy.Hold in Detail on Account, or on all the borrower's if that is empty.
	Held EventKind = "held"
	// CaseOpened asks staff to look at the matter named in Detail.
	CaseOpened EventKind = "case_opened"
	// CallbackBooked is the borrower's request to be contacted again At a time.
	CallbackBooked EventKind = "callback_booked"
	// PayDayNoted gives the borrower's next pay day At.
	PayDayNoted EventKind = "pay_day_noted"
	// MovedToText asks for a text To the caller, which opens a thread that follows the call.
	MovedToText EventKind = "moved_to_text"
	// ModelAsked is one request to a language model, which used some Tokens.
	ModelAsked EventKind = "model_asked"
)

// Events that are for the record alone.
const (
	LockedOut       EventKind = "locked_out"
	BalanceTold     EventKind = "balance_told"
	OfferRefused    EventKind = "offer_refused" // Detail is the policy.Reason, and Amount what was offered
	LimitApplied    EventKind = "limit_applied" // follows OfferRefused with the limit as Amount
	ReadBack        EventKind = "read_back"
	CardDeclined    EventKind = "card_declined"
	DisputeReason   EventKind = "dispute_reason"
	NotUnderstood   EventKind = "not_understood"
	Transferred     EventKind = "transferred"
	VoicemailLeft   EventKind = "voicemail_left"
	BorrowerReached EventKind = "borrower_reached"
	ToolCalled      EventKind = "tool_called"     // Detail is the tool and what came of it
	ModelFellBack   EventKind = "model_fell_back" // Detail is the stage and why the rules answered
)
