package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Terms are the limits on what may be agreed about an account, by the agent and by staff alike. An absent one is not on offer.
type Terms struct {
	LeastPayment    policy.Money `json:"least_payment,omitzero"`
	LeastSettlement policy.Money `json:"least_settlement,omitzero"`
	PromiseBy       string       `json:"promise_by,omitempty"`
	Plan            []Instalment `json:"plan,omitempty" doc:"The usual plan, if it began today"`
}

// deal is an account as the policy's gates see it.
type deal struct {
	contact.Subject
	payments.Commitments
	offers policy.Offers
	// today is the start of the borrower's day.
	today time.Time
}

func (s *Service) dealOf(tx *store.Tx, subject contact.Subject) (deal, error) {
	commitments, err := s.Payments.Commitments(tx, subject.Debt.ID)
	return deal{subject, commitments, s.Policy.OffersFor(subject.Debt.ID), startOfDay(s.localTime(subject))}, err
}

func startOfDay(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location())
}

func (d deal) promisedSince() time.Time {
	if d.PromisedSince.IsZero() {
		return d.today
	}
	return startOfDay(d.PromisedSince.In(d.today.Location()))
}

func (d deal) plan(wish policy.PlanWish) (policy.Plan, *policy.Refusal) {
	if d.PlanSpent || d.Debt.Balance.Minor <= 0 {
		return policy.Plan{}, &policy.Refusal{Reason: policy.NoPlan}
	}
	return d.offers.Plan(d.Debt.Balance, wish)
}

func (s *Service) terms(tx *store.Tx, subject contact.Subject) (t Terms, err error) {
	d, err := s.dealOf(tx, subject)
	balance := subject.Debt.Balance
	if err != nil || balance.Minor <= 0 || s.Policy.BarsPayment(subject.Holds.On(subject.Debt.ID)) {
		return t, err
	}
	// Each refusal names the next limit up, until an amount passes them all.
	least := policy.Money{Minor: 1, Currency: balance.Currency}
	for r := d.offers.Payment(balance, least); r != nil && r.Limit.Minor > least.Minor; r = d.offers.Payment(balance, least) {
		least = r.Limit
	}
	if least.Minor <= balance.Minor {
		t.LeastPayment = least
	}
	if least := d.offers.LeastSettlement(balance); d.offers.Settlement(balance, least) == nil {
		t.LeastSettlement = least
	}
	if last := d.offers.LastPromiseDay(d.promisedSince()); last.After(d.today) {
		t.PromiseBy = last.Format(time.DateOnly)
	}
	if plan, refusal := d.plan(policy.PlanWish{}); refusal == nil {
		t.Plan = each(plan.Schedule(d.today), instalmentOf)
	}
	return t, nil
}

// LinkOffer is a payment that a borrower has agreed with staff.
type LinkOffer struct {
	Amount  string `json:"amount" doc:"In major units" example:"200.00"`
	Settles bool   `json:"settles,omitempty" doc:"Whether paying it closes the account"`
	To      string `json:"to,omitempty" doc:"One of the borrower's addresses. The default is the first that may be used"`
}

// SendLink sends a payment link.
func (s *Service) SendLink(ctx context.Context, accountID string, o LinkOffer) error {
	return s.agree(ctx, accountID, func(tx *store.Tx, d deal) error {
		amount, err := readAmount(o.Amount, d.Debt.Balance.Currency)
		if err != nil {
			return err
		}
		judge := d.offers.Payment
		if o.Settles {
			judge = d.offers.Settlement
		}
		if refusal := judge(d.Debt.Balance, amount); refusal != nil {
			return refused(amount, refusal)
		}
		to, err := s.destination(tx, d, o.To)
		if err != nil {
			return err
		}
		return s.issueLink(tx, d, to, amount, o.Settles)
	})
}

// PromiseOffer is a payment promised for a day.
type PromiseOffer struct {
	Amount string `json:"amount" doc:"In major units" example:"200.00"`
	Date   string `json:"date" format:"date"`
	To     string `json:"to,omitempty" doc:"Where the confirmation and the reminder go"`
}

