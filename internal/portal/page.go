package portal

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"net/http"
	"time"

	"github.com/settleline/settleline/internal/collect/visit"
	"github.com/settleline/settleline/internal/wording"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	style string

	pageTemplate = template.Must(template.New("page").Parse(pageSource))
)

// page is what the template is given.
type page struct {
	visit.View
	// Title and Notice are lines of the wording file. With a Title, they stand in place of the view.
	Title, Notice string
	Unsubscribe   bool
	// Problem is about what was just sent, and Name is what was typed.
	Problem, Name string

	script *wording.Script
}

// Say returns a line of the wording file, given pairs of a placeholder and its value.
func (p page) Say(key string, pairs ...string) string {
	vars := wording.Vars{}
	for i := 0; i+1 < len(pairs); i += 2 {
		vars[pairs[i]] = pairs[i+1]
	}
	return p.script.Written(key, vars)
}

// Date spells out a YYYY-MM-DD.
func (page) Date(iso string) (string, error) {
	date, err := time.Parse(time.DateOnly, iso)
	return date.Format("January 2, 2006"), err
}

// Style returns the style sheet.
func (page) Style() template.CSS { return template.CSS(style) }

func (p *Pages) render(w http.ResponseWriter, status int, shown page) {
	shown.script = p.Script
	var body bytes.Buffer
	if err := pageTemplate.Execute(&body, shown); err != nil {
		p.Logger.Error("an email's page could not be drawn", "error", err)
		http.Error(w, "", http.StatusInternalServerError)
		return
	}
	digest := sha256.Sum256([]byte(style))
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"'; frame-ancestors 'none'; base-uri 'none'")
	keepPrivate(header)
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // the visitor has gone
}

func keepPrivate(header http.Header) {
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Robots-Tag", "noindex")
}
