// Package cases is the matters that need a person: who has each, the alert for a crisis, and text threads taken over from the agent.
package cases

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/collect/desk"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Service is the use cases of cases. The actor is the context's.
type Service struct {
	DB      *store.DB
	Policy  *policy.Policy
	Contact *contact.Service
	// AlertTo is the phone numbers and email addresses that are told of a crisis, and ConsoleURL where they are sent to look.
	AlertTo    []string
	ConsoleURL string
	Now        func() time.Time
}

// Query asks for a page of cases.
type Query struct {
	View string `query:"view" enum:"open,mine,unowned,closed" default:"open"`
	Kind string `query:"kind"`
	desk.Paging
}

// List returns open cases with crises first and then the oldest, or closed ones with the latest first.
func (s *Service) List(ctx context.Context, q Query) (desk.Page[desk.Case], error) {
	search := store.CaseSearch{Closed: q.View == "closed", Unowned: q.View == "unowned", Kind: q.Kind, After: q.After, Limit: q.Size() + 1}
	if q.View == "mine" {
		search.Owner = access.Actor(ctx).String()
	}
	rows, err := store.Get(ctx, s.DB, func(tx *store.Tx) ([]store.CaseFile, error) { return tx.SearchCases(search) })
	cases := make([]desk.Case, len(rows))
	for i, row := range rows {
		cases[i] = desk.CaseOf(row)
	}
	return desk.PageOf(cases, q.Size(), func(c desk.Case) string { return c.ID }), err
}

// Counts returns how many cases of each kind are open, crises first.
func (s *Service) Counts(ctx context.Context) ([]store.CaseLoad, error) {
	return store.Get(ctx, s.DB, (*store.Tx).CountCases)
}

// Case returns one case.
func (s *Service) Case(ctx context.Context, id string) (desk.Case, error) {
	row, err := store.Get(ctx, s.DB, func(tx *store.Tx) (store.CaseFile, error) { return find(tx, id) })
	return desk.CaseOf(row), err
}

func find(tx *store.Tx, id string) (store.CaseFile, error) {
	row, err := tx.CaseFile(id)
	if err != nil {
		return row, fmt.Errorf("case %q: %w", id, err)
	}
	return row, nil
}

const errClosed = payments.Rejection("the case is already closed")

// Assignment gives a case an owner.
type Assignment struct {
	Owner string `json:"owner" doc:"A user's name, or empty for nobody"`
}

// Assign gives an open case to a user, or to nobody.
func (s *Service) Assign(ctx context.Context, id string, a Assignment) error {
	owner := strings.ToLower(strings.TrimSpace(a.Owner))
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		if _, err := find(tx, id); err != nil {
			return err
		}
		if _, err := tx.Member(string(access.User), owner); owner != "" && errors.Is(err, store.ErrNotFound) {
			return payments.Rejection("there is no such user")
		}
		open, err := tx.AssignCase(id, owner)
		if err == nil && !open {
			return errClosed
		}
		return err
	})
}

// Resolution is how a case ended.
type Resolution struct {
	Resolution string `json:"resolution"`
}

// Close closes a case. Any hold stays until it is lifted.
func (s *Service) Close(ctx context.Context, id string, r Resolution) error {
	resolution, err := desk.Explanation("what was done", r.Resolution)
	if err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		c, err := find(tx, id)
		if err != nil {
			return err
		}
		if c.Kind == string(policy.HoldPaymentUnknown) && c.ClosedAt.IsZero() {
			return payments.Rejection("this case closes when you settle the charge, on the account's page")
		}
		if open, err := tx.CloseCase(id, access.Actor(ctx).String(), resolution, s.Now()); err != nil {
			return err
		} else if !open {
			return errClosed
		}
		return tx.Log(store.Event{At: s.Now(), Kind: "case_closed", BorrowerID: c.BorrowerID, AccountID: c.AccountID, Detail: c.Kind})
	})
}
