// Package payments makes payment links, takes payments, and keeps promises and plans.
package payments

import (
	"errors"
	"log/slog"
	"time"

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
	Cards  CardProcessor
	Now    func() time.Time
	Logger *slog.Logger
}

// LinkRequest is a payment that a borrower has agreed to.
type LinkRequest struct {
	AccountID, ConversationID string
	// Channel is where it was agreed, and Address where the link goes.
	Channel policy.Channel
	Address string
	Amount  policy.Money
	Settles bool
}

// IssueLink makes an account's one live link and queues its message. The
// caller holds the borrower's lock, and has put the amount to policy.
func (s *Service) IssueLink(tx *store.Tx, r LinkRequest) error {
	account, err := tx.Account(r.AccountID)
	if err != nil {
		return err
	}
	if err := s.retireLinks(tx, r.AccountID); err != nil {
		return err
	}
	now := s.Now()
	link := store.Link{
		ID: store.NewID(), AccountID: r.AccountID, ConversationID: r.ConversationID, Channel: r.Channel, Address: r.Address,
		Amount: r.Amount, Status: store.LinkLive, CreatedAt: now, UpdatedAt: now, ExpiresAt: now.Add(s.Policy.Links.Life),
	}
	if r.Settles {
		link.ForgivesMinor = account.Balance.Minor - r.Amount.Minor
	}
	if err := tx.AddLink(link); err != nil {
		return err
	}
	return contact.Queue(tx, store.Attempt{
		Purpose: policy.RequestedLink, Address: r.Address, Notice: "text_link", Vars: store.Vars{"amount": r.Amount.String()}, LinkID: link.ID,
		BorrowerID: account.BorrowerID, AccountID: account.ID, ConversationID: r.ConversationID,
	}, now)
}

func (s *Service) retireLinks(tx *store.Tx, accountID string) error {
	links, err := tx.Links(accountID)
	for _, link := range links {
		if link.Status == store.LinkLive {
			link.Status = store.LinkRetired
			err = errors.Join(err, tx.UpdateLink(link, s.Now()))
		}
	}
	return err
}

// credit books a link's payment once, forgives the rest of a settlement, and queues the receipt.
func (s *Service) credit(tx *store.Tx, link store.Link, account store.Account, reference string) error {
	now := s.Now()
	payment := store.Posting{
		Source: s.Source, Reference: reference, Kind: store.Payment, AccountID: account.ID, Channel: link.Channel, Amount: link.Amount, At: now,
	}
	if booked, err := tx.Post(payment); err != nil {
		return err
	} else if !booked {
		return s.markUnknown(tx, link, account) // the processor gave an earlier payment's ID
	}
	if rest := min(link.ForgivesMinor, account.Balance.Minor-link.Amount.Minor); rest > 0 {
		forgiven := payment
		forgiven.Source, forgiven.Reference, forgiven.Kind, forgiven.Amount.Minor = "settlement", link.ID, store.WriteOff, rest
		if _, err := tx.Post(forgiven); err != nil {
			return err
		}
	}
	link.Status, link.Reference = store.LinkPaid, reference
	return errors.Join(
		tx.UpdateLink(link, now),
		tx.MarkConversationPaid(link.ConversationID),
		s.log(tx, link, account, "payment_received"),
		s.reviewAgreements(tx, account.ID),
		contact.Queue(tx, store.Attempt{
			Purpose: policy.Receipt, Address: link.Address, Notice: "text_receipt",
			Vars:       store.Vars{"amount": link.Amount.String(), "reference": reference},
			BorrowerID: account.BorrowerID, AccountID: account.ID, ConversationID: link.ConversationID,
		}, now),
	)
}

func (s *Service) log(tx *store.Tx, link store.Link, account store.Account, kind string) error {
	return tx.Log(store.Event{
		At: s.Now(), Kind: kind, BorrowerID: account.BorrowerID, AccountID: account.ID,
		ConversationID: link.ConversationID, Channel: link.Channel, Amount: link.Amount,
	})
}
