package stripe

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Event is something that happened, as a webhook or the list of events tells it.
type Event struct {
	ID         string `json:"id"`
	Object     string `json:"object"`
	APIVersion string `json:"api_version"`
	Account    string `json:"account,omitempty"`
	Created    int64  `json:"created"`
	Type       string `json:"type"`
	Data       struct {
		Object json.RawMessage `json:"object"`
	} `json:"data"`
}

// movement is a refund, a dispute or a refunded charge.
type movement struct {
	ID            string `json:"id"`
	Status        string `json:"status"`
	PaymentIntent string `json:"payment_intent"`
	Amount        int64  `json:"amount"`
	Currency      string `json:"currency"`
}

func emit[T *Session | movement](a *API, kind string, object T) {
	e := Event{
		ID: fmt.Sprintf("evt_%d", len(a.events)+1), Object: "event", APIVersion: "2025-09-30.clover",
		Account: a.cfg.Account, Created: a.cfg.Now().Unix(), Type: kind,
	}
	e.Data.Object, _ = json.Marshal(object) // strings and numbers cannot fail
	a.events = append(a.events, e)
}

// change alters a session that has a status, and returns the events of that. Any other session gives none.
func (a *API) change(id, status string, alter func(*Session)) []Event {
	a.mu.Lock()
	defer a.mu.Unlock()
	s := a.session(id)
	if s == nil || s.Status != status {
		return nil
	}
	before := len(a.events)
	alter(s)
	return slices.Clone(a.events[before:])
}

func (a *API) complete(id, paymentStatus, intentStatus string) []Event {
	return a.change(id, "open", func(s *Session) {
		s.Status, s.PaymentStatus, s.intentStatus, s.URL = "complete", paymentStatus, intentStatus, ""
		s.PaymentIntent = strings.Replace(s.ID, "cs_", "pi_", 1)
		emit(a, "checkout.session.completed", s)
	})
}

// Pay pays an open session by card.
func (a *API) Pay(id string) []Event { return a.complete(id, "paid", "succeeded") }

// PayLater completes an open session with a delayed method, which Clear or Bounce then settles.
func (a *API) PayLater(id string) []Event { return a.complete(id, "unpaid", "processing") }

// Clear makes a delayed payment succeed.
func (a *API) Clear(id string) []Event {
	return a.change(id, "complete", func(s *Session) {
		s.PaymentStatus, s.intentStatus = "paid", "succeeded"
		emit(a, "checkout.session.async_payment_succeeded", s)
	})
}

// Bounce makes a delayed payment fail.
func (a *API) Bounce(id string) []Event {
	return a.change(id, "complete", func(s *Session) {
		s.intentStatus = "requires_payment_method"
		emit(a, "checkout.session.async_payment_failed", s)
	})
}

// Refund refunds part of a payment. One that fails does so after it has succeeded, as real ones can.
func (a *API) Refund(id string, minor int64, fails bool) []Event {
	return a.change(id, "complete", func(s *Session) {
		refund := movement{fmt.Sprintf("re_%d", len(a.events)), "pending", s.PaymentIntent, minor, s.Currency}
		emit(a, "refund.created", refund)
		emit(a, "charge.refunded", movement{"ch_" + s.ID, "succeeded", s.PaymentIntent, s.Amount, s.Currency})
		refund.Status = "succeeded"
		emit(a, "refund.updated", refund)
		if refund.Status = "failed"; fails {
			emit(a, "refund.updated", refund)
			emit(a, "refund.failed", refund)
		}
	})
}

// Dispute takes part of a payment through a dispute, to its end.
func (a *API) Dispute(id string, minor int64, won bool) []Event {
	return a.change(id, "complete", func(s *Session) {
		dispute := movement{fmt.Sprintf("du_%d", len(a.events)), "needs_response", s.PaymentIntent, minor, s.Currency}
		emit(a, "charge.dispute.created", dispute)
		emit(a, "charge.dispute.funds_withdrawn", dispute)
		if dispute.Status = "lost"; won {
			dispute.Status = "won"
			emit(a, "charge.dispute.funds_reinstated", dispute)
		}
		emit(a, "charge.dispute.closed", dispute)
	})
}

// listEvents gives short pages, newest first, so that a client that cannot turn them is found out.
func (a *API) listEvents(w http.ResponseWriter, r *http.Request) {
	const pageSize = 3
	var types []string
	for field, values := range r.Form {
		if strings.HasPrefix(field, "types[") {
			types = append(types, values...)
		}
	}
	found := slices.DeleteFunc(slices.Clone(a.events), func(e Event) bool {
		return e.Created < number(r, "created[gte]") || e.Created > number(r, "created[lte]") || !slices.Contains(types, e.Type)
	})
	slices.Reverse(found)
	found = found[1+slices.IndexFunc(found, func(e Event) bool { return e.ID == r.FormValue("starting_after") }):]
	reply(w, http.StatusOK, struct {
		Object  string  `json:"object"`
		Data    []Event `json:"data"`
		HasMore bool    `json:"has_more"`
	}{"list", found[:min(len(found), pageSize)], len(found) > pageSize})
}

// Webhook returns the request that delivers an event. Stripe signs by the real clock, so signedAt is usually time.Now().
func (a *API) Webhook(ctx context.Context, address string, e Event, signedAt time.Time) (*http.Request, error) {
	body, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	mac := hmac.New(sha256.New, []byte(a.cfg.WebhookSecret))
	fmt.Fprintf(mac, "%d.%s", signedAt.Unix(), body)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Stripe-Signature", fmt.Sprintf("t=%d,v1=%x", signedAt.Unix(), mac.Sum(nil)))
	return request, nil
}
