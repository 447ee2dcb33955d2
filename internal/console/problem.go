package console

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/collect/desk"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store"
)

// problem is an error as the API gives it (RFC 9457). Pages show its detail.
type problem struct {
	huma.ErrorModel
	Blocks      []desk.Block `json:"blocks,omitempty" doc:"The contact rules that refused it"`
	NextAllowed time.Time    `json:"next_allowed,omitzero" doc:"When waiting will have lifted them"`
	Report      *book.Report `json:"report,omitempty" doc:"What is wrong with a file's rows"`
}

func newProblem(status int, detail string) *problem {
	return &problem{ErrorModel: huma.ErrorModel{Status: status, Title: http.StatusText(status), Detail: detail}}
}

func (p *problem) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // it fails only if the client has gone
}

// problemOf is the one place where errors become statuses. It logs those that are our fault, and hides their words.
func (c *Console) problemOf(ctx context.Context, err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if blocked, ok := errors.AsType[desk.Blocked](err); ok {
		p := newProblem(http.StatusConflict, err.Error())
		p.Blocks, p.NextAllowed = blocked.Blocks, blocked.NextAllowed
		return p
	}
	switch {
	case carrierRefused(err):
		return newProblem(http.StatusBadGateway, "the carrier refused it: "+err.Error())
	case is[payments.Rejection](err), is[access.Invalid](err):
		return newProblem(http.StatusUnprocessableEntity, err.Error())
	case is[*http.MaxBytesError](err):
		return newProblem(http.StatusRequestEntityTooLarge, "that is too large")
	case is[contact.Undelivered](err):
		return newProblem(http.StatusBadGateway, "the carrier did not confirm it: "+err.Error())
	case errors.Is(err, store.ErrNotFound):
		return newProblem(http.StatusNotFound, err.Error())
	case errors.Is(err, access.ErrUnderWay), errors.Is(err, access.ErrErased):
		return newProblem(http.StatusConflict, err.Error())
	case errors.Is(err, access.ErrTooManyTries):
		return newProblem(http.StatusTooManyRequests, err.Error())
	}
	if ctx.Err() == nil {
		c.Logger.Error("a staff request failed", "error", err)
	}
	return newProblem(http.StatusInternalServerError, "something went wrong on the server; its log says what")
}

func carrierRefused(err error) bool {
	undelivered, ok := errors.AsType[contact.Undelivered](err)
	return ok && undelivered.Refused
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// fail tells a browser what went wrong: beside the form if our script sent it, and otherwise on a page.
func (c *Console) fail(w http.ResponseWriter, r *http.Request, err error) {
	p := c.problemOf(r.Context(), err)
	message := sentence(p.Detail)
	if !p.NextAllowed.IsZero() {
		message += " Next allowed: " + c.clock().When(p.NextAllowed) + "."
	}
	if scripted(r) || render(c, w, r, p.Status, screen{template: "problem", title: p.Title}, message) != nil {
		http.Error(w, message, p.Status)
	}
}
