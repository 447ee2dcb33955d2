// Package pay is the payment page, and the clients of the processors behind it.
package pay

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/wording"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	style string

	pageTemplate = template.Must(template.New("page").Parse(pageSource))
)

const (
	// largestForm is far more than four card fields need.
	largestForm = 8 << 10
	// returnedParameter marks the address to which a processor's own page sends a payer who has finished.
	returnedParameter = "returned"
)

// Page serves payment links. It needs no JavaScript and loads nothing.
type Page struct {
	Payments *payments.Service
	Script   *wording.Script
	// Sandbox makes the page say that it takes test cards only.
	Sandbox bool
	Now     func() time.Time
	Logger  *slog.Logger
}

// Routes adds GET and POST /pay/{token}.
func (p *Page) Routes(r chi.Router) {
	r.Get("/pay/{token}", p.show)
	r.Head("/pay/{token}", p.show)
	if p.hosted() {
		r.Post("/pay/{token}", p.checkOut)
	} else {
		r.Post("/pay/{token}", p.payByCard)
	}
}

func (p *Page) show(w http.ResponseWriter, r *http.Request) {
	describe := p.Payments.Bill
	if p.hosted() && r.URL.Query().Has(returnedParameter) {
		describe = p.Payments.Returned
	}
	bill, err := describe(r.Context(), chi.URLParam(r, "token"))
	p.render(w, view{Bill: bill}, err)
}

// hosted reports that cards are entered on the processor's page, and not on this one.
func (p *Page) hosted() bool { return p.Payments.Checkouts != nil }

// checkOut sends the payer to the processor's page. It never reads the form.
func (p *Page) checkOut(w http.ResponseWriter, r *http.Request) {
	address, bill, err := p.Payments.Checkout(r.Context(), chi.URLParam(r, "token"))
	if address == "" {
		p.render(w, view{Bill: bill}, err)
		return
	}
	keepPrivate(w.Header())
	http.Redirect(w, r, address, http.StatusSeeOther)
}

func (p *Page) payByCard(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, largestForm)
	if err := r.ParseForm(); err != nil {
		status := http.StatusBadRequest
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			status = http.StatusRequestEntityTooLarge
		}
		http.Error(w, http.StatusText(status), status)
		return
	}
	token := chi.URLParam(r, "token")
	card, faults := readCard(r.PostForm, p.Now())
	v := view{Faults: faults, Holder: holderToKeep(card)}
	var err error
	if len(faults) > 0 {
		v.Bill, err = p.Payments.Bill(r.Context(), token)
	} else {
		v.Bill, err = p.Payments.PayByCard(r.Context(), token, card)
	}
	if decline, ok := errors.AsType[*payments.Decline](err); ok && decline.Field != "" {
		v.Faults, err = map[string]bool{decline.Field: true}, nil
	} else if ok {
		v.Problem, err = "page_declined", nil
	}
	p.render(w, v, err)
}

// view is what the template is given.
type view struct {
	payments.Bill
	script          *wording.Script
	Sandbox, Hosted bool
	Style           template.CSS
	// Faults marks the wrong fields, and Problem is a line about the whole payment.
	Faults  map[string]bool
	Problem string
	Holder  string
}

// Say returns a line of the wording file.
func (v view) Say(key string) string {
	return v.script.Written(key, wording.Vars{"amount": v.Amount.String()})
}

var statuses = map[payments.Standing]int{
	payments.Missing: http.StatusNotFound, payments.Expired: http.StatusGone, payments.Retired: http.StatusGone, "error": http.StatusServiceUnavailable,
}

func (p *Page) render(w http.ResponseWriter, v view, err error) {
	if errors.Is(err, payments.ErrNotCharged) {
		v.Problem = "page_unavailable"
	} else if err != nil {
		p.Logger.Error("the payment page failed", "error", err)
		v.Standing = "error"
	}
	v.script, v.Sandbox, v.Hosted, v.Style = p.Script, p.Sandbox, p.hosted(), template.CSS(style)
	var body bytes.Buffer
	if err := pageTemplate.Execute(&body, v); err != nil {
		p.Logger.Error("the payment page could not be drawn", "error", err)
		http.Error(w, "", http.StatusInternalServerError)
		return
	}
	digest := sha256.Sum256([]byte(style))
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"'; frame-ancestors 'none'; base-uri 'none'")
	keepPrivate(header)
	if status, ok := statuses[v.Standing]; ok {
		w.WriteHeader(status)
	} else if v.Standing == payments.Payable && (len(v.Faults) > 0 || v.Problem != "") {
		w.WriteHeader(http.StatusUnprocessableEntity)
	}
	_, _ = body.WriteTo(w) // the payer has gone
}

func keepPrivate(header http.Header) {
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Robots-Tag", "noindex")
}
