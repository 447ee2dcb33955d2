// Package desk is the daily work of staff: what they see of the day, of accounts and of
// conversations, and what they do about an account. The actor is the context's.
package desk

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/collect/ledger"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/collect/planner"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Service is the use cases of the desk.
type Service struct {
	DB       *store.DB
	Policy   *policy.Policy
	Book     *book.Service
	Contact  *contact.Service
	Payments *payments.Service
	Planner  *planner.Service
	Ledger   *ledger.Service
	Now      func() time.Time
}

// Page is part of a list.
type Page[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitempty" doc:"Pass this as after to get the next page. It is absent on the last"`
}

// PageOf makes a page from rows that were read with a limit of one more than its size.
func PageOf[T any](items []T, size int, cursor func(T) string) Page[T] {
	if len(items) <= size {
		return Page[T]{Items: append([]T{}, items...)}
	}
	return Page[T]{Items: items[:size], Next: cursor(items[size-1])}
}

// Paging asks for a page.
type Paging struct {
	After string `query:"after" doc:"The next of the page before"`
	Limit int    `query:"limit" minimum:"1" maximum:"200" default:"50"`
}

// Size returns how many items the page is to have.
func (p Paging) Size() int {
	if p.Limit <= 0 {
		return 50
	}
	return min(p.Limit, 200)
}

// ErrBadCursor is the error for a Paging.After that no page gave.
const ErrBadCursor = payments.Rejection("after must be the next of an earlier page")

// Explanation returns what staff wrote to explain an action, or why it will not do.
func Explanation(what, text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" || utf8.RuneCountInString(text) > 500 {
		return "", payments.Rejection("give " + what + ", in at most 500 characters")
	}
	return text, nil
}

func rejectf(format string, args ...any) error {
	return payments.Rejection(fmt.Sprintf(format, args...))
}

// each converts a list. The result is never nil, so that JSON has an array.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// today returns the business's date, some days from now.
func (s *Service) today(plusDays int) string {
	return s.Now().In(s.Policy.Staff.Zone.Location).AddDate(0, 0, plusDays).Format(time.DateOnly)
}

// change runs fn under the lock of an account's borrower.
func (s *Service) change(ctx context.Context, accountID string, fn func(*store.Tx, store.Account) error) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		account, err := tx.LockAccount(accountID)
		if err != nil {
			return fmt.Errorf("account %q: %w", accountID, err)
		}
		return fn(tx, account)
	})
}

func (s *Service) log(tx *store.Tx, a store.Account, kind, detail string, amount policy.Money) error {
	return tx.Log(store.Event{At: s.Now(), Kind: kind, BorrowerID: a.BorrowerID, AccountID: a.ID, Amount: amount, Detail: detail})
}

func (s *Service) subject(tx *store.Tx, accountID string) (contact.Subject, error) {
	return contact.SubjectOf(tx, accountID, contact.Live(s.Now()))
}

// localTime returns the time on a borrower's clock.
func (s *Service) localTime(subject contact.Subject) time.Time {
	return s.Now().In(s.Contact.Zone(s.Contact.Describe(subject)))
}
