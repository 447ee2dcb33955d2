package book

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/store"
)

// transactions imports money that moved in the business's own system.
type transactions struct {
	// A check books nothing, so it remembers each transaction's row and what each balance would have gained.
	seen  map[string]int
	moved map[string]int64
}

func newTransactions() *transactions {
	return &transactions{seen: map[string]int{}, moved: map[string]int64{}}
}

var postingKinds = map[string]store.PostingKind{
	"payment": store.Payment, "pmt": store.Payment, "receipt": store.Payment,
	"charge": store.Charge, "fee": store.Charge, "invoice": store.Charge, "interest": store.Charge,
	"credit": store.Credit, "creditnote": store.Credit, "creditmemo": store.Credit,
	"reversal": store.Reversal, "returnedpayment": store.Reversal, "chargeback": store.Reversal,
}

func (t *transactions) Parse(r *reading, e *entry[store.Posting], onFile *store.Listing) {
	p := store.Posting{
		Source: store.SourceImport, AccountID: onFile.ID,
		Amount:    r.money(onFile.Balance.Currency),
		Reference: required(r, "reference", cell.Identifier),
		Kind:      required(r, "type", oneOf(postingKinds, "payment, charge, credit or reversal")),
	}
	if day := optional(r, "date", r.dates["date"].Date); !day.IsZero() {
		p.At = day.Add(12 * time.Hour) // noon UTC is on that date in both the US and India
	}
	switch first := t.seen[p.ImportedReference()]; {
	case r.problems != nil:
	case p.Amount.Currency != onFile.Balance.Currency:
		r.fail("amount", fmt.Sprintf("is in %s, but the account is in %s; correct the currency", p.Amount.Currency, onFile.Balance.Currency))
	case p.Amount.Minor <= 0:
		r.fail("amount", "must be above zero; the type says which way the money goes")
	case first != 0:
		r.fail("reference", fmt.Sprintf("repeats row %d; give each transaction its own reference", first))
	default:
		t.seen[p.ImportedReference()] = e.Row
	}
	e.Value, e.Amount = p, moneyOf(onFile, p.Change())
}

func (t *transactions) Plan(b *batch, entries []entry[store.Posting]) error {
	own, err := b.tx.OwnPayments(collect(entries, func(e entry[store.Posting]) string { return e.Value.Reference }))
	if err != nil {
		return err
	}
	booked, err := byReference(b.tx.ImportedMovements(collect(entries, func(e entry[store.Posting]) string { return e.Value.ImportedReference() })))
	if err != nil {
		return err
	}
	moved := t.moved
	if !b.checking {
		moved = map[string]int64{}
	}
	for _, e := range entries {
		ours := slices.IndexFunc(own, func(m store.Movement) bool { return isEcho(e.Value, m) })
		earlier, isBooked := booked[e.Value.ImportedReference()]
		switch {
		case ours >= 0:
			noteOwnPayment(b, e, own[ours])
		case isBooked && earlier.Minor != e.Amount.Minor:
			b.rejectCell(e.Row, "amount", "is not the amount that was imported earlier under this reference; book the difference under a new one")
		case isBooked:
			b.Unchanged++
		default:
			moved[e.AccountID] += e.Amount.Minor
			post(b, e, moved[e.AccountID])
		}
	}
	return nil
}

// isEcho reports whether a row tells of a payment that we booked. A processor's reference is
// unique, but one that staff typed, such as a cheque's number, names only that account's payment.
func isEcho(row store.Posting, own store.Movement) bool {
	byStaff := strings.HasPrefix(own.Source, store.SourceStaff)
	return row.Reference == own.Reference && (!byStaff || row.AccountID == own.AccountID && row.Kind == store.Payment)
}

func byReference(movements []store.Movement, err error) (map[string]store.Movement, error) {
	found := make(map[string]store.Movement, len(movements))
	for _, m := range movements {
		found[m.Reference] = m
	}
	return found, err
}

func noteOwnPayment(b *batch, e entry[store.Posting], ours store.Movement) {
	b.Unchanged++
	account := b.onFile[e.AccountID]
	if ours.AccountID == e.AccountID && ours.Minor == e.Amount.Minor {
		b.notice(e.Row, account, OwnPayment, "is a payment that we took, so nothing is booked")
		return
	}
	b.refer(e.Row, account, OwnPaymentDiffers, fmt.Sprintf("a %s of %s has the reference of a different payment that we took on account %s; nothing is booked",
		e.Value.Kind, e.Value.Amount, ours.AccountID))
}

// post books a transaction. moved is what it and the unwritten ones before it add to the balance.
func post(b *batch, e entry[store.Posting], moved int64) {
	b.Added++
	p, account := e.Value, b.onFile[e.AccountID]
	p.Reference, p.At = p.ImportedReference(), cmp.Or(p.At, b.now)
	b.load.Postings = append(b.load.Postings, p)
	if balance := account.Balance.Minor + moved; balance < 0 && e.Amount.Minor < 0 {
		b.refer(e.Row, account, Overpayment, fmt.Sprintf("a %s of %s leaves it overpaid by %s", p.Kind, p.Amount, moneyOf(account, -balance)))
	}
}
