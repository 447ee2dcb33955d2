package store

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/settleline/settleline/policy"
)

// Declined records that the business says it has no consent. It only keeps a
// blanket statement of consent from overriding that.
const Declined Standing = "declined"

// Load is many changes to the book, which Apply makes in a few statements.
type Load struct {
	// Borrowers and Listings are added or replaced. Each may appear once. Only Postings move a balance.
	Borrowers []Borrower
	Listings  []Listing
	// Permissions are added, and Withdrawn ones removed.
	Permissions, Withdrawn []Permission
	Postings               []Posting
	// Holds and Attempts must be new.
	Holds    []Hold
	Attempts []Attempt
	// Cases belong to no conversation. One is skipped if its account has an open case of its kind.
	Cases         []Case
	RecallReasons []RecallReason
}

// RecallReason is why the business took an account back.
type RecallReason struct{ AccountID, Text string }

// Apply makes the changes. The caller holds the borrowers' locks.
func (tx *Tx) Apply(l Load) error {
	for _, step := range []func(Load) error{
		tx.loadBorrowers, tx.loadAccounts, tx.loadPermissions,
		tx.loadHolds, tx.loadRecallReasons, tx.loadAttempts, tx.loadCases,
	} {
		if err := step(l); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) loadBorrowers(l Load) error {
	var addresses []placedAddress
	ids, sealed := make([]string, len(l.Borrowers)), make(map[string][]byte, len(l.Borrowers))
	for i, b := range l.Borrowers {
		secrets, err := json.Marshal(b.Secrets)
		if err != nil {
			return err
		}
		ids[i], sealed[b.ID] = b.ID, tx.db.key.Seal(b.ID, secrets)
		for position, address := range b.Addresses {
			addresses = append(addresses, placedAddress{b.ID, address, position})
		}
	}
	err := execOf(tx, `INSERT INTO borrowers (id, name, business, contact_name, secrets, postal_code, state, time_zone) VALUES (...)
		ON CONFLICT (id) DO UPDATE SET name = excluded.name, business = excluded.business, contact_name = excluded.contact_name,
			secrets = excluded.secrets, postal_code = excluded.postal_code, state = excluded.state, time_zone = excluded.time_zone`,
		l.Borrowers, func(b Borrower) []any {
			return []any{b.ID, b.Name, b.Business, b.ContactName, sealed[b.ID], b.PostalCode, b.State, b.TimeZone}
		})
	if err != nil {
		return err
	}
	return tx.replaceAddresses(ids, addresses)
}

func (tx *Tx) replaceAddresses(borrowerIDs []string, addresses []placedAddress) error {
	former, err := allIn(tx, func(a *placedAddress) []any { return []any{&a.borrowerID, &a.address} },
		`DELETE FROM addresses WHERE borrower_id IN (...) RETURNING borrower_id, address`, borrowerIDs)
	if err != nil {
		return err
	}
	former = slices.DeleteFunc(former, func(old placedAddress) bool {
		return slices.ContainsFunc(addresses, func(a placedAddress) bool { return a.borrowerID == old.borrowerID && a.address == old.address })
	})
	err = execOf(tx, `INSERT INTO former_addresses (borrower_id, address) VALUES (...) ON CONFLICT DO NOTHING`,
		former, func(a placedAddress) []any { return []any{a.borrowerID, a.address} })
	if err != nil {
		return err
	}
	return execOf(tx, `INSERT INTO addresses (borrower_id, address, position) VALUES (...) ON CONFLICT DO NOTHING`,
		addresses, func(a placedAddress) []any { return []any{a.borrowerID, a.address, a.position} })
}

// loadAccounts books the postings, and moves each balance as its listing is written, if it has one.
func (tx *Tx) loadAccounts(l Load) error {
	changes, err := tx.bookPostings(l.Postings)
	if err != nil {
		return err
	}
	err = execOf(tx, `INSERT INTO accounts (id, reference, digits, borrower_id, currency, balance_minor, due_date, invoice_number,
			description, created_at, listed_addresses, listed_minor, accepted_minor, seen_posting) VALUES (...)
		ON CONFLICT (id) DO UPDATE SET balance_minor = accounts.balance_minor + excluded.balance_minor,
			due_date = excluded.due_date, invoice_number = excluded.invoice_number,
			description = excluded.description, listed_addresses = excluded.listed_addresses, listed_minor = excluded.listed_minor,
			accepted_minor = excluded.accepted_minor, seen_posting = excluded.seen_posting`,
		l.Listings, func(a Listing) []any {
			return []any{a.ID, policy.Reference(a.ID), Digits(a.ID), a.BorrowerID, a.Balance.Currency, changes[denominated{a.ID, a.Balance.Currency}],
				a.DueDate, a.InvoiceNumber, a.Description, a.CreatedAt, a.Addresses, a.Listed, a.Accepted, a.SeenPosting}
		})
	if err != nil {
		return err
	}
	for _, a := range l.Listings {
		delete(changes, denominated{a.ID, a.Balance.Currency})
	}
	return tx.moveBalances(changes)
}

func (tx *Tx) loadPermissions(l Load) error {
	err := execOf(tx, `DELETE FROM permissions WHERE (address, channel, standing) IN (SELECT * FROM (VALUES (...)) AS withdrawn)`,
		l.Withdrawn, func(p Permission) []any { return []any{p.Address, string(p.Channel), string(p.Standing)} })
	if err != nil {
		return err
	}
	return execOf(tx, `INSERT INTO permissions (address, channel, standing, source, at) VALUES (...) ON CONFLICT DO NOTHING`,
		l.Permissions, func(p Permission) []any {
			return []any{p.Address, string(p.Channel), string(p.Standing), p.Source, p.At}
		})
}

// bookPostings is Post for many postings at once, but returns what the balances
// must gain. TestApplyBooksAsPostDoes keeps the two alike.
func (tx *Tx) bookPostings(postings []Posting) (map[denominated]int64, error) {
	booked, err := tx.insertPostings(postings)
	if err != nil {
		return nil, err
	}
	type entry struct {
		posting, amount int64
		book            Book
	}
	var entries []entry
	changes := map[denominated]int64{}
	for _, id := range slices.Sorted(maps.Keys(booked)) {
		p := booked[id]
		books := postingBooks[p.Kind]
		entries = append(entries, entry{id, p.Amount.Minor, books.debit}, entry{id, -p.Amount.Minor, books.credit})
		changes[denominated{p.AccountID, p.Amount.Currency}] += p.Change()
	}
	return changes, execOf(tx, `INSERT INTO entries (posting_id, book, amount) VALUES (...)`,
		entries, func(e entry) []any { return []any{e.posting, string(e.book), e.amount} })
}

// Change returns what a posting adds to its account's balance.
func (p Posting) Change() int64 {
	switch books := postingBooks[p.Kind]; Receivable {
	case books.debit:
		return p.Amount.Minor
	case books.credit:
		return -p.Amount.Minor
	}
	return 0
}

// insertPostings returns, by ID, the postings that were not already booked.
func (tx *Tx) insertPostings(postings []Posting) (map[int64]Posting, error) {
	type key struct{ source, reference string }
	type inserted struct {
		id int64
		key
	}
	byKey := make(map[key]Posting, len(postings))
	for _, p := range slices.Backward(postings) { // of two with one key, the first is booked
		if _, known := postingBooks[p.Kind]; !known || p.Amount.Minor <= 0 {
			return nil, fmt.Errorf("cannot post a %s of %s", p.Kind, p.Amount)
		}
		byKey[key{p.Source, p.Reference}] = p
	}
	rows, err := allOf(tx, func(r *inserted) []any { return []any{&r.id, &r.source, &r.reference} },
		`INSERT INTO postings (source, reference, kind, account_id, channel, currency, scale, at) VALUES (...)
		ON CONFLICT (source, reference) DO NOTHING RETURNING id, source, reference`,
		postings, func(p Posting) []any {
			return []any{p.Source, p.Reference, string(p.Kind), p.AccountID, string(p.Channel), p.Amount.Currency, 2, p.At}
		})
	booked := make(map[int64]Posting, len(rows))
	for _, row := range rows {
		booked[row.id] = byKey[row.key]
	}
	return booked, err
}

type denominated struct{ accountID, currency string }

func (tx *Tx) moveBalances(changes map[denominated]int64) error {
	moved, err := allOf(tx, column[string], `UPDATE accounts SET balance_minor = balance_minor + CAST(moved.column3 AS BIGINT)
		FROM (VALUES (...)) AS moved WHERE id = moved.column1 AND currency = moved.column2 RETURNING id`,
		slices.Collect(maps.Keys(changes)), func(a denominated) []any {
			return []any{a.accountID, a.currency, strconv.FormatInt(changes[a], 10)} // PostgreSQL types a bare VALUES as text
		})
	if err == nil && len(moved) != len(changes) {
		err = fmt.Errorf("%d postings name no account in their currency", len(changes)-len(moved))
	}
	return err
}

func (tx *Tx) loadHolds(l Load) error {
	return execOf(tx, `INSERT INTO holds (id, borrower_id, account_id, kind, placed_at) VALUES (...)`,
		l.Holds, func(h Hold) []any { return []any{NewID(), h.BorrowerID, h.AccountID, h.Kind, h.PlacedAt} })
}

func (tx *Tx) loadRecallReasons(l Load) error {
	return execOf(tx, `UPDATE accounts SET recall_reason = given.column2 FROM (VALUES (...)) AS given WHERE id = given.column1`,
		l.RecallReasons, func(r RecallReason) []any { return []any{r.AccountID, r.Text} })
}

func (tx *Tx) loadAttempts(l Load) error {
	return execOf(tx, `INSERT INTO attempts (`+attemptColumns+`) VALUES (...)`, l.Attempts, func(a Attempt) []any {
		return []any{a.ID, a.Purpose, a.Channel, a.Inbound, a.Address, a.BorrowerID, a.AccountID, a.ConversationID,
			a.Notice, a.Vars, a.LinkID, a.Status, a.Outcome, a.Detail, a.ProviderID, a.CreatedAt, a.SentAt}
	})
}

func (tx *Tx) loadCases(l Load) error {
	type matter struct{ accountID, kind string }
	accounts := make([]string, len(l.Cases))
	for i, c := range l.Cases {
		accounts[i] = c.AccountID
	}
	open, err := allIn(tx, func(m *matter) []any { return []any{&m.accountID, &m.kind} },
		`SELECT account_id, kind FROM cases WHERE conversation_id = '' AND account_id IN (...) AND closed_at = 0`, accounts)
	if err != nil {
		return err
	}
	var fresh []Case
	for _, c := range l.Cases {
		if m := (matter{c.AccountID, c.Kind}); !slices.Contains(open, m) {
			open, fresh = append(open, m), append(fresh, c)
		}
	}
	return execOf(tx, `INSERT INTO cases (id, kind, borrower_id, account_id, conversation_id, party, note, opened_at, due_at) VALUES (...)`,
		fresh, func(c Case) []any {
			return []any{NewID(), c.Kind, c.BorrowerID, c.AccountID, "", c.Party, c.Note, c.OpenedAt, c.DueAt}
		})
}
