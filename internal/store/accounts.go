package store

import (
	"strings"
	"time"

	"github.com/settleline/settleline/policy"
)

// Account is one debt. Only the ledger changes its balance.
type Account struct {
	ID, BorrowerID string
	Balance        policy.Money
	// DueDate is YYYY-MM-DD, or empty.
	DueDate       string
	InvoiceNumber string
	Description   string
	CreatedAt     time.Time
}

const selectAccounts = `SELECT id, borrower_id, balance_minor, currency, due_date, invoice_number, description, created_at FROM accounts `

func accountFields(a *Account) []any {
	return []any{&a.ID, &a.BorrowerID, &a.Balance.Minor, &a.Balance.Currency, &a.DueDate, &a.InvoiceNumber, &a.Description, &a.CreatedAt}
}

// PutAccount adds an account with nothing owed, or replaces its details.
func (tx *Tx) PutAccount(a Account) error {
	return tx.exec(`INSERT INTO accounts (id, reference, digits, borrower_id, currency, due_date, invoice_number, description, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (id) DO UPDATE SET borrower_id = excluded.borrower_id, due_date = excluded.due_date,
			invoice_number = excluded.invoice_number, description = excluded.description`,
		a.ID, policy.Reference(a.ID), Digits(a.ID), a.BorrowerID, a.Balance.Currency, a.DueDate, a.InvoiceNumber, a.Description, a.CreatedAt)
}

// Digits returns an ID's digits alone, which is all of it that a keypad can enter.
func Digits(id string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, id)
}

// Account returns one account.
func (tx *Tx) Account(id string) (Account, error) {
	return one(tx, accountFields, selectAccounts+`WHERE id = $1`, id)
}

// LockAccount returns an account once its borrower's lock is held.
func (tx *Tx) LockAccount(id string) (Account, error) {
	a, err := tx.Account(id)
	if err != nil || tx.db.pool == nil {
		return a, err
	}
	if err := tx.Lock(a.BorrowerID); err != nil {
		return a, err
	}
	return tx.Account(id)
}

// AccountsOf returns a borrower's accounts, in order of ID.
func (tx *Tx) AccountsOf(borrowerID string) ([]Account, error) {
	return all(tx, accountFields, selectAccounts+`WHERE borrower_id = $1 ORDER BY id`, borrowerID)
}

// AccountsAfter returns a page of accounts, in order of ID.
func (tx *Tx) AccountsAfter(id string, limit int) ([]Account, error) {
	return all(tx, accountFields, selectAccounts+`WHERE id > $1 ORDER BY id LIMIT $2`, id, limit)
}

// AccountByReference returns the one account with a policy.Reference, or else the one with those digits.
func (tx *Tx) AccountByReference(reference string) (Account, error) {
	found, err := all(tx, accountFields, selectAccounts+`WHERE reference = $1 LIMIT 2`, reference)
	if err == nil && len(found) == 0 && reference != "" {
		found, err = all(tx, accountFields, selectAccounts+`WHERE digits = $1 LIMIT 2`, reference)
	}
	if err != nil {
		return Account{}, err
	}
	if len(found) != 1 {
		return Account{}, ErrNotFound
	}
	return found[0], nil
}
