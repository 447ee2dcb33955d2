// Package stripe stands in for the part of Stripe that Checkout needs. Unlike
// stripe-mock it keeps state: sessions, idempotency keys and events. It sends
// no webhook by itself, so that a test can lose, repeat and reorder them.
package stripe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Config is the account. Now defaults to time.Now.
type Config struct {
	SecretKey, WebhookSecret string
	// Account, if set, is the Connect account that every request must name.
	Account string
	Now     func() time.Time
}

// Session is a Checkout Session.
type Session struct {
	ID            string `json:"id"`
	Status        string `json:"status"`
	PaymentStatus string `json:"payment_status"`
	PaymentIntent string `json:"payment_intent,omitempty"`
	Reference     string `json:"client_reference_id"`
	Amount        int64  `json:"amount_total"`
	Currency      string `json:"currency"`
	URL           string `json:"url,omitempty"`
	SuccessURL    string `json:"success_url"`
	ExpiresAt     int64  `json:"expires_at"`
	// Fee is the application fee.
	Fee int64 `json:"-"`

	key, order, intentStatus string
}

// API serves Stripe's requests, and a page with a button in place of Checkout.
type API struct {
	cfg Config
	mux *http.ServeMux

	mu       sync.Mutex
	down     bool
	sessions []*Session
	events   []Event
}

// New returns an account with no sessions yet.
func New(cfg Config) *API {
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	a := &API{cfg: cfg, mux: http.NewServeMux()}
	a.mux.HandleFunc("POST /v1/checkout/sessions", a.guard(a.create))
	a.mux.HandleFunc("GET /v1/checkout/sessions/{id}", a.guard(a.retrieve))
	a.mux.HandleFunc("POST /v1/checkout/sessions/{id}/expire", a.guard(a.expire))
	a.mux.HandleFunc("GET /v1/events", a.guard(a.listEvents))
	a.mux.HandleFunc("/c/pay/{id}", a.hostedPage)
	return a
}

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) { a.mux.ServeHTTP(w, r) }

// SetDown makes every request fail with status 500, or work again.
func (a *API) SetDown(down bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.down = down
}

// Sessions returns the sessions, oldest first.
func (a *API) Sessions() []Session {
	a.mu.Lock()
	defer a.mu.Unlock()
	sessions := make([]Session, len(a.sessions))
	for i, s := range a.sessions {
		sessions[i] = *s
	}
	return sessions
}

// session returns a session, or nil. One that has outlived its time expires here.
func (a *API) session(id string) *Session {
	at := slices.IndexFunc(a.sessions, func(s *Session) bool { return s.ID == id })
	if at < 0 {
		return nil
	}
	s := a.sessions[at]
	if s.Status == "open" && a.cfg.Now().Unix() >= s.ExpiresAt {
		a.close(s)
	}
	return s
}

func (a *API) close(s *Session) {
	s.Status, s.URL = "expired", ""
	emit(a, "checkout.session.expired", s)
}

func (a *API) guard(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		a.mu.Lock()
		defer a.mu.Unlock()
		switch {
		case a.down:
			refuse(w, http.StatusInternalServerError, "api_error")
		case r.Header.Get("Authorization") != "Bearer "+a.cfg.SecretKey || r.Header.Get("Stripe-Account") != a.cfg.Account:
			refuse(w, http.StatusUnauthorized, "invalid_request_error")
		case r.ParseForm() != nil:
			refuse(w, http.StatusBadRequest, "invalid_request_error")
		case r.PathValue("id") != "" && a.session(r.PathValue("id")) == nil:
			refuse(w, http.StatusNotFound, "invalid_request_error")
		default:
			next(w, r)
		}
	}
}

func number(r *http.Request, field string) int64 {
	n, _ := strconv.ParseInt(r.FormValue(field), 10, 64) // an absent one is 0
	return n
}

func (a *API) create(w http.ResponseWriter, r *http.Request) {
	id := fmt.Sprintf("cs_test_%d", len(a.sessions)+1)
	s := &Session{
		ID: id, Status: "open", PaymentStatus: "unpaid", URL: "http://" + r.Host + "/c/pay/" + id,
		Reference: r.FormValue("client_reference_id"), SuccessURL: r.FormValue("success_url"), ExpiresAt: number(r, "expires_at"),
		Amount:   number(r, "line_items[0][price_data][unit_amount]") * number(r, "line_items[0][quantity]"),
		Currency: r.FormValue("line_items[0][price_data][currency]"), Fee: number(r, "payment_intent_data[application_fee_amount]"),
		key: cmp.Or(r.Header.Get("Idempotency-Key"), id), order: r.Form.Encode(),
	}
	earlier := slices.IndexFunc(a.sessions, func(o *Session) bool { return o.key == s.key })
	switch life := time.Unix(s.ExpiresAt, 0).Sub(a.cfg.Now()); {
	case earlier >= 0 && a.sessions[earlier].order != s.order:
		refuse(w, http.StatusBadRequest, "idempotency_error")
	case earlier >= 0:
		reply(w, http.StatusOK, a.sessions[earlier])
	case s.Amount < 50, s.Amount > 99_999_999, life < 30*time.Minute, life > 24*time.Hour, s.Fee > 0 && a.cfg.Account == "":
		refuse(w, http.StatusBadRequest, "invalid_request_error")
	default:
		a.sessions = append(a.sessions, s)
		reply(w, http.StatusOK, s)
	}
}

func (a *API) retrieve(w http.ResponseWriter, r *http.Request) {
	s := a.session(r.PathValue("id"))
	if s.PaymentIntent == "" || r.FormValue("expand[0]") != "payment_intent" {
		reply(w, http.StatusOK, s)
		return
	}
	reply(w, http.StatusOK, struct {
		*Session
		Intent map[string]string `json:"payment_intent"`
	}{s, map[string]string{"id": s.PaymentIntent, "status": s.intentStatus}})
}

func (a *API) expire(w http.ResponseWriter, r *http.Request) {
	s := a.session(r.PathValue("id"))
	if s.Status != "open" {
		refuse(w, http.StatusBadRequest, "invalid_request_error")
		return
	}
	a.close(s)
	reply(w, http.StatusOK, s)
}

var hostedPage = template.Must(template.New("").Parse(
	`<!doctype html><title>Checkout</title><h1>A stand-in for Stripe Checkout</h1><form method="post"><button id="pay">Pay {{.}}</button></form>`))

func (a *API) hostedPage(w http.ResponseWriter, r *http.Request) {
	sessions := a.Sessions()
	switch at := slices.IndexFunc(sessions, func(s Session) bool { return s.ID == r.PathValue("id") }); {
	case at < 0:
		http.NotFound(w, r)
	case r.Method != http.MethodPost:
		_ = hostedPage.Execute(w, sessions[at].ID) // the payer has gone
	case len(a.Pay(sessions[at].ID)) == 0:
		http.Error(w, "This session is no longer open.", http.StatusGone)
	default:
		http.Redirect(w, r, sessions[at].SuccessURL, http.StatusSeeOther)
	}
}

func refuse(w http.ResponseWriter, status int, kind string) {
	reply(w, status, map[string]map[string]string{"error": {"type": kind, "message": "The stand-in refused this request."}})
}

func reply[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}
