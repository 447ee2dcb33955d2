// Package contact sends calls, texts and email. Each is recorded first, passes the one
// gate at the moment of sending, and is sent at most once.
package contact

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/jobs"
	"github.com/settleline/settleline/internal/mail"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

// Carrier places calls and sends texts, as telephony.Client does.
type Carrier interface {
	Call(ctx context.Context, to, ref string) (sid string, err error)
	Text(ctx context.Context, to, body, ref string, validFor time.Duration) (sid string, err error)
}

// Mailer sends email, as mail.SMTP and mail.Resend do.
type Mailer interface {
	Send(ctx context.Context, m mail.Message) (id string, err error)
}

// Service is the use cases of contact.
type Service struct {
	DB      *store.DB
	Policy  *policy.Policy
	Script  *wording.Script
	Carrier Carrier
	// Mailer is nil if email has not been set up.
	Mailer    Mailer
	Pace      Pace
	PublicURL string
	Now       func() time.Time
	Logger    *slog.Logger
}

// Queue records a text, or an email if that is what its address is, for a worker to dispatch once the transaction commits.
func Queue(tx *store.Tx, a store.Attempt, now time.Time) error {
	if a.Channel = policy.SMS; store.IsEmail(a.Address) {
		a.Channel = policy.Email
	}
	a.ID = store.NewID()
	return enqueue(tx, a, now)
}

func enqueue(tx *store.Tx, a store.Attempt, now time.Time) error {
	a.Status, a.CreatedAt = store.AttemptQueued, now
	if err := tx.PutAttempt(a); err != nil {
		return err
	}
	return tx.Enqueue(jobs.Send{AttemptID: a.ID})
}

// Refusal is the error for a send that the contact rules forbid.
type Refusal struct{ Rules []policy.Rule }

func (r *Refusal) Error() string {
	reasons := make([]string, len(r.Rules))
	for i, rule := range r.Rules {
		reasons[i] = fmt.Sprintf("%s (%s)", rule, rule.Explain())
	}
	return "refused by " + strings.Join(reasons, "; ")
}

func (r *Refusal) ids() string {
	ids := make([]string, len(r.Rules))
	for i, rule := range r.Rules {
		ids[i] = string(rule)
	}
	return strings.Join(ids, " ")
}

func log(tx *store.Tx, a store.Attempt, kind, detail string, now time.Time) error {
	return tx.Log(store.Event{
		At: now, Kind: kind, BorrowerID: a.BorrowerID, AccountID: a.AccountID,
		ConversationID: a.ConversationID, Channel: a.Channel, Detail: detail,
	})
}

// isReminder reports outreach that the borrower agreed to.
func isReminder(a store.Attempt) bool {
	return a.Purpose == policy.Outreach && a.Notice == "text_reminder"
}

// purposeOf is an attempt's purpose as the event log gives it.
func purposeOf(a store.Attempt) string {
	if isReminder(a) {
		return "reminder"
	}
	return string(a.Purpose)
}
