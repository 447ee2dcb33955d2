// Package portal is the pages that an email links to. They need no JavaScript and no cookies, and load nothing.
package portal

import (
	"errors"
	"log/slog"
	"net/http"
	"strconv"

	"github.com/go-chi/chi/v5"

	"github.com/settleline/settleline/internal/collect/visit"
	"github.com/settleline/settleline/internal/publicpage"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

// Pages serves the account page and the unsubscribe page.
type Pages struct {
	Visits *visit.Service
	Script *wording.Script
	Logger *slog.Logger
}

// Routes adds /account/{token} and /unsubscribe/{token}. Only a POST changes anything.
func (p *Pages) Routes(r chi.Router) {
	for _, method := range []string{http.MethodGet, http.MethodHead} {
		r.MethodFunc(method, "/account/{token}", p.show)
		r.MethodFunc(method, "/unsubscribe/{token}", func(w http.ResponseWriter, _ *http.Request) {
			p.render(w, http.StatusOK, page{Title: "page_unsubscribe_title", Unsubscribe: true})
		})
	}
	r.Post("/account/{token}", p.act)
	r.Post("/unsubscribe/{token}", p.unsubscribe)
}

// unsubscribe takes the page's own button and a mail program's one click alike, so it never reads the form.
func (p *Pages) unsubscribe(w http.ResponseWriter, r *http.Request) {
	err := p.Visits.Unsubscribe(r.Context(), chi.URLParam(r, "token"))
	p.answer(w, page{Title: "page_noted_title", Notice: "page_unsubscribed"}, err)
}

func (p *Pages) show(w http.ResponseWriter, r *http.Request) {
	view, err := p.Visits.Look(r.Context(), visit.Visitor{Token: chi.URLParam(r, "token")})
	p.answer(w, page{View: view}, err)
}

func (p *Pages) act(w http.ResponseWriter, r *http.Request) {
	if !publicpage.ReadForm(w, r) {
		return
	}
	ctx, form := r.Context(), r.PostForm
	who := visit.Visitor{Token: chi.URLParam(r, "token"), Pass: form.Get("pass")}
	var shown page
	var payAt string
	var err error
	switch form.Get("do") {
	case "verify":
		shown, err = p.verify(r, who)
	case "pay":
		payAt, shown.View, err = p.Visits.Pay(ctx, who, form.Get("account"), form.Get("amount"))
	case "dispute":
		shown = page{Title: "page_noted_title", Notice: "page_noted"}
		shown.View, err = p.Visits.Dispute(ctx, who, form.Get("account"))
	case "already_paid":
		shown = page{Title: "page_noted_title", Notice: "page_noted"}
		shown.View, err = p.Visits.AlreadyPaid(ctx, who, form.Get("account"))
	case "stop":
		shown = page{Title: "page_noted_title", Notice: "stopped_all"}
		shown.View, err = p.Visits.Stop(ctx, who)
	default:
		shown.View, err = p.Visits.Look(ctx, who)
	}
	if problem := p.explain(err); problem != "" {
		shown.Problem = problem
		shown.View, err = p.Visits.Look(ctx, who)
	} else if err == nil && payAt != "" {
		publicpage.Redirect(w, r, payAt)
		return
	}
	p.answer(w, shown, err)
}

func (p *Pages) verify(r *http.Request, who visit.Visitor) (shown page, err error) {
	proof := visit.Proof{Name: r.PostForm.Get("name"), Answers: map[policy.Factor]string{}}
	for _, factor := range []policy.Factor{policy.BirthDate, policy.Last4, policy.PostalCode} {
		proof.Answers[factor] = r.PostForm.Get(string(factor))
	}
	shown.Name = proof.Name
	switch shown.View, err = p.Visits.Verify(r.Context(), who, proof); {
	case shown.Stage != visit.Unverified:
	case shown.TriesLeft == 1:
		shown.Problem = p.Script.Written("not_verified_last", nil)
	default:
		shown.Problem = p.Script.Written("not_verified", wording.Vars{"tries": strconv.Itoa(shown.TriesLeft)})
	}
	return shown, err
}

// explain words an error that the visitor can mend, and returns "" for any other.
func (p *Pages) explain(err error) string {
	switch limits, outOfRange := errors.AsType[visit.OutOfRange](err); {
	case outOfRange:
		return p.Script.Written("page_amount_refused", wording.Vars{"least": limits.Least.String(), "most": limits.Most.String()})
	case errors.Is(err, visit.ErrIncomplete):
		return p.Script.Written("page_verify_incomplete", nil)
	case errors.Is(err, visit.ErrNotAmount):
		return p.Script.Written("page_bad_amount", nil)
	case errors.Is(err, visit.ErrTooManyLinks):
		return p.Script.Written("page_too_many_links", nil)
	}
	return ""
}

func (p *Pages) answer(w http.ResponseWriter, shown page, err error) {
	switch {
	case errors.Is(err, store.ErrNotFound):
		p.render(w, http.StatusNotFound, page{Title: "page_missing_title", Notice: "page_portal_gone"})
	case err != nil:
		p.Logger.Error("an email's page failed", "error", err)
		p.render(w, http.StatusServiceUnavailable, page{Title: "page_error_title", Notice: "page_try_again"})
	case shown.Problem != "":
		p.render(w, http.StatusUnprocessableEntity, shown)
	default:
		p.render(w, http.StatusOK, shown)
	}
}
