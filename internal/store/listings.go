package store

import (
	"fmt"
	"time"

	"github.com/settleline/settleline/policy"
)

// Listing is an account with what imports have said of it.
type Listing struct {
	Account
	// Addresses are the borrower's addresses that this account's row gave, joined by spaces.
	Addresses string
	// Listed is the balance in the latest file, and Accepted the latest that the ledger was squared with.
	Listed, Accepted int64
	// SeenPosting is the last of our own postings that the business's figures are known to include.
	SeenPosting  int64
	RecallReason string
}

const selectListings = `SELECT id, borrower_id, balance_minor, currency, due_date, invoice_number, description, created_at,
	listed_addresses, listed_minor, accepted_minor, seen_posting, recall_reason FROM accounts `

func listingFields(l *Listing) []any {
	return append(accountFields(&l.Account), &l.Addresses, &l.Listed, &l.Accepted, &l.SeenPosting, &l.RecallReason)
}

// ListingsByReference returns the accounts that have any of these policy.References.
func (tx *Tx) ListingsByReference(references []string) ([]Listing, error) {
	return allIn(tx, listingFields, selectListings+`WHERE reference IN (...)`, references)
}

// ListingsOf returns the accounts of several borrowers.
func (tx *Tx) ListingsOf(borrowerIDs []string) ([]Listing, error) {
	return allIn(tx, listingFields, selectListings+`WHERE borrower_id IN (...)`, borrowerIDs)
}

// BorrowersByID returns those of the borrowers that exist, without their preferences.
func (tx *Tx) BorrowersByID(ids []string) (map[string]Borrower, error) {
	type sealedBorrower struct {
		Borrower
		sealed []byte
	}
	rows, err := allIn(tx, func(b *sealedBorrower) []any {
		return []any{&b.ID, &b.Name, &b.Business, &b.ContactName, &b.sealed, &b.PostalCode, &b.State, &b.TimeZone}
	}, `SELECT id, name, business, contact_name, secrets, postal_code, state, time_zone FROM borrowers WHERE id IN (...)`, ids)
	if err != nil {
		return nil, err
	}
	found, known := make(map[string]Borrower, len(rows)), make([]string, len(rows))
	for i, row := range rows {
		if err := tx.unseal(row.ID, row.sealed, &row.Secrets); err != nil {
			return nil, err
		}
		found[row.ID], known[i] = row.Borrower, row.ID
	}
	addresses, err := allIn(tx, func(a *placedAddress) []any { return []any{&a.borrowerID, &a.address} },
		`SELECT borrower_id, address FROM addresses WHERE borrower_id IN (...) ORDER BY position`, known)
	for _, a := range addresses {
		b := found[a.borrowerID]
		b.Addresses = append(b.Addresses, a.address)
		found[a.borrowerID] = b
	}
	return found, err
}

type placedAddress struct {
	borrowerID, address string
	position            int
}

// PermissionsOf returns all that is known of several addresses.
func (tx *Tx) PermissionsOf(addresses []string) ([]Permission, error) {
	return allIn(tx, func(p *Permission) []any { return []any{&p.Address, &p.Channel, &p.Standing, &p.Source, &p.At} },
		`SELECT address, channel, standing, source, at FROM permissions WHERE address IN (...)`, addresses)
}

// HoldsOf returns the holds in force on several borrowers.
func (tx *Tx) HoldsOf(borrowerIDs []string) (map[string]Holds, error) {
	holds, err := allIn(tx, func(h *Hold) []any { return []any{&h.ID, &h.BorrowerID, &h.AccountID, &h.Kind, &h.PlacedAt} },
		`SELECT id, borrower_id, account_id, kind, placed_at FROM holds WHERE borrower_id IN (...) AND lifted_at = 0`, borrowerIDs)
	found := map[string]Holds{}
	for _, h := range holds {
		found[h.BorrowerID] = append(found[h.BorrowerID], h)
	}
	return found, err
}

// KnownAttempts returns those of the IDs that belong to an attempt.
func (tx *Tx) KnownAttempts(ids []string) ([]string, error) {
	return allIn(tx, column[string], `SELECT id FROM attempts WHERE id IN (...)`, ids)
}

// The ledger's sources for what the business reports. Every other source is money that we moved.
const (
	SourceOpening  = "opening"
	SourceImport   = "import"
	SourceSnapshot = "snapshot"
	// SourceStaff is followed by the account's ID, because one cheque can pay two.
	SourceStaff = "staff "
)

// Movement is a posting as the change that it made to a balance.
type Movement struct {
	ID                   int64
	AccountID, Reference string
	Minor                int64
	At                   time.Time
	Source               string
}

// ImportedReference is the reference that a posting has in the ledger if it came from a file.
// The file's own is not unique: one cheque can pay two accounts, and its reversal has its number.
func (p Posting) ImportedReference() string {
	return fmt.Sprintf("%s %s on %q", p.Kind, p.Reference, p.AccountID)
}

const (
	selectMovements = `SELECT p.id, p.account_id, p.reference, e.amount, p.at, p.source
		FROM postings p JOIN entries e ON e.posting_id = p.id AND e.book = 'receivable' `
	ownSource = `p.source NOT IN ('` + SourceOpening + `', '` + SourceImport + `', '` + SourceSnapshot + `')`
)

func movementFields(m *Movement) []any {
	return []any{&m.ID, &m.AccountID, &m.Reference, &m.Minor, &m.At, &m.Source}
}

// OwnMovements returns the money that we moved on several accounts, oldest first for each.
func (tx *Tx) OwnMovements(accountIDs []string) ([]Movement, error) {
	return allIn(tx, movementFields, selectMovements+`WHERE p.account_id IN (...) AND `+ownSource+` ORDER BY p.id`, accountIDs)
}

// OwnPayments returns the payments that we took under any of these references.
func (tx *Tx) OwnPayments(references []string) ([]Movement, error) {
	return allIn(tx, movementFields, selectMovements+`WHERE p.reference IN (...) AND p.kind = 'payment' AND `+ownSource, references)
}

// ImportedMovements returns the imported transactions that have any of these references.
func (tx *Tx) ImportedMovements(references []string) ([]Movement, error) {
	return allIn(tx, movementFields, selectMovements+`WHERE p.source = '`+SourceImport+`' AND p.reference IN (...)`, references)
}

// OpenAccountsAfter is AccountsAfter without the closed and the recalled.
func (tx *Tx) OpenAccountsAfter(id string, limit int) ([]Account, error) {
	return all(tx, accountFields, selectAccounts+`WHERE id > $1 AND NOT EXISTS (SELECT 1 FROM holds h
		WHERE h.borrower_id = accounts.borrower_id AND h.account_id = accounts.id AND h.lifted_at = 0 AND h.kind IN ($3, $4))
		ORDER BY id LIMIT $2`, id, limit, policy.HoldClosed, policy.HoldRecalled)
}
