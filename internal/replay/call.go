package replay

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/collect/conversation"
	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

const (
	// interruptAfter is how much of a reply plays before it is talked over.
	interruptAfter = 200 * time.Millisecond
	// glance is how much silence goes by between looks for the agent's next turn.
	glance = 200 * time.Millisecond
)

// speak plays one input of a call, and listens to the reply.
func (p *player) speak(ctx context.Context, in fixture.Input, cutShort bool, step *Step) error {
	if in.Unanswered {
		p.twilio.SetStaff(twilio.NoAnswer)
		defer p.twilio.SetStaff(twilio.Person)
	}
	if err := p.act(ctx, in); err != nil {
		return err
	}
	overlapped := p.talkedOver
	heard, err := p.listen(ctx, cutShort)
	if err != nil {
		return err
	}
	step.Agent, step.Heard, step.Briefing = heard.Text, heard.Text, heard.Whisper
	step.Call = map[twilio.Transport]fixture.Ending{twilio.Ended: fixture.Ended, twilio.Transferred: fixture.Transferred}[heard.Transport]
	return p.core.DB.Read(ctx, func(tx *store.Tx) error {
		turns, err := tx.Turns(p.call.SID())
		if err != nil {
			return err
		}
		meant, err := explain(tx, turns[p.callTurns:], step)
		if p.callTurns = len(turns); overlapped || p.talkedOver || len(heard.Audio) > 0 && !p.legible {
			step.Agent = meant
		}
		return err
	})
}

func (p *player) act(ctx context.Context, in fixture.Input) error {
	switch {
	case in.Do == fixture.Connect:
		return p.connect(ctx, twilio.Person)
	case in.Do == fixture.Voicemail:
		return p.connect(ctx, twilio.Machine)
	case p.call == nil:
		return errors.New("there is no call; start one with do: connect")
	case in.Do == fixture.DropStream:
		return p.call.DropStream(ctx)
	case in.Do == fixture.Silence && p.call.Transport() == twilio.Stream:
		return nil // listening is silent
	case in.Do == fixture.Silence:
		return p.call.StaySilent(ctx)
	case in.Press != "":
		return p.call.Press(ctx, in.Press+"#")
	case p.talkedOver:
		return p.call.Interrupt(ctx, interruptAfter, in.Say)
	}
	return p.call.Say(ctx, in.Say)
}

func (p *player) connect(ctx context.Context, pickup twilio.Pickup) (err error) {
	if err := errors.Join(p.hangUp(ctx), p.reach(ctx, policy.Voice)); err != nil {
		return err
	}
	p.callTurns, p.talkedOver = 0, false
	if p.Direction != fixture.Outbound {
		p.call = p.phone().Dial()
		return nil
	}
	if p.call, err = p.phone().WaitRing(ctx); err != nil {
		return err
	}
	return p.call.Answer(ctx, pickup)
}

func (p *player) hangUp(ctx context.Context) error {
	if p.call == nil {
		return nil
	}
	return p.call.HangUp(ctx)
}

// listen returns the reply. Nothing on a stream says where a reply ends, so the stored turn is asked.
func (p *player) listen(ctx context.Context, cutShort bool) (twilio.Heard, error) {
	reply, err := p.awaitTurn(ctx)
	if err != nil {
		return twilio.Heard{}, err
	}
	streaming := p.call.Transport() == twilio.Stream && !reply.Ends
	if p.talkedOver = streaming && cutShort && len(reply.Parts) > 0; p.talkedOver || streaming && len(reply.Parts) == 0 {
		return twilio.Heard{}, nil
	}
	lastMark := fmt.Sprintf("-%d", len(reply.Parts)-1)
	return p.call.ListenUntil(ctx, func(h twilio.Heard) bool {
		return !reply.Ends && len(h.Marks) > 0 && strings.HasSuffix(h.Marks[len(h.Marks)-1], lastMark)
	})
}

// awaitTurn keeps silent until the agent has taken a turn, or the call has left its stream.
func (p *player) awaitTurn(ctx context.Context) (dialog.Reply, error) {
	for {
		if err := p.call.Pause(ctx, 0); err != nil { // waits for the call to be connected to something
			return dialog.Reply{}, err
		}
		turn, err := store.Get(ctx, p.core.DB, func(tx *store.Tx) (store.Turn, error) { return tx.Turn(p.call.SID(), p.callTurns+1) })
		switch {
		case err == nil:
			return conversation.ReplyOf(turn)
		case !errors.Is(err, store.ErrNotFound):
			return dialog.Reply{}, err
		case p.call.Transport() != twilio.Stream:
			return dialog.Reply{}, nil
		}
		if err := errors.Join(p.call.Pause(ctx, glance), pause(ctx, 200*time.Microsecond)); err != nil {
			return dialog.Reply{}, err
		}
	}
}
