package desk

import (
	"context"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/store"
)

// Search asks for a page of accounts.
type Search struct {
	Text   string `query:"q" maxLength:"100" doc:"Part of a name, account ID, invoice number, phone number or email address"`
	Filter string `query:"filter" enum:"owing,overdue,settled,held,arranged,opted_out"`
	Order  string `query:"order" enum:"balance,due" doc:"Largest balance or earliest due date first. The default is by ID"`
	Paging
}

// Accounts returns a page of accounts.
func (s *Service) Accounts(ctx context.Context, q Search) (Page[book.Summary], error) {
	search := store.AccountSearch{Text: strings.TrimSpace(q.Text), Filter: q.Filter, Today: s.today(0), Order: q.Order, Limit: q.Size() + 1}
	var err error
	if search.After, err = readCursor(q.After); err != nil {
		return Page[book.Summary]{}, err
	}
	if len([]rune(search.Text)) > 100 {
		return Page[book.Summary]{}, rejectf("a search has at most 100 characters")
	}
	found, err := store.Get(ctx, s.DB, func(tx *store.Tx) ([]store.Account, error) { return tx.SearchAccounts(search) })
	rows := PageOf(found, q.Size(), cursorOf)
	page := Page[book.Summary]{Items: make([]book.Summary, len(rows.Items)), Next: rows.Next}
	for i := 0; i < len(rows.Items) && err == nil; i++ {
		page.Items[i], err = s.Book.Summary(ctx, rows.Items[i].ID)
	}
	return page, err
}

// cursorOf holds what an account was sorted by, so that a payment between two pages skips nobody.
func cursorOf(a store.Account) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d %s %s", a.Balance.Minor, a.DueDate, a.ID))
}

func readCursor(cursor string) (a store.Account, err error) {
	if cursor == "" {
		return a, nil
	}
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	parts := strings.SplitN(string(text), " ", 3)
	if err != nil || len(parts) != 3 {
		return a, ErrBadCursor
	}
	if a.Balance.Minor, err = strconv.ParseInt(parts[0], 10, 64); err != nil {
		return a, ErrBadCursor
	}
	a.DueDate, a.ID = parts[1], parts[2]
	return a, nil
}
