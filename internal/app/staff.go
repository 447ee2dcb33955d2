package app

import (
	"cmp"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/cases"
	"github.com/settleline/settleline/internal/collect/desk"
	"github.com/settleline/settleline/internal/collect/records"
	"github.com/settleline/settleline/internal/collect/results"
	"github.com/settleline/settleline/internal/console"
	"github.com/settleline/settleline/internal/insight"
	"github.com/settleline/settleline/internal/outreach"
)

func (s *Server) staffRoutes() http.Handler {
	r := chi.NewRouter()
	s.healthRoutes(r)
	staff := s.Console()
	r.Handle("/metrics", staff.RequireToken(s.metrics))
	r.Handle("/*", staff)
	return r
}

// Access returns who may use the console and the API.
func (c *Core) Access() *access.Service { return &access.Service{DB: c.DB, Now: c.Now} }

// Console builds the staff pages and the API. Its RequireToken guards any other handler.
func (c *Core) Console() *console.Console {
	const regulationF = 3 // years
	work := &desk.Service{DB: c.DB, Policy: c.Rules, Book: c.Book, Contact: c.Contact, Payments: c.Payments, Planner: c.Planner, Ledger: c.Ledger, Now: c.Now}
	return console.New(console.Config{
		Business: c.BusinessName, URL: c.StaffURL, Access: c.Access(), Desk: work, Cases: c.cases(),
		Results: &results.Service{Ledger: c.Ledger, Now: c.Now},
		Records: &records.Service{Desk: work, RetentionYears: cmp.Or(int(c.RetentionYears), regulationF)},
		Insight: insight.Service{DB: c.DB, Now: c.Now}, Logger: c.Logger,
	})
}

func (c *Core) cases() *cases.Service {
	return &cases.Service{DB: c.DB, Policy: c.Rules, Contact: c.Contact, AlertTo: c.AlertTo, ConsoleURL: cmp.Or(c.StaffURL, "http://"+c.StaffAddr), Now: c.Now}
}

func (c *Core) staffSweeps() []outreach.Sweep { return []outreach.Sweep{c.cases().Alert} }
