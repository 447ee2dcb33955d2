// Package console serves the staff pages and the API. Both call the same use cases, and hold no rules.
package console

import (
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"github.com/alexedwards/scs/v2"
	"github.com/danielgtaylor/huma/v2"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/cases"
	"github.com/settleline/settleline/internal/collect/desk"
	"github.com/settleline/settleline/internal/collect/records"
	"github.com/settleline/settleline/internal/collect/results"
	"github.com/settleline/settleline/internal/insight"
)

// Config is the use cases that the console shows.
type Config struct {
	Business string
	// URL is where staff open the console. With https, the session cookie goes over nothing else.
	URL     string
	Access  *access.Service
	Desk    *desk.Service
	Cases   *cases.Service
	Results *results.Service
	Records *records.Service
	Insight insight.Service
	Logger  *slog.Logger
}

// Console is the handler of the staff listener.
type Console struct {
	Config
	handler  http.Handler
	pages    *router
	api      huma.API
	apiMux   *router
	sessions *scs.SessionManager
	// analysing is held while this node runs the analysis.
	analysing sync.Mutex
}

// router is a ServeMux that can list its patterns.
type router struct {
	http.ServeMux
	patterns []string
}

func (r *router) HandleFunc(pattern string, handler func(http.ResponseWriter, *http.Request)) {
	r.patterns = append(r.patterns, pattern)
	r.ServeMux.HandleFunc(pattern, handler)
}

// New builds the console.
func New(cfg Config) *Console {
	c := &Console{Config: cfg, pages: &router{}, apiMux: &router{}, sessions: newSessions(cfg)}
	c.api = newAPI(c.apiMux)
	for _, register := range []func(){c.signInRoutes, c.pageRoutes, c.readRoutes, c.accountActions, c.dayActions, c.accessActions, c.importRoutes, c.exportRoutes} {
		register()
	}
	root := http.NewServeMux()
	root.Handle(apiPrefix+"/", c.RequireToken(c.apiMux))
	root.Handle("GET /static/{name}", staticFiles())
	root.Handle("/", http.NewCrossOriginProtection().Handler(c.sessions.LoadAndSave(c.pages)))
	c.handler = root
	return c
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (c *Console) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	c.handler.ServeHTTP(w, r)
}

// localPath returns an address if it is a path on this site, and otherwise the first page.
func localPath(address string) string {
	if !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.ContainsAny(address, "\\\t\r\n") {
		return "/"
	}
	return address
}
