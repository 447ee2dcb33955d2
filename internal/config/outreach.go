package config

import (
	"cmp"
	"fmt"
	netmail "net/mail"

	"github.com/settleline/settleline/internal/mail"
)

// OutreachSettings configures email, and the pace of all that is sent.
type OutreachSettings struct {
	EmailFrom           string `envconfig:"SETTLELINE_EMAIL_FROM"`
	EmailReplyTo        string `envconfig:"SETTLELINE_EMAIL_REPLY_TO"`
	SMTPURL             string `envconfig:"SETTLELINE_SMTP_URL"`
	ResendKey           string `envconfig:"RESEND_API_KEY"`
	ResendBaseURL       string `envconfig:"RESEND_BASE_URL"`
	ResendWebhookSecret string `envconfig:"RESEND_WEBHOOK_SECRET"`

	CallsPerMinute  Count `envconfig:"SETTLELINE_CALLS_PER_MINUTE"`
	TextsPerMinute  Count `envconfig:"SETTLELINE_TEXTS_PER_MINUTE"`
	EmailsPerMinute Count `envconfig:"SETTLELINE_EMAILS_PER_MINUTE"`
	CallsAtOnce     Count `envconfig:"SETTLELINE_CALLS_AT_ONCE"`
}

// Email is what sending email needs, if SETTLELINE_EMAIL_FROM turns it on.
func Email(s Settings, f *Faults) {
	if s.EmailFrom == "" {
		return
	}
	if f.require("SETTLELINE_EMAIL_REPLY_TO", s.EmailReplyTo, "an address that staff read, since a reply may be a dispute or a request to stop") {
		if _, err := s.EmailSender(); err != nil {
			f.add("%v", err)
		}
	}
	f.require("SETTLELINE_SMTP_URL or RESEND_API_KEY", cmp.Or(s.SMTPURL, s.ResendKey), "email needs a way to leave")
	if _, err := mail.NewSMTP(s.SMTPURL, mail.Sender{}); s.SMTPURL != "" && err != nil {
		f.add("SETTLELINE_SMTP_URL %v", err)
	}
	if _, err := mail.NewWebhook(s.ResendWebhookSecret, nil, nil); s.ResendWebhookSecret != "" && err != nil {
		f.add("RESEND_WEBHOOK_SECRET %v", err)
	}
	f.webAddress("RESEND_BASE_URL", s.ResendBaseURL)
}

// EmailSender returns who email comes from, and where replies go.
func (s Settings) EmailSender() (sender mail.Sender, err error) {
	const fault = "%s must be one address, such as billing@example.com"
	if sender.From, err = netmail.ParseAddress(s.EmailFrom); err != nil {
		return sender, fmt.Errorf(fault, "SETTLELINE_EMAIL_FROM")
	}
	if sender.ReplyTo, err = netmail.ParseAddress(s.EmailReplyTo); err != nil {
		return sender, fmt.Errorf(fault, "SETTLELINE_EMAIL_REPLY_TO")
	}
	sender.From.Name = cmp.Or(sender.From.Name, s.BusinessName)
	return sender, nil
}
