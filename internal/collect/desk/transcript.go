package desk

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/collect/conversation"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Conversation is a call or a thread of texts.
type Conversation struct {
	ID        string         `json:"id"`
	Channel   policy.Channel `json:"channel"`
	Outbound  bool           `json:"outbound"`
	Party     string         `json:"party"`
	AccountID string         `json:"account_id"`
	Name      string         `json:"name"`
	Verified  bool           `json:"verified"`
	Open      bool           `json:"open" doc:"A call in progress, or a thread that the next text would carry on"`
	TakenBy   string         `json:"taken_by,omitempty"`
	Outcome   string         `json:"outcome"`
	Summary   string         `json:"summary"`
	StartedAt time.Time      `json:"started_at"`
	UpdatedAt time.Time      `json:"updated_at"`
	Turns     []Turn         `json:"turns,omitempty"`
}

// Turn is what was said to us, the reply, and what was done.
type Turn struct {
	At      time.Time `json:"at"`
	Kind    string    `json:"kind" doc:"words, keys, silence or another input; staff for a reply by staff"`
	Said    string    `json:"said" doc:"With digits masked"`
	Reply   string    `json:"reply"`
	Actions []string  `json:"actions"`
}

// callLife is how long a call may go without a turn before its end is taken to have been missed. A transferred call has none.
const callLife = 30 * time.Minute

func (s *Service) heading(t store.Thread) Conversation {
	life := s.Policy.Identity.ThreadLife
	if t.Channel == policy.Voice {
		life = callLife
	}
	return Conversation{
		ID: t.ID, Channel: t.Channel, Outbound: t.AttemptID != "", Party: t.Party, AccountID: t.AccountID, Name: t.Name, Verified: t.Verified,
		Open: t.EndedAt.IsZero() && s.Now().Sub(t.UpdatedAt) < life, TakenBy: t.TakenBy,
		Outcome: t.Outcome, Summary: t.Summary, StartedAt: t.StartedAt, UpdatedAt: t.UpdatedAt,
	}
}

// Conversation returns one conversation with its transcript.
func (s *Service) Conversation(ctx context.Context, id string) (Conversation, error) {
	return store.Get(ctx, s.DB, func(tx *store.Tx) (c Conversation, err error) {
		thread, err := tx.ThreadByID(id)
		if err != nil {
			return c, fmt.Errorf("conversation %q: %w", id, err)
		}
		c = s.heading(thread)
		c.Turns, err = Transcript(tx, id)
		return c, err
	})
}

// Conversations returns a page of conversations without their transcripts, the last active first.
func (s *Service) Conversations(ctx context.Context, p Paging) (Page[Conversation], error) {
	before, id := int64(math.MaxInt64/1_000_000), ""
	if p.After != "" {
		var millis string
		var err error
		millis, id, _ = strings.Cut(p.After, ".")
		if before, err = strconv.ParseInt(millis, 10, 64); err != nil {
			return Page[Conversation]{}, ErrBadCursor
		}
	}
	threads, err := store.Get(ctx, s.DB, func(tx *store.Tx) ([]store.Thread, error) {
		return tx.ThreadsBefore(time.UnixMilli(before), id, p.Size()+1)
	})
	return PageOf(each(threads, s.heading), p.Size(), func(c Conversation) string { return fmt.Sprintf("%d.%s", c.UpdatedAt.UnixMilli(), c.ID) }), err
}

// Transcript returns a conversation's turns. What happened between turns, such as a payment, goes with the turn before.
func Transcript(tx *store.Tx, conversationID string) ([]Turn, error) {
	rows, err := tx.Turns(conversationID)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	turns := make([]Turn, len(rows))
	for i, row := range rows {
		reply, err := conversation.ReplyOf(row)
		if err != nil {
			return nil, err
		}
		turns[i] = Turn{At: row.At, Kind: row.Kind, Said: row.Said, Reply: reply.Text(), Actions: []string{}}
	}
	events, err := tx.EventsOf(conversationID)
	for i, e := range events {
		if words, at := deed(events[i:]), turnOf(rows, e); words != "" && at >= 0 && !slices.Contains(turns[at].Actions, words) {
			turns[at].Actions = append(turns[at].Actions, words)
		}
	}
	return turns, err
}

// turnOf returns the index of the turn that an event goes with, or -1 if that is no longer kept.
func turnOf(turns []store.Turn, e store.Event) int {
	if e.Turn > 0 {
		return slices.IndexFunc(turns, func(t store.Turn) bool { return t.Number == e.Turn })
	}
	at := len(turns) - 1
	for at > 0 && turns[at].At.After(e.At) {
		at--
	}
	return at
}
