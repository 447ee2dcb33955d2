package app

import (
	"context"
	"fmt"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/settleline/settleline/internal/outreach"
	"github.com/settleline/settleline/internal/pay"
	"github.com/settleline/settleline/internal/sandbox/billing"
	"github.com/settleline/settleline/internal/sandbox/memnet"
	"github.com/settleline/settleline/internal/store"
)

// paymentParts is what the chosen processor adds to a core.
type paymentParts struct{}

func (c *Core) connectProcessor(context.Context) error {
	if c.Processor != "sandbox" {
		return nil
	}
	listener := memnet.Listen()
	server := &http.Server{Handler: billing.New(billing.Config{Lookup: c.sandboxAccount, Now: c.Now})}
	go func() { _ = server.Serve(listener) }() // ends when it is closed
	c.closers = append(c.closers, server.Close)
	c.Payments.Cards = &pay.BillingAPI{BaseURL: "http://sandbox", Client: listener.Client()}
	return nil
}

// paymentRoutes adds the public routes of payment. Those for browsers go on pages, which is rate-limited.
func (c *Core) paymentRoutes(_, pages chi.Router) { c.PaymentPage().Routes(pages) }

func (c *Core) paymentSweeps() []outreach.Sweep { return []outreach.Sweep{c.Payments.Sweep} }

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
	}
	return c.DB.Write(ctx, func(tx *store.Tx) error {
		fixed, err := tx.FixSetting("payments", kind)
		if err == nil && fixed != kind {
			return fmt.Errorf("this database is for %s payments, so SETTLELINE_PROCESSOR=%s needs a new DATABASE_URL", fixed, c.Processor)
		}
		return err
	})
}
