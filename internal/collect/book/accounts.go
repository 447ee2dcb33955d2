package book

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// accounts imports accounts and their borrowers.
type accounts struct {
	policy *policy.Policy
	// currency and kind are for the rows that give none.
	currency, kind string
	balances       balanceRule
	// stated is the consent that a statement gives, and source is recorded with every consent.
	stated [3]answer
	source string
	began  time.Time

	// The rest is gathered while the file is checked. seen is keyed by
	// policy.Reference, and identified counts the rows whose ID could be read.
	zones      cell.Zones
	seen       map[string]firstSight
	identified int
	customers  map[string]customer
	prospects  map[string]prospect
	// answers are by address, in the order of channels.
	answers map[string][3]answer
	// news is nil until loadConsents has recorded the answers, and then has the addresses that they changed.
	news map[string]bool
}

func (j *job) importAccounts(ctx context.Context, name string) error {
	a, err := j.newAccounts(name)
	if err != nil {
		return err
	}
	entries, err := check(ctx, j, a)
	countProspects(a.prospects, &j.report)
	if err != nil {
		return err
	}
	absent, err := j.absentAccounts(ctx, a)
	if err != nil {
		return err
	}
	a.seen, a.customers, a.prospects = nil, nil, nil
	if !j.DryRun {
		if err := j.loadConsents(ctx, a); err != nil {
			return fmt.Errorf("stopped while recording consent; %s: %w", runAgain, err)
		}
		if err := load(ctx, j, a, entries); err != nil {
			return err
		}
	}
	if j.Snapshot && a.identified < j.report.Rows {
		j.report.Notices = append(j.report.Notices, Notice{Kind: NothingClosed, Text: "no account is closed, because a skipped row's ID could not be read"})
	}
	return j.closeAccounts(ctx, absent)
}

func (j *job) newAccounts(name string) (*accounts, error) {
	a := &accounts{
		policy: j.Policy, currency: cmp.Or(strings.ToUpper(j.Currency), j.Policy.Region("").Currency),
		balances: balanceRule{snapshot: j.Snapshot, caughtUp: j.CaughtUp}, source: importSource + ": " + name, began: j.Now(),
		zones: cell.Zones{}, seen: map[string]firstSight{}, customers: map[string]customer{},
		answers: map[string][3]answer{}, prospects: map[string]prospect{},
	}
	if j.Business || namesCompanies(j.file.layout) || j.Policy.Profile == policy.BusinessInvoices {
		a.kind = business
	}
	if j.Consent == "" {
		return a, nil
	}
	if slices.ContainsFunc(consentColumns[:], j.file.has) {
		return nil, errors.New("--consent is for a file with no consent columns, and this one has its own")
	}
	a.source += ": " + j.Consent
	for i, channel := range channels {
		if len(j.ConsentFor) == 0 || slices.Contains(j.ConsentFor, channel) {
			a.stated[i] = stated
		}
	}
	return a, nil
}

// accountBatch is a batch with the borrowers, consents and payments that its rows touch.
type accountBatch struct {
	*batch
	*accounts
	borrowers map[string]store.Borrower
	// edited lists the borrowers to write, and dropped the addresses that their rows no longer give.
	edited  []string
	dropped map[string][]string
	// permissions is nil if loadConsents has left these rows nothing to record.
	permissions *permissions
	collected   map[string][]store.Movement
}

func (a *accounts) Plan(b *batch, entries []entry[accountRow]) error {
	ab := &accountBatch{batch: b, accounts: a, dropped: map[string][]string{}, collected: map[string][]store.Movement{}}
	if err := ab.read(entries); err != nil {
		return err
	}
	for _, e := range entries {
		if ab.admit(e) {
			ab.put(e)
		}
	}
	if err := ab.dropAddresses(); err != nil {
		return err
	}
	for _, id := range ab.edited {
		b.load.Borrowers = append(b.load.Borrowers, ab.borrowers[id])
	}
	if ab.permissions != nil {
		b.load.Permissions, b.load.Withdrawn = ab.permissions.changes()
	}
	return nil
}

func (b *accountBatch) read(entries []entry[accountRow]) (err error) {
	if b.borrowers, err = b.tx.BorrowersByID(borrowerIDs(entries)); err != nil {
		return err
	}
	var addresses, existing []string
	for _, borrower := range b.borrowers {
		addresses = append(addresses, borrower.Addresses...)
	}
	for _, e := range entries {
		addresses = append(append(addresses, e.Value.Phones...), e.Value.Emails...)
		if b.onFile[e.AccountID] != nil {
			existing = append(existing, e.AccountID)
		}
	}
	if b.news == nil || slices.ContainsFunc(entries, refusesForOthers) {
		if b.permissions, err = readPermissions(b.tx, addresses); err != nil {
			return err
		}
	}
	movements, err := b.tx.OwnMovements(existing)
	for _, m := range movements {
		b.collected[m.AccountID] = append(b.collected[m.AccountID], m)
	}
	return cmp.Or(err, b.readHolds())
}

// admit rejects a row that would mix up two people. Moving an account would leave its holds and history behind.
func (b *accountBatch) admit(e entry[accountRow]) bool {
	onFile := b.onFile[e.AccountID]
	borrower, known := b.borrowers[e.BorrowerID]
	if onFile != nil && onFile.BorrowerID != e.BorrowerID {
		b.rejectCell(e.Row, "customer_id", "is not the customer that this account has in the book, and an account cannot be moved; restore it, or leave it empty")
	} else if column := personOf(borrower).disagreement(e.Value.Person); onFile == nil && known && column != "" {
		b.rejectCell(e.Row, column, "disagrees with the customer in the book who has this customer_id; make them agree, or use another customer_id")
	} else {
		return true
	}
	return false
}

func (b *accountBatch) put(e entry[accountRow]) {
	account, existed := b.onFile[e.AccountID]
	if !existed {
		account = b.open(e)
	}
	before, row := *account, e.Value
	account.DueDate = cmp.Or(row.DueDate, account.DueDate)
	account.InvoiceNumber = cmp.Or(row.InvoiceNumber, account.InvoiceNumber)
	account.Description = cmp.Or(row.Description, account.Description)
	if existed {
		b.balances.reconcile(b.batch, e, account, b.collected[account.ID])
	}
	borrowerChanged, consentChanged, held := b.putBorrower(account, row), b.putConsent(account, row), b.putHolds(e)
	if !existed || *account != before {
		b.load.Listings = append(b.load.Listings, *account)
	}
	switch {
	case !existed:
		b.Added++
	case *account != before || borrowerChanged || consentChanged || held:
		b.Updated++
	default:
		b.Unchanged++
	}
	if b.checking {
		b.prospects[account.BorrowerID] = b.prospects[account.BorrowerID].with(b, account)
	}
}

func (b *accountBatch) open(e entry[accountRow]) *store.Listing {
	account := &store.Listing{
		Account: store.Account{ID: e.AccountID, BorrowerID: e.BorrowerID, Balance: e.Amount, CreatedAt: b.now},
		Listed:  e.Amount.Minor, Accepted: e.Amount.Minor,
	}
	b.onFile[account.ID] = account
	b.adjust(account, store.SourceOpening, account.ID, e.Amount.Minor)
	return account
}
