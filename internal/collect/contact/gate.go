package contact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

const (
	// lookBack is how much history the rules and the planner read.
	lookBack = 61 * 24 * time.Hour
	// clockSkew is how far ahead of ours another node's clock may be, with its contacts still counted.
	clockSkew = time.Minute
)

// Recent returns the period whose contacts count at a moment.
func Recent(now time.Time) store.Period { return store.Period{From: now.Add(-lookBack), Through: now} }

// Live is Recent for a decision that is about to be acted on.
func Live(now time.Time) store.Period { return Recent(now.Add(clockSkew)) }

// Blocks is the gate: it returns every rule that forbids an attempt now.
// Everything that leaves passes it, replies in TwiML included.
func (s *Service) Blocks(tx *store.Tx, a store.Attempt) ([]policy.Rule, error) {
	_, rules, err := s.judge(tx, a)
	return rules, err
}

func (s *Service) judge(tx *store.Tx, a store.Attempt) (policy.Send, []policy.Rule, error) {
	if store.IsEmail(a.Address) {
		a.Channel = policy.Email
	}
	send, err := s.describe(tx, a)
	if err != nil {
		return send, nil, err
	}
	rules := s.Policy.Blocks(send, s.Now())
	if a.Channel == policy.Email && s.Mailer == nil {
		rules = append(rules, "email.not_set_up")
	}
	if a.Purpose != policy.Outreach {
		return send, rules, nil
	}
	switches, err := ReadSwitches(tx)
	if switches.Stopped {
		rules = append(rules, RuleStopped)
	}
	if a.Automatic && !switches.Admits(a.Address, a.Channel) {
		rules = append(rules, "outreach.off")
	}
	return send, rules, err
}

func (s *Service) describe(tx *store.Tx, a store.Attempt) (policy.Send, error) {
	send := policy.Send{Purpose: a.Purpose}
	to, err := tx.Address(a.Address)
	if err == nil && a.Purpose == policy.Outreach {
		var subject Subject
		if subject, err = s.subjectOf(tx, a.AccountID); err != nil {
			return send, err
		}
		// What is only queued does not count here, or two that were queued together would stop each other.
		subject.Contacts = slices.DeleteFunc(subject.Contacts, func(c store.PastContact) bool { return c.Status == store.AttemptQueued })
		if send = s.Describe(subject); isReminder(a) && !store.IsEmail(a.Address) {
			send.Zones = append(send.Zones, policy.Zones("", []string{a.Address})...) // it may not be a number on file
		}
		if i := slices.Index(subject.Addresses, a.Address); i >= 0 {
			to = subject.Reachable[i]
		}
	}
	send.Channel, send.To, send.Agreed = a.Channel, to, isReminder(a)
	return send, err
}

// Subject is one debt, with all that is known of its borrower.
type Subject struct {
	*store.Dossier
	Debt store.Debt
}

// SubjectOf reads an account and its borrower's contacts in a period.
func SubjectOf(tx *store.Tx, accountID string, recent store.Period) (Subject, error) {
	account, err := tx.Account(accountID)
	if err != nil {
		return Subject{}, fmt.Errorf("account %q: %w", accountID, err)
	}
	dossier, err := tx.Dossier(account.BorrowerID, recent)
	if err != nil {
		return Subject{}, err
	}
	at := slices.IndexFunc(dossier.Debts, func(d store.Debt) bool { return d.ID == accountID })
	if at < 0 {
		return Subject{}, fmt.Errorf("account %q has just moved to another borrower", accountID)
	}
	return Subject{dossier, dossier.Debts[at]}, nil
}

func (s *Service) subjectOf(tx *store.Tx, accountID string) (Subject, error) {
	return SubjectOf(tx, accountID, Live(s.Now()))
}

// Describe returns outreach about a debt as the rules see it, with no channel or address yet.
func (s *Service) Describe(subject Subject) policy.Send {
	debt, phones := subject.Debt, subject.Phones()
	send := policy.Send{
		Purpose: policy.Outreach, Account: debt.ID, Balance: debt.Balance, Holds: subject.Holds.On(debt.ID), ValidationSent: debt.ValidationSent,
		Person: policy.Person{
			Business: subject.Business, Phones: phones, Quiet: subject.Quiet, PostalCode: subject.PostalCode,
			CallbackAsked: subject.CallbackAskedAt, CallbackAt: subject.CallbackAt, History: touches(subject.Contacts),
		},
	}
	zones := subject.TimeZone
	if s.Policy.Region(debt.Balance.Currency).Currency == s.Policy.Regions.US.Currency { // GA and TN are in India too
		send.State = cmp.Or(subject.State, cell.StateOfZIP(subject.PostalCode))
		// A zone on file outranks a guess from the ZIP code, and settles which part of a split state it is.
		if inState := cell.StateZones(send.State); zones == "" || subject.State != "" && !slices.Contains(strings.Split(inState, ","), zones) {
			zones += "," + inState
		}
	}
	send.Zones = policy.Zones(zones, phones)
	return send
}

func touches(contacts []store.PastContact) (history []policy.Touch) {
	for _, c := range contacts {
		if c.Status == store.AttemptFailed || c.Status == store.AttemptRefused {
			continue
		}
		touch := policy.Touch{
			At: c.At, Channel: c.Channel, Account: c.AccountID, Outreach: c.Purpose == policy.Outreach,
			Busy: c.Outcome == "busy", Conversation: c.Outcome == "conversation" && c.Channel == policy.Voice,
		}
		if touch.Conversation && !c.Imported {
			touch.Account = "" // the agent goes through all of a borrower's accounts
		}
		history = append(history, touch)
	}
	return history
}

// Route addresses a send on a channel to the first address that the rules allow
// at a moment, or else to the one with the fewest blocks, which it returns too.
func (s *Service) Route(send policy.Send, channel policy.Channel, addresses []policy.Address, at time.Time) (policy.Send, []policy.Rule) {
	send.Channel, send.To = channel, policy.Address{}
	var fewest []policy.Rule
	for _, address := range addresses {
		if store.IsEmail(address.Value) != (channel == policy.Email) {
			continue
		}
		trial := send
		trial.To = address
		if rules := s.Policy.Blocks(trial, at); send.To.Value == "" || len(rules) < len(fewest) {
			send, fewest = trial, rules
		}
	}
	if send.To.Value == "" {
		fewest = s.Policy.Blocks(send, at)
	}
	return send, fewest
}

// LinkEmail returns the first of a borrower's email addresses to which a link may go, or "".
func (s *Service) LinkEmail(tx *store.Tx, borrowerID string) (string, error) {
	borrower, err := tx.Borrower(borrowerID)
	if err != nil {
		return "", err
	}
	for _, address := range borrower.Addresses {
		if !store.IsEmail(address) {
			continue
		}
		if rules, err := s.Blocks(tx, store.Attempt{Purpose: policy.RequestedLink, Address: address}); err != nil || len(rules) == 0 {
			return address, err
		}
	}
	return "", nil
}

// Zone returns the zone in which to read a borrower's clock and calendar.
func (s *Service) Zone(send policy.Send) *time.Location {
	return cmp.Or(cmp.Or(send.Zones...), s.Policy.Region(send.Balance.Currency).Zone.Location)
}
