package store

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/policy"
)

// Borrower is a person or business with accounts.
type Borrower struct {
	ID, Name    string
	Business    bool
	ContactName string
	Secrets     Secrets
	PostalCode  string
	State       string
	TimeZone    string
	// Addresses are phone numbers in E.164 and email addresses, best first.
	Addresses []string
	Preferences
}

// Secrets are encrypted at rest.
type Secrets struct {
	BirthDate string `json:"dob,omitempty"`
	Last4     string `json:"last4,omitempty"`
}

// Preferences are what a borrower has told the agent. Zero values are unknown.
type Preferences struct {
	PayDay, BestHour int
	BestChannel      policy.Channel
	// CallbackAt is when they asked to be contacted, and CallbackAskedAt when they asked.
	CallbackAt, CallbackAskedAt time.Time
}

// IsEmail tells an email address from a phone number.
func IsEmail(address string) bool { return strings.Contains(address, "@") }

// Phones returns the addresses that are phone numbers.
func (b Borrower) Phones() []string { return slices.DeleteFunc(slices.Clone(b.Addresses), IsEmail) }

// PutBorrower adds a borrower or replaces their details. Preferences are left as they are.
func (tx *Tx) PutBorrower(b Borrower) error { return tx.loadBorrowers(Load{Borrowers: []Borrower{b}}) }

// Borrower returns one borrower.
func (tx *Tx) Borrower(id string) (Borrower, error) {
	var sealed []byte
	b, err := one(tx, func(b *Borrower) []any {
		return []any{&b.ID, &b.Name, &b.Business, &b.ContactName, &sealed, &b.PostalCode, &b.State, &b.TimeZone,
			&b.PayDay, &b.BestHour, &b.BestChannel, &b.CallbackAt, &b.CallbackAskedAt}
	}, `SELECT id, name, business, contact_name, secrets, postal_code, state, time_zone,
			pay_day, best_hour, best_channel, callback_at, callback_asked_at
		FROM borrowers WHERE id = $1`, id)
	if err != nil {
		return b, err
	}
	if err := tx.unseal(id, sealed, &b.Secrets); err != nil {
		return b, err
	}
	b.Addresses, err = all(tx, column[string], `SELECT address FROM addresses WHERE borrower_id = $1 ORDER BY position`, id)
	return b, err
}

func (tx *Tx) unseal(id string, sealed []byte, into *Secrets) error {
	plain, err := tx.db.key.Open(id, sealed)
	if err != nil {
		return fmt.Errorf("decrypting a borrower's secrets: %w", err)
	}
	return json.Unmarshal(plain, into)
}

// BorrowersAt returns the IDs of those who have an address on file.
func (tx *Tx) BorrowersAt(address string) ([]string, error) {
	return all(tx, column[string], `SELECT borrower_id FROM addresses WHERE address = $1 ORDER BY borrower_id`, address)
}

// PutPreferences replaces a borrower's preferences.
func (tx *Tx) PutPreferences(borrowerID string, p Preferences) error {
	return tx.exec(`UPDATE borrowers SET pay_day = $2, best_hour = $3, best_channel = $4, callback_at = $5, callback_asked_at = $6 WHERE id = $1`,
		borrowerID, p.PayDay, p.BestHour, p.BestChannel, p.CallbackAt, p.CallbackAskedAt)
}
