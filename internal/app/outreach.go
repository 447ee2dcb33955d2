package app

import (
	"cmp"
	"context"

	"github.com/go-chi/chi/v5"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/collect/planner"
	"github.com/settleline/settleline/internal/collect/visit"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/mail"
	"github.com/settleline/settleline/internal/outreach"
	"github.com/settleline/settleline/internal/portal"
	"github.com/settleline/settleline/policy"
	"github.com/settleline/settleline/telephony"
)

// outreachParts is what automatic outreach adds to a core.
type outreachParts struct {
	Planner *planner.Service
}

func (c *Core) connectOutreach(context.Context) error {
	c.Planner = &planner.Service{Contact: c.Contact}
	// A core with a carrier of its own is a rehearsal: it is not paced, and must not email real people.
	if _, live := c.Carrier.(*telephony.Client); !live {
		return nil
	}
	// The defaults suit a new Twilio account: a call a second, two at once, and a segment a second, two to a text.
	c.Contact.Pace = contact.Pace{
		CallsAtOnce: int(cmp.Or(c.CallsAtOnce, 2)),
		PerMinute: map[policy.Channel]int{
			policy.Voice: int(cmp.Or(c.CallsPerMinute, 60)), policy.SMS: int(cmp.Or(c.TextsPerMinute, 30)), policy.Email: int(cmp.Or(c.EmailsPerMinute, 60)),
		},
	}
	return c.connectMailer()
}

func (c *Core) connectMailer() error {
	if err := c.Check(config.Email); err != nil || c.EmailFrom == "" {
		return err
	}
	sender, err := c.EmailSender()
	switch {
	case err != nil:
	case c.SMTPURL != "":
		c.Contact.Mailer, err = mail.NewSMTP(c.SMTPURL, sender)
	default:
		c.Contact.Mailer = &mail.Resend{Sender: sender, Key: c.ResendKey, BaseURL: c.ResendBaseURL, Client: c.HTTPClient}
	}
	return err
}

// outreachRoutes adds the public routes of outreach. Those for browsers go on pages, which is rate-limited.
func (c *Core) outreachRoutes(r, pages chi.Router) {
	c.Portal().Routes(pages)
	if webhook, err := mail.NewWebhook(c.ResendWebhookSecret, c.Now, c.Contact.EmailProgressed); err == nil {
		r.Post("/webhooks/resend", webhook.ServeHTTP)
	}
}

// Portal returns the pages that emails open.
func (c *Core) Portal() *portal.Pages {
	return &portal.Pages{Visits: &visit.Service{Contact: c.Contact, Payments: c.Payments}, Script: c.Script, Logger: c.Logger}
}

func (c *Core) outreachSweeps() []outreach.Sweep {
	return []outreach.Sweep{c.Contact.Sweep, c.Planner.Step}
}
