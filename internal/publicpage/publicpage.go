// Package publicpage is what the pages that borrowers open have in common. Each
// needs no JavaScript, loads nothing, and keeps its secret address to itself.
package publicpage

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"html/template"
	"net/http"
)

// largestForm is far more than a few short fields need.
const largestForm = 8 << 10

var (
	//go:embed style.css
	style       string
	styleDigest = sha256.Sum256([]byte(style))
)

// Template draws a page from a T.
type Template[T any] struct{ parsed *template.Template }

// MustParse parses an embedded template, in which {{style}} is the style sheet.
func MustParse[T any](source string) Template[T] {
	funcs := template.FuncMap{"style": func() template.CSS { return template.CSS(style) }}
	return Template[T]{template.Must(template.New("page").Funcs(funcs).Parse(source))}
}

// Write answers with the whole page or, if that cannot be drawn, with a bare error.
func (t Template[T]) Write(w http.ResponseWriter, status int, shown T) error {
	var body bytes.Buffer
	if err := t.parsed.Execute(&body, shown); err != nil {
		http.Error(w, "", http.StatusInternalServerError)
		return err
	}
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy",
		"default-src 'none'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(styleDigest[:])+"'; frame-ancestors 'none'; base-uri 'none'")
	keepPrivate(header)
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // the visitor has gone
	return nil
}

// Redirect sends the visitor on, without telling the next page where they were.
func Redirect(w http.ResponseWriter, r *http.Request, address string) {
	keepPrivate(w.Header())
	http.Redirect(w, r, address, http.StatusSeeOther)
}

// ReadForm parses a posted form. If it reports false, it has refused the request.
func ReadForm(w http.ResponseWriter, r *http.Request) bool {
	r.Body = http.MaxBytesReader(w, r.Body, largestForm)
	err := r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, "the form is over the limit of 8 kB", http.StatusRequestEntityTooLarge)
	} else if err != nil {
		http.Error(w, "the form could not be read", http.StatusBadRequest)
	}
	return err == nil
}

func keepPrivate(header http.Header) {
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Robots-Tag", "noindex")
}
