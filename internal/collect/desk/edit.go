package desk

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Details are what staff may change of an account, read as an import reads them. An empty one leaves what is on file.
type Details struct {
	Name          string `json:"name,omitempty"`
	Kind          string `json:"kind,omitempty" enum:"consumer,business"`
	ContactName   string `json:"contact_name,omitempty"`
	DueDate       string `json:"due_date,omitempty" format:"date"`
	InvoiceNumber string `json:"invoice_number,omitempty"`
	Description   string `json:"description,omitempty"`
	Phone         string `json:"phone,omitempty" doc:"One or more, with semicolons between"`
	Email         string `json:"email,omitempty" doc:"One or more, with semicolons between"`
	BirthDate     string `json:"dob,omitempty" format:"date"`
	Last4         string `json:"last4,omitempty"`
	PostalCode    string `json:"postal_code,omitempty"`
	State         string `json:"state,omitempty"`
	TimeZone      string `json:"time_zone,omitempty"`
	VoiceConsent  string `json:"voice_consent,omitempty" enum:"yes,no"`
	SMSConsent    string `json:"sms_consent,omitempty" enum:"yes,no"`
	EmailConsent  string `json:"email_consent,omitempty" enum:"yes,no"`
}

// NewAccount is an account to add.
type NewAccount struct {
	AccountID  string `json:"account_id"`
	Balance    string `json:"balance" doc:"In major units" example:"1250.75"`
	Currency   string `json:"currency,omitempty"`
	CustomerID string `json:"customer_id,omitempty" doc:"Joins the accounts of one borrower"`
	Details
}

// Add adds an account.
func (s *Service) Add(ctx context.Context, a NewAccount) (book.Summary, error) {
	a.AccountID = strings.TrimSpace(a.AccountID)
	if _, err := s.Book.Summary(ctx, a.AccountID); err == nil {
		return book.Summary{}, rejectf("there is already an account %q", a.AccountID)
	} else if !errors.Is(err, store.ErrNotFound) {
		return book.Summary{}, err
	}
	return s.put(ctx, a)
}

// Edit changes an account's details. Only the ledger changes its balance.
func (s *Service) Edit(ctx context.Context, accountID string, d Details) (book.Summary, error) {
	listing, borrower, err := s.listing(ctx, accountID)
	if err != nil {
		return book.Summary{}, err
	}
	if d.Name == "" {
		d.Name = borrower.Name
	}
	// Repeating the last balance that was listed tells the importer nothing new.
	listed := policy.Money{Minor: listing.Listed, Currency: listing.Balance.Currency}
	return s.put(ctx, NewAccount{AccountID: accountID, Balance: listed.Decimal(), Currency: listed.Currency, Details: d})
}

// Details returns what may be shown of an account's details, which is nothing that verifies its borrower.
func (s *Service) Details(ctx context.Context, accountID string) (Details, error) {
	l, b, err := s.listing(ctx, accountID)
	addresses := strings.Fields(l.Addresses)
	phones := store.Borrower{Addresses: addresses}.Phones()
	emails := slices.DeleteFunc(addresses, func(a string) bool { return !store.IsEmail(a) })
	return Details{
		Name: b.Name, Kind: kindOf(b), ContactName: b.ContactName, DueDate: l.DueDate, InvoiceNumber: l.InvoiceNumber, Description: l.Description,
		Phone: strings.Join(phones, "; "), Email: strings.Join(emails, "; "), State: b.State,
	}, err
}

func (s *Service) listing(ctx context.Context, accountID string) (l store.Listing, b store.Borrower, err error) {
	err = s.DB.Read(ctx, func(tx *store.Tx) error {
		listings, err := tx.ListingsByReference([]string{policy.Reference(accountID)})
		if err != nil {
			return err
		}
		at := slices.IndexFunc(listings, func(l store.Listing) bool { return l.ID == accountID })
		if at < 0 {
			return fmt.Errorf("account %q: %w", accountID, store.ErrNotFound)
		}
		l = listings[at]
		b, err = tx.Borrower(l.BorrowerID)
		return err
	})
	return l, b, err
}

// put imports an account as a file of one row, so that it meets the same checks as any other.
func (s *Service) put(ctx context.Context, a NewAccount) (book.Summary, error) {
	var header, row []string
	for _, c := range [][2]string{
		{"account_id", a.AccountID}, {"name", a.Name}, {"balance", a.Balance}, {"currency", a.Currency}, {"customer_id", a.CustomerID},
		{"kind", a.Kind}, {"contact_name", a.ContactName}, {"due_date", a.DueDate}, {"invoice_number", a.InvoiceNumber},
		{"description", a.Description}, {"phone", a.Phone}, {"email", a.Email}, {"dob", a.BirthDate}, {"last4", a.Last4},
		{"postal_code", a.PostalCode}, {"state", a.State}, {"time_zone", a.TimeZone},
		{"voice_consent", a.VoiceConsent}, {"sms_consent", a.SMSConsent}, {"email_consent", a.EmailConsent},
	} {
		header, row = append(header, c[0]), append(row, c[1])
	}
	if slices.ContainsFunc(row[:3], func(text string) bool { return strings.TrimSpace(text) == "" }) {
		return book.Summary{}, rejectf("an account needs an ID, a name and a balance")
	}
	var file bytes.Buffer
	if err := csv.NewWriter(&file).WriteAll([][]string{header, row}); err != nil {
		return book.Summary{}, err
	}
	report, err := s.Book.Import(ctx, &file, "entered by "+access.Actor(ctx).String(), book.ImportOptions{Decimal: '.'})
	switch {
	case errors.Is(err, book.ErrBadRows):
		faults := each(report.Problems, func(p book.Problem) string { return p.Column + " " + p.Reason })
		return book.Summary{}, rejectf("%s", strings.Join(faults, "; "))
	case err != nil:
		return book.Summary{}, importFault(err)
	}
	return s.Book.Summary(ctx, a.AccountID)
}
