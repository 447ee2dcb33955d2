// Package payments makes payment links, takes payments, and keeps promises and plans.
package payments

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Service is the use cases of payment.
type Service struct {
	DB     *store.DB
	Policy *policy.Policy
	// Source names the processor in the ledger.
	Source string
	// One of Cards and Checkouts takes the payments.
	Cards     CardProcessor
	Checkouts CheckoutProcessor
	// CommissionPercent is the share of each checkout that the processor passes to the operator.
	CommissionPercent float64
	Now               func() time.Time
	Logger            *slog.Logger

	presses singleflight.Group
}

const day = 24 * time.Hour

// bill is a link with its account, read under the borrower's lock.
type bill struct {
	store.Link
	account store.Account
}

// lockLink returns a link and its account as they are once the borrower's lock is held.
func lockLink(tx *store.Tx, id string) (b bill, err error) {
	if b.Link, err = tx.Link(id); err != nil {
		return b, err
	}
	if b.account, err = tx.LockAccount(b.AccountID); err != nil {
		return b, err
	}
	b.Link, err = tx.Link(id)
	return b, err
}

func lockToken(tx *store.Tx, token string) (bill, error) {
	link, err := tx.LinkByToken(token)
	if err != nil {
		return bill{}, err
	}
	return lockLink(tx, link.ID)
}

func (s *Service) posting(b bill, kind store.PostingKind, reference string, amount policy.Money) store.Posting {
	return store.Posting{Source: s.Source, Reference: reference, Kind: kind, AccountID: b.AccountID, Channel: b.Channel, Amount: amount, At: s.Now()}
}

// credit books what was paid through a link, and queues its one receipt. It
// reports false, and does nothing, if the reference is already booked.
func (s *Service) credit(tx *store.Tx, b bill, reference string, paid policy.Money) (bool, error) {
	if booked, err := tx.Post(s.posting(b, store.Payment, reference, paid)); err != nil || !booked {
		return false, err
	}
	if err := s.forgive(tx, b, paid); err != nil {
		return false, err
	}
	if err := s.referOverpayment(tx, b, paid); err != nil {
		return false, err
	}
	b.Status, b.Reference, b.Amount = store.LinkPaid, reference, paid
	return true, errors.Join(
		tx.UpdateLink(b.Link, s.Now()),
		tx.MarkConversationPaid(b.ConversationID),
		s.log(tx, b, "payment_received"),
		s.notify(tx, b, "text_receipt", store.Vars{"amount": paid.String(), "reference": reference}),
		s.retireLinks(tx, b.AccountID, func(l store.Link) bool { return l.Reminder }),
		s.review(tx, b.AccountID),
	)
}

// forgive writes off the rest of a settlement that was paid in full.
func (s *Service) forgive(tx *store.Tx, b bill, paid policy.Money) error {
	rest := min(b.ForgivesMinor, b.account.Balance.Minor-paid.Minor)
	if rest <= 0 || paid.Minor < b.Amount.Minor {
		return nil
	}
	forgiven := s.posting(b, store.WriteOff, b.ID, policy.Money{Minor: rest, Currency: paid.Currency})
	forgiven.Source = "settlement"
	_, err := tx.Post(forgiven)
	return err
}

func (s *Service) referOverpayment(tx *store.Tx, b bill, paid policy.Money) error {
	excess := policy.Money{Minor: paid.Minor - b.account.Balance.Minor, Currency: paid.Currency}
	if excess.Minor <= 0 || s.inAdvance(b.account) {
		return nil
	}
	return s.openCase(tx, b, "overpayment", fmt.Sprintf("A payment of %s leaves the account overpaid by %s.", paid, excess))
}

// inAdvance reports that an account owes nothing, and may be paid all the same.
func (s *Service) inAdvance(a store.Account) bool {
	return a.Balance.Minor <= 0 && s.Policy.OffersFor(a.ID).PayZeroBalance
}

// markUnknown blocks further payment on the account until staff have found out what happened.
func (s *Service) markUnknown(tx *store.Tx, b bill, note string) error {
	s.Logger.Error("a charge's outcome is unknown", "link", b.ID)
	b.Status = store.LinkUnknown
	return errors.Join(
		tx.UpdateLink(b.Link, s.Now()),
		s.hold(tx, b, policy.HoldPaymentUnknown),
		s.openCase(tx, b, string(policy.HoldPaymentUnknown), note),
		s.log(tx, b, "payment_unknown"),
	)
}

func (s *Service) hold(tx *store.Tx, b bill, kind policy.Hold) error {
	return tx.PlaceHold(store.Hold{BorrowerID: b.account.BorrowerID, AccountID: b.account.ID, Kind: kind, PlacedAt: s.Now()})
}

func (s *Service) openCase(tx *store.Tx, b bill, kind, note string) error {
	return tx.OpenCase(store.Case{
		Kind: kind, BorrowerID: b.account.BorrowerID, AccountID: b.account.ID, ConversationID: b.ConversationID,
		Party: b.Address, Note: note, OpenedAt: s.Now(),
	})
}

// notify tells the borrower what has become of something that they did.
func (s *Service) notify(tx *store.Tx, b bill, notice string, vars store.Vars) error {
	return contact.Queue(tx, store.Attempt{
		Purpose: policy.Receipt, Address: b.Address, Notice: notice, Vars: vars,
		BorrowerID: b.account.BorrowerID, AccountID: b.account.ID, ConversationID: b.ConversationID,
	}, s.Now())
}

func (s *Service) log(tx *store.Tx, b bill, kind string) error {
	return tx.Log(store.Event{
		At: s.Now(), Kind: kind, BorrowerID: b.account.BorrowerID, AccountID: b.account.ID,
		ConversationID: b.ConversationID, Channel: b.Channel, Amount: b.Amount,
	})
}
