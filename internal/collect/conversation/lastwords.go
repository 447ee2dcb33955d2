package conversation

import (
	"context"
	"errors"
	"slices"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/telephony"
)

// lastWords takes a turn on what a caller said as they hung up, but only if it gives a
// reason to stop. Anything else may be half a sentence, which must not agree or cost a try.
func (s *Service) lastWords(ctx context.Context, in telephony.Input) (telephony.Reply, error) {
	words := dialog.Input{Kind: dialog.Words, Text: in.Text, Interrupted: true}
	for {
		from, err := s.call(ctx, in.CallSID)
		if err != nil {
			return telephony.Reply{}, err
		}
		now := s.Now()
		rehearsal, err := s.Engine.Advance(ctx, from.state, s.Engine.Understand(ctx, from.state, words, now), glance{s, from.Conversation}, now)
		if err != nil || !stops(rehearsal) {
			return telephony.Reply{}, err
		}
		turn, err := s.take(ctx, from, words, "", func(tx *store.Tx) (store.Conversation, error) { return tx.Conversation(from.ID) })
		if !errors.Is(err, errStale) {
			return s.spoken(from.Turns+1, turn.Reply), err
		}
	}
}

// stops reports whether a turn found a reason to stop. A lock-out, a last miss and a transfer open a case too.
func stops(turn dialog.Turn) bool {
	has := func(kinds ...dialog.EventKind) bool {
		return slices.ContainsFunc(turn.Events, func(e dialog.Event) bool { return slices.Contains(kinds, e.Kind) })
	}
	return has(dialog.OptedOut, dialog.Held) || has(dialog.CaseOpened) && !has(dialog.VerificationFailed, dialog.NotUnderstood, dialog.Transferred)
}
