package desk

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// File is all that staff see of an account. Its lists are newest first.
type File struct {
	book.Summary
	Kind          string          `json:"kind" enum:"consumer,business"`
	ContactName   string          `json:"contact_name"`
	InvoiceNumber string          `json:"invoice_number"`
	Description   string          `json:"description"`
	State         string          `json:"state"`
	LocalTime     time.Time       `json:"local_time"`
	Factors       []policy.Factor `json:"factors" doc:"What is on file to verify the borrower by. The values are never shown"`
	LockedOut     bool            `json:"locked_out"`
	Erased        bool            `json:"erased"`
	OtherAccounts []string        `json:"other_accounts"`
	Addresses     []Address       `json:"addresses"`
	Openings      []Opening       `json:"contact" doc:"Whether each channel may be used now"`
	Terms         Terms           `json:"terms"`
	Advice        string          `json:"advice,omitempty" doc:"What the latest analysis recommends"`
	Agreements    []Agreement     `json:"agreements"`
	Links         []Link          `json:"links"`
	Ledger        []Posting       `json:"ledger"`
	Attempts      []Attempt       `json:"attempts"`
	Cases         []Case          `json:"cases"`
	Conversations []Conversation  `json:"conversations" doc:"Only the latest five have their turns"`
	Actions       []access.Action `json:"staff_actions"`
}

// Address is a phone number or an email address, and what is known of it.
type Address struct {
	Value       string       `json:"value"`
	Permissions []Permission `json:"permissions"`
}

// Permission is a consent, an opt-out or a failure to deliver, and where it came from.
type Permission struct {
	Channel  policy.Channel `json:"channel"`
	Standing store.Standing `json:"standing" enum:"consented,declined,opted_out,unreachable"`
	Source   string         `json:"source"`
	At       time.Time      `json:"at,omitzero"`
}

// Agreement is a promise or a plan.
type Agreement struct {
	Kind        store.AgreementKind   `json:"kind"`
	Status      store.AgreementStatus `json:"status"`
	MadeAt      time.Time             `json:"made_at"`
	Instalments []Instalment          `json:"instalments"`
}

// Instalment is one payment of an agreement.
type Instalment struct {
	Date   string       `json:"date"`
	Amount policy.Money `json:"amount"`
}

// Link is a payment link. Its address is the borrower's alone, and is never shown.
type Link struct {
	ID          string       `json:"id"`
	Amount      policy.Money `json:"amount"`
	Status      string       `json:"status" enum:"live,expired,retired,charging,unknown,paid"`
	Undelivered bool         `json:"undelivered"`
	CreatedAt   time.Time    `json:"created_at"`
}

// Posting is a line of an account's ledger.
type Posting struct {
	At        time.Time         `json:"at"`
	Kind      store.PostingKind `json:"kind"`
	Source    string            `json:"source"`
	Reference string            `json:"reference"`
	Change    policy.Money      `json:"change" doc:"What it added to the balance"`
	Balance   policy.Money      `json:"balance"`
}

// File returns an account's file.
func (s *Service) File(ctx context.Context, accountID string) (f File, err error) {
	if f.Summary, err = s.Book.Summary(ctx, accountID); err != nil {
		return f, err
	}
	err = s.DB.Read(ctx, func(tx *store.Tx) error {
		subject, err := s.subject(tx, accountID)
		for _, fill := range []func(*store.Tx, contact.Subject, *File) error{s.fillPerson, s.fillOptions, s.fillMoney, s.fillHistory} {
			if err == nil {
				err = fill(tx, subject, &f)
			}
		}
		return err
	})
	return f, err
}

func (s *Service) fillPerson(tx *store.Tx, subject contact.Subject, f *File) error {
	b, err := tx.Borrower(subject.ID)
	if err != nil {
		return err
	}
	f.Kind, f.ContactName, f.State, f.Erased = kindOf(b), b.ContactName, b.State, b.Name == store.ErasedName
	f.InvoiceNumber, f.Description, f.LocalTime = subject.Debt.InvoiceNumber, subject.Debt.Description, s.localTime(subject)
	onFile := map[policy.Factor]string{policy.BirthDate: b.Secrets.BirthDate, policy.Last4: b.Secrets.Last4, policy.PostalCode: b.PostalCode}
	f.Factors = slices.DeleteFunc([]policy.Factor{policy.BirthDate, policy.Last4, policy.PostalCode}, func(f policy.Factor) bool { return onFile[f] == "" })
	f.OtherAccounts = slices.DeleteFunc(each(subject.Debts, func(d store.Debt) string { return d.ID }), func(id string) bool { return id == f.AccountID })
	if f.LockedOut, err = s.lockedOut(tx, b.ID); err != nil {
		return err
	}
	f.Addresses = make([]Address, len(b.Addresses))
	for i := 0; i < len(b.Addresses) && err == nil; i++ {
		f.Addresses[i], err = AddressOf(tx, b.Addresses[i])
	}
	return err
}

