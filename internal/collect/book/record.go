package book

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Record is one account and its borrower in clean form, named as the import's
// columns are. Fixtures and the sample book hold their accounts in it.
type Record struct {
	AccountID string `yaml:"account_id"`
	Name      string `yaml:"name"`
	// Balance is in major units, as in 1250.75.
	Balance       string `yaml:"balance"`
	Currency      string `yaml:"currency,omitempty"`
	DueDate       string `yaml:"due_date,omitempty"`
	CustomerID    string `yaml:"customer_id,omitempty"`
	Kind          string `yaml:"kind,omitempty"`
	ContactName   string `yaml:"contact_name,omitempty"`
	InvoiceNumber string `yaml:"invoice_number,omitempty"`
	Phone         string `yaml:"phone,omitempty"`
	Email         string `yaml:"email,omitempty"`
	BirthDate     string `yaml:"dob,omitempty"`
	Last4         string `yaml:"last4,omitempty"`
	PostalCode    string `yaml:"postal_code,omitempty"`
	State         string `yaml:"state,omitempty"`
	TimeZone      string `yaml:"time_zone,omitempty"`
	Description   string `yaml:"description,omitempty"`
	VoiceConsent  bool   `yaml:"voice_consent,omitempty"`
	SMSConsent    bool   `yaml:"sms_consent,omitempty"`
	EmailConsent  bool   `yaml:"email_consent,omitempty"`
}

// BorrowerID returns the ID of the record's borrower. Only customer_id joins accounts.
func (r Record) BorrowerID() string {
	if r.CustomerID != "" {
		return customerPrefix + r.CustomerID
	}
	return "account:" + r.AccountID
}

// Add adds clean records in one transaction. The balance of an account that exists is left alone.
func (s *Service) Add(ctx context.Context, records ...Record) error {
	kind := &accounts{policy: s.Policy, balances: balanceRule{ignore: true}, source: importSource, answers: map[string][3]answer{}}
	entries, last := make([]entry[accountRow], len(records)), map[string]int{}
	for i, r := range records {
		balance, err := policy.ParseMoney(r.Balance, cmp.Or(r.Currency, s.Policy.Region("").Currency))
		if err != nil {
			return fmt.Errorf("account %q: %w", r.AccountID, err)
		}
		entries[i] = entry[accountRow]{Row: i, AccountID: r.AccountID, BorrowerID: r.BorrowerID(), Amount: balance, Value: r.row()}
		last[r.AccountID] = i
	}
	entries = slices.DeleteFunc(entries, func(e entry[accountRow]) bool { return last[e.AccountID] != e.Row })
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		for part := range slices.Chunk(entries, batchRows) {
			tally, err := writeBatch(tx, s.Now(), layout{}, kind, part)
			if err != nil {
				return err
			}
			if len(tally.Problems) > 0 {
				first := tally.Problems[0]
				return fmt.Errorf("account %q: %s %s", records[first.Row].AccountID, first.Column, first.Reason)
			}
		}
		return nil
	})
}

func (r Record) row() accountRow {
	row := accountRow{
		Person:  person{r.Name, r.Kind, r.ContactName, r.BirthDate, r.Last4, r.PostalCode, r.State, r.TimeZone},
		DueDate: r.DueDate, InvoiceNumber: r.InvoiceNumber, Description: r.Description,
		Phones: strings.Fields(r.Phone), Emails: strings.Fields(strings.ToLower(r.Email)),
	}
	for i, given := range []bool{r.VoiceConsent, r.SMSConsent, r.EmailConsent} {
		if given {
			row.Consent[i] = yes
		}
	}
	return row
}

// Records returns an account and its borrower's others as they now stand, or none if there is no such account.
func (s *Service) Records(ctx context.Context, accountID string) ([]Record, error) {
	return store.Get(ctx, s.DB, func(tx *store.Tx) ([]Record, error) {
		account, err := tx.Account(accountID)
		if errors.Is(err, store.ErrNotFound) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return RecordsOf(tx, account.BorrowerID)
	})
}

// RecordsOf returns a borrower's accounts as they now stand.
func RecordsOf(tx *store.Tx, borrowerID string) ([]Record, error) {
	b, err := tx.Borrower(borrowerID)
	if err != nil {
		return nil, err
	}
	shared := Record{
		Name: b.Name, ContactName: b.ContactName, BirthDate: b.Secrets.BirthDate, Last4: b.Secrets.Last4,
		PostalCode: b.PostalCode, State: b.State, TimeZone: b.TimeZone,
	}
	if id, joined := strings.CutPrefix(b.ID, customerPrefix); joined {
		shared.CustomerID = id
	}
	if b.Business {
		shared.Kind = business
	}
	for _, value := range slices.Backward(b.Addresses) { // so that the first of each kind is kept
		address, err := tx.Address(value)
		if err != nil {
			return nil, err
		}
		if store.IsEmail(value) {
			shared.Email, shared.EmailConsent = value, slices.Contains(address.Consented, policy.Email)
			continue
		}
		shared.Phone = value
		shared.VoiceConsent, shared.SMSConsent = slices.Contains(address.Consented, policy.Voice), slices.Contains(address.Consented, policy.SMS)
	}
	accounts, err := tx.AccountsOf(b.ID)
	records := make([]Record, len(accounts))
	for i, a := range accounts {
		r := shared
		r.AccountID, r.Balance, r.Currency = a.ID, a.Balance.Decimal(), a.Balance.Currency
		r.DueDate, r.InvoiceNumber, r.Description = a.DueDate, a.InvoiceNumber, a.Description
		records[i] = r
	}
	return records, err
}
