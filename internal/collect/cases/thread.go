package cases

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/collect/desk"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

const (
	staffTurn = "staff"
	// replyWindow is how long after a borrower's text a message is still a reply, which the hours and caps do not bind.
	replyWindow = 24 * time.Hour
	errNotTaken = payments.Rejection("take the thread over first")
)

// TakeOver silences the agent in a text thread, so that staff can answer.
func (s *Service) TakeOver(ctx context.Context, id string) error {
	return s.inThread(ctx, id, func(tx *store.Tx, c store.Conversation, _ string) error {
		return errors.Join(tx.TakeThread(id, access.Actor(ctx).String()), s.log(tx, c, "taken_over"))
	})
}

// HandBack ends a thread that staff took over. The agent starts afresh at the next text, so a yes meant for staff confirms nothing.
func (s *Service) HandBack(ctx context.Context, id string) error {
	return s.inThread(ctx, id, func(tx *store.Tx, c store.Conversation, takenBy string) error {
		if takenBy == "" {
			return errNotTaken
		}
		return errors.Join(tx.EndConversation(id, "handed_back", s.Now()), s.log(tx, c, "handed_back"))
	})
}

// Message is a text from staff.
type Message struct {
	Text string `json:"text"`
}

// Reply sends a text in a thread that staff have taken over.
func (s *Service) Reply(ctx context.Context, id string, m Message) error {
	text, err := desk.Explanation("the message", m.Text)
	if err != nil {
		return err
	}
	return s.inThread(ctx, id, func(tx *store.Tx, c store.Conversation, takenBy string) error {
		if takenBy == "" {
			return errNotTaken
		}
		a := store.Attempt{
			Purpose: policy.Reply, Channel: policy.SMS, Address: c.Party, Notice: "text_staff", Vars: store.Vars{"message": text},
			BorrowerID: c.BorrowerID, AccountID: c.AccountID, ConversationID: c.ID,
		}
		if err := s.mayReply(tx, a); err != nil {
			return err
		}
		reply, err := json.Marshal(dialog.Reply{Parts: []dialog.Part{{Text: text}}})
		if err != nil {
			return err
		}
		c.Turns, c.UpdatedAt = c.Turns+1, s.Now()
		return errors.Join(tx.PutConversation(c), contact.Queue(tx, a, s.Now()),
			tx.AddTurn(store.Turn{ConversationID: c.ID, Number: c.Turns, At: s.Now(), Kind: staffTurn, Reply: string(reply)}))
	})
}

func (s *Service) mayReply(tx *store.Tx, a store.Attempt) error {
	turns, err := tx.Turns(a.ConversationID)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(turns, func(t store.Turn) bool { return t.Kind != staffTurn && s.Now().Sub(t.At) < replyWindow }) {
		return payments.Rejection("they have not written for a day, so this would be new outreach; use Text on the account's page")
	}
	rules, err := s.Contact.Blocks(tx, a)
	if err == nil && len(rules) > 0 {
		return payments.Rejection((&contact.Refusal{Rules: rules}).Error())
	}
	return err
}

// inThread runs fn on an open text thread, under the locks that a turn takes.
func (s *Service) inThread(ctx context.Context, id string, fn func(tx *store.Tx, c store.Conversation, takenBy string) error) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		c, err := tx.Conversation(id)
		if err != nil {
			return fmt.Errorf("conversation %q: %w", id, err)
		}
		if err := tx.Lock(c.Party, c.ID); err != nil {
			return err
		}
		c, err = tx.Thread(c.Party, s.Now().Add(-s.Policy.Identity.ThreadLife))
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		} else if c.ID != id {
			return payments.Rejection("that is not an open text thread")
		}
		takenBy, err := tx.TakenBy(id)
		if err != nil {
			return err
		}
		return fn(tx, c, takenBy)
	})
}

func (s *Service) log(tx *store.Tx, c store.Conversation, kind string) error {
	return tx.Log(store.Event{At: s.Now(), Kind: kind, BorrowerID: c.BorrowerID, AccountID: c.AccountID, ConversationID: c.ID, Channel: c.Channel})
}
