package conversation

import (
	"context"
	"errors"
	"time"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
	"github.com/settleline/settleline/telephony"
)

const (
	day = 24 * time.Hour
	// mostTexts is how many texts from one number are answered in a day. The
	// dialog goes quiet far sooner with an auto-responder; this bounds the cost of anything else.
	mostTexts = 300
	// mostHelp is the same for HELP.
	mostHelp = 5
)

// Text implements telephony.Agent.
func (s *Service) Text(ctx context.Context, text telephony.Text) (string, error) {
	if text.From == "" {
		return "", nil
	}
	if text.Keyword != "" {
		return s.keyword(ctx, text)
	}
	for {
		reply, err := s.answerText(ctx, text)
		if !errors.Is(err, errStale) {
			return reply.Text(), err
		}
	}
}

// TextProgressed implements telephony.Agent.
func (s *Service) TextProgressed(ctx context.Context, status telephony.TextStatus) error {
	return s.Contact.TextProgressed(ctx, status)
}

func (s *Service) answerText(ctx context.Context, text telephony.Text) (dialog.Reply, error) {
	var from position
	var answered store.Turn
	err := s.DB.Read(ctx, func(tx *store.Tx) (err error) {
		if answered, err = tx.TurnOfText(text.SID); errors.Is(err, store.ErrNotFound) {
			from, err = s.thread(tx, text)
		}
		return err
	})
	switch {
	case err != nil:
		return dialog.Reply{}, err
	case answered.Number > 0:
		return ReplyOf(answered)
	}
	in := dialog.Input{Kind: dialog.Words, Text: text.Body, Attachments: text.Media}
	turn, err := s.take(ctx, from, in, text.SID, func(tx *store.Tx) (store.Conversation, error) { return s.openThread(tx, text.From) })
	return turn.Reply, err
}

func (s *Service) openThread(tx *store.Tx, party string) (store.Conversation, error) {
	return tx.Thread(party, s.Now().Add(-s.Policy.Identity.ThreadLife))
}

// thread returns the thread that a text belongs to, or the start of a new one.
func (s *Service) thread(tx *store.Tx, text telephony.Text) (position, error) {
	c, err := s.openThread(tx, text.From)
	if err == nil {
		return positionOf(c)
	} else if !errors.Is(err, store.ErrNotFound) {
		return position{}, err
	}
	c = store.Conversation{ID: text.SID, Channel: policy.SMS, Party: text.From, StartedAt: s.Now()}
	start := dialog.Start{Channel: policy.SMS, Party: text.From}
	switch outreach, err := tx.LastOutreachText(text.From, s.Now().Add(-s.Policy.Identity.ThreadLife)); {
	case err == nil:
		c.AttemptID, start.Borrower, start.Account = outreach.ID, outreach.BorrowerID, outreach.AccountID
	case !errors.Is(err, store.ErrNotFound):
		return position{}, err
	}
	return position{c, dialog.Begin(start)}, nil
}

// keyword takes STOP, START or HELP. Twilio confirms the first two itself.
func (s *Service) keyword(ctx context.Context, text telephony.Text) (reply string, err error) {
	err = s.DB.Write(ctx, func(tx *store.Tx) (err error) {
		if err := tx.Lock(text.From); err != nil {
			return err
		}
		if reply, err = tx.KeywordReply(text.SID); !errors.Is(err, store.ErrNotFound) {
			return err
		}
		switch text.Keyword {
		case telephony.Stop:
			err = s.stop(tx, text.From)
		case telephony.Start:
			err = s.start(tx, text.From)
		case telephony.Help:
			reply, err = s.help(tx, text.From)
		}
		return errors.Join(err, tx.AddKeywordText(text.SID, text.From, reply, s.Now()))
	})
	return reply, err
}

// stop also ends the thread, so that a later YES cannot confirm an old read-back.
func (s *Service) stop(tx *store.Tx, party string) error {
	if thread, err := s.openThread(tx, party); err == nil {
		if err := tx.EndConversation(thread.ID, "stopped_texts", s.Now()); err != nil {
			return err
		}
	} else if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	added, err := tx.AddPermission(store.Permission{Address: party, Channel: policy.SMS, Standing: store.OptedOut, Source: "keyword", At: s.Now()})
	if err != nil || !added {
		return err
	}
	return s.logKeyword(tx, party, string(dialog.OptedOut))
}

func (s *Service) start(tx *store.Tx, party string) error {
	removed, err := tx.RemovePermission(party, policy.SMS, store.OptedOut)
	if err != nil || !removed {
		return err
	}
	return s.logKeyword(tx, party, "opted_in")
}

func (s *Service) logKeyword(tx *store.Tx, party, kind string) error {
	borrowers, err := tx.BorrowersAt(party)
	for i := 0; i < len(borrowers) && err == nil; i++ {
		err = tx.Log(store.Event{At: s.Now(), Kind: kind, BorrowerID: borrowers[i], Channel: policy.SMS, Detail: string(policy.SMS)})
	}
	return err
}

func (s *Service) help(tx *store.Tx, party string) (string, error) {
	rules, err := s.Contact.Blocks(tx, store.Attempt{Purpose: policy.Reply, Channel: policy.SMS, Address: party})
	if err != nil || len(rules) > 0 {
		return "", err
	}
	if answered, err := tx.KeywordRepliesSince(party, s.Now().Add(-day)); err != nil || answered >= mostHelp {
		return "", err
	}
	return s.Script.Text("text_help", nil), nil
}
