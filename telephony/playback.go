package telephony

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/audio"
)

const (
	// chunkSize is the most audio in one message: 400 ms.
	chunkSize = 20 * audio.FrameSize
	// A voice that gives nothing for synthesisStall has failed.
	synthesisStall = 5 * time.Second
)

// playback is one attempt to play a reply. Its number is in the names of its
// marks, because a clear returns them all just as if they had been played.
type playback struct {
	number int
	cancel context.CancelFunc
}

// stop ends the attempt and voids its marks.
func (p *playback) stop() {
	if p.cancel != nil {
		p.cancel()
	}
	*p = playback{number: p.number + 1}
}

func (p playback) mark(part int) string { return fmt.Sprintf("%d-%d", p.number, part) }

// part returns the part that a mark follows, if the mark is this attempt's.
func (p playback) part(mark string) (int, bool) {
	number, ours := strings.CutPrefix(mark, strconv.Itoa(p.number)+"-")
	part, err := strconv.Atoi(number)
	return part, ours && err == nil
}

func (s *session) Clear() {
	s.playback.stop()
	s.socket.Clear()
}

// Speak sends audio as fast as it is made. Twilio buffers it, so each part is
// synthesized while those before it play.
func (s *session) Speak(from int) {
	ctx, cancel := context.WithCancel(s.ctx)
	s.playback.cancel = cancel
	parts, attempt := s.reply.Parts, s.playback
	s.spawn(func() error {
		if err := s.playParts(ctx, attempt, parts, from); err != nil && ctx.Err() == nil {
			return fmt.Errorf("synthesize: %w", err)
		}
		s.whilePlaying(ctx, s.machine.AllSent)
		return nil
	})
}

func (s *session) playParts(ctx context.Context, attempt playback, parts []Part, from int) error {
	chunk := make([]byte, chunkSize)
	for i := from; i < len(parts); i++ {
		if err := s.play(ctx, parts[i], chunk); err != nil {
			return err
		}
		if err := s.socket.Mark(ctx, attempt.mark(i)); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) play(ctx context.Context, part Part, chunk []byte) error {
	voiceCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	stall := time.AfterFunc(synthesisStall, cancel)
	defer stall.Stop()
	speech, err := s.server.speak(voiceCtx, part)
	if err != nil {
		return err
	}
	defer speech.Close()
	for {
		n, err := io.ReadAtLeast(speech, chunk, 1)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		stall.Stop()
		if err := s.send(ctx, chunk[:n]); err != nil {
			return err
		}
		stall.Reset(synthesisStall)
	}
}

func (s *session) send(ctx context.Context, ulaw []byte) error {
	var (
		timing TurnTiming
		first  bool
	)
	s.whilePlaying(ctx, func() {
		s.machine.Sent(ulaw)
		timing, first = s.timing.stop()
	})
	err := s.socket.Play(ctx, ulaw)
	if observe := s.server.config.Observe; first && observe != nil {
		observe(timing)
	}
	return err
}

// whilePlaying runs step with the lock held, unless the attempt has been stopped.
func (s *session) whilePlaying(attempt context.Context, step func()) {
	s.locked(func() {
		if attempt.Err() == nil {
			step()
		}
	})
}
