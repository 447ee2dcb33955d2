package demo

import (
	"context"
	"strings"
	"sync"

	"github.com/settleline/settleline/telephony"
)

// tap overhears the sample call on its way to the agent. The stored transcript
// would not do, since its digits are masked.
type tap struct {
	telephony.Agent

	mu        sync.Mutex
	following bool
	exchanges []exchange
}

// exchange is the caller's words as the agent got them, and its reply.
type exchange struct{ heard, reply string }

func (t *tap) wrap(agent telephony.Agent) telephony.Agent {
	t.Agent = agent
	return t
}

// follow starts or stops the overhearing.
func (t *tap) follow(on bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.following, t.exchanges = on, nil
}

// take returns the exchanges since it was last called, as one.
func (t *tap) take() (all exchange) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range t.exchanges {
		all = exchange{strings.TrimSpace(all.heard + " " + e.heard), strings.TrimSpace(all.reply + " " + e.reply)}
	}
	t.exchanges = nil
	return all
}

func (t *tap) note(heard string, reply telephony.Reply) {
	var words []string
	for _, part := range reply.Parts {
		words = append(words, part.Text)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.following {
		t.exchanges = append(t.exchanges, exchange{heard, strings.Join(words, " ")})
	}
}

func (t *tap) Answer(ctx context.Context, call telephony.Call) (telephony.Reply, error) {
	reply, err := t.Agent.Answer(ctx, call)
	t.note("", reply)
	return reply, err
}

func (t *tap) Respond(ctx context.Context, in telephony.Input) (telephony.Reply, error) {
	reply, err := t.Agent.Respond(ctx, in)
	t.note(in.Text, reply)
	return reply, err
}

func (t *tap) Resume(ctx context.Context, callSID string, farewellHeard bool) (telephony.Reply, error) {
	reply, err := t.Agent.Resume(ctx, callSID, farewellHeard)
	t.note("", reply)
	return reply, err
}
