package pay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/stripe/stripe-go/v85"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// StripeConfig says how to reach Stripe, and how payers come back.
type StripeConfig struct {
	SecretKey, WebhookSecret string
	// BaseURL and HTTPClient have defaults.
	BaseURL    string
	HTTPClient *http.Client
	// Account is the Connect account that is paid, if it is not the key's own.
	Account             string
	PublicURL, Business string
}

// Stripe takes payments through Stripe Checkout. It implements payments.CheckoutProcessor.
type Stripe struct {
	cfg    StripeConfig
	client *stripe.Client
	// account is nil without Connect.
	account *string
}

// NewStripe returns a client that has made no request yet.
func NewStripe(cfg StripeConfig) *Stripe {
	backends := stripe.NewBackendsWithConfig(&stripe.BackendConfig{
		URL:             new(cmp.Or(strings.TrimSuffix(strings.TrimSuffix(cfg.BaseURL, "/"), "/v1"), stripe.APIURL)),
		HTTPClient:      cfg.HTTPClient,
		EnableTelemetry: new(false),
		LeveledLogger:   &stripe.LeveledLogger{Level: stripe.LevelNull},
	})
	s := &Stripe{cfg: cfg, client: stripe.NewClient(cfg.SecretKey, stripe.WithBackends(backends))}
	if cfg.Account != "" {
		s.account = &cfg.Account
	}
	return s
}

// StripeLimits returns the least and the most that Stripe charges, for an account that settles in a currency.
func StripeLimits(currency string) (least, most policy.Money) {
	minor := cmp.Or(map[string]int64{"GBP": 30, "MXN": 1000}[currency], 50)
	return policy.Money{Minor: minor, Currency: currency}, policy.Money{Minor: 99_999_999, Currency: currency}
}

// Open makes a Checkout Session.
func (s *Stripe) Open(ctx context.Context, order payments.Order) (payments.Session, error) {
	if !cell.HasCents(order.Amount.Currency) {
		return payments.Session{}, fmt.Errorf("%s has no hundredths, so Stripe would misread the amount", order.Amount.Currency)
	}
	for {
		session, err := s.client.V1CheckoutSessions.Create(ctx, s.sessionParams(order))
		if fault, ok := errors.AsType[*stripe.Error](err); !ok || fault.HTTPStatusCode != http.StatusConflict {
			return sessionOf(session, err)
		}
		// Another node is placing the same order, and its answer will be ours.
		if err := pause(ctx, 250*time.Millisecond); err != nil {
			return payments.Session{}, err
		}
	}
}

func (s *Stripe) sessionParams(order payments.Order) *stripe.CheckoutSessionCreateParams {
	page := strings.TrimSuffix(s.cfg.PublicURL, "/") + "/pay/" + order.Token
	metadata := map[string]string{"settleline_checkout": order.CheckoutID}
	params := &stripe.CheckoutSessionCreateParams{
		Params:            stripe.Params{IdempotencyKey: &order.CheckoutID, StripeAccount: s.account},
		Mode:              stripe.String(stripe.CheckoutSessionModePayment),
		ClientReferenceID: &order.CheckoutID,
		Metadata:          metadata,
		SuccessURL:        new(page + "?" + returnedParameter + "=1"),
		CancelURL:         &page,
		ExpiresAt:         new(order.ExpiresAt.Unix()),
		AdaptivePricing:   &stripe.CheckoutSessionCreateAdaptivePricingParams{Enabled: new(false)},
		PaymentIntentData: &stripe.CheckoutSessionCreatePaymentIntentDataParams{Metadata: metadata},
		LineItems: []*stripe.CheckoutSessionCreateLineItemParams{{
			Quantity: stripe.Int64(1),
			PriceData: &stripe.CheckoutSessionCreateLineItemPriceDataParams{
				Currency:    new(strings.ToLower(order.Amount.Currency)),
				UnitAmount:  &order.Amount.Minor,
				ProductData: &stripe.CheckoutSessionCreateLineItemPriceDataProductDataParams{Name: &s.cfg.Business},
			},
		}},
	}
	if order.CommissionMinor > 0 {
		params.PaymentIntentData.ApplicationFeeAmount = &order.CommissionMinor
	}
	return params
}

