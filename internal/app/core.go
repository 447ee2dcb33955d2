// Package app wires the parts together by hand, for every command that runs them.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/collect/conversation"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/secret"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
	"github.com/settleline/settleline/telephony"
)

// Options is the settings, and the parts that a demo, a replay or a test puts in place of the real ones.
type Options struct {
	config.Settings
	// Now defaults to time.Now, and Logger to none.
	Now    func() time.Time
	Logger *slog.Logger
	// HTTPClient carries the requests to every provider. The default keeps to the Allowlist.
	HTTPClient *http.Client
	// Carrier, if set, replaces Twilio's REST API.
	Carrier contact.Carrier
	// Model, if set, replaces the language model that the settings name.
	Model dialog.Model
}

// Core is the database and the use cases. It listens on nothing and runs no workers.
type Core struct {
	Options
	DB     *store.DB
	Rules  *policy.Policy
	Script *wording.Script
	Engine *dialog.Engine
	// Twilio is the Carrier, unless that was given.
	Twilio *telephony.Client

	Book          *book.Service
	Contact       *contact.Service
	Payments      *payments.Service
	Conversations *conversation.Service

	paymentParts
	outreachParts
	closers []func() error
}

// Open opens the database and builds the use cases. A part whose settings are
// absent is left out, so each command first checks the settings that it needs.
func Open(ctx context.Context, o Options) (*Core, error) {
	if o.Now == nil {
		o.Now = time.Now
	}
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	c := &Core{Options: o}
	for _, build := range []func(context.Context) error{c.loadRules, c.limitEgress, c.buildEngine, c.connectCarrier, c.openDatabase, c.buildUseCases, c.connectProcessor, c.connectOutreach} {
		if err := build(ctx); err != nil {
			return nil, errors.Join(err, c.Close())
		}
	}
	return c, nil
}

// Close releases everything, the last opened first.
func (c *Core) Close() (err error) {
	for i := len(c.closers) - 1; i >= 0; i-- {
		err = errors.Join(err, c.closers[i]())
	}
	c.closers = nil
	return err
}

func (c *Core) loadRules(context.Context) (err error) {
	if c.Rules, err = c.ParsePolicy(); err != nil {
		return err
	}
	if c.Script, err = wording.Load(c.Wording, c.BusinessName, c.TwilioNumber); err != nil {
		return fmt.Errorf("wording %s: %w", c.WordingFile, config.ExplainYAML(c.Wording, err))
	}
	return nil
}

func (c *Core) connectCarrier(context.Context) (err error) {
	if c.Carrier != nil || !c.Has(config.Twilio) {
		return nil
	}
	c.Twilio, err = telephony.NewClient(telephony.ClientConfig{
		AccountSID: c.TwilioAccountSID, AuthToken: c.TwilioAuthToken, Number: c.TwilioNumber,
		BaseURL: c.TwilioBaseURL, PublicURL: c.PublicURL, HTTPClient: c.HTTPClient,
	})
	c.Carrier = c.Twilio
	return err
}

func (c *Core) openDatabase(ctx context.Context) error {
	key, err := c.key()
	if err != nil {
		return err
	}
	if c.DB, err = store.Open(ctx, c.DatabaseURL, key); err != nil {
		return err
	}
	c.closers = append(c.closers, c.DB.Close)
	return nil
}

func (c *Core) key() (*secret.Key, error) {
	if c.SecretKey != "" {
		return secret.Parse(c.SecretKey)
	}
	return secret.FromFile(keyFile(c.Settings))
}

func (c *Core) buildUseCases(context.Context) error {
	c.Book = &book.Service{DB: c.DB, Policy: c.Rules, Now: c.Now}
	c.Contact = &contact.Service{DB: c.DB, Policy: c.Rules, Script: c.Script, Carrier: c.Carrier, PublicURL: c.PublicURL, Now: c.Now, Logger: c.Logger}
	c.Payments = &payments.Service{DB: c.DB, Policy: c.Rules, Source: c.Processor, Now: c.Now, Logger: c.Logger}
	c.Conversations = &conversation.Service{
		DB: c.DB, Engine: c.Engine, Policy: c.Rules, Script: c.Script, Contact: c.Contact, Payments: c.Payments,
		TokenPrices: c.tokenPrices(), Now: c.Now, Logger: c.Logger,
	}
	return nil
}
