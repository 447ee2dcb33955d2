package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"
	"go.yaml.in/yaml/v3"

	"github.com/settleline/settleline/internal/collect/ledger"
	"github.com/settleline/settleline/internal/collect/payments/mirror"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/outreach"
	"github.com/settleline/settleline/internal/pay"
	"github.com/settleline/settleline/internal/sandbox/billing"
	"github.com/settleline/settleline/internal/sandbox/memnet"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// paymentParts is the ledger, and what the chosen processor adds to a core.
type paymentParts struct {
	Ledger *ledger.Service

	stripe *pay.Stripe
	mirror *mirror.Service
}

func (c *Core) connectProcessor(context.Context) error {
	c.Ledger = &ledger.Service{DB: c.DB, Zone: c.Rules.Staff.Zone.Location}
	switch {
	case c.Processor == "sandbox":
		c.connectSandbox()
	case !c.Has(config.Payments):
	case c.Processor == "billing-api":
		c.connectBillingAPI()
	case c.Processor == "stripe":
		return c.connectStripe()
	}
	return nil
}

func (c *Core) connectSandbox() {
	listener := memnet.Listen()
	server := &http.Server{Handler: billing.New(billing.Config{Lookup: c.sandboxAccount, Now: c.Now})}
	go func() { _ = server.Serve(listener) }() // ends when it is closed
	c.closers = append(c.closers, server.Close)
	c.Payments.Cards = &pay.BillingAPI{BaseURL: "http://sandbox", Client: listener.Client()}
}

func (c *Core) connectBillingAPI() {
	api := &pay.BillingAPI{
		BaseURL: c.BillingURL, Token: c.BillingToken, Currency: cmp.Or(c.BillingCurrency, c.Rules.Region("").Currency),
		Client: c.HTTPClient,
	}
	c.mirror = &mirror.Service{DB: c.DB, Policy: c.Rules, Book: c.Book, Directory: api, Now: c.Now, Logger: c.Logger}
	c.Payments.Cards, c.Conversations.Refresh = api, c.mirror.Refresh
}

// PingBilling asks the billing API for an account that it cannot have.
func (c *Core) PingBilling(ctx context.Context) error {
	if _, err := c.mirror.Directory.Lookup(ctx, "SETTLELINE0"); !errors.Is(err, mirror.ErrNoAccount) {
		return err
	}
	return nil
}

func (c *Core) connectStripe() error {
	if c.Rules.Profile == policy.USAgency {
		return errors.New("collection agencies may not use Stripe, so the us-agency profile needs SETTLELINE_PROCESSOR=billing-api")
	}
	if err := c.checkLimits(pay.StripeLimits(c.Rules.Region("").Currency)); err != nil {
		return fmt.Errorf("policy %s: %w", c.PolicyFile, err)
	}
	c.stripe = pay.NewStripe(pay.StripeConfig{
		SecretKey: c.StripeKey, WebhookSecret: c.StripeWebhookSecret, BaseURL: c.StripeBaseURL, HTTPClient: c.HTTPClient,
		Account: c.StripeAccount, PublicURL: c.PublicURL, Business: c.BusinessName,
	})
	c.Payments.Checkouts, c.Payments.CommissionPercent = c.stripe, float64(c.CommissionPercent)
	return nil
}

// checkLimits makes sure that the agent cannot agree to an amount that the processor would refuse.
func (c *Core) checkLimits(least, most policy.Money) error {
	var file struct{ Accounts map[string]yaml.Node }
	if err := yaml.Unmarshal(c.Policy, &file); err != nil {
		return err
	}
	sections := map[string]policy.Offers{"offers": c.Rules.Offers}
	for id := range file.Accounts {
		sections["accounts."+id] = c.Rules.OffersFor(id)
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(sections))) { // offers first, since accounts inherit its faults
		switch offers := sections[name]; {
		case int64(offers.MinPayment) < least.Minor:
			return fmt.Errorf("%s.min_payment must be at least %s, the least that %s takes", name, least.Decimal(), c.Processor)
		case int64(offers.MaxPayment) > most.Minor:
			return fmt.Errorf("%s.max_payment must be at most %s, the most that %s takes", name, most.Decimal(), c.Processor)
		}
	}
	return nil
}

// paymentRoutes adds the public routes of payment. Those for browsers go on pages, which is rate-limited.
func (c *Core) paymentRoutes(webhooks, pages chi.Router) {
	c.PaymentPage().Routes(pages)
	if c.stripe != nil {
		webhooks.Post("/webhooks/stripe", c.stripe.Webhook(c.Payments.Hear, c.Logger))
	}
}

func (c *Core) paymentSweeps() []outreach.Sweep {
	sweeps := []outreach.Sweep{c.Payments.Sweep}
	if c.stripe != nil {
		sweeps = append(sweeps, c.Payments.SweepCheckouts)
	}
	if c.mirror != nil {
		sweeps = append(sweeps, c.mirror.Sweep)
	}
	return sweeps
}

// PaymentPage returns the page that links open.
func (c *Core) PaymentPage() *pay.Page {
	return &pay.Page{Payments: c.Payments, Script: c.Script, Sandbox: c.Processor == "sandbox", Now: c.Now, Logger: c.Logger}
}

// sandboxAccount lets the stand-in billing API take payments for any account in the book.
func (c *Core) sandboxAccount(ctx context.Context, id string) (billing.Account, bool) {
	account, err := store.Get(ctx, c.DB, func(tx *store.Tx) (store.Account, error) { return tx.Account(id) })
	owed := account.Balance.Minor
	if offers := c.Rules.OffersFor(id); owed <= 0 && offers.PayZeroBalance {
		owed = int64(offers.MaxPayment)
	}
	return billing.Account{ID: id, BalanceMinor: owed}, err == nil
}

// fixPaymentKind keeps test payments and real ones out of the same ledger.
func (c *Core) fixPaymentKind(ctx context.Context) error {
	kind := "real"
	if c.Processor == "sandbox" {
		kind = "sandbox"
	} else if c.Processor == "stripe" && strings.Contains(c.StripeKey, "_test_") {
		kind = "Stripe's test"
	}
	return c.DB.Write(ctx, func(tx *store.Tx) error {
		fixed, err := tx.FixSetting("payments", kind)
		if err == nil && fixed != kind {
			return fmt.Errorf("this database is for %s payments, so %s payments with SETTLELINE_PROCESSOR=%s need a new DATABASE_URL", fixed, kind, c.Processor)
		}
		return err
	})
}
