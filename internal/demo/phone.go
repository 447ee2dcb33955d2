package demo

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/conversation"
	"github.com/settleline/settleline/internal/replay"
	"github.com/settleline/settleline/internal/sandbox/billing"
	"github.com/settleline/settleline/internal/sandbox/phone"
	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// servePhone starts the browser phone and returns its address.
func (s *stage) servePhone(ctx context.Context) (string, error) {
	borrowers, err := s.borrowers(ctx)
	if err != nil {
		return "", err
	}
	mux := http.NewServeMux()
	mux.Handle("/", phone.New(phone.Config{
		Twilio: s.twilio, Business: s.core.BusinessName, Borrowers: borrowers,
		TestCard: []phone.Fact{
			{Label: "Number", Value: billing.TestCard}, {Label: "Expiry", Value: testExpiry},
			{Label: "Code", Value: testCode}, {Label: "Declined", Value: billing.DeclinedCard},
		},
		CallMe: s.reach(policy.Voice), TextMe: s.reach(policy.SMS), Transcript: s.transcript, Balance: s.balance,
		SkipWeek: func() (string, error) { return s.skip(ctx, 7) },
	}))
	mux.Handle(replay.Route, replay.Handler(s.core, s.twilio))
	s.serve(ctx, s.phone, mux)
	return urlOf(s.phone.Addr()) + "/", nil
}

// borrowers returns everyone with a phone, starting with those who owe dollars.
func (s *stage) borrowers(ctx context.Context) ([]phone.Borrower, error) {
	var first, rest []phone.Borrower
	listed := map[string]bool{"": true}
	for _, r := range s.accounts {
		if listed[r.Phone] {
			continue
		}
		listed[r.Phone] = true
		account, err := s.core.Book.Summary(ctx, r.AccountID)
		if err != nil {
			return nil, err
		}
		b := phone.Borrower{Name: r.Name, Phone: r.Phone, AccountID: r.AccountID, Balance: account.Balance().String(), Answers: s.answers(r)}
		if account.BalanceMinor > 0 && account.Currency == "USD" {
			first = append(first, b)
		} else {
			rest = append(rest, b)
		}
	}
	return append(first, rest...), nil
}

func (s *stage) answers(r book.Record) []phone.Fact {
	born := ""
	if day, err := time.Parse(time.DateOnly, r.BirthDate); err == nil {
		born = day.Format("January 2, 2006")
	}
	return slices.DeleteFunc([]phone.Fact{
		{Label: "Contact", Value: r.ContactName},
		{Label: s.core.Rules.Region(r.Currency).PostalName, Value: r.PostalCode},
		{Label: "Born", Value: born},
		{Label: "Last four", Value: r.Last4},
		{Label: "Invoice", Value: r.InvoiceNumber},
	}, func(f phone.Fact) bool { return f.Value == "" })
}

// balance returns what is owed on each of a borrower's accounts.
func (s *stage) balance(ctx context.Context, b phone.Borrower) (string, error) {
	var amounts []string
	for _, r := range s.accounts {
		if r.Phone != b.Phone {
			continue
		}
		account, err := s.core.Book.Summary(ctx, r.AccountID)
		if err != nil {
			return "", err
		}
		amounts = append(amounts, account.Balance().String())
	}
	return strings.Join(amounts, " and "), nil
}

func (s *stage) reach(channel policy.Channel) func(context.Context, phone.Borrower) error {
	return func(ctx context.Context, b phone.Borrower) error {
		_, err := s.core.Contact.Reach(ctx, b.AccountID, channel)
		return err
	}
}

// transcript returns a call as it is stored, so with the caller's digits masked.
func (s *stage) transcript(ctx context.Context, callSID string) ([]phone.Line, error) {
	turns, err := store.Get(ctx, s.core.DB, func(tx *store.Tx) ([]store.Turn, error) { return tx.Turns(callSID) })
	if err != nil {
		return nil, err
	}
	var lines []phone.Line
	for _, turn := range turns {
		reply, err := conversation.ReplyOf(turn)
		if err != nil {
			return nil, err
		}
		if turn.Kind == string(dialog.Keys) {
			turn.Said = "Keypad: " + cmp.Or(turn.Said, "#")
		}
		lines = append(lines, phone.Line{From: twilio.Borrower, Text: turn.Said}, phone.Line{From: twilio.Agent, Text: reply.Text()})
	}
	return slices.DeleteFunc(lines, func(l phone.Line) bool { return l.Text == "" }), nil
}
