package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/desk"
	"github.com/settleline/settleline/internal/insight"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

func (c *Console) readRoutes() {
	read(c, endpoint{"get-today", "/today", access.Viewer, "The day's money, calls, promises and faults"}, c.today)
	read(c, endpoint{"list-accounts", "/accounts", access.Viewer, "Search the accounts"}, c.Desk.Accounts)
	readOne(c, endpoint{"get-account", "/accounts/{id}", access.Viewer, "An account"}, c.Desk.Book.Summary)
	readOne(c, endpoint{"get-file", "/accounts/{id}/file", access.Viewer, "An account with its ledger, terms, consent and conversations"}, c.Desk.File)
	read(c, endpoint{"list-conversations", "/conversations", access.Viewer, "Conversations, the last active first"}, c.Desk.Conversations)
	readOne(c, endpoint{"get-conversation", "/conversations/{id}", access.Viewer, "A conversation with its transcript"}, c.Desk.Conversation)
	read(c, endpoint{"list-cases", "/cases", access.Viewer, "Cases, crises first"}, c.Cases.List)
	readOne(c, endpoint{"get-case", "/cases/{id}", access.Viewer, "A case"}, c.Cases.Case)
	read(c, endpoint{"get-results", "/results", access.Viewer, "Results by week"}, c.Results.Weekly)
	read(c, endpoint{"get-insight", "/insight", access.Viewer, "The latest analysis"}, c.findings)
	read(c, endpoint{"list-members", "/access", access.Admin, "Users and tokens"}, c.members)
	read(c, endpoint{"list-actions", "/audit", access.Admin, "Who did what, newest first"}, c.audit)
	serve(c, c.operation(http.MethodPost, endpoint{"preview", "/outreach/preview", access.Viewer, "Who would be contacted, and why the rest would not"}),
		func(ctx context.Context, in body[desk.Selection]) (desk.Preview, error) {
			return c.Desk.Preview(ctx, in.Body)
		})
}

func (c *Console) pageRoutes() {
	page(c, "/{$}", access.Viewer, screen{"today", "Today", "today", live}, fromQuery(c.today))
	page(c, "/accounts", access.Viewer, screen{"accounts", "Accounts", "accounts", still}, fromQuery(c.Desk.Accounts))
	page(c, "/accounts/{id}", access.Viewer, screen{"account", "Account", "accounts", live}, fromPath(c.account))
	page(c, "/accounts/{id}/details", access.Collector, screen{"account-form", "Edit account", "accounts", still}, fromPath(c.details))
	page(c, "/new-account", access.Collector, screen{"account-form", "Add an account", "accounts", still}, blank[desk.NewAccount])
	page(c, "/outreach/preview", access.Viewer, screen{"preview", "Preview", "accounts", still}, c.preview)
	page(c, "/conversations", access.Viewer, screen{"conversations", "Conversations", "conversations", live}, fromQuery(c.Desk.Conversations))
	page(c, "/conversations/{id}", access.Viewer, screen{"conversation", "Conversation", "conversations", live}, fromPath(c.Desk.Conversation))
	page(c, "/cases", access.Viewer, screen{"cases", "Cases", "cases", live}, fromQuery(c.Cases.List))
	page(c, "/cases/{id}", access.Viewer, screen{"case", "Case", "cases", live}, fromPath(c.oneCase))
	page(c, "/results", access.Viewer, screen{"results", "Results", "results", still}, fromQuery(c.Results.Weekly))
	page(c, "/insight", access.Viewer, screen{"insight", "Insight", "insight", still}, c.latestInsight)
	page(c, "/password", access.Viewer, screen{"password", "Change your password", "", still}, blank[none])
	page(c, "/exports", access.Admin, screen{"exports", "Exports", "exports", still}, blank[none])
	page(c, "/access", access.Admin, screen{"access", "Access", "access", still}, fromQuery(c.members))
	page(c, "/audit", access.Admin, screen{"audit", "Audit", "audit", still}, fromQuery(c.audit))
	c.handle("GET /", access.Viewer, func(http.ResponseWriter, *http.Request) error {
		return newProblem(http.StatusNotFound, "there is no such page")
	})
}

