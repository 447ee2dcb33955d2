// Package mail sends email by SMTP or Resend, and reads Resend's reports of what became of it.
package mail

import (
	"errors"
	"net/mail"
)

// Message is one plain-text email.
type Message struct {
	// Ref is unique to the message, and comes back in Report.Ref.
	Ref               string
	To, Subject, Text string
	// Unsubscribe is the address to which a mail program posts a one-click opt-out. Email to staff has none.
	Unsubscribe string
}

// Sender is who email comes from, and where replies go.
type Sender struct{ From, ReplyTo *mail.Address }

// What a failed send means. Any other error is a refusal: nothing was sent.
var (
	// ErrBusy means that nothing was sent, and that it is safe to try later.
	ErrBusy = errors.New("the mail service is busy")
	// ErrBounced means that the address does not take mail.
	ErrBounced = errors.New("the address does not take mail")
	// ErrComplained means that the recipient marked our email as spam.
	ErrComplained = errors.New("the recipient reported the email as spam")
	// ErrOutcomeUnknown means that it may have been sent.
	ErrOutcomeUnknown = errors.New("the email may or may not have been sent")
)

func (m Message) headers() map[string]string {
	headers := map[string]string{"Auto-Submitted": "auto-generated"}
	if m.Unsubscribe != "" {
		headers["List-Unsubscribe"], headers["List-Unsubscribe-Post"] = "<"+m.Unsubscribe+">", "List-Unsubscribe=One-Click"
	}
	return headers
}
