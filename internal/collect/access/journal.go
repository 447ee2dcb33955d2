package access

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/settleline/settleline/internal/store"
)

// Outcome is how an action ended.
type Outcome string

// The outcomes. A refused action changed nothing. An unfinished one is under way, or was cut short by a crash.
const (
	Done       Outcome = "done"
	Refused    Outcome = "refused"
	Failed     Outcome = "failed"
	Unfinished Outcome = "unfinished"
)

// Action is one line of the record of who did what.
type Action struct {
	ID      int64     `json:"id"`
	At      time.Time `json:"at"`
	Actor   string    `json:"actor"`
	Name    string    `json:"action"`
	Subject string    `json:"subject" doc:"The account, case, conversation or member that it was done to"`
	Note    string    `json:"note" doc:"The reason or the amount that was given"`
	Outcome Outcome   `json:"outcome" enum:"done,refused,failed,unfinished"`
}

// Intent is an action that is about to be taken.
type Intent struct {
	Name, Subject, Note string
	// Key, if set, makes a repeat harmless. Request is all that was asked for, which a repeat must match.
	Key, Request string
}

// The errors of a repeated key.
var (
	ErrKeyReused = Invalid("that idempotency key was used for a different request")
	ErrUnderWay  = errors.New("the first request with that idempotency key has not finished")
	ErrErased    = errors.New("the first request with that idempotency key was carried out, but its answer went when a person was erased")
)

// Perform records an action by the context's actor, and then takes it. A repeat of a key takes nothing, and gets the
// result of the first. A refusal frees its key.
func (s *Service) Perform(ctx context.Context, intent Intent, take func(context.Context) (result string, o Outcome)) (string, error) {
	const longestKey, longestText = 255, 500
	if len(intent.Key) > longestKey {
		return "", Invalid("an idempotency key has at most 255 characters")
	}
	a := store.StaffAction{
		At: s.Now(), Actor: Actor(ctx).String(), Name: intent.Name, Key: intent.Key,
		Subject: intent.Subject[:min(len(intent.Subject), longestText)], Note: intent.Note[:min(len(intent.Note), 4*longestText)],
	}
	if a.Key != "" {
		a.RequestDigest = s.DB.Key().Token("request", intent.Name+"\x00"+intent.Subject+"\x00"+intent.Request)
	}
	first, err := s.begin(ctx, &a)
	switch {
	case err != nil:
		return "", err
	case first == nil:
	case first.RequestDigest != a.RequestDigest:
		return "", ErrKeyReused
	case first.Outcome == "":
		return "", ErrUnderWay
	case first.Result == "":
		return "", ErrErased
	default:
		return first.Result, nil
	}

	// Whoever asked may go away, but what has begun is finished and recorded.
	ctx = context.WithoutCancel(ctx)
	result, outcome := take(ctx)
	if a.Outcome = string(outcome); outcome == Refused {
		a.Key = ""
	} else if a.Key != "" {
		a.Result = result
	}
	return result, s.DB.Write(ctx, func(tx *store.Tx) error { return tx.FinishStaffAction(a) })
}

// begin records an action, or returns the one that first used its key.
func (s *Service) begin(ctx context.Context, a *store.StaffAction) (first *store.StaffAction, err error) {
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(a.Key); err != nil {
			return err
		}
		earlier, err := tx.StaffActionByKey(a.Actor, a.Key)
		if first = &earlier; errors.Is(err, store.ErrNotFound) {
			first = nil
			a.ID, err = tx.AddStaffAction(*a)
		}
		return err
	})
	return first, err
}

// Actions returns a page of the record, newest first: those before an ID, or the latest if that is 0.
func (s *Service) Actions(ctx context.Context, before int64, limit int) ([]Action, error) {
	rows, err := store.Get(ctx, s.DB, func(tx *store.Tx) ([]store.StaffAction, error) {
		return tx.StaffActionsBefore(cmp.Or(before, math.MaxInt64), limit)
	})
	return actionsOf(rows), err
}

// ActionsOn returns the latest actions on a subject, newest first.
func ActionsOn(tx *store.Tx, subject string, limit int) ([]Action, error) {
	rows, err := tx.StaffActionsOn(subject, limit)
	return actionsOf(rows), err
}

func actionsOf(rows []store.StaffAction) []Action {
	actions := make([]Action, len(rows))
	for i, a := range rows {
		actions[i] = Action{a.ID, a.At, a.Actor, a.Name, a.Subject, a.Note, cmp.Or(Outcome(a.Outcome), Unfinished)}
	}
	return actions
}
