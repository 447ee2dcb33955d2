package console

import (
	"bytes"
	"crypto/rand"
	"embed"
	"html/template"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/secret"
	"github.com/settleline/settleline/internal/store"
)

//go:embed web
var web embed.FS

// templates has each page, under its file's name, with the layout and the shared parts.
var templates = sync.OnceValue(func() map[string]*template.Template {
	shared := template.Must(template.New("").Funcs(templateFuncs).ParseFS(web, "web/*.html"))
	pages := map[string]*template.Template{}
	files, _ := fs.Glob(web, "web/pages/*.html") // the pattern is sound
	for _, file := range files {
		pages[strings.TrimSuffix(path.Base(file), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(web, file))
	}
	return pages
})

// asset returns the address of a static file, which changes when the file does.
func asset(name string) (string, error) {
	content, err := web.ReadFile("web/static/" + name)
	return "/static/" + name + "?v=" + secret.Digest(string(content))[:10], err
}

func staticFiles() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
		http.ServeFileFS(w, r, web, "web/static/"+r.PathValue("name"))
	})
}

// The session keeps these from one page to the next.
const noticeKey, secretKey = "notice", "secret"

// screen describes a page.
type screen struct {
	template, title string
	// section is its place in the menu.
	section string
	live    bool
}

const live, still = true, false

// frame is what every page shows round its own data.
type frame struct {
	Title, Section, Business string
	Live                     bool
	User                     access.Member
	Cases                    []store.CaseLoad
	Notice, Secret           string
	// Key goes in the page's forms, so that sending one twice does its work once.
	// It must stay outside live regions, or a redraw would replace it.
	Key string
	URL *url.URL
	clock
}

type view[T any] struct {
	frame
	Data T
}

// Can reports whether the user has a role.
func (f frame) Can(role access.Role) bool { return f.User.Role.Includes(role) }

// Param returns a parameter of the page's address.
func (f frame) Param(name string) string { return f.URL.Query().Get(name) }

// With returns the page's address with one parameter changed, on its first page unless that is the one.
func (f frame) With(name, value string) string {
	query := f.URL.Query()
	query.Del("after")
	query.Set(name, value)
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	return (&url.URL{Path: f.URL.Path, RawQuery: query.Encode()}).String()
}

// OpenCases returns how many cases are open.
func (f frame) OpenCases() (n int) {
	for _, count := range f.Cases {
		n += count.Open
	}
	return n
}

// Crises returns how many of them are crises.
func (f frame) Crises() int {
	if len(f.Cases) > 0 && f.Cases[0].Kind == "crisis" {
		return f.Cases[0].Open
	}
	return 0
}

// page adds a page. Asked for as an event stream, a live one is sent again whenever it changes.
func page[T any](c *Console, path string, role access.Role, s screen, load func(*http.Request) (T, error)) {
	c.handle("GET "+path, role, func(w http.ResponseWriter, r *http.Request) error {
		if s.live && r.Header.Get("Accept") == eventStream {
			return stream(c, w, r, s, load)
		}
		data, err := load(r)
		if err != nil {
			return err
		}
		return render(c, w, r, http.StatusOK, s, data)
	})
}

func (c *Console) frame(r *http.Request, s screen) (f frame, err error) {
	f = frame{
		Title: s.title, Section: s.section, Business: c.Business, Live: s.live,
		User: access.Actor(r.Context()), Key: rand.Text(), URL: r.URL, clock: c.clock(),
	}
	if f.User.Role != "" {
		f.Cases, err = c.Cases.Counts(r.Context())
	}
	return f, err
}

// render writes nothing unless the whole page can be made.
func render[T any](c *Console, w http.ResponseWriter, r *http.Request, status int, s screen, data T) error {
	f, err := c.frame(r, s)
	if err != nil {
		return err
	}
	if status == http.StatusOK && !scripted(r) {
		f.Notice, f.Secret = c.sessions.PopString(r.Context(), noticeKey), c.sessions.PopString(r.Context(), secretKey)
	}
	var html bytes.Buffer
	if err := templates()[s.template].ExecuteTemplate(&html, "layout", view[T]{f, data}); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // it fails only if the client has gone
	return nil
}