func fromQuery[Query, T any](load func(context.Context, Query) (T, error)) func(*http.Request) (T, error) {
	return func(r *http.Request) (data T, err error) {
		query, err := decode[Query](queryFields, r.URL.Query())
		if err != nil {
			return data, err
		}
		return load(r.Context(), query)
	}
}

func fromPath[T any](load func(context.Context, string) (T, error)) func(*http.Request) (T, error) {
	return func(r *http.Request) (T, error) { return load(r.Context(), r.PathValue("id")) }
}

func blank[T any](*http.Request) (data T, err error) { return data, nil }

func (c *Console) today(ctx context.Context, _ none) (desk.Today, error) { return c.Desk.Today(ctx) }

type accountPage struct {
	desk.File
	RetainUntil time.Time
	StaffHolds  []policy.Hold
}

func (c *Console) account(ctx context.Context, id string) (p accountPage, err error) {
	if p.File, err = c.Desk.File(ctx, id); err == nil {
		p.RetainUntil, err = c.Records.RetainUntil(ctx, id)
	}
	p.StaffHolds = desk.StaffHolds()
	return p, err
}

func (c *Console) details(ctx context.Context, id string) (desk.NewAccount, error) {
	details, err := c.Desk.Details(ctx, id)
	return desk.NewAccount{AccountID: id, Details: details}, err
}

func (c *Console) preview(r *http.Request) (desk.Preview, error) {
	chosen, err := decode[desk.Selection](bodyFields, r.URL.Query())
	if err != nil {
		return desk.Preview{}, err
	}
	return c.Desk.Preview(r.Context(), chosen)
}

type casePage struct {
	desk.Case
	Turns []desk.Turn
	Holds []policy.Hold
	Users []access.Member
}

func (c *Console) oneCase(ctx context.Context, id string) (p casePage, err error) {
	if p.Case, err = c.Cases.Case(ctx, id); err != nil {
		return p, err
	}
	conversation, conversationErr := c.Desk.Conversation(ctx, p.ConversationID)
	account, accountErr := c.Desk.Book.Summary(ctx, p.AccountID)
	p.Turns, p.Holds = conversation.Turns, account.Holds
	p.Users, err = c.Access.Members(ctx, access.User)
	return p, errors.Join(unlessAbsent(conversationErr), unlessAbsent(accountErr), err)
}

func unlessAbsent(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

func (c *Console) audit(ctx context.Context, p desk.Paging) (page desk.Page[access.Action], err error) {
	var before int64
	if p.After != "" {
		if before, err = strconv.ParseInt(p.After, 10, 64); err != nil {
			return page, desk.ErrBadCursor
		}
	}
	actions, err := c.Access.Actions(ctx, before, p.Size()+1)
	return desk.PageOf(actions, p.Size(), func(a access.Action) string { return strconv.FormatInt(a.ID, 10) }), err
}

func (c *Console) latestInsight(r *http.Request) (insight.Results, error) {
	results, err := c.Insight.Latest(r.Context())
	return results, unlessAbsent(err)
}

type findings struct {
	Label     string    `json:"label"`
	Synthetic bool      `json:"synthetic"`
	Sections  []section `json:"sections"`
}

type section struct {
	Title    string     `json:"title"`
	Sentence string     `json:"sentence"`
	Columns  []string   `json:"columns"`
	Rows     [][]string `json:"rows"`
}

func (c *Console) findings(ctx context.Context, _ none) (findings, error) {
	results, err := c.Insight.Latest(ctx)
	if err != nil {
		return findings{}, fmt.Errorf("the latest analysis: %w", err)
	}
	f := findings{Label: results.Summary.Label(), Synthetic: results.Summary.Synthetic}
	for _, s := range results.Sections {
		f.Sections = append(f.Sections, section{s.Title, s.Sentence, s.Table.Columns, s.Table.Rows})
	}
	return f, nil
}
