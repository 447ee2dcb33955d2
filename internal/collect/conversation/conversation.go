// Package conversation joins Twilio to the dialog: it takes each turn in one
// transaction, with its state, its events and the jobs they call for.
package conversation

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"time"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
	"github.com/settleline/settleline/telephony"
)

// Service holds every conversation, and keeps nothing in memory between turns.
type Service struct {
	DB          *store.DB
	Engine      *dialog.Engine
	Policy      *policy.Policy
	Script      *wording.Script
	Contact     *contact.Service
	Payments    *payments.Service
	TokenPrices TokenPrices
	// Refresh, if set, brings the book up to date from elsewhere before a turn reads
	// it: the accounts that the turn may look up, and those of the borrower in hand.
	Refresh func(ctx context.Context, r Refresh) error
	Now     func() time.Time
	Logger  *slog.Logger
}

var _ telephony.Agent = (*Service)(nil)

// Refresh is what a turn is about to read.
type Refresh struct {
	Party      string
	References []string
	// BorrowerID is empty until one has been found, after which Verified says whether they have proved it.
	BorrowerID string
	Verified   bool
}

// errStale means that another turn committed first.
var errStale = errors.New("the conversation has moved on")

// position is a conversation as a turn found it.
type position struct {
	store.Conversation
	state dialog.State
}

func positionOf(c store.Conversation) (position, error) {
	p := position{Conversation: c}
	err := json.Unmarshal(c.State, &p.state)
	return p, err
}

// take takes one turn from a position. current reloads the conversation under
// the lock; unless it is still at that position, nothing changes.
func (s *Service) take(ctx context.Context, from position, in dialog.Input, messageSID string,
	current func(*store.Tx) (store.Conversation, error),
) (turn dialog.Turn, err error) {
	now := s.Now()
	reading := s.Engine.Understand(ctx, from.state, in, now)
	if s.Refresh != nil {
		if err := s.Refresh(ctx, Refresh{from.Party, reading.References(), from.BorrowerID, from.Verified}); err != nil {
			return turn, err
		}
	}
	reading = s.Engine.Consult(ctx, from.state, reading, glance{s, from.Conversation}, now)
	err = s.DB.WriteShared(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(from.Party, from.ID); err != nil {
			return err
		}
		if latest, err := current(tx); err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		} else if latest.Turns != from.Turns {
			return errStale
		}
		if turn, err = s.Engine.Advance(ctx, from.state, reading, s.book(tx, from.Conversation), now); err != nil {
			return err
		}
		if turn, err = involveStaff(tx, from, turn); err != nil {
			return err
		}
		c, err := s.save(tx, from.Conversation, turn, store.Turn{At: now, MessageSID: messageSID, Kind: string(in.Kind), Interrupted: in.Interrupted})
		for i := 0; i < len(turn.Events) && err == nil; i++ {
			err = s.apply(tx, c, turn, turn.Events[i])
		}
		return err
	})
	if err == nil {
		s.Logger.Info("turn taken", "conversation", from.ID, "turn", from.Turns+1, "outcome", turn.State.Outcome())
	}
	return turn, err
}

func (s *Service) save(tx *store.Tx, c store.Conversation, turn dialog.Turn, row store.Turn) (store.Conversation, error) {
	state, err := json.Marshal(turn.State)
	if err != nil {
		return c, err
	}
	reply, err := json.Marshal(turn.Reply)
	if err != nil {
		return c, err
	}
	c.BorrowerID, c.AccountID, c.Verified = turn.State.Subject()
	c.State, c.Turns, c.Outcome, c.Summary, c.UpdatedAt = state, c.Turns+1, turn.State.Outcome(), turn.Summary, row.At
	if err := tx.PutConversation(c); err != nil {
		return c, err
	}
	row.ConversationID, row.Number, row.Said, row.Reply, row.StateAfter = c.ID, c.Turns, turn.Transcript, string(reply), turn.State.String()
	return c, tx.AddTurn(row)
}

// ReplyOf returns the reply that a stored turn gave.
func ReplyOf(turn store.Turn) (reply dialog.Reply, err error) {
	err = json.Unmarshal([]byte(turn.Reply), &reply)
	return reply, err
}
