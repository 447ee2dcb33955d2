package conversation

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// apply logs one of a turn's events and carries it out.
func (s *Service) apply(tx *store.Tx, c store.Conversation, turn dialog.Turn, e dialog.Event) error {
	now := c.UpdatedAt
	err := tx.Log(store.Event{
		At: now, Kind: string(e.Kind), BorrowerID: e.Borrower, AccountID: e.Account,
		ConversationID: c.ID, Turn: c.Turns, Channel: c.Channel, Amount: e.Amount, Detail: e.Detail,
	})
	if err != nil {
		return err
	}
	switch e.Kind {
	case dialog.AccountGuessed:
		return tx.AddStrike(cmp.Or(c.Party, c.ID), store.Guess, now)
	case dialog.VerificationFailed:
		return tx.AddStrike(e.Borrower, store.Strike(e.Detail), now)
	case dialog.Verified:
		return errors.Join(tx.ClearStrikes(e.Borrower, store.Strike(e.Detail)), noteContact(tx, c, "conversation"),
			prefer(tx, e.Borrower, func(p *store.Preferences) { p.BestChannel = c.Channel }))
	case dialog.BorrowerReached:
		return noteContact(tx, c, "conversation")
	case dialog.VoicemailLeft:
		return noteContact(tx, c, "voicemail")
	case dialog.LinkAgreed:
		return s.Payments.IssueLink(tx, payments.LinkRequest{
			AccountID: e.Account, ConversationID: c.ID, Channel: c.Channel, Address: e.To, Amount: e.Amount, Settles: e.Detail == "settlement",
		})
	case dialog.PromiseAgreed:
		return s.Payments.Agree(tx, e.Account, store.Promise, c.Party, promised(e, now))
	case dialog.PlanAgreed:
		return s.Payments.Agree(tx, e.Account, store.Plan, e.To, e.Plan.Schedule(e.At))
	case dialog.OptedOut:
		_, err := tx.AddPermission(store.Permission{Address: e.To, Channel: policy.Channel(e.Detail), Standing: store.OptedOut, Source: "asked", At: now})
		return err
	case dialog.Held:
		return tx.PlaceHold(store.Hold{BorrowerID: e.Borrower, AccountID: e.Account, Kind: policy.Hold(e.Detail), PlacedAt: now})
	case dialog.CaseOpened:
		return tx.OpenCase(caseOf(c, e, e.Detail, ""))
	case dialog.DisputeReason:
		return tx.OpenCase(caseOf(c, e, "dispute", e.Detail))
	case dialog.CallbackBooked:
		return bookCallback(tx, c, e)
	case dialog.PayDayNoted:
		return prefer(tx, e.Borrower, func(p *store.Preferences) { p.PayDay = e.At.Day() })
	case dialog.CardDeclined:
		return redactCard(tx, c)
	case dialog.ModelAsked:
		return s.meterTokens(tx, c, e.Tokens)
	case dialog.MovedToText:
		return s.moveToText(tx, c, turn.State)
	}
	return nil
}

// promised puts a link that is yet to be paid first, so that paying it does not count towards the promised sum.
func promised(e dialog.Event, now time.Time) []policy.Instalment {
	later := policy.Instalment{Due: e.At, Amount: e.Amount}
	if e.OnTopOf.Minor == 0 {
		return []policy.Instalment{later}
	}
	year, month, today := now.In(e.At.Location()).Date()
	return []policy.Instalment{{Due: time.Date(year, month, today, 0, 0, 0, 0, e.At.Location()), Amount: e.OnTopOf}, later}
}

func caseOf(c store.Conversation, e dialog.Event, kind, note string) store.Case {
	return store.Case{
		Kind: kind, BorrowerID: e.Borrower, AccountID: e.Account, ConversationID: c.ID,
		Party: c.Party, Note: note, OpenedAt: c.UpdatedAt, DueAt: e.At,
	}
}

func prefer(tx *store.Tx, borrowerID string, change func(*store.Preferences)) error {
	borrower, err := tx.Borrower(borrowerID)
	if err != nil {
		return err
	}
	change(&borrower.Preferences)
	return tx.PutPreferences(borrowerID, borrower.Preferences)
}

// bookCallback tells staff, and remembers the time if the borrower or their own phone asked for it.
func bookCallback(tx *store.Tx, c store.Conversation, e dialog.Event) error {
	if err := tx.OpenCase(caseOf(c, e, "callback", "")); err != nil {
		return err
	}
	if owners, err := tx.BorrowersAt(c.Party); err != nil || !c.Verified && !slices.Contains(owners, e.Borrower) {
		return err
	}
	return prefer(tx, e.Borrower, func(p *store.Preferences) {
		if p.CallbackAt, p.CallbackAskedAt = e.At, c.UpdatedAt; e.Detail == "hour_given" {
			p.BestHour = e.At.Hour()
		}
	})
}

// noteContact records what a call came to, since the contact rules count inbound ones too.
func noteContact(tx *store.Tx, c store.Conversation, outcome string) error {
	if c.Channel != policy.Voice {
		return nil
	}
	a, err := tx.Attempt(cmp.Or(c.AttemptID, c.ID))
	if errors.Is(err, store.ErrNotFound) {
		a, err = store.Attempt{
			ID: c.ID, Purpose: policy.Reply, Channel: c.Channel, Inbound: true, Address: c.Party, BorrowerID: c.BorrowerID,
			AccountID: c.AccountID, Status: store.AttemptDone, ProviderID: c.ID, CreatedAt: c.StartedAt, SentAt: c.StartedAt,
		}, nil
	}
	if err != nil {
		return err
	}
	a.ConversationID, a.Outcome = c.ID, outcome
	return tx.PutAttempt(a)
}

// moveToText opens a thread that carries on from a call, and sends its first text.
func (s *Service) moveToText(tx *store.Tx, call store.Conversation, after dialog.State) error {
	if earlier, err := s.openThread(tx, call.Party); err == nil {
		if err := tx.EndConversation(earlier.ID, "replaced", call.UpdatedAt); err != nil {
			return err
		}
	} else if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	thread := call
	thread.ID, thread.Channel, thread.Turns, thread.StartedAt = call.ID+"-text", policy.SMS, 0, call.UpdatedAt
	state := dialog.Begin(dialog.Start{Channel: policy.SMS, Party: call.Party, After: &after})
	thread.Outcome = state.Outcome()
	var err error
	if thread.State, err = json.Marshal(state); err != nil {
		return err
	}
	return errors.Join(tx.PutConversation(thread), contact.Queue(tx, store.Attempt{
		Purpose: policy.Reply, Address: call.Party, Notice: "text_carry_on",
		BorrowerID: call.BorrowerID, AccountID: call.AccountID, ConversationID: thread.ID,
	}, call.UpdatedAt))
}
