package config

import (
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/settleline/settleline/internal/cell"
)

// PaymentSettings configures the processors, and the prices of speech. docs/payments.md describes them.
type PaymentSettings struct {
	StripeKey           string `envconfig:"STRIPE_SECRET_KEY"`
	StripeWebhookSecret string `envconfig:"STRIPE_WEBHOOK_SECRET"`
	StripeBaseURL       string `envconfig:"STRIPE_BASE_URL"`
	StripeAccount       string `envconfig:"STRIPE_CONNECT_ACCOUNT"`
	CommissionPercent   Rate   `envconfig:"SETTLELINE_COMMISSION_PERCENT"`

	BillingURL      string `envconfig:"SETTLELINE_BILLING_URL"`
	BillingToken    string `envconfig:"SETTLELINE_BILLING_TOKEN"`
	BillingCurrency string `envconfig:"SETTLELINE_BILLING_CURRENCY"`

	// The prices are in US dollars: of a minute transcribed, and of a thousand characters spoken.
	STTPrice Rate `envconfig:"SETTLELINE_STT_PRICE"`
	TTSPrice Rate `envconfig:"SETTLELINE_TTS_PRICE"`
}

// Rate is a number from 0 to under 100, which is 0 when its setting is empty.
type Rate float64

// Decode implements envconfig.Decoder.
func (r *Rate) Decode(value string) error {
	if value == "" {
		return nil
	}
	if n, err := strconv.ParseFloat(value, 64); err == nil && n >= 0 && n < 100 {
		*r = Rate(n)
		return nil
	}
	return errors.New("it must be a plain number from 0 to under 100, such as 0.25")
}

// Payments is what the chosen processor needs.
func Payments(s Settings, f *Faults) {
	f.oneOf("SETTLELINE_PROCESSOR", s.Processor, "stripe", "billing-api", "sandbox")
	switch s.Processor {
	case "stripe":
		checkStripe(s, f)
	case "billing-api":
		checkBillingAPI(s, f)
	}
	if s.CommissionPercent > 0 && (s.Processor != "stripe" || s.StripeAccount == "") {
		f.add("SETTLELINE_COMMISSION_PERCENT is taken as a Stripe application fee, so it needs stripe and STRIPE_CONNECT_ACCOUNT")
	}
}

func checkStripe(s Settings, f *Faults) {
	f.require("STRIPE_SECRET_KEY", s.StripeKey, "it starts with sk_ or rk_, and is in Stripe's Dashboard")
	if strings.HasPrefix(s.StripeKey, "pk_") {
		f.add("STRIPE_SECRET_KEY is a publishable key; the secret one starts with sk_ or rk_")
	}
	f.require("STRIPE_WEBHOOK_SECRET", s.StripeWebhookSecret, "the signing secret of the endpoint /webhooks/stripe, which starts with whsec_")
	f.webAddress("STRIPE_BASE_URL", s.StripeBaseURL)
	if s.StripeAccount != "" && !strings.HasPrefix(s.StripeAccount, "acct_") {
		f.add("STRIPE_CONNECT_ACCOUNT must be an account's ID, which starts with acct_")
	}
}

func checkBillingAPI(s Settings, f *Faults) {
	f.require("SETTLELINE_BILLING_URL", s.BillingURL, "the address of your billing API, without /api")
	f.webAddress("SETTLELINE_BILLING_URL", s.BillingURL)
	if u, err := url.Parse(s.BillingURL); err == nil && u.Scheme == "http" && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback() {
		f.add("SETTLELINE_BILLING_URL carries card numbers, so it must start with https:// unless it is on this machine")
	}
	if code := s.BillingCurrency; code != "" && (code != strings.ToUpper(code) || !cell.HasCents(code)) {
		f.add("SETTLELINE_BILLING_CURRENCY must be the code of a currency with two decimal places, such as INR")
	}
}
