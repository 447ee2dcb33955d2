package conversation

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// book answers the dialog's look-ups from inside the turn's transaction.
type book struct {
	*Service
	tx    *store.Tx
	party string
	// thread is the ID of the text thread, and empty on a call.
	thread string
}

func (s *Service) book(tx *store.Tx, c store.Conversation) book {
	b := book{Service: s, tx: tx, party: c.Party}
	if c.Channel == policy.SMS {
		b.thread = c.ID
	}
	return b
}

func (b book) Line(_ context.Context, number string) (line dialog.Line, err error) {
	if line.Borrowers, err = b.tx.BorrowersAt(number); err != nil {
		return line, err
	}
	guesses, err := b.tx.Strikes(number, store.Guess, b.Now().Add(-day))
	if err != nil {
		return line, err
	}
	linkRules, err := b.Contact.Blocks(b.tx, store.Attempt{Purpose: policy.RequestedLink, Channel: policy.SMS, Address: number})
	if err != nil {
		return line, err
	}
	line.Guesses, line.Textable, line.TextsStopped = len(guesses), len(linkRules) == 0, slices.Contains(linkRules, policy.RuleOptOut)
	if b.thread == "" || number != b.party {
		return line, nil
	}
	replyRules, err := b.Contact.Blocks(b.tx, store.Attempt{Purpose: policy.Reply, Channel: policy.SMS, Address: number})
	if err != nil {
		return line, err
	}
	answered, err := b.tx.TurnsSince(b.thread, b.Now().Add(-day))
	line.Unanswerable = len(replyRules) > 0 || answered >= mostTexts
	return line, err
}

func (b book) Find(_ context.Context, reference string) (borrowerID, accountID string, err error) {
	account, err := b.tx.AccountByReference(reference)
	if errors.Is(err, store.ErrNotFound) {
		return "", "", nil
	}
	return account.BorrowerID, account.ID, err
}

func (b book) Borrower(_ context.Context, id string) (dialog.Borrower, error) {
	if err := b.tx.Lock(id); err != nil {
		return dialog.Borrower{}, err
	}
	row, err := b.tx.Borrower(id)
	if err != nil {
		return dialog.Borrower{}, err
	}
	borrower := dialog.Borrower{
		ID: id, Name: row.Name, Business: row.Business, Contact: row.ContactName, Phones: row.Phones(), PayDay: row.PayDay,
		Factors: map[policy.Factor][]string{},
	}
	if zones := policy.Zones(row.TimeZone, borrower.Phones); len(zones) > 0 {
		borrower.Zone = zones[0].String()
	}
	addFactor(&borrower, policy.BirthDate, row.Secrets.BirthDate)
	addFactor(&borrower, policy.Last4, row.Secrets.Last4)
	addFactor(&borrower, policy.PostalCode, row.PostalCode)
	if borrower.Failures, err = b.tx.Strikes(id, store.OnFileFailure, time.Time{}); err != nil {
		return borrower, err
	}
	if borrower.StrangerFailures, err = b.tx.Strikes(id, store.StrangerFailure, time.Time{}); err != nil {
		return borrower, err
	}
	if borrower.Email, err = b.Contact.LinkEmail(b.tx, id); err != nil {
		return borrower, err
	}
	err = b.addAccounts(&borrower)
	return borrower, err
}

func addFactor(b *dialog.Borrower, factor policy.Factor, value string) {
	if value != "" {
		b.Factors[factor] = append(b.Factors[factor], value)
	}
}

func (b book) addAccounts(borrower *dialog.Borrower) error {
	rows, err := b.tx.AccountsOf(borrower.ID)
	if err != nil {
		return err
	}
	holds, err := b.tx.Holds(borrower.ID)
	if err != nil {
		return err
	}
	for _, row := range rows {
		account, err := b.account(row)
		if err != nil {
			return err
		}
		account.Holds = holds.On(row.ID)
		borrower.Accounts = append(borrower.Accounts, account)
		addFactor(borrower, policy.InvoiceNumber, policy.Reference(row.InvoiceNumber))
		addFactor(borrower, policy.InvoiceNumber, store.Digits(row.InvoiceNumber))
	}
	return nil
}

func (b book) account(row store.Account) (dialog.Account, error) {
	account := dialog.Account{ID: row.ID, Description: row.Description, Balance: row.Balance}
	account.Due, _ = time.Parse(time.DateOnly, row.DueDate) // none is the zero time
	links, err := b.tx.Links(row.ID)
	if err != nil {
		return account, err
	}
	for _, link := range links {
		if !link.Reminder && b.Now().Sub(link.CreatedAt) < day {
			account.LinksToday++
		}
		account.Link = &dialog.Link{Amount: link.Amount, Settles: link.ForgivesMinor > 0, Paid: link.Status == store.LinkPaid, Undelivered: link.Undelivered}
	}
	commitments, err := b.Payments.Commitments(b.tx, row.ID)
	account.Agreed, account.PromisedSince, account.PlanSpent = commitments.Next, commitments.PromisedSince, commitments.PlanSpent
	return account, err
}
