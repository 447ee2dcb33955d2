package payments

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Rejection is the error for a request from staff that cannot be carried out. It is worded for them.
type Rejection string

func (r Rejection) Error() string { return string(r) }

// Adjustment is a change that staff make to a balance.
type Adjustment struct {
	AccountID string
	// Reference, such as a cheque's number or a form's ID, makes a repeat harmless.
	Reference string
	Amount    policy.Money
	// At defaults to now.
	At time.Time
}

// RecordPayment books a payment that was made elsewhere.
func (s *Service) RecordPayment(ctx context.Context, a Adjustment) error {
	return s.adjust(ctx, store.Payment, a, func(tx *store.Tx, account store.Account) error {
		b := bill{store.Link{Amount: a.Amount}, account}
		return errors.Join(s.referOverpayment(tx, b, a.Amount), s.log(tx, b, "payment_recorded"))
	})
}

// WriteOff forgives some or all of what an account owes.
func (s *Service) WriteOff(ctx context.Context, a Adjustment) error {
	return s.adjust(ctx, store.WriteOff, a, func(tx *store.Tx, account store.Account) error {
		if a.Amount.Minor > account.Balance.Minor {
			return Rejection("only " + account.Balance.String() + " is owed")
		}
		return s.log(tx, bill{store.Link{Amount: a.Amount}, account}, "written_off")
	})
}

// adjust books an adjustment once, and then calls booked with the account as it was before.
func (s *Service) adjust(ctx context.Context, kind store.PostingKind, a Adjustment, booked func(*store.Tx, store.Account) error) error {
	if a.At.IsZero() {
		a.At = s.Now()
	}
	p := store.Posting{Source: store.SourceStaff + a.AccountID, Reference: strings.TrimSpace(a.Reference), Kind: kind, AccountID: a.AccountID, Amount: a.Amount, At: a.At}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		account, err := tx.LockAccount(a.AccountID)
		if err != nil {
			return fmt.Errorf("account %q: %w", a.AccountID, err)
		}
		if err := s.checkAdjustment(p, account); err != nil {
			return err
		}
		if repeat, err := isRepeat(tx, p); err != nil || repeat {
			return err
		}
		if _, err := tx.Post(p); err != nil {
			return err
		}
		if err := booked(tx, account); err != nil {
			return err
		}
		return s.review(tx, account.ID)
	})
}

func (s *Service) checkAdjustment(p store.Posting, account store.Account) error {
	const largestMinor = 999_999_999_999
	switch {
	case p.Amount.Currency != account.Balance.Currency:
		return Rejection("the account is in " + account.Balance.Currency)
	case p.Amount.Minor <= 0 || p.Amount.Minor > largestMinor:
		return Rejection("the amount must be above zero, and under ten billion")
	case p.At.After(s.Now()):
		return Rejection("the date is in the future")
	case p.At.Before(s.Now().AddDate(-20, 0, 0)):
		return Rejection("the date is more than twenty years ago")
	}
	return checkReference(p.Reference)
}

func checkReference(reference string) error {
	if reference == "" || len(reference) > 100 || strings.ContainsFunc(reference, unicode.IsControl) {
		return Rejection("the reference must be one line of 1 to 100 characters")
	}
	return nil
}

// isRepeat reports whether the account already has a posting, from staff, a processor or a file.
func isRepeat(tx *store.Tx, p store.Posting) (bool, error) {
	postings, err := tx.Postings(p.AccountID)
	at := slices.IndexFunc(postings, func(o store.Posting) bool {
		return o.Reference == p.ImportedReference() || o.Reference == p.Reference && o.Source != store.SourceOpening
	})
	if err != nil || at < 0 {
		return false, err
	}
	if earlier := postings[at]; earlier.Kind != p.Kind || earlier.Amount != p.Amount {
		return false, Rejection(fmt.Sprintf("that reference belongs to an earlier %s of %s", earlier.Kind, earlier.Amount))
	}
	return true, nil
}

// UnknownCharges returns the links whose charges may or may not have gone through.
func (s *Service) UnknownCharges(ctx context.Context) ([]store.Link, error) {
	return store.Get(ctx, s.DB, func(tx *store.Tx) ([]store.Link, error) { return tx.LinksIn(store.LinkUnknown, s.Now()) })
}

// SettleAsPaid books an unknown charge under the transaction ID that staff found at the processor, and sends its receipt.
func (s *Service) SettleAsPaid(ctx context.Context, linkID, reference string) error {
	reference = strings.TrimSpace(reference)
	if err := checkReference(reference); err != nil {
		return err
	}
	return s.settle(ctx, linkID, func(tx *store.Tx, b bill) error {
		if earlier, err := tx.OwnPayments([]string{reference}); err != nil {
			return err
		} else if len(earlier) > 0 {
			return Rejection("that transaction ID belongs to a payment that is already booked")
		}
		booked, err := s.credit(tx, b, reference, b.Amount)
		if err == nil && !booked {
			return Rejection("that ID is already in the ledger")
		}
		return err
	})
}

// SettleAsUnpaid records that an unknown charge took nothing, so that its link can be paid again.
func (s *Service) SettleAsUnpaid(ctx context.Context, linkID string) error {
	return s.settle(ctx, linkID, func(tx *store.Tx, b bill) error {
		return errors.Join(s.release(tx, b.Link), s.log(tx, b, "payment_not_taken"), s.review(tx, b.AccountID))
	})
}

// settle lifts an unknown charge's hold, closes its case, and records its outcome.
func (s *Service) settle(ctx context.Context, linkID string, record func(*store.Tx, bill) error) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		b, err := lockLink(tx, linkID)
		if err != nil {
			return err
		}
		if b.Status != store.LinkUnknown {
			return Rejection("that charge is not in doubt")
		}
		if err := tx.ResolveMatter(b.account, policy.HoldPaymentUnknown, s.Now()); err != nil {
			return err
		}
		return record(tx, b)
	})
}
