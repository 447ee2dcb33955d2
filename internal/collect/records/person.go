package records

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/collect/desk"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

// Person is everything on record about one borrower.
type Person struct {
	ExportedAt    time.Time           `json:"exported_at"`
	Name          string              `json:"name"`
	ContactName   string              `json:"contact_name,omitempty"`
	BirthDate     string              `json:"dob,omitempty"`
	Last4         string              `json:"last4,omitempty"`
	PostalCode    string              `json:"postal_code,omitempty"`
	State         string              `json:"state,omitempty"`
	TimeZone      string              `json:"time_zone"`
	Addresses     []desk.Address      `json:"addresses"`
	Accounts      []PersonAccount     `json:"accounts"`
	Attempts      []Evidence          `json:"attempts"`
	Conversations []desk.Conversation `json:"conversations"`
	Cases         []desk.Case         `json:"cases"`
}

// PersonAccount is one of a person's accounts.
type PersonAccount struct {
	AccountID     string           `json:"account_id"`
	Balance       policy.Money     `json:"balance"`
	DueDate       string           `json:"due_date"`
	InvoiceNumber string           `json:"invoice_number"`
	Description   string           `json:"description"`
	Holds         []policy.Hold    `json:"holds"`
	Ledger        []desk.Posting   `json:"ledger"`
	Agreements    []desk.Agreement `json:"agreements"`
	Links         []desk.Link      `json:"links"`
	Actions       []access.Action  `json:"staff_actions"`
}

// Evidence is one attempt, with what bears on whether it was allowed.
type Evidence struct {
	desk.Attempt
	LocalTime time.Time         `json:"local_time"`
	AccountID string            `json:"account_id"`
	Address   string            `json:"address"`
	Consent   []desk.Permission `json:"consent" doc:"What is on file for the address and channel, each with its source"`
	Wording   string            `json:"wording" doc:"A call's words, or a message's line as the wording file now has it, without its link"`
}

// Person returns everything about an account's borrower.
func (s *Service) Person(ctx context.Context, accountID string) (p Person, err error) {
	file, err := s.Desk.File(ctx, accountID)
	if err != nil {
		return p, err
	}
	zone := file.LocalTime.Location()
	p = Person{
		ExportedAt: s.Desk.Now(), Name: file.Name, ContactName: file.ContactName, State: file.State, TimeZone: zone.String(),
		Addresses: file.Addresses, Conversations: file.Conversations, Cases: file.Cases, Attempts: []Evidence{},
	}
	for _, id := range append([]string{accountID}, file.OtherAccounts...) {
		f, err := s.Desk.File(ctx, id)
		if err != nil {
			return p, err
		}
		actions, err := store.Get(ctx, s.Desk.DB, func(tx *store.Tx) ([]access.Action, error) { return access.ActionsOn(tx, id, math.MaxInt32) })
		if err != nil {
			return p, err
		}
		p.Accounts = append(p.Accounts, PersonAccount{id, f.Balance(), f.DueDate, f.InvoiceNumber, f.Description, f.Holds, f.Ledger, f.Agreements, f.Links, actions})
	}
	err = s.Desk.DB.Read(ctx, func(tx *store.Tx) error {
		b, err := borrowerOf(tx, accountID)
		p.BirthDate, p.Last4, p.PostalCode = b.Secrets.BirthDate, b.Secrets.Last4, b.PostalCode
		for i := 0; i < len(p.Conversations) && err == nil; i++ {
			p.Conversations[i].Turns, err = desk.Transcript(tx, p.Conversations[i].ID)
		}
		if err != nil {
			return err
		}
		for _, attempt := range slices.Backward(file.Attempts) {
			evidence, err := s.evidence(tx, attempt, zone)
			if err != nil {
				return err
			}
			p.Attempts = append(p.Attempts, evidence)
		}
		return nil
	})
	return p, err
}

func borrowerOf(tx *store.Tx, accountID string) (store.Borrower, error) {
	subject, err := contact.SubjectOf(tx, accountID, store.Period{})
	if err != nil {
		return store.Borrower{}, err
	}
	return tx.Borrower(subject.ID)
}

