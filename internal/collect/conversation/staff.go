package conversation

import (
	"slices"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/jobs"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// involveStaff wakes the sweep that alerts staff to a crisis, and keeps the agent out of a thread that they have taken
// over. There it agrees nothing and says nothing but a helpline, though it still honours every reason to stop.
func involveStaff(tx *store.Tx, from position, turn dialog.Turn) (dialog.Turn, error) {
	if slices.ContainsFunc(turn.Events, func(e dialog.Event) bool { return e.Kind == dialog.CaseOpened && e.Detail == "crisis" }) {
		return turn, tx.Enqueue(jobs.Sweep{})
	}
	if from.Channel != policy.SMS {
		return turn, nil
	}
	if by, err := tx.TakenBy(from.ID); err != nil || by == "" {
		return turn, err
	}
	stops := slices.ContainsFunc(turn.Events, func(e dialog.Event) bool { return e.Kind == dialog.Held || e.Kind == dialog.OptedOut })
	turn.Events = slices.DeleteFunc(turn.Events, func(e dialog.Event) bool {
		return e.Kind != dialog.Held && e.Kind != dialog.OptedOut && e.Kind != dialog.ModelAsked && (e.Kind != dialog.CaseOpened || !stops)
	})
	if turn.Reply = (dialog.Reply{}); !stops {
		turn.State, turn.Summary = from.state, from.Summary
	}
	return turn, nil
}
