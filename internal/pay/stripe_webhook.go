package pay

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"github.com/stripe/stripe-go/v85"

	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store"
)

// stripeEvents are those that matter. charge.refunded is left out, since it repeats the refund's own.
var stripeEvents = []string{
	"checkout.session.completed", "checkout.session.expired",
	"checkout.session.async_payment_succeeded", "checkout.session.async_payment_failed",
	"refund.created", "refund.updated", "refund.failed",
	"charge.dispute.created", "charge.dispute.funds_withdrawn", "charge.dispute.funds_reinstated",
}

const largestEvent = 1 << 20

// Webhook returns the handler of Stripe's events. It answers 500 if hear fails, so that Stripe sends the event again.
func (s *Stripe) Webhook(hear func(context.Context, payments.News) error, logger *slog.Logger) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		news, err := s.readEvent(http.MaxBytesReader(w, r.Body, largestEvent), r.Header.Get("Stripe-Signature"))
		if err != nil {
			logger.Warn("refused a Stripe webhook", "error", err)
			http.Error(w, "this is not a recent event signed by Stripe", http.StatusBadRequest)
			return
		}
		if err := hear(r.Context(), news); err != nil {
			logger.Error("a Stripe event could not be recorded", "error", err)
			http.Error(w, "please send it again", http.StatusInternalServerError)
		}
	}
}

func (s *Stripe) readEvent(body io.Reader, signature string) (none payments.News, err error) {
	if s.cfg.WebhookSecret == "" {
		return none, errors.New("there is no webhook secret") // anyone can sign with an empty one
	}
	payload, err := io.ReadAll(body)
	if err != nil {
		return none, err
	}
	if err := stripe.ValidatePayload(payload, signature, s.cfg.WebhookSecret); err != nil {
		return none, err
	}
	// The few fields read are the same in every API version, so the version is not checked.
	var event stripe.Event
	if err := json.Unmarshal(payload, &event); err != nil || event.Account != s.cfg.Account {
		return none, err
	}
	return newsOf(&event)
}

// stripeObject is what is read of a session, a refund or a dispute.
type stripeObject struct {
	ID                string                              `json:"id"`
	Status            string                              `json:"status"`
	PaymentStatus     stripe.CheckoutSessionPaymentStatus `json:"payment_status"`
	PaymentIntent     string                              `json:"payment_intent"`
	ClientReferenceID string                              `json:"client_reference_id"`
	Amount            int64                               `json:"amount"`
	AmountTotal       int64                               `json:"amount_total"`
	Currency          stripe.Currency                     `json:"currency"`
}

func newsOf(event *stripe.Event) (news payments.News, err error) {
	if event.Data == nil || !slices.Contains(stripeEvents, string(event.Type)) {
		return news, nil
	}
	var object stripeObject
	switch err := json.Unmarshal(event.Data.Raw, &object); {
	case err != nil || object.ID == "":
		return news, err
	case strings.HasPrefix(string(event.Type), "checkout."):
		news.Session = object.session(event.Type)
	case object.PaymentIntent != "" && object.Amount > 0:
		news.Clawback = object.clawback(event.Type)
	}
	return news, nil
}

func (o stripeObject) session(event stripe.EventType) *payments.Session {
	session := &payments.Session{ID: o.ID, CheckoutID: o.ClientReferenceID, PaymentID: o.PaymentIntent, Amount: stripeMoney(o.AmountTotal, o.Currency)}
	switch {
	case event == stripe.EventTypeCheckoutSessionExpired:
		session.Status = store.CheckoutExpired
	case event == stripe.EventTypeCheckoutSessionAsyncPaymentFailed:
		session.Status = store.CheckoutFailed
	case event == stripe.EventTypeCheckoutSessionAsyncPaymentSucceeded, o.PaymentStatus == stripe.CheckoutSessionPaymentStatusPaid:
		session.Status = store.CheckoutPaid
	default:
		session.Status = store.CheckoutPending
	}
	return session
}

var (
	refundStages = map[string]store.ClawbackStage{
		"pending": store.ClawbackTaken, "succeeded": store.ClawbackTaken, "failed": store.ClawbackReturned, "canceled": store.ClawbackReturned,
	}
	disputeStages = map[stripe.EventType]store.ClawbackStage{
		stripe.EventTypeChargeDisputeFundsWithdrawn: store.ClawbackTaken, stripe.EventTypeChargeDisputeFundsReinstated: store.ClawbackReturned,
	}
)

func (o stripeObject) clawback(event stripe.EventType) *store.Clawback {
	clawback := &store.Clawback{ID: o.ID, PaymentID: o.PaymentIntent, Amount: stripeMoney(o.Amount, o.Currency), Kind: store.Chargeback, Stage: disputeStages[event]}
	if strings.HasPrefix(string(event), "refund.") {
		clawback.Kind, clawback.Stage = store.Refund, refundStages[o.Status]
	}
	return clawback
}
