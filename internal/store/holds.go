package store

import (
	"slices"
	"time"

	"github.com/settleline/settleline/policy"
)

// Hold stops the chasing of one account, or of all a borrower's if AccountID is empty.
type Hold struct {
	ID, BorrowerID, AccountID string
	Kind                      policy.Hold
	PlacedAt                  time.Time
}

// Holds are the holds in force on one borrower.
type Holds []Hold

// On returns the kinds of hold that bind an account.
func (holds Holds) On(accountID string) []policy.Hold {
	kinds := []policy.Hold{}
	for _, h := range holds {
		if (h.AccountID == "" || h.AccountID == accountID) && !slices.Contains(kinds, h.Kind) {
			kinds = append(kinds, h.Kind)
		}
	}
	return kinds
}

// Holds returns the holds in force on a borrower, oldest first.
func (tx *Tx) Holds(borrowerID string) (Holds, error) {
	return all(tx, func(h *Hold) []any { return []any{&h.ID, &h.BorrowerID, &h.AccountID, &h.Kind, &h.PlacedAt} },
		`SELECT id, borrower_id, account_id, kind, placed_at FROM holds WHERE borrower_id = $1 AND lifted_at = 0 ORDER BY placed_at, kind`, borrowerID)
}

// PlaceHold adds a hold, unless the same one is in force.
func (tx *Tx) PlaceHold(h Hold) error {
	holds, err := tx.Holds(h.BorrowerID)
	if err != nil || slices.ContainsFunc(holds, func(o Hold) bool { return o.Kind == h.Kind && o.AccountID == h.AccountID }) {
		return err
	}
	return tx.exec(`INSERT INTO holds (id, borrower_id, account_id, kind, placed_at) VALUES ($1, $2, $3, $4, $5)`,
		NewID(), h.BorrowerID, h.AccountID, h.Kind, h.PlacedAt)
}

// LiftHold ends a hold.
func (tx *Tx) LiftHold(id string, now time.Time) error {
	return tx.exec(`UPDATE holds SET lifted_at = $2 WHERE id = $1 AND lifted_at = 0`, id, now)
}
