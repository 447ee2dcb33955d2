package simulate

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/synthetic"
	"github.com/settleline/settleline/policy"
	"github.com/settleline/settleline/telephony"
)

const (
	// mostTurns is when a borrower gives up on a conversation that is going nowhere.
	mostTurns = 10
	readDelay = 20 * time.Minute
)

// person plays one borrower. They know only what they hear and read, in the built-in wording.
type person struct {
	*World
	book.Record
	habits *synthetic.Borrower
	zone   *time.Location
}

func (p *person) ring(ctx context.Context, ref string) error {
	agent := p.core.Conversations
	if !p.habits.PicksUp(p.core.Now().In(p.zone).Hour()) {
		return agent.CallProgressed(ctx, telephony.CallStatus{SID: ref, Ref: ref, Status: "no-answer"})
	}
	reply, err := agent.Answer(ctx, telephony.Call{SID: ref, Party: p.Phone, Ref: ref})
	t := talk{person: p, channel: policy.Voice}
	for err == nil && reply.Listen != nil && len(reply.Parts) > 0 {
		var heard []string
		for _, part := range reply.Parts {
			heard = append(heard, part.Text)
		}
		words := t.answer(strings.Join(heard, " "))
		if words == "" {
			break
		}
		reply, err = agent.Respond(ctx, telephony.Input{CallSID: ref, Turn: reply.Turn, Kind: telephony.Speech, Text: words, Heard: true})
	}
	if err != nil {
		return err
	}
	return agent.CallProgressed(ctx, telephony.CallStatus{SID: ref, Ref: ref, Status: "completed"})
}

func (p *person) textBack(ctx context.Context) error {
	t := talk{person: p, channel: policy.SMS}
	for words := "Hello"; words != ""; {
		reply, err := p.core.Conversations.Text(ctx, telephony.Text{SID: store.NewID(), From: p.Phone, Body: words, Keyword: telephony.KeywordOf(words)})
		if err != nil {
			return err
		}
		words = t.answer(reply)
	}
	return nil
}

var (
	payLink     = regexp.MustCompile(`http\S+/pay/[\w-]+`)
	accountLink = regexp.MustCompile(`http\S+/account/[\w-]+`)
)

// read decides what to do about a text or an email.
func (p *person) read(message string) {
	pay := func(ctx context.Context) error { return p.pay(ctx, payLink.FindString(message)) }
	switch {
	case strings.Contains(message, "a reminder that"):
		if p.habits.KeepsPromise(true) {
			p.later(24*time.Hour+p.habits.PayDelay(), pay)
		}
	case payLink.MatchString(message):
		p.later(p.habits.PayDelay(), pay)
	case accountLink.MatchString(message):
		if p.habits.OpensEmail() {
			p.later(readDelay, func(ctx context.Context) error { return p.visit(ctx, message) })
		}
	case strings.Contains(message, "with a message for"):
		if p.habits.AnswersText() {
			p.later(readDelay, p.textBack)
		}
	}
}

// talk is one conversation, from the borrower's side.
type talk struct {
	*person
	channel policy.Channel
	turns   int
	decided bool
}

// answer returns their next words, or "" to leave.
func (t *talk) answer(heard string) string {
	if t.turns++; t.turns > mostTurns {
		return ""
	}
	asks := func(cue string) bool { return strings.Contains(heard, cue) }
	switch {
	case asks("Is that right?"):
		return "Yes"
	case asks("more than your balance"):
		return "I'll pay the full balance"
	case asks("What is wrong with it?"):
		return "The amount is wrong"
	case asks("a better time?"):
		return "Tomorrow at 6 pm"
	case t.decided:
		return ""
	case asks("May I speak with"):
		return "Yes, speaking"
	case asks("your full name"), asks("company's name"):
		return t.Name
	case asks("your ZIP code?"), asks("your pincode?"):
		return t.PostalCode
	case asks("date of birth?"):
		return t.BirthDate
	case asks("one of your invoices"):
		return t.InvoiceNumber
	case asks("Which one would you like"):
		return "The first one"
	case asks("or another amount?"), asks("What would you like to pay"), asks("What can I help with?"):
		t.decided = true
		return t.decide()
	}
	return ""
}

func (t *talk) decide() string {
	amount := t.instalment().String()
	switch t.habits.Says() {
	case synthetic.PaysNow:
		return "I'll pay " + amount + " today"
	case synthetic.Promises:
		return "I'll pay " + amount + " on " + t.core.Now().In(t.zone).AddDate(0, 0, t.habits.PromiseDays()).Format("January 2")
	case synthetic.Objects:
		if t.habits.Elaborates() {
			return "This is a bad time"
		}
		return ""
	case synthetic.Refuses:
		if t.habits.Elaborates() {
			return map[policy.Channel]string{policy.Voice: "Stop calling me", policy.SMS: "STOP"}[t.channel]
		}
		return "I refuse to pay"
	case synthetic.AsksForPerson:
		return "I want to talk to a person"
	default:
		return "I dispute this debt"
	}
}

func (p *person) instalment() policy.Money {
	return policy.Money{Minor: p.habits.InstalmentMinor(), Currency: cmp.Or(p.Currency, "USD")}
}
