package dialog

import (
	"cmp"
	"context"
	"time"

	"github.com/settleline/settleline/policy"
)

// Book is where a conversation looks things up. A host that shares its data
// must hold what it returns still until the turn's events are applied.
type Book interface {
	// Line describes a phone number, on file or not.
	Line(ctx context.Context, number string) (Line, error)
	// Find returns the account that has an ID, given as upper-case letters and
	// digits or as its digits alone. Both results are empty if there is not exactly one.
	Find(ctx context.Context, reference string) (borrowerID, accountID string, err error)
	// Borrower returns a borrower that Line or Find named.
	Borrower(ctx context.Context, id string) (Borrower, error)
}

// Line is a phone number.
type Line struct {
	// Borrowers are those who have the number on file.
	Borrowers []string
	// Textable reports that a link may be texted to it.
	Textable bool
	// TextsStopped reports that its holder opted out of texts.
	TextsStopped bool
	// Unanswerable reports that a text from it must get no reply. Its stops still count.
	Unanswerable bool
	// Guesses counts the unknown accounts asked for from it in the past day.
	Guesses int
}

// Borrower is a person or business that has accounts.
type Borrower struct {
	ID       string
	Name     string
	Business bool
	// Contact is whom to ask for at a business.
	Contact string
	// Factors are the facts on file that can prove who they are.
	Factors map[policy.Factor][]string
	Phones  []string
	// Email is set if a link may be sent to it.
	Email string
	// Zone names their time zone, if it is known.
	Zone string
	// Failures and StrangerFailures are the times of failed verifications since
	// the last success, oldest first, from numbers on file and from all others.
	Failures, StrangerFailures []time.Time
	// PayDay is the day of the month on which they said they are paid, or 0.
	PayDay   int
	Accounts []Account
}

// Account is one debt.
type Account struct {
	ID          string
	Description string
	Balance     policy.Money
	Due         time.Time
	Holds       []policy.Hold
	// LinksToday counts the links made in the past day.
	LinksToday int
	// Link is the latest link, if there is one.
	Link *Link
	// Agreed is the next payment of a current promise or plan, if there is one.
	Agreed *policy.Instalment
	// PromisedSince is when the oldest promise still unkept was made, if any.
	PromisedSince time.Time
	// PlanSpent reports an earlier plan that is under way or was broken.
	PlanSpent bool
}

// Link is a payment link that was sent.
type Link struct {
	Amount policy.Money
	// Settles reports that paying it closes the account.
	Settles           bool
	Paid, Undelivered bool
}

// facts is all that one step may know of the world.
type facts struct {
	line Line
	// borrower is the one that the conversation is about, or that the command names.
	borrower *Borrower
	// named is the account that the command's reference found.
	named string
	// searched reports that the command's reference was looked up, and found says it exists.
	searched, found bool
	// destination is the number that a link would go to.
	destination Line
}

// gather does the look-ups that a step will need, so that the step does none.
func (e *Engine) gather(ctx context.Context, book Book, s state, c command) (f facts, err error) {
	if s.Party != "" {
		if f.line, err = book.Line(ctx, s.Party); err != nil {
			return f, err
		}
	}
	id := s.Borrower
	if id == "" && len(f.line.Borrowers) == 1 {
		id = f.line.Borrowers[0]
	}
	f.searched = !s.Verified && e.mayGuess(s, f.line) && (len(c.References) > 0 || c.Phone != "")
	if f.searched {
		owner, account, err := search(ctx, book, c)
		if err != nil {
			return f, err
		}
		if f.found = owner != ""; f.found {
			id, f.named = owner, account
		}
	}
	if id == "" {
		return f, nil
	}
	borrower, err := book.Borrower(ctx, id)
	if err != nil {
		return f, err
	}
	f.borrower, f.destination = &borrower, f.line
	if number := cmp.Or(newDestination(s, c, &borrower), s.SendTo, s.Party); number != s.Party {
		f.destination, err = book.Line(ctx, number)
	}
	return f, err
}

// newDestination returns the number that a command gives for the link, if it gives one.
func newDestination(s state, c command, b *Borrower) string {
	switch {
	case !s.Verified:
		return ""
	case c.PhoneOnFile && len(b.Phones) > 0:
		return b.Phones[0]
	}
	return c.Phone
}

func search(ctx context.Context, book Book, c command) (borrowerID, accountID string, err error) {
	for _, reference := range c.References {
		if borrowerID, accountID, err = book.Find(ctx, reference); err != nil || borrowerID != "" {
			return borrowerID, accountID, err
		}
	}
	if c.Phone == "" {
		return "", "", nil
	}
	line, err := book.Line(ctx, c.Phone)
	if err != nil || len(line.Borrowers) != 1 {
		return "", "", err
	}
	return line.Borrowers[0], "", nil
}

func (e *Engine) mayGuess(s state, line Line) bool {
	return max(s.Guesses, line.Guesses) < e.policy.Identity.Guesses
}