// Promise records a promise, and confirms it in writing if there is an address that may be used.
func (s *Service) Promise(ctx context.Context, accountID string, o PromiseOffer) error {
	return s.agree(ctx, accountID, func(tx *store.Tx, d deal) error {
		amount, err := readAmount(o.Amount, d.Debt.Balance.Currency)
		if err != nil {
			return err
		}
		day, err := time.ParseInLocation(time.DateOnly, o.Date, d.today.Location())
		if err != nil || !day.After(d.today) {
			return rejectf("a promise needs a date after today, written as %s", d.today.AddDate(0, 0, 1).Format(time.DateOnly))
		}
		if refusal := d.offers.Promise(d.Debt.Balance, amount, d.promisedSince(), day); refusal != nil {
			return refused(amount, refusal)
		}
		to, err := s.destination(tx, d, o.To)
		if _, blocked := errors.AsType[Blocked](err); err != nil && (!blocked || o.To != "") {
			return err
		}
		return errors.Join(s.Payments.Agree(tx, accountID, store.Promise, to, []policy.Instalment{{Due: day, Amount: amount}}),
			s.log(tx, d.Debt.Account, "promise_agreed", "staff", amount))
	})
}

// PlanOffer is what a borrower asked of a plan. What is left out is the policy's usual.
type PlanOffer struct {
	Count int    `json:"count,omitempty" minimum:"2" doc:"How many payments, today's included"`
	Each  string `json:"each,omitempty" doc:"The size of each later payment, in major units"`
	To    string `json:"to,omitempty" doc:"Where the schedule and the links go"`
}

// Plan records a plan, and sends its schedule and the link for today's payment.
func (s *Service) Plan(ctx context.Context, accountID string, o PlanOffer) error {
	return s.agree(ctx, accountID, func(tx *store.Tx, d deal) (err error) {
		var size policy.Money
		if o.Each != "" && o.Count != 0 {
			return rejectf("give the number of payments or their size, not both")
		} else if o.Each != "" {
			if size, err = readAmount(o.Each, d.Debt.Balance.Currency); err != nil {
				return err
			}
		}
		plan, refusal := d.plan(policy.PlanWish{Count: o.Count, EachMinor: size.Minor})
		if refusal != nil {
			return refused(size, refusal)
		}
		to, err := s.destination(tx, d, o.To)
		if err != nil {
			return err
		}
		if err := s.Payments.Agree(tx, accountID, store.Plan, to, plan.Schedule(d.today)); err != nil {
			return err
		}
		return cmp.Or(s.log(tx, d.Debt.Account, "plan_agreed", "staff", d.Debt.Balance), s.issueLink(tx, d, to, plan.Today, false))
	})
}

// agree runs fn unless a hold bars the account from paying.
func (s *Service) agree(ctx context.Context, accountID string, fn func(*store.Tx, deal) error) error {
	return s.change(ctx, accountID, func(tx *store.Tx, _ store.Account) error {
		subject, err := s.subject(tx, accountID)
		if err != nil {
			return err
		}
		for _, hold := range subject.Holds.On(accountID) {
			if s.Policy.BarsPayment([]policy.Hold{hold}) {
				return rejectf("no payment may be arranged while the account is held for %s", Words(string(hold)))
			}
		}
		d, err := s.dealOf(tx, subject)
		if err != nil {
			return err
		}
		return fn(tx, d)
	})
}

// destination returns the wanted address, or the first, if a link may go to it.
func (s *Service) destination(tx *store.Tx, d deal, wanted string) (string, error) {
	addresses, rules := d.Addresses, []policy.Rule{"address.none"}
	if wanted != "" {
		if addresses = []string{wanted}; !slices.Contains(d.Addresses, wanted) {
			return "", rejectf("that address is not on file; add it to the account first")
		}
	}
	threads, err := tx.ThreadsOf(d.ID)
	if err != nil {
		return "", err
	}
	// Only a borrower who has just been in touch can have asked for it. To anyone else it is outreach.
	send := store.Attempt{Purpose: policy.Outreach, AccountID: d.Debt.ID}
	if slices.ContainsFunc(threads, s.heardToday) {
		send = store.Attempt{Purpose: policy.RequestedLink}
	}
	for _, address := range addresses {
		send.Channel, send.Address = policy.SMS, address
		if rules, err = s.Contact.Blocks(tx, send); err != nil || len(rules) == 0 {
			return address, err
		}
	}
	return "", Blocked{Opening{Blocks: each(rules, blockOf)}}
}

// heardToday leaves out a call with only our own first turn, such as a voicemail.
func (s *Service) heardToday(t store.Thread) bool {
	return s.Now().Sub(t.UpdatedAt) < 24*time.Hour && (t.Channel == policy.SMS || t.Turns > 1)
}

