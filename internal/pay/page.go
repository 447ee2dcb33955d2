// Package pay is the payment page, and the clients of the processors behind it.
package pay

import (
	"cmp"
	_ "embed"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/publicpage"
	"github.com/settleline/settleline/internal/wording"
)

var (
	//go:embed page.html
	pageSource string

	pageTemplate = publicpage.MustParse[view](pageSource)
)

// returnedParameter marks the address to which a processor's own page sends a payer who has finished.
const returnedParameter = "returned"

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
	publicpage.Redirect(w, r, address)
}

func (p *Page) payByCard(w http.ResponseWriter, r *http.Request) {
	if !publicpage.ReadForm(w, r) {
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
	v.script, v.Sandbox, v.Hosted = p.Script, p.Sandbox, p.hosted()
	status := cmp.Or(statuses[v.Standing], http.StatusOK)
	if v.Standing == payments.Payable && (len(v.Faults) > 0 || v.Problem != "") {
		status = http.StatusUnprocessableEntity
	}
	if err := pageTemplate.Write(w, status, v); err != nil {
		p.Logger.Error("the payment page could not be drawn", "error", err)
	}
}
