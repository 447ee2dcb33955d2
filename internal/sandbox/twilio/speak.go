package twilio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/audio"
)

const (
	keyTime = 200 * time.Millisecond
	// maxMicrophone bounds the delay that a bursty microphone can build up.
	maxMicrophone = audio.SampleRate / 2
)

// ErrUnheard is returned for input that nothing is listening for, such as speech under a keypad-only <Gather>.
var ErrUnheard = errors.New("nothing on the call listens for that")

// listener waits for the stream or <Gather> that will take some input: "speech", "dtmf", or "" for either.
func (c *Call) listener(ctx context.Context, input string) (*stream, *gather, error) {
	s, g, err := c.settle(ctx)
	switch {
	case err != nil || s != nil || g != nil && g.takes(input):
		return s, g, err
	case c.Transport() == Ended:
		return nil, nil, ErrEnded
	}
	return nil, nil, ErrUnheard
}

// Say speaks, over the agent if need be: as a SpeechResult under <Gather>, and
// in Config.Voice on a stream. It returns when the last word is out.
func (c *Call) Say(ctx context.Context, text string) error {
	s, g, err := c.listener(ctx, "speech")
	if err != nil {
		return err
	}
	if s == nil {
		c.update(func() { c.submit(g, "SpeechResult", text, "Confidence", "0.92", "Language", "en-US") })
		return nil
	}
	ulaw, err := c.t.cfg.Voice(ctx, text)
	if err != nil {
		return fmt.Errorf("give the caller a voice: %w", err)
	}
	return c.SayAudio(ctx, ulaw)
}

// SayAudio speaks mu-law into a stream.
func (c *Call) SayAudio(ctx context.Context, ulaw []byte) error {
	s, _, err := c.listener(ctx, "")
	if s == nil {
		return cmp.Or(err, ErrUnheard)
	}
	c.update(func() { s.voice = append(s.voice, ulaw...) })
	return s.passWhile(ctx, func() bool { return len(s.voice) > 0 })
}

// Interrupt lets so much of the agent's turn play on a stream, then speaks over it.
// The next Listen has the part that played, and the reply.
func (c *Call) Interrupt(ctx context.Context, after time.Duration, text string) error {
	s, _, err := c.listener(ctx, "")
	for s != nil && err == nil && s.holds(func() bool { return len(c.heard.Audio) < framesIn(after)*frameBytes }) {
		if err = s.awaitReply(ctx); err == nil {
			err = s.pass(ctx)
		}
	}
	if err != nil {
		return err
	}
	return c.Say(ctx, text)
}

// Press presses keys and then no more, so a <Gather> submits what it has. Keys after those it wanted are lost.
func (c *Call) Press(ctx context.Context, keys string) error {
	g, err := c.press(ctx, keys)
	if g != nil {
		c.update(func() { c.submit(g) })
	}
	return err
}

// Tap presses keys with more perhaps to come, so a <Gather> waits for its timeout.
func (c *Call) Tap(ctx context.Context, keys string) error {
	_, err := c.press(ctx, keys)
	return err
}

func (c *Call) press(ctx context.Context, keys string) (*gather, error) {
	if keys == "" || strings.Trim(keys, keypad) != "" {
		return nil, fmt.Errorf("the keypad has only %s", keypad)
	}
	s, g, err := c.listener(ctx, "dtmf")
	for i := 0; i < len(keys) && err == nil; i++ {
		key := keys[i : i+1]
		if s == nil {
			c.update(func() { c.gatherKey(g, key) })
			continue
		}
		if i > 0 {
			err = s.passFrames(ctx, framesIn(keyTime))
		}
		c.update(func() { s.press(key) })
	}
	return g, err
}

// StaySilent says nothing until the agent reacts: a <Gather> times out, and a stream runs on until it has audio.
func (c *Call) StaySilent(ctx context.Context) error {
	s, g, err := c.listener(ctx, "")
	if err != nil {
		return err
	}
	if s == nil {
		c.update(func() { c.submit(g) })
		return nil
	}
	// An instant call goes a second at a time, so that a server slow to react does not see a second silence.
	for err == nil && s.holds(func() bool { return len(s.buffered) == 0 }) {
		left := framesIn(time.Second)
		if err = s.passWhile(ctx, func() bool { left--; return left >= 0 && len(s.buffered) == 0 }); err == nil {
			_, err = s.lull(ctx, turnLull)
		}
	}
	return err
}

// Pause says nothing for exactly so long on a stream, as between groups of digits. Elsewhere it does nothing.
func (c *Call) Pause(ctx context.Context, d time.Duration) error {
	s, _, err := c.settle(ctx)
	if s == nil {
		return err
	}
	return s.passFrames(ctx, framesIn(d))
}

// Microphone queues live mu-law for a stream in real time, and never waits. Off a stream it is lost.
func (c *Call) Microphone(ulaw []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.stream; s != nil {
		s.microphone = append(s.microphone, ulaw...)
		s.microphone = s.microphone[max(0, len(s.microphone)-maxMicrophone):]
	}
}

// DropStream breaks the stream's connection with no stop message. The call goes on with its TwiML.
func (c *Call) DropStream(ctx context.Context) error {
	s, _, err := c.settle(ctx)
	if s == nil {
		return cmp.Or(err, errors.New("the call is not on a stream"))
	}
	if c.t.cfg.Instant {
		s.catchUp(ctx)
	}
	s.conn.Close()
	return c.await(ctx, func() bool { return s.stopped })
}
