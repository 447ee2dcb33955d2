package twilio

import (
	"context"
	"fmt"
	"slices"
)

// Withheld is the number of a Phone that hides its caller ID.
const Withheld = "anonymous"

// Phone is a borrower's handset. Its state is under the Twilio's lock.
type Phone struct {
	t      *Twilio
	number string

	thread   []Message
	unread   []Message
	ringing  []*Call
	optedOut bool
}

// Phone returns the one handset with a number, which is E.164 or Withheld.
func (t *Twilio) Phone(number string) *Phone {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.phones[number] == nil {
		t.phones[number] = &Phone{t: t, number: number}
	}
	return t.phones[number]
}

// Thread returns the texts that the phone has sent and received, oldest first.
func (p *Phone) Thread() []Message {
	p.t.mu.Lock()
	defer p.t.mu.Unlock()
	return slices.Clone(p.thread)
}

// WaitThread waits until the thread holds at least n texts, and returns it.
func (p *Phone) WaitThread(ctx context.Context, n int) ([]Message, error) {
	if err := p.t.await(ctx, func() bool { return len(p.thread) >= n }); err != nil {
		return nil, fmt.Errorf("wait for text %d of the thread: %w", n, err)
	}
	return p.Thread(), nil
}

// NextText waits for a text that the server sent through the REST API, and returns each once.
func (p *Phone) NextText(ctx context.Context) (Message, error) {
	var next Message
	err := p.t.await(ctx, func() (ok bool) {
		next, ok = shift(&p.unread)
		return ok
	})
	if err != nil {
		return next, fmt.Errorf("wait for a text: %w", err)
	}
	return next, nil
}

// Dial rings the business. What happens next is for Listen to tell.
func (p *Phone) Dial() *Call {
	c := p.t.newCall(p.number, p.t.cfg.Number, "inbound")
	c.statusCallback, c.statusEvents = p.t.hook(voiceStatusPath), []string{"completed"}
	c.status = "ringing"
	c.start(func() { c.follow(source{target: p.t.hook(voicePath)}) })
	return c
}

// WaitRing waits for a call from the server, and returns each once, ready for Answer.
func (p *Phone) WaitRing(ctx context.Context) (*Call, error) {
	for {
		var c *Call
		err := p.t.await(ctx, func() (ok bool) {
			c, ok = shift(&p.ringing)
			return ok
		})
		if err != nil {
			return nil, fmt.Errorf("wait for a call: %w", err)
		}
		if c.Transport() == Ringing {
			return c, nil
		}
	}
}
