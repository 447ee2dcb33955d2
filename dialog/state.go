package dialog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// State is where a conversation stands. It is plain data, so any process can
// take the next turn. It can hold half of a proof of identity: store it encrypted.
type State struct{ s state }

const stateVersion = 1

type state struct {
	Version  int            `json:"version"`
	Channel  policy.Channel `json:"channel"`
	Party    string         `json:"party,omitempty"`
	Outbound bool           `json:"outbound,omitempty"`
	LastAt   time.Time      `json:"last_at,omitzero"`

	// Phase is the open question. Aside is a second one, asked over it.
	Phase   phase  `json:"phase"`
	Aside   aside  `json:"aside,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	// Stopped marks a conversation that must not ask for money again.
	Stopped  bool `json:"stopped,omitempty"`
	Transfer bool `json:"transfer,omitempty"`
	// InCrisis marks a conversation in which every reply carries the helpline.
	InCrisis bool `json:"in_crisis,omitempty"`

	// Borrower was found, which proves nothing until Verified. The next four
	// say how to read their answers, and are no secret.
	Borrower string          `json:"borrower,omitempty"`
	Currency string          `json:"currency,omitempty"`
	Zone     string          `json:"zone,omitempty"`
	Business bool            `json:"business,omitempty"`
	Factors  []policy.Factor `json:"factors,omitempty"`

	Claim policy.Claim `json:"claim,omitzero"`
	// FailedName lets a borrower who mistyped a factor give only that again, unless it is among FailedAnswers.
	FailedName    string          `json:"failed_name,omitempty"`
	FailedAnswers []policy.Answer `json:"failed_answers,omitempty"`
	// Part is kept for one turn, for the rest to be added to.
	Part     part `json:"part,omitzero"`
	Verified bool `json:"verified,omitempty"`
	// Deferred are stops said before verification, to apply in full after it.
	Deferred []policy.Hold `json:"deferred,omitempty"`

	Account string `json:"account,omitempty"`
	Told    bool   `json:"told,omitempty"`
	// Declined is set once the borrower has said no to the suggested amount.
	Declined bool `json:"declined,omitempty"`
	Wish     wish `json:"wish,omitzero"`
	// Rest is the promise that was agreed on top of a link, for when its day or amount is changed.
	Rest wish `json:"rest,omitzero"`
	// Proposal is the read-back that a yes would confirm.
	Proposal *proposal `json:"proposal,omitempty"`
	// Heard lists the kinds of offer that have been read back for the account in hand.
	Heard []offerKind `json:"heard,omitempty"`
	// Haggled is set once a settlement has been asked for, after which a part payment could be mistaken for one.
	Haggled bool `json:"haggled,omitempty"`
	// SendTo is a number that the borrower gave for the link. ByEmail comes before it.
	SendTo  string `json:"send_to,omitempty"`
	ByEmail bool   `json:"by_email,omitempty"`
	// Settled lists the accounts for which something was agreed.
	Settled []string `json:"settled,omitempty"`
	// Agreed describes the latest agreement, for staff.
	Agreed string `json:"agreed,omitempty"`
	// Watching is set while a caller may be paying the link just sent.
	Watching bool `json:"watching,omitempty"`
	// SaidPaid is set once the borrower has been told that the payment they speak of has not arrived.
	SaidPaid bool `json:"said_paid,omitempty"`

	Guesses  int `json:"guesses,omitempty"`
	Misses   int `json:"misses,omitempty"`
	Silences int `json:"silences,omitempty"`
	// Replied is a digest of the last reply, by which a repeat of it is known.
	Replied uint32 `json:"replied,omitempty"`
	// Stalls counts texts in a row that moved nothing on.
	Stalls int `json:"stalls,omitempty"`
	// Reassured is set once a closed thread has been told that staff have it.
	Reassured bool `json:"reassured,omitempty"`
	// Stray counts digits in a row that may be parts of a card number, and CardSeen says that one is expected.
	Stray    int  `json:"stray,omitempty"`
	CardSeen bool `json:"card_seen,omitempty"`

	Slow    bool `json:"slow,omitempty"`
	Waiting bool `json:"waiting,omitempty"`
	// Said is the last reply without its question, for saying again.
	Said []line `json:"said,omitempty"`
}

// part is half of a proof: one word of a name, or a piece of a birth date.
type part struct {
	Name string `json:"name,omitempty"`
	Date string `json:"date,omitempty"`
}

type phase string

const (
	phaseNew         phase = "new"
	phaseReach       phase = "reach"    // an outbound call asks for the borrower
	phaseFetching    phase = "fetching" // and waits while they are fetched
	phaseAccount     phase = "account"
	phaseName        phase = "name"
	phaseFactor      phase = "factor"
	phaseChoose      phase = "choose"
	phaseAmount      phase = "amount"
	phaseDay         phase = "day"
	phaseDestination phase = "destination"
	phaseConfirm     phase = "confirm"
	phaseDone        phase = "done"
	phaseClosed      phase = "closed"
)

type aside string

const (
	asidePerson aside = "person"
	asideText   aside = "text"
	asideWhen   aside = "when"
	asideReason aside = "reason"
)

// wish is what the borrower has asked for so far, before policy has judged it.
type wish struct {
	Kind   offerKind          `json:"kind,omitempty"`
	Amount *understand.Amount `json:"amount,omitempty"`
	Day    time.Time          `json:"day,omitzero"`
	Plan   policy.PlanWish    `json:"plan,omitzero"`
	// Elsewhere is set while another number for the link is awaited.
	Elsewhere bool `json:"elsewhere,omitempty"`
	// OnTop marks a promise that adds to the link just sent. Sequel is one to take up once this payment is agreed.
	OnTop  bool  `json:"on_top,omitempty"`
	Sequel *wish `json:"sequel,omitempty"`
}

type offerKind string

const (
	offerPayment    offerKind = "payment"
	offerPromise    offerKind = "promise"
	offerPlan       offerKind = "plan"
	offerSettlement offerKind = "settlement"
	offerResend     offerKind = "resend"
)

// proposal is a wish that policy allows, exactly as it is read back.
type proposal struct {
	Kind   offerKind    `json:"kind"`
	Amount policy.Money `json:"amount"`
	Day    string       `json:"day,omitempty"`
	Plan   policy.Plan  `json:"plan,omitzero"`
	To     string       `json:"to,omitempty"`
}

func (s state) onCall() bool { return s.Channel == policy.Voice }

// reaching reports whether we placed the call and do not yet know who has picked up.
func (s state) reaching() bool { return s.Phase == phaseReach || s.Phase == phaseFetching }

// MarshalJSON returns the state in a form that later releases can read.
func (s State) MarshalJSON() ([]byte, error) { return json.Marshal(s.s) }

// UnmarshalJSON reads a state that this or an earlier release wrote.
func (s *State) UnmarshalJSON(data []byte) error {
	s.s = state{}
	if err := json.Unmarshal(data, &s.s); err != nil {
		return err
	}
	if s.s.Version != stateVersion {
		return fmt.Errorf("dialog: state has version %d, and this release reads %d", s.s.Version, stateVersion)
	}
	return nil
}

// Subject returns the borrower and account that the conversation is about, if
// it knows yet, and whether the other party has proved to be that borrower.
func (s State) Subject() (borrowerID, accountID string, verified bool) {
	return s.s.Borrower, s.s.Account, s.s.Verified
}

// Outcome returns a word for how the conversation has turned out so far.
func (s State) Outcome() string { return cmp.Or(s.s.Outcome, "unfinished") }

// String describes the state for a developer, and holds no secret.
func (s State) String() string {
	text := fmt.Sprintf("phase=%s account=%s verified=%t", s.s.Phase, cmp.Or(s.s.Account, "-"), s.s.Verified)
	if s.s.Aside != "" {
		text += " aside=" + string(s.s.Aside)
	}
	if p := s.s.Proposal; p != nil {
		text += fmt.Sprintf(" proposed=%s:%s", p.Kind, p.Amount.Decimal())
	}
	return text + " outcome=" + s.Outcome()
}
