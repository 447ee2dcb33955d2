// Package book loads the accounts that are to be collected, and reports on them.
package book

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Service is the use cases of the book.
type Service struct {
	DB     *store.DB
	Policy *policy.Policy
	Now    func() time.Time
}

// Summary is an account as the accounts command and the API show it.
type Summary struct {
	AccountID    string           `json:"account_id"`
	Name         string           `json:"name"`
	Phones       []string         `json:"phones"`
	BalanceMinor int64            `json:"balance_minor"`
	Currency     string           `json:"currency"`
	DueDate      string           `json:"due_date"`
	Holds        []policy.Hold    `json:"holds"`
	OptOuts      []policy.Channel `json:"opt_outs"`
}

// Balance returns what is owed.
func (s Summary) Balance() policy.Money {
	return policy.Money{Minor: s.BalanceMinor, Currency: s.Currency}
}

// Summary returns one account.
func (s *Service) Summary(ctx context.Context, id string) (Summary, error) {
	return store.Get(ctx, s.DB, func(tx *store.Tx) (Summary, error) {
		account, err := tx.Account(id)
		if err != nil {
			return Summary{}, fmt.Errorf("account %q: %w", id, err)
		}
		return summarize(tx, account)
	})
}

// EachSummary calls fn with every account, in order of ID.
func (s *Service) EachSummary(ctx context.Context, fn func(Summary) error) error {
	const pageSize = 500
	return s.DB.Read(ctx, func(tx *store.Tx) error {
		for after := ""; ; {
			page, err := tx.AccountsAfter(after, pageSize)
			if err != nil || len(page) == 0 {
				return err
			}
			for _, account := range page {
				summary, err := summarize(tx, account)
				if err != nil {
					return err
				}
				if err := fn(summary); err != nil {
					return err
				}
				after = account.ID
			}
		}
	})
}

func summarize(tx *store.Tx, account store.Account) (Summary, error) {
	borrower, err := tx.Borrower(account.BorrowerID)
	if err != nil {
		return Summary{}, err
	}
	holds, err := tx.Holds(borrower.ID)
	if err != nil {
		return Summary{}, err
	}
	summary := Summary{
		AccountID: account.ID, Name: borrower.Name, Phones: append([]string{}, borrower.Phones()...),
		BalanceMinor: account.Balance.Minor, Currency: account.Balance.Currency, DueDate: account.DueDate,
		Holds: holds.On(account.ID), OptOuts: []policy.Channel{},
	}
	for _, value := range borrower.Addresses {
		address, err := tx.Address(value)
		if err != nil {
			return Summary{}, err
		}
		summary.OptOuts = append(summary.OptOuts, address.OptedOut...)
	}
	slices.Sort(summary.OptOuts)
	summary.OptOuts = slices.Compact(summary.OptOuts)
	return summary, nil
}
