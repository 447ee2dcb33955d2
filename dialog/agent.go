package dialog

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/settleline/settleline/policy"
)

// Agent holds one text conversation with borrowers kept in memory. It sends
// nothing: a program acts on the events that each turn reports.
type Agent struct {
	// OnEvent, if set, is called with each thing that a turn decides.
	OnEvent func(Event)
	// Now defaults to time.Now.
	Now func() time.Time

	engine *Engine
	state  State
	book   memoryBook
}

// NewAgent returns an agent that is texting with the given number.
func NewAgent(cfg Config, party string, borrowers ...Borrower) (*Agent, error) {
	engine, err := NewEngine(cfg)
	if err != nil {
		return nil, err
	}
	book := memoryBook{contact: engine.policy.Contact, borrowers: slices.Clone(borrowers)}
	for i := range book.borrowers {
		book.borrowers[i].Accounts = slices.Clone(borrowers[i].Accounts)
	}
	return &Agent{Now: time.Now, engine: engine, state: Begin(Start{Channel: policy.SMS, Party: party}), book: book}, nil
}

// Next takes the borrower's text and returns the reply, which is empty if there should be none.
func (a *Agent) Next(ctx context.Context, text string) (string, error) {
	now := a.Now()
	reading := a.engine.Understand(ctx, a.state, Input{Kind: Words, Text: text}, now)
	reading = a.engine.Consult(ctx, a.state, reading, &a.book, now)
	turn, err := a.engine.Advance(ctx, a.state, reading, &a.book, now)
	if err != nil {
		return "", err
	}
	a.state = turn.State
	for _, event := range turn.Events {
		a.book.apply(event, now)
		if a.OnEvent != nil {
			a.OnEvent(event)
		}
	}
	return turn.Reply.Text(), nil
}

// memoryBook remembers just enough of one conversation's events to keep its limits.
type memoryBook struct {
	contact   policy.Contact
	borrowers []Borrower
	stopped   []string
}

func (m *memoryBook) Line(_ context.Context, number string) (Line, error) {
	line := Line{TextsStopped: slices.Contains(m.stopped, number)}
	line.Textable = !line.TextsStopped && m.contact.Dialable(number)
	line.Unanswerable = line.TextsStopped
	for _, b := range m.borrowers {
		if slices.Contains(b.Phones, number) {
			line.Borrowers = append(line.Borrowers, b.ID)
		}
	}
	return line, nil
}

func (m *memoryBook) Find(_ context.Context, reference string) (borrowerID, accountID string, err error) {
	for _, b := range m.borrowers {
		for _, a := range b.Accounts {
			if id := policy.Reference(a.ID); id == reference || strings.TrimLeftFunc(id, unicode.IsLetter) == reference {
				return b.ID, a.ID, nil
			}
		}
	}
	return "", "", nil
}

func (m *memoryBook) Borrower(_ context.Context, id string) (Borrower, error) {
	return *m.borrower(id), nil
}

func (m *memoryBook) borrower(id string) *Borrower {
	if at := slices.IndexFunc(m.borrowers, func(b Borrower) bool { return b.ID == id }); at >= 0 {
		return &m.borrowers[at]
	}
	return &Borrower{}
}

func (m *memoryBook) apply(e Event, now time.Time) {
	b := m.borrower(e.Borrower)
	switch {
	case e.Kind == VerificationFailed && e.Detail == "on_file":
		b.Failures = append(slices.Clip(b.Failures), now)
	case e.Kind == VerificationFailed:
		b.StrangerFailures = append(slices.Clip(b.StrangerFailures), now)
	case e.Kind == OptedOut && e.Detail == string(policy.SMS):
		m.stopped = append(m.stopped, e.To)
	}
	for i := range b.Accounts {
		switch a := &b.Accounts[i]; {
		case e.Kind == Held && (e.Account == "" || e.Account == a.ID):
			a.Holds = append(slices.Clip(a.Holds), policy.Hold(e.Detail))
		case e.Kind == LinkAgreed && e.Account == a.ID:
			a.LinksToday++
			a.Link = &Link{Amount: e.Amount, Settles: e.Detail == string(offerSettlement)}
		case e.Kind == PromiseAgreed && e.Account == a.ID && a.PromisedSince.IsZero():
			a.PromisedSince = now
		}
	}
}
