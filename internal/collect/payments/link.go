package payments

import (
	"slices"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/jobs"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// LinkRequest is a payment that a borrower has agreed to.
type LinkRequest struct {
	AccountID, ConversationID string
	// Channel is where it was agreed, and Address where the link goes.
	Channel policy.Channel
	Address string
	Amount  policy.Money
	Settles bool
}

// IssueLink makes a link in place of the account's live ones, and queues its
// message. The caller holds the borrower's lock, and has put the amount to policy.
func (s *Service) IssueLink(tx *store.Tx, r LinkRequest) error {
	account, err := tx.Account(r.AccountID)
	if err != nil {
		return err
	}
	if err := s.retireLinks(tx, r.AccountID, func(store.Link) bool { return true }); err != nil {
		return err
	}
	link := s.newLink(r)
	if r.Settles {
		link.ForgivesMinor = account.Balance.Minor - r.Amount.Minor
	}
	if err := tx.AddLink(link); err != nil {
		return err
	}
	return contact.Queue(tx, store.Attempt{
		Purpose: policy.RequestedLink, Address: r.Address, Notice: "text_link", Vars: store.Vars{"amount": r.Amount.String()}, LinkID: link.ID,
		BorrowerID: account.BorrowerID, AccountID: account.ID, ConversationID: r.ConversationID,
	}, s.Now())
}

func (s *Service) newLink(r LinkRequest) store.Link {
	now := s.Now()
	return store.Link{
		ID: store.NewID(), AccountID: r.AccountID, ConversationID: r.ConversationID, Channel: r.Channel, Address: r.Address,
		Amount: r.Amount, Status: store.LinkLive, CreatedAt: now, UpdatedAt: now, ExpiresAt: now.Add(s.Policy.Links.Life),
	}
}

// retireLinks retires the chosen ones of an account's live links.
func (s *Service) retireLinks(tx *store.Tx, accountID string, chosen func(store.Link) bool) error {
	links, err := tx.Links(accountID)
	for i := 0; i < len(links) && err == nil; i++ {
		if links[i].Status == store.LinkLive && chosen(links[i]) {
			err = s.retire(tx, links[i])
		}
	}
	return err
}

// retire ends a link. If its checkout is open, a sweep is asked to expire that at once.
func (s *Service) retire(tx *store.Tx, link store.Link) error {
	link.Status = store.LinkRetired
	if err := tx.UpdateLink(link, s.Now()); err != nil {
		return err
	}
	checkouts, err := tx.UnfinishedCheckouts(link.AccountID)
	if err != nil || !slices.ContainsFunc(checkouts, func(c store.Checkout) bool { return c.LinkID == link.ID }) {
		return err
	}
	return tx.Enqueue(jobs.Sweep{})
}

// release lets a link be paid again after a charge that took nothing, unless one made meanwhile has replaced it.
func (s *Service) release(tx *store.Tx, link store.Link) error {
	links, err := tx.Links(link.AccountID)
	if err != nil {
		return err
	}
	newer := links[1+slices.IndexFunc(links, func(l store.Link) bool { return l.ID == link.ID }):]
	if slices.ContainsFunc(newer, func(l store.Link) bool { return link.Reminder || !l.Reminder }) {
		return s.retire(tx, link)
	}
	link.Status = store.LinkLive
	return tx.UpdateLink(link, s.Now())
}

func (s *Service) asksTooMuch(link store.Link, account store.Account) bool {
	return link.Amount.Minor > account.Balance.Minor && !s.inAdvance(account)
}

// review brings an account's links and agreements into line with its ledger. The caller holds the borrower's lock.
func (s *Service) review(tx *store.Tx, accountID string) error {
	account, err := tx.Account(accountID)
	if err != nil {
		return err
	}
	if err := s.retireLinks(tx, accountID, func(l store.Link) bool { return s.asksTooMuch(l, account) }); err != nil {
		return err
	}
	return s.reviewAgreements(tx, account)
}

// Unsettled reports whether money may be on its way through any of the links.
func Unsettled(links []store.Link) bool {
	return slices.ContainsFunc(links, func(l store.Link) bool { return l.Status == store.LinkCharging || l.Status == store.LinkUnknown })
}
