package llm

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/settleline/settleline/dialog"
)

// Tape holds a model's replies during one turn, so that a replay needs no model.
// Each is JSON, or "error" or "deadline" for a request that failed.
type Tape struct {
	mu      sync.Mutex
	replies []string
}

type tapeKey struct{}

// Record returns a context in which a Recording model adds its replies to a new tape.
func Record(ctx context.Context) (context.Context, *Tape) {
	tape := &Tape{}
	return context.WithValue(ctx, tapeKey{}, tape), tape
}

// Recording is a model whose replies go on the context's tape, if it has one.
type Recording struct{ dialog.Model }

// Complete implements dialog.Model.
func (r Recording) Complete(ctx context.Context, request dialog.ModelRequest) (dialog.ModelReply, error) {
	reply, err := r.Model.Complete(ctx, request)
	if tape, ok := ctx.Value(tapeKey{}).(*Tape); ok {
		recorded, _ := json.Marshal(reply) // plain strings always marshal
		if errors.Is(err, context.DeadlineExceeded) {
			recorded = []byte("deadline")
		} else if err != nil {
			recorded = []byte("error")
		}
		tape.Load(append(tape.Replies(), string(recorded)))
	}
	return reply, err
}

// Replies returns what is on the tape.
func (t *Tape) Replies() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.replies
}

// Load replaces what is on the tape.
func (t *Tape) Load(replies []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.replies = replies
}

// Complete plays the next reply, which makes a tape a dialog.Model.
func (t *Tape) Complete(context.Context, dialog.ModelRequest) (reply dialog.ModelReply, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.replies) == 0 {
		return reply, errors.New("no reply was recorded")
	}
	next := t.replies[0]
	if t.replies = t.replies[1:]; next == "deadline" {
		return reply, context.DeadlineExceeded
	}
	err = json.Unmarshal([]byte(next), &reply)
	return reply, err
}