func (s *Service) issueLink(tx *store.Tx, d deal, to string, amount policy.Money, settles bool) error {
	links, err := tx.Links(d.Debt.ID)
	if err != nil {
		return err
	}
	links = slices.DeleteFunc(links, func(l store.Link) bool { return l.Reminder || s.Now().Sub(l.CreatedAt) >= 24*time.Hour })
	if len(links) >= s.Policy.Links.PerDay {
		return rejectf("the account has had its %d links for the day", s.Policy.Links.PerDay)
	}
	request := payments.LinkRequest{AccountID: d.Debt.ID, Channel: policy.Voice, Address: to, Amount: amount, Settles: settles}
	return errors.Join(s.Payments.IssueLink(tx, request), s.log(tx, d.Debt.Account, "link_agreed", "staff", amount))
}

func refused(amount policy.Money, r *policy.Refusal) error {
	return payments.Rejection(refusalWords(amount, r.Reason, r.Limit))
}

// readAmount reads an amount above zero as people type it, such as $1,250.75.
func readAmount(text, currency string) (policy.Money, error) {
	amount, err := (&cell.Amounts{Decimal: '.'}).Read(strings.TrimSpace(text))
	switch {
	case err != nil || amount.Minor <= 0:
		return amount, rejectf("the amount must be above zero, and written like 1250.75")
	case amount.Currency != "" && amount.Currency != currency && (amount.Currency != "$" || !strings.HasSuffix(currency, "D")):
		return amount, rejectf("the account is in %s", currency)
	}
	return policy.Money{Minor: amount.Minor, Currency: currency}, nil
}

// OutsidePayment is a payment that was made elsewhere.
type OutsidePayment struct {
	Amount    string `json:"amount" doc:"In major units" example:"200.00"`
	Reference string `json:"reference" doc:"A cheque's number or a transfer's ID. One that is already booked changes nothing"`
	Date      string `json:"date,omitempty" format:"date" doc:"The default is today"`
}

// RecordPayment books a payment that was made elsewhere.
func (s *Service) RecordPayment(ctx context.Context, accountID string, p OutsidePayment) error {
	a, err := s.adjustment(ctx, accountID, p.Amount, p.Reference)
	if err != nil {
		return err
	}
	if p.Date != "" && p.Date != s.today(0) {
		if a.At, err = time.ParseInLocation(time.DateOnly, p.Date, s.Policy.Staff.Zone.Location); err != nil {
			return rejectf("write the date as %s", s.today(0))
		}
	}
	return s.Payments.RecordPayment(ctx, a)
}

// WriteOff is an amount forgiven.
type WriteOff struct {
	Amount string `json:"amount" doc:"In major units" example:"200.00"`
	Reason string `json:"reason"`
}

// WriteOff forgives some or all of a balance.
func (s *Service) WriteOff(ctx context.Context, accountID string, w WriteOff) error {
	if _, err := Explanation("a reason", w.Reason); err != nil {
		return err
	}
	a, err := s.adjustment(ctx, accountID, w.Amount, store.NewID())
	if err != nil {
		return err
	}
	return s.Payments.WriteOff(ctx, a)
}

func (s *Service) adjustment(ctx context.Context, accountID, amount, reference string) (payments.Adjustment, error) {
	a := payments.Adjustment{AccountID: accountID, Reference: reference}
	account, err := store.Get(ctx, s.DB, func(tx *store.Tx) (store.Account, error) { return tx.Account(accountID) })
	if err != nil {
		return a, fmt.Errorf("account %q: %w", accountID, err)
	}
	a.Amount, err = readAmount(amount, account.Balance.Currency)
	return a, err
}

// Finding is what staff found at the processor about a charge whose outcome was unknown.
type Finding struct {
	LinkID    string `json:"link_id"`
	Paid      bool   `json:"paid"`
	Reference string `json:"reference,omitempty" doc:"The processor's transaction ID, if it was paid"`
}

// Settle records what became of an unknown charge, which lifts its hold and closes its case.
func (s *Service) Settle(ctx context.Context, accountID string, f Finding) error {
	link, err := store.Get(ctx, s.DB, func(tx *store.Tx) (store.Link, error) { return tx.Link(f.LinkID) })
	switch {
	case err != nil || link.AccountID != accountID:
		return fmt.Errorf("link %q: %w", f.LinkID, cmp.Or(err, store.ErrNotFound))
	case f.Paid:
		return s.Payments.SettleAsPaid(ctx, f.LinkID, f.Reference)
	}
	return s.Payments.SettleAsUnpaid(ctx, f.LinkID)
}