// Look returns a session as it stands.
func (s *Stripe) Look(ctx context.Context, sessionID string) (payments.Session, error) {
	return sessionOf(s.client.V1CheckoutSessions.Retrieve(ctx, sessionID, &stripe.CheckoutSessionRetrieveParams{
		Params: stripe.Params{StripeAccount: s.account}, Expand: []*string{new("payment_intent")},
	}))
}

// Expire ends a session. Stripe refuses unless it is open, so a refusal is followed by a look.
func (s *Stripe) Expire(ctx context.Context, sessionID string) (payments.Session, error) {
	params := &stripe.CheckoutSessionExpireParams{Params: stripe.Params{StripeAccount: s.account}}
	session, refusal := sessionOf(s.client.V1CheckoutSessions.Expire(ctx, sessionID, params))
	if refusal == nil {
		return session, nil
	}
	session, err := s.Look(ctx, sessionID)
	if err != nil || session.Status == store.CheckoutOpen {
		return session, refusal
	}
	return session, nil
}

// Replay lists the events that the webhook is meant to bring.
func (s *Stripe) Replay(ctx context.Context, from, to time.Time, hear func(context.Context, payments.News) error) error {
	params := &stripe.EventListParams{
		ListParams:   stripe.ListParams{Limit: stripe.Int64(100), StripeAccount: s.account},
		CreatedRange: &stripe.RangeQueryParams{GreaterThanOrEqual: from.Unix(), LesserThanOrEqual: to.Unix()},
		Types:        stripe.StringSlice(stripeEvents),
	}
	for event, err := range s.client.V1Events.List(ctx, params).All(ctx) {
		if err != nil {
			return stripeFault(err)
		}
		news, err := newsOf(event)
		if err == nil {
			err = hear(ctx, news)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func sessionOf(s *stripe.CheckoutSession, err error) (payments.Session, error) {
	if err != nil {
		return payments.Session{}, stripeFault(err)
	}
	if s.ID == "" {
		return payments.Session{}, errors.New("a session from Stripe has no ID")
	}
	intent := cmp.Or(s.PaymentIntent, &stripe.PaymentIntent{})
	session := payments.Session{ID: s.ID, CheckoutID: s.ClientReferenceID, PaymentID: intent.ID, Amount: stripeMoney(s.AmountTotal, s.Currency)}
	switch {
	case s.PaymentStatus == stripe.CheckoutSessionPaymentStatusPaid:
		session.Status = store.CheckoutPaid
	case s.Status == stripe.CheckoutSessionStatusExpired:
		session.Status = store.CheckoutExpired
	case s.Status != stripe.CheckoutSessionStatusComplete:
		session.Status, session.URL = store.CheckoutOpen, s.URL
	case intent.Status == stripe.PaymentIntentStatusRequiresPaymentMethod, intent.Status == stripe.PaymentIntentStatusCanceled:
		session.Status = store.CheckoutFailed
	default:
		session.Status = store.CheckoutPending
	}
	return session, nil
}

func stripeMoney(minor int64, currency stripe.Currency) policy.Money {
	return policy.Money{Minor: minor, Currency: strings.ToUpper(string(currency))}
}

// stripeFault leaves out Stripe's message, which can quote a link's address or part of the key.
func stripeFault(err error) error {
	if fault, ok := errors.AsType[*stripe.Error](err); ok {
		return fmt.Errorf("status %d from Stripe (type %q, code %q, parameter %q, request %q)",
			fault.HTTPStatusCode, fault.Type, fault.Code, fault.Param, fault.RequestID)
	}
	return err
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
