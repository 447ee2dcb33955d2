package twilio

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// How long a lull must last, in beats, for Listen to act on it.
const (
	// turnLull ends a turn whose last mark has come back: 600 ms in real time.
	turnLull = 30
	// longLull is for when more is probably coming: 8 s in real time, and 2 s or more on an instant call.
	longLull = 400
)

// Heard is what reached the caller's ear since they last listened.
type Heard struct {
	CallSID string
	// Text is the words of <Say> and those that Config.Decode finds in Audio, in order.
	Text string
	// Audio is the mu-law that was played, without the silence between.
	Audio []byte
	// Marks are the names of those returned, whether played or cleared.
	Marks []string
	// Cleared says that the server cut its own audio short.
	Cleared bool
	// Gap is from the caller's last voiced frame or key to the start of the reply. It is zero if they made no sound.
	Gap time.Duration
	// Dialed is the number of a transfer that was tried, and Whisper what was said to whoever picked it up.
	Dialed, Whisper string
	// Transport is where the call stood at the end.
	Transport Transport

	// said holds each <Say>, with how much of Audio came before it.
	said []saying
}

type saying struct {
	text  string
	after int
}

// hearText needs the lock.
func (c *Call) hearText(text string) {
	c.noteReply()
	c.heard.said = append(c.heard.said, saying{text, len(c.heard.Audio)})
}

// noteReply needs the lock.
func (c *Call) noteReply() {
	if !c.spoke.IsZero() {
		c.heard.Gap, c.spoke = time.Since(c.spoke), time.Time{}
	}
}

// snapshot needs the lock. The result has no Text yet, since decoding is slow.
func (c *Call) snapshot() Heard {
	h := c.heard
	h.CallSID, h.Transport = c.sid, c.transport
	return h
}

func (h Heard) worded(decode func([]byte) string) Heard {
	var parts []string
	from := 0
	for _, say := range append(h.said[:len(h.said):len(h.said)], saying{after: len(h.Audio)}) {
		if say.after > from {
			parts = append(parts, decode(h.Audio[from:say.after]))
		}
		parts, from = append(parts, say.text), say.after
	}
	h.Text, h.said = strings.Join(strings.Fields(strings.Join(parts, " ")), " "), nil
	return h
}

// Listen returns what the agent said, once it waits for the caller or the call
// has ended or been transferred. With an error it returns what was heard so far.
func (c *Call) Listen(ctx context.Context) (Heard, error) {
	return c.ListenUntil(ctx, c.t.cfg.Waiting)
}

// ListenFor is Listen for a caller who knows some words that the agent's turn holds, near its end.
func (c *Call) ListenFor(ctx context.Context, words string) (Heard, error) {
	found := func(h Heard) bool { return strings.Contains(h.Text, words) }
	all, err := c.listen(ctx, func(h Heard) int { return pick(found(h), turnLull, longLull) })
	if err == nil && !found(all) {
		err = fmt.Errorf("listened for %q and heard %q", words, all.Text)
	}
	return all, err
}

// ListenUntil is Listen with waiting in place of Config.Waiting. It returns as soon as the
// audio has played and waiting is true. While that is false, only a long lull ends the turn.
func (c *Call) ListenUntil(ctx context.Context, waiting func(Heard) bool) (Heard, error) {
	if waiting == nil {
		return c.listen(ctx, nil)
	}
	return c.listen(ctx, func(h Heard) int { return pick(waiting(h), 0, longLull) })
}

// ListenToEnd is Listen for the last turn: it returns only when the call has ended or been transferred.
func (c *Call) ListenToEnd(ctx context.Context) (Heard, error) {
	h, err := c.ListenUntil(ctx, func(Heard) bool { return false })
	if err == nil && h.Transport != Ended && h.Transport != Transferred {
		err = fmt.Errorf("the call goes on after %q", h.Text)
	}
	return h, err
}

func pick(cond bool, yes, no int) int {
	if cond {
		return yes
	}
	return no
}

// listen takes lullAfter, which if not nil says how many quiet beats end a turn on a stream.
func (c *Call) listen(ctx context.Context, lullAfter func(Heard) int) (Heard, error) {
	var err error
	for over := false; !over && err == nil; {
		var s *stream
		if s, _, err = c.settle(ctx); s == nil {
			break
		}
		over, err = s.hearTurn(ctx, lullAfter)
	}
	var h Heard
	c.update(func() { h, c.heard = c.snapshot(), Heard{} })
	if err != nil {
		err = fmt.Errorf("listen to the call: %w", err)
	}
	return h.worded(c.t.cfg.Decode), err
}

// settle waits until the call is connected to something or over, and returns its stream or <Gather>.
func (c *Call) settle(ctx context.Context) (s *stream, g *gather, err error) {
	err = c.await(ctx, func() bool {
		if c.transport == Between || c.transport != Ended && c.line.Err() != nil {
			return false
		}
		s, g = c.stream, c.gather
		return true
	})
	return s, g, err
}

// hearTurn plays what the agent has to say, and reports whether it then seems to wait.
func (s *stream) hearTurn(ctx context.Context, lullAfter func(Heard) int) (over bool, err error) {
	if err := s.passWhile(ctx, func() bool { return len(s.buffered) > 0 }); err != nil {
		return false, err
	}
	var h Heard
	var owed, unmarked bool
	s.call.update(func() { h, owed, unmarked = s.call.snapshot(), s.owed, s.unmarked })
	if owed || len(h.Audio) == 0 {
		return false, s.awaitReply(ctx)
	}
	beats := turnLull
	if lullAfter != nil {
		beats = lullAfter(h.worded(s.call.t.cfg.Decode))
	}
	return s.lull(ctx, pick(unmarked, max(beats, 3*turnLull), beats))
}

// awaitReply returns when the agent has audio to play. An instant call sends only enough silence
// to end the caller's turn and then stops the clock, so a slow server never sees a long silence.
// If nothing comes even so, the server is waiting on its own timer, and gets real time.
func (s *stream) awaitReply(ctx context.Context) error {
	cfg := s.call.t.cfg
	silent := func() bool { return len(s.buffered) == 0 }
	if !cfg.Instant {
		return s.passWhile(ctx, silent)
	}
	err := s.passWhile(ctx, func() bool { return silent() && s.owed && s.frames-s.lastSound < framesIn(cfg.Lead) })
	if err != nil {
		return err
	}
	if quiet, err := s.lull(ctx, longLull); !quiet {
		return err
	}
	for s.holds(silent) {
		if err := sleep(ctx, frameTime); err != nil {
			return err
		}
		s.call.update(s.tick)
	}
	return nil
}

// Next returns as soon as anything is heard or the Transport changes, for a live
// listener to a call in real time. Its Text is that of <Say> alone.
func (c *Call) Next(ctx context.Context) (Heard, error) {
	var h Heard
	err := c.await(ctx, func() bool {
		if len(c.heard.Audio)+len(c.heard.said) == 0 && c.transport == c.lastNext {
			return false
		}
		h, c.heard, c.lastNext = c.snapshot(), Heard{}, c.transport
		return true
	})
	return h.worded(func([]byte) string { return "" }), err
}