func kindOf(b store.Borrower) string {
	if b.Business {
		return "business"
	}
	return "consumer"
}

// AddressOf returns what is known of an address.
func AddressOf(tx *store.Tx, value string) (Address, error) {
	rows, err := tx.Permissions(value)
	return Address{value, each(rows, func(p store.Permission) Permission { return Permission{p.Channel, p.Standing, p.Source, p.At} })}, err
}

func (s *Service) fillOptions(tx *store.Tx, subject contact.Subject, f *File) (err error) {
	for _, channel := range []policy.Channel{policy.Voice, policy.SMS, policy.Email} {
		opening, err := s.opening(tx, subject, channel)
		if err != nil {
			return err
		}
		f.Openings = append(f.Openings, opening)
	}
	if f.Terms, err = s.terms(tx, subject); err != nil {
		return err
	}
	run, err := tx.LiveInsight()
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	advice, err := tx.Recommendations(run, []string{f.AccountID})
	for _, r := range advice {
		f.Advice = r.Reason
	}
	return err
}

func (s *Service) fillMoney(tx *store.Tx, _ contact.Subject, f *File) error {
	agreements, agreementsErr := tx.Agreements(f.AccountID)
	f.Agreements = newestFirst(agreements, func(a store.Agreement) Agreement {
		return Agreement{a.Kind, a.Status, a.MadeAt, each(a.Instalments, instalmentOf)}
	})
	links, linksErr := tx.Links(f.AccountID)
	f.Links = newestFirst(links, func(l store.Link) Link {
		if l.Status == store.LinkLive && !l.ExpiresAt.After(s.Now()) {
			l.Status = "expired"
		}
		return Link{l.ID, l.Amount, string(l.Status), l.Undelivered, l.CreatedAt}
	})
	postings, postingsErr := tx.Postings(f.AccountID)
	balance := policy.Money{Currency: f.Currency}
	f.Ledger = newestFirst(postings, func(p store.Posting) Posting {
		if slices.Contains([]store.PostingKind{store.Payment, store.Credit, store.WriteOff, store.Reinstatement}, p.Kind) {
			p.Amount.Minor = -p.Amount.Minor
		}
		balance.Minor += p.Amount.Minor
		return Posting{p.At, p.Kind, p.Source, p.Reference, p.Amount, balance}
	})
	return errors.Join(agreementsErr, linksErr, postingsErr)
}

func instalmentOf(i policy.Instalment) Instalment {
	return Instalment{i.Due.Format(time.DateOnly), i.Amount}
}

func (s *Service) fillHistory(tx *store.Tx, subject contact.Subject, f *File) error {
	const transcripts, mostActions = 5, 50
	attempts, attemptsErr := tx.AttemptsOn(subject.ID, time.Time{})
	cases, casesErr := tx.CasesOf(subject.ID)
	actions, actionsErr := access.ActionsOn(tx, f.AccountID, mostActions)
	threads, threadsErr := tx.ThreadsOf(subject.ID)
	f.Attempts, f.Cases, f.Actions, f.Conversations = newestFirst(attempts, attemptOf), each(cases, CaseOf), actions, each(threads, s.heading)
	err := errors.Join(attemptsErr, casesErr, actionsErr, threadsErr)
	for i := 0; i < min(len(threads), transcripts) && err == nil; i++ {
		f.Conversations[i].Turns, err = Transcript(tx, threads[i].ID)
	}
	return err
}

func newestFirst[From, To any](oldestFirst []From, convert func(From) To) []To {
	converted := each(oldestFirst, convert)
	slices.Reverse(converted)
	return converted
}

// Case is a matter for staff.
type Case struct {
	ID             string    `json:"id"`
	Kind           string    `json:"kind"`
	AccountID      string    `json:"account_id"`
	Name           string    `json:"name"`
	ConversationID string    `json:"conversation_id"`
	Party          string    `json:"party" doc:"The number to call back"`
	Note           string    `json:"note"`
	Owner          string    `json:"owner"`
	Resolution     string    `json:"resolution"`
	Alerted        bool      `json:"alerted"`
	OpenedAt       time.Time `json:"opened_at"`
	DueAt          time.Time `json:"due_at,omitzero"`
	ClosedAt       time.Time `json:"closed_at,omitzero"`
}

// CaseOf returns a case as staff see it.
func CaseOf(c store.CaseFile) Case {
	return Case{c.ID, c.Kind, c.AccountID, c.Name, c.ConversationID, c.Party, c.Note, c.Owner, c.Resolution, c.Alerted, c.OpenedAt, c.DueAt, c.ClosedAt}
}
