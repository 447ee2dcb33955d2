package payments

import (
	"errors"
	"time"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

// reviewAgreements judges an account's agreements by the ledger, and sends the reminders that are due.
func (s *Service) reviewAgreements(tx *store.Tx, account store.Account) error {
	agreements, paid, err := agreementsAndPaid(tx, account.ID)
	if err != nil || len(agreements) == 0 {
		return err
	}
	if links, err := tx.Links(account.ID); err != nil || Unsettled(links) {
		return err // nothing is decided while money may be on its way
	}
	for i := 0; i < len(agreements) && err == nil; i++ {
		switch a := agreements[i]; {
		case a.Status == store.Current, a.Status == store.Kept && i == len(agreements)-1: // its payment may have been taken back
			err = s.judge(tx, account, a, paid)
		case a.Status == store.Kept:
			err = tx.JudgeAgreement(a, account.Balance, time.Time{})
		}
	}
	return err
}

func (s *Service) judge(tx *store.Tx, account store.Account, a store.Agreement, paid int64) (err error) {
	before, next := a.Status, nextInstalment(a, paid)
	var reviewAt time.Time
	if a.Status = s.verdict(account, a, next, paid); a.Status == store.Current {
		if reviewAt, err = s.remindIfDue(tx, account, &a, *next); err != nil {
			return err
		}
	}
	if err := tx.JudgeAgreement(a, account.Balance, reviewAt); err != nil || a.Status == before {
		return err
	}
	return tx.Log(store.Event{At: s.Now(), Kind: string(a.Kind) + "_" + string(a.Status), BorrowerID: account.BorrowerID, AccountID: account.ID})
}

func (s *Service) verdict(account store.Account, a store.Agreement, next *policy.Instalment, paid int64) store.AgreementStatus {
	switch {
	case next == nil:
		return store.Kept
	case account.Balance.Minor <= 0:
		return store.Replaced // by a settlement, a credit or a write-off
	case s.Now().Before(s.graceEnds(account.ID, *next)):
		return store.Current
	case paid > a.PaidBefore:
		return store.PartKept
	}
	return store.Broken
}

func (s *Service) graceEnds(accountID string, i policy.Instalment) time.Time {
	return i.Due.AddDate(0, 0, 1+s.Policy.OffersFor(accountID).GraceDays)
}

// remindIfDue sends an instalment's one reminder from the day before it is
// due, and returns when the agreement must next be looked at.
func (s *Service) remindIfDue(tx *store.Tx, account store.Account, a *store.Agreement, next policy.Instalment) (time.Time, error) {
	now, remindAt, graceEnds := s.Now(), next.Due.Add(-day), s.graceEnds(account.ID, next)
	switch {
	case !next.Due.After(a.MadeAt), !next.Due.After(a.RemindedFor), !now.Before(next.Due.Add(day)):
		return graceEnds, nil
	case now.Before(remindAt):
		return remindAt, nil
	}
	a.RemindedFor = next.Due
	next.Amount.Minor = min(next.Amount.Minor, account.Balance.Minor)
	holds, err := tx.Holds(account.BorrowerID)
	tooSmall := next.Amount.Minor < int64(s.Policy.OffersFor(account.ID).MinPayment)
	if err != nil || a.Address == "" || tooSmall || s.Policy.BarsPayment(holds.On(account.ID)) {
		return graceEnds, err
	}
	return graceEnds, s.remind(tx, account, a.Address, next)
}

// remind sends a fresh link that lasts through the grace period. A link that the borrower asked for stays live beside it.
func (s *Service) remind(tx *store.Tx, account store.Account, address string, due policy.Instalment) error {
	if err := s.retireLinks(tx, account.ID, func(l store.Link) bool { return l.Reminder }); err != nil {
		return err
	}
	link := s.newLink(LinkRequest{AccountID: account.ID, Channel: policy.SMS, Address: address, Amount: due.Amount})
	if link.Reminder = true; store.IsEmail(address) {
		link.Channel = policy.Email
	}
	if graceEnds := s.graceEnds(account.ID, due); graceEnds.After(link.ExpiresAt) {
		link.ExpiresAt = graceEnds
	}
	return errors.Join(tx.AddLink(link), contact.Queue(tx, store.Attempt{
		Purpose: policy.Outreach, Address: address, Notice: "text_reminder", LinkID: link.ID,
		Vars:       store.Vars{"amount": due.Amount.String(), "date": wording.Day(due.Due, s.Now())},
		BorrowerID: account.BorrowerID, AccountID: account.ID,
	}, s.Now()))
}
