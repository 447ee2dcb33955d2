package store

import (
	"errors"
	"time"

	"github.com/settleline/settleline/policy"
)

// Mirror is what the billing API last said of an account.
type Mirror struct {
	AccountID string
	// Answered reports that the API has ever given a balance, and BalanceMinor is its latest.
	Answered     bool
	BalanceMinor int64
	// SeenPosting is the last of our own postings that the API's balance is known to include.
	SeenPosting int64
	AskedAt     time.Time
}

// Mirror returns an account's mirror, which is blank until the API has been asked.
func (tx *Tx) Mirror(accountID string) (Mirror, error) {
	m, err := one(tx, func(m *Mirror) []any {
		return []any{&m.AccountID, &m.Answered, &m.BalanceMinor, &m.SeenPosting, &m.AskedAt}
	}, `SELECT account_id, answered, balance_minor, seen_posting, asked_at FROM mirrors WHERE account_id = $1`, accountID)
	if errors.Is(err, ErrNotFound) {
		return Mirror{AccountID: accountID}, nil
	}
	return m, err
}

// PutMirror adds or replaces a mirror.
func (tx *Tx) PutMirror(m Mirror) error {
	return tx.exec(`INSERT INTO mirrors (account_id, answered, balance_minor, seen_posting, asked_at) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (account_id) DO UPDATE SET answered = excluded.answered, balance_minor = excluded.balance_minor,
			seen_posting = excluded.seen_posting, asked_at = excluded.asked_at`, m.AccountID, m.Answered, m.BalanceMinor, m.SeenPosting, m.AskedAt)
}

// MirrorsHeld returns the accounts under a hold that the API was last asked about by a moment, the longest ago first.
func (tx *Tx) MirrorsHeld(kind policy.Hold, askedBy time.Time) ([]string, error) {
	return all(tx, column[string], `SELECT m.account_id FROM holds h JOIN mirrors m ON m.account_id = h.account_id
		WHERE h.kind = $1 AND h.lifted_at = 0 AND m.asked_at <= $2 ORDER BY m.asked_at`, kind, askedBy)
}

// ResolveMatter lifts one kind of hold from an account, and closes its cases of the same name.
func (tx *Tx) ResolveMatter(a Account, kind policy.Hold, now time.Time) error {
	err := tx.exec(`UPDATE holds SET lifted_at = $4 WHERE borrower_id = $1 AND account_id = $2 AND kind = $3 AND lifted_at = 0`, a.BorrowerID, a.ID, kind, now)
	if err != nil {
		return err
	}
	return tx.exec(`UPDATE cases SET closed_at = $3 WHERE account_id = $1 AND kind = $2 AND closed_at = 0`, a.ID, kind, now)
}
