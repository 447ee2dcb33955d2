// Package ledger reads the ledger: it proves that it balances, exports it, and
// sums it by day and channel. It never adds one currency to another.
package ledger

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Service is the use cases of the ledger.
type Service struct {
	DB *store.DB
	// Zone is where the business's days begin and end.
	Zone *time.Location
}

// Micros is an amount in millionths of a currency's unit.
type Micros int64

// String returns major units with two decimals, or as many more as are needed.
func (m Micros) String() string {
	sign := ""
	if m < 0 {
		sign, m = "-", -m
	}
	digits := fmt.Sprintf("%06d", int64(m%1e6))
	return fmt.Sprintf("%s%d.%s%s", sign, int64(m/1e6), digits[:2], strings.TrimRight(digits[2:], "0"))
}

// Audit is the result of a check. The ledger balances if it has no faults.
type Audit struct {
	Postings int64
	Faults   []string
}

// Check tests every posting, every balance and every paid link, on one snapshot.
func (s *Service) Check(ctx context.Context) (Audit, error) {
	return store.Get(ctx, s.DB, func(tx *store.Tx) (a Audit, err error) {
		a.Postings, err = tx.CountPostings()
		checks := []func() ([]string, error){
			describe(tx.UnbalancedPostings, func(id int64) string { return fmt.Sprintf("posting %d is not one debit and an equal credit", id) }),
			describe(tx.MisplacedPostings, func(id int64) string { return fmt.Sprintf("posting %d has no account in its currency", id) }),
			describe(tx.UnbookedLinks, func(id string) string { return fmt.Sprintf("link %s is marked as paid, but has no payment", id) }),
			describe(tx.Drifts, func(d store.Drift) string {
				summed := policy.Money{Minor: d.LedgerMinor, Currency: d.Balance.Currency}
				return fmt.Sprintf("account %q has a balance of %s, but its entries come to %s", d.AccountID, d.Balance, summed)
			}),
		}
		for i := 0; i < len(checks) && err == nil; i++ {
			var faults []string
			faults, err = checks[i]()
			a.Faults = append(a.Faults, faults...)
		}
		return a, err
	})
}

func describe[T any](find func() ([]T, error), word func(T) string) func() ([]string, error) {
	return func() ([]string, error) {
		found, err := find()
		faults := make([]string, len(found))
		for i, fault := range found {
			faults[i] = word(fault)
		}
		return faults, err
	}
}
