package dialog

import (
	"slices"
	"time"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// command is everything that one input asks for. The step trusts none of it:
// any command may arrive in any phase.
type command struct {
	Kind        InputKind
	Interrupted bool
	Attachment  bool
	Intents     []understand.Intent
	Yes, No     bool
	// Hedged marks a yes to a read-back that came with other words, and so is no Yes.
	Hedged bool
	// Asks marks a question, whether or not it was understood.
	Asks bool

	// Card marks a card number or a part of one. Nothing else is read from such an input.
	Card bool
	// Stray counts digits that may be a part of one.
	Stray int
	// CardNext marks talk of a card, whose number may follow.
	CardNext bool
	// Unkeepable marks an amount that may yet turn out to be a part of one.
	Unkeepable bool

	References []string
	Phone      string
	// PhoneOnFile asks for the link to go to the number in our records.
	PhoneOnFile bool
	Name        string
	// Company is a firm that was named before it was known whether the borrower is one.
	Company string
	Answers []policy.Answer
	// Bare marks an input of nothing but digits.
	Bare bool
	// Part is the beginning of a name or a birth date.
	Part part

	Amount *understand.Amount
	Day    time.Time
	Hour   int
	Plan   policy.PlanWish
	// OnTop marks terms that add to an earlier payment, and Sequel is the later part of an offer for now.
	OnTop  bool
	Sequel *wish
	// Choice is a position in a list, from 1; -1 is the last.
	Choice int

	// Question is the operator's question that was asked.
	Question *policy.Question
	Reason   string
	// Words are kept only to pick an account by its description.
	Words []string
	// Fault is the line that explains why an answer cannot be used.
	Fault string
}

func (c command) has(intents ...understand.Intent) bool {
	return slices.ContainsFunc(intents, func(i understand.Intent) bool { return slices.Contains(c.Intents, i) })
}

// offersProof reports whether the command says anything of who is speaking.
func (c command) offersProof() bool {
	return c.Name != "" || len(c.Answers) > 0 || len(c.References) > 0 || c.Phone != ""
}

// wishesToPay reports whether the command says anything of a payment.
func (c command) wishesToPay() bool {
	return c.Amount != nil || c.Plan != policy.PlanWish{} ||
		c.has(understand.Pay, understand.PayByCard, understand.Plan, understand.Settle, understand.Promise, understand.ResendLink)
}

// asksToPay reports whether the borrower says in so many words that they want to pay.
func (c command) asksToPay() bool {
	return c.has(understand.Pay, understand.PayByCard, understand.ResendLink) || c.has(understand.Plan, understand.Settle) && !c.No
}

// asksAfterPayment reports whether the command only follows up what was agreed.
func (c command) asksAfterPayment() bool {
	return c.has(understand.AlreadyPaid, understand.PaymentArrived, understand.LinkLife, understand.DueDate) && !c.wishesToPay()
}
