// Package contact sends calls and texts. Each is recorded first, passes the one
// gate at the moment of sending, and is sent at most once.
package contact

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/jobs"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

// Carrier places calls and sends texts, as telephony.Client does.
type Carrier interface {
	Call(ctx context.Context, to, ref string) (sid string, err error)
	Text(ctx context.Context, to, body, ref string, validFor time.Duration) (sid string, err error)
}

// Service is the use cases of contact.
type Service struct {
	DB        *store.DB
	Policy    *policy.Policy
	Script    *wording.Script
	Carrier   Carrier
	PublicURL string
	Now       func() time.Time
	Logger    *slog.Logger
}

// Queue records an attempt for a worker to dispatch once the transaction commits.
func Queue(tx *store.Tx, a store.Attempt, now time.Time) error {
	a.ID, a.Status, a.CreatedAt = store.NewID(), store.AttemptQueued, now
	if a.Channel = policy.SMS; store.IsEmail(a.Address) {
		a.Channel = policy.Email
	}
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
