package store

import (
	"time"

	"github.com/settleline/settleline/policy"
)

// Agreement is a promise or a plan.
type Agreement struct {
	ID, AccountID string
	Kind          AgreementKind
	Status        AgreementStatus
	// Address is where its reminders go.
	Address string
	// Balance is what was owed when it was made, and PaidBefore what had been paid by then.
	Balance     policy.Money
	PaidBefore  int64
	MadeAt      time.Time
	Instalments []policy.Instalment
	// RemindedFor is the due time of the last instalment that had its reminder.
	RemindedFor time.Time
}

// AgreementKind tells a promise from a plan.
type AgreementKind string

// The kinds of agreement.
const (
	Promise AgreementKind = "promise"
	Plan    AgreementKind = "plan"
)

// AgreementStatus is how an agreement stands.
type AgreementStatus string

// A current agreement is replaced by a newer one, or ends as the ledger shows.
const (
	Current  AgreementStatus = "current"
	Replaced AgreementStatus = "replaced"
	Kept     AgreementStatus = "kept"
	PartKept AgreementStatus = "part_kept"
	Broken   AgreementStatus = "broken"
)

// AddAgreement adds an agreement and its instalments.
func (tx *Tx) AddAgreement(a Agreement) error {
	err := tx.exec(`INSERT INTO agreements (id, account_id, kind, status, address, balance_minor, paid_before, made_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`, a.ID, a.AccountID, a.Kind, a.Status, a.Address, a.Balance.Minor, a.PaidBefore, a.MadeAt)
	for _, i := range a.Instalments {
		if err != nil {
			break
		}
		err = tx.exec(`INSERT INTO instalments (agreement_id, due_at, due_date, amount_minor) VALUES ($1, $2, $3, $4)`,
			a.ID, i.Due, i.Due.Format(time.DateOnly), i.Amount.Minor)
	}
	return err
}

// SetAgreementStatus moves an agreement on.
func (tx *Tx) SetAgreementStatus(id string, status AgreementStatus) error {
	return tx.exec(`UPDATE agreements SET status = $2 WHERE id = $1`, id, status)
}

// JudgeAgreement records an agreement's status and last reminder, the balance
// at which they were decided, and when they must next be looked at.
func (tx *Tx) JudgeAgreement(a Agreement, balance policy.Money, reviewAt time.Time) error {
	return tx.exec(`UPDATE agreements SET status = $2, reminded_for = $3, judged_minor = $4, review_at = $5 WHERE id = $1`,
		a.ID, a.Status, a.RemindedFor, balance.Minor, reviewAt)
}

// AccountsToJudge returns the accounts whose balance has moved under an agreement, or whose agreement is due for review.
func (tx *Tx) AccountsToJudge(now time.Time) ([]string, error) {
	return all(tx, column[string], `SELECT DISTINCT a.id FROM agreements g JOIN accounts a ON a.id = g.account_id
		WHERE g.status IN ('current', 'kept') AND (g.judged_minor <> a.balance_minor OR g.status = 'current' AND g.review_at <= $1)`, now)
}

// Agreements returns an account's agreements, oldest first. An instalment's Due
// is the start of the borrower's day, in a zone that shows that day's date.
func (tx *Tx) Agreements(accountID string) ([]Agreement, error) {
	agreements, err := all(tx, func(a *Agreement) []any {
		return []any{&a.ID, &a.AccountID, &a.Kind, &a.Status, &a.Address, &a.Balance.Minor, &a.Balance.Currency, &a.PaidBefore, &a.MadeAt, &a.RemindedFor}
	}, `SELECT g.id, g.account_id, g.kind, g.status, g.address, g.balance_minor, a.currency, g.paid_before, g.made_at, g.reminded_for
		FROM agreements g JOIN accounts a ON a.id = g.account_id WHERE g.account_id = $1 ORDER BY g.position`, accountID)
	for i := 0; i < len(agreements) && err == nil; i++ {
		agreements[i].Instalments, err = tx.instalments(agreements[i])
	}
	return agreements, err
}

func (tx *Tx) instalments(a Agreement) ([]policy.Instalment, error) {
	type row struct {
		at    time.Time
		date  string
		minor int64
	}
	rows, err := all(tx, func(r *row) []any { return []any{&r.at, &r.date, &r.minor} },
		`SELECT due_at, due_date, amount_minor FROM instalments WHERE agreement_id = $1 ORDER BY due_date`, a.ID)
	if err != nil {
		return nil, err
	}
	instalments := make([]policy.Instalment, len(rows))
	for i, r := range rows {
		date, err := time.Parse(time.DateOnly, r.date)
		if err != nil {
			return nil, err
		}
		zone := time.FixedZone("", int(date.Sub(r.at).Seconds()))
		instalments[i] = policy.Instalment{Due: r.at.In(zone), Amount: policy.Money{Minor: r.minor, Currency: a.Balance.Currency}}
	}
	return instalments, nil
}