func (s *Service) evidence(tx *store.Tx, view desk.Attempt, zone *time.Location) (Evidence, error) {
	a, err := tx.Attempt(view.ID)
	if err != nil {
		return Evidence{}, err
	}
	address, addressErr := desk.AddressOf(tx, a.Address)
	e := Evidence{
		Attempt: view, LocalTime: cmp.Or(a.SentAt, a.CreatedAt).In(zone), AccountID: a.AccountID, Address: a.Address,
		Consent: slices.DeleteFunc(address.Permissions, func(p desk.Permission) bool { return p.Channel != a.Channel }),
	}
	if a.Notice != "" {
		vars := wording.Vars{"link": "[link]"}
		maps.Copy(vars, a.Vars)
		if e.Wording = s.Desk.Contact.Script.Written(a.Notice, vars); a.Channel == policy.SMS {
			e.Wording = s.Desk.Contact.Script.Text(a.Notice, vars)
		}
		return e, addressErr
	}
	turns, err := desk.Transcript(tx, cmp.Or(a.ConversationID, a.ProviderID))
	for _, turn := range turns {
		e.Wording += turn.Reply + "\n"
	}
	return e, errors.Join(addressErr, err)
}

// Erasure is a request to erase a person.
type Erasure struct {
	Reason           string `json:"reason"`
	DespiteRetention bool   `json:"despite_retention,omitempty" doc:"Needed while the retention period is running"`
}

// RetainUntil returns when the retention period of an account's borrower ends, or zero if none is running.
func (s *Service) RetainUntil(ctx context.Context, accountID string) (time.Time, error) {
	return store.Get(ctx, s.Desk.DB, func(tx *store.Tx) (time.Time, error) {
		b, err := borrowerOf(tx, accountID)
		if err != nil {
			return time.Time{}, err
		}
		return s.retainUntil(tx, b.ID)
	})
}

func (s *Service) retainUntil(tx *store.Tx, borrowerID string) (time.Time, error) {
	last, err := tx.LastActivity(borrowerID)
	if until := last.AddDate(s.RetentionYears, 0, 0); until.After(s.Desk.Now()) {
		return until.In(s.zone()), err
	}
	return time.Time{}, err
}

// Erase removes the personal details of an account's borrower, and closes their accounts. The ledger and opt-outs stay.
func (s *Service) Erase(ctx context.Context, accountID string, e Erasure) error {
	if _, err := desk.Explanation("a reason", e.Reason); err != nil {
		return err
	}
	now := s.Desk.Now()
	return s.Desk.DB.Write(ctx, func(tx *store.Tx) error {
		b, err := borrowerOf(tx, accountID)
		if err != nil {
			return err
		}
		if err := cmp.Or(tx.Lock(append(b.Addresses, b.ID)...), s.mayErase(tx, b.ID, e)); err != nil {
			return err
		}
		return errors.Join(tx.Erase(b.ID, now), tx.PlaceHold(store.Hold{BorrowerID: b.ID, Kind: policy.HoldClosed, PlacedAt: now}),
			tx.Log(store.Event{At: now, Kind: "erased", BorrowerID: b.ID}))
	})
}

func (s *Service) mayErase(tx *store.Tx, borrowerID string, e Erasure) error {
	until, err := s.retainUntil(tx, borrowerID)
	if err != nil {
		return err
	}
	if !until.IsZero() && !e.DespiteRetention {
		return payments.Rejection("this person's records should be kept until " + until.Format("2 January 2006") + "; confirm that you are erasing them despite that")
	}
	accounts, err := tx.AccountsOf(borrowerID)
	for i := 0; i < len(accounts) && err == nil; i++ {
		var links []store.Link
		if links, err = tx.Links(accounts[i].ID); payments.Unsettled(links) {
			return payments.Rejection("a payment may be on its way; erase them once it is settled")
		}
	}
	return err
}
