package conversation

import (
	"context"
	"errors"
	"slices"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
	"github.com/settleline/settleline/telephony"
)

// Answer implements telephony.Agent.
func (s *Service) Answer(ctx context.Context, call telephony.Call) (telephony.Reply, error) {
	start := dialog.Start{Channel: policy.Voice, Party: call.Party}
	if call.Ref != "" {
		attempt, err := store.Get(ctx, s.DB, func(tx *store.Tx) (store.Attempt, error) { return tx.Attempt(call.Ref) })
		if err != nil {
			return telephony.Reply{}, unknownCall(err)
		}
		start.Borrower, start.Account = attempt.BorrowerID, attempt.AccountID
	}
	in := dialog.Input{Kind: dialog.Answered}
	if call.Machine {
		in.Kind = dialog.AnsweredByMachine
	}
	opened := store.Conversation{ID: call.SID, Channel: policy.Voice, Party: call.Party, AttemptID: call.Ref, StartedAt: s.Now()}
	return s.takeOnCall(ctx, position{opened, dialog.Begin(start)}, in)
}

// Attach implements telephony.Agent.
func (s *Service) Attach(ctx context.Context, callSID string) (telephony.Reply, error) {
	err := s.DB.WriteShared(ctx, func(tx *store.Tx) error {
		first, err := tx.AttachStream(callSID)
		if err == nil && !first {
			return telephony.ErrUnknownCall
		}
		return err
	})
	if err != nil {
		return telephony.Reply{}, err
	}
	return s.replayTurn(ctx, callSID, 1)
}

var inputKinds = map[telephony.InputKind]dialog.InputKind{
	telephony.Speech: dialog.Words, telephony.Keys: dialog.Keys,
	telephony.Silence: dialog.Silence, telephony.TransferFailed: dialog.TransferFailed,
}

// Respond implements telephony.Agent.
func (s *Service) Respond(ctx context.Context, in telephony.Input) (telephony.Reply, error) {
	if in.Kind == telephony.LastWords {
		return s.lastWords(ctx, in)
	}
	from, err := s.call(ctx, in.CallSID)
	if err != nil {
		return telephony.Reply{}, err
	}
	if in.Turn != from.Turns {
		return s.replayTurn(ctx, in.CallSID, min(in.Turn+1, from.Turns))
	}
	return s.takeOnCall(ctx, from, dialog.Input{Kind: inputKinds[in.Kind], Text: in.Text, Interrupted: !in.Heard})
}

// Resume implements telephony.Agent.
func (s *Service) Resume(ctx context.Context, callSID string, farewellHeard bool) (telephony.Reply, error) {
	from, err := s.call(ctx, callSID)
	if err != nil {
		return telephony.Reply{}, err
	}
	turns, err := store.Get(ctx, s.DB, func(tx *store.Tx) ([]store.Turn, error) { return tx.Turns(callSID) })
	if err != nil {
		return telephony.Reply{}, err
	}
	// A call has one stream, so a second request to resume is a repeat of the first.
	if at := slices.IndexFunc(turns, func(t store.Turn) bool { return t.Kind == string(dialog.Reconnected) }); at >= 0 {
		return s.replayTurn(ctx, callSID, turns[at].Number)
	}
	reply, err := s.replayTurn(ctx, callSID, from.Turns)
	switch {
	case err != nil:
		return reply, err
	case reply.Listen != nil:
		return s.takeOnCall(ctx, from, dialog.Input{Kind: dialog.Reconnected})
	case farewellHeard:
		reply.Parts = nil
	}
	return reply, nil
}

// CallProgressed implements telephony.Agent.
func (s *Service) CallProgressed(ctx context.Context, status telephony.CallStatus) error {
	if status.Status == "completed" || status.Status == "failed" {
		if err := s.DB.Write(ctx, func(tx *store.Tx) error { return tx.EndConversation(status.SID, "hung_up", s.Now()) }); err != nil {
			return err
		}
	}
	return s.Contact.CallProgressed(ctx, status)
}

func (s *Service) call(ctx context.Context, sid string) (position, error) {
	c, err := store.Get(ctx, s.DB, func(tx *store.Tx) (store.Conversation, error) { return tx.Conversation(sid) })
	if err != nil {
		return position{}, unknownCall(err)
	}
	return positionOf(c)
}

func (s *Service) takeOnCall(ctx context.Context, from position, in dialog.Input) (telephony.Reply, error) {
	turn, err := s.take(ctx, from, in, "", func(tx *store.Tx) (store.Conversation, error) { return tx.Conversation(from.ID) })
	switch {
	case errors.Is(err, errStale):
		return s.replayTurn(ctx, from.ID, from.Turns+1)
	case err != nil:
		return telephony.Reply{}, err
	}
	return s.spoken(from.Turns+1, turn.Reply), nil
}

// replayTurn returns the reply that a turn gave the first time.
func (s *Service) replayTurn(ctx context.Context, sid string, number int) (telephony.Reply, error) {
	turn, err := store.Get(ctx, s.DB, func(tx *store.Tx) (store.Turn, error) { return tx.Turn(sid, number) })
	if err != nil {
		return telephony.Reply{}, unknownCall(err)
	}
	reply, err := ReplyOf(turn)
	return s.spoken(number, reply), err
}

func (s *Service) spoken(number int, reply dialog.Reply) telephony.Reply {
	spoken := telephony.Reply{Turn: number}
	for _, part := range reply.Parts {
		spoken.Parts = append(spoken.Parts, telephony.Part{Text: part.Text, MustHear: part.MustHear, Fixed: part.Fixed, Slow: reply.Slow})
	}
	switch {
	case reply.TransferTo != "":
		spoken.Transfer = &telephony.Transfer{Number: reply.TransferTo, Briefing: reply.Briefing}
	case !reply.Ends:
		spoken.Listen = s.listen(reply.Expect)
	}
	return spoken
}

func (s *Service) listen(x dialog.Expectation) *telephony.Listen {
	return &telephony.Listen{Keys: x.Keys, Patience: x.Patience, Hints: x.Hints, Progress: func(words string) telephony.Progress {
		switch complete, unfinished := s.Engine.Judge(x, words, s.Now()); {
		case complete:
			return telephony.Complete
		case unfinished:
			return telephony.Unfinished
		}
		return telephony.MayContinue
	}}
}

func unknownCall(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return telephony.ErrUnknownCall
	}
	return err
}
