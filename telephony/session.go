package telephony

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/settleline/settleline/internal/turn"
	"github.com/settleline/settleline/telephony/internal/media"
)

const (
	// After lull without audio, the clock stands in for the missing frames.
	lull = 100 * time.Millisecond
	// deadLine is how long a stream may send nothing at all, marks included.
	deadLine          = 2 * time.Minute
	transcribeTimeout = 8 * time.Second
)

// session connects one call's turn.Machine to its socket, the speech services
// and the agent. It implements turn.Effects: those methods run with mu held,
// and hand anything slow to a goroutine.
type session struct {
	server  *Server
	socket  *media.Socket
	callSID string
	ctx     context.Context
	cancel  context.CancelFunc
	tasks   sync.WaitGroup

	mu       sync.Mutex
	machine  *turn.Machine
	reply    Reply
	playback playback
	timing   stopwatch
	// heardUntil is the time that the machine's frames have reached.
	heardUntil  time.Time
	lastMessage time.Time
}

func newSession(server *Server, socket *media.Socket, callSID string) *session {
	s := &session{server: server, socket: socket, callSID: callSID, heardUntil: time.Now(), lastMessage: time.Now()}
	s.ctx, s.cancel = context.WithCancel(server.streams.closing)
	s.machine = turn.New(s)
	return s
}

// run returns when the stream is over and all that it started has stopped.
func (s *session) run(greeting Reply) {
	defer s.reportLastWords()
	defer s.tasks.Wait()
	defer s.cancel()
	context.AfterFunc(s.ctx, s.socket.Close)
	s.spawn(s.keepTime)
	s.spawn(func() error {
		defer s.cancel()
		if err := s.socket.Pump(s.ctx); err != nil && s.ctx.Err() == nil {
			s.server.log.Info("stream broken", "sid", s.callSID, "error", err)
		}
		return nil
	})
	s.locked(func() { s.begin(greeting) })
	for {
		message, err := s.socket.Read()
		if err != nil && s.ctx.Err() == nil && !websocket.IsCloseError(err, websocket.CloseNormalClosure) {
			s.server.log.Info("stream broken", "sid", s.callSID, "error", err)
		}
		if err != nil || message.Event == media.EventStop {
			return
		}
		s.locked(func() { s.receive(message) })
	}
}

// locked runs step with the machine to itself, unless the stream is over.
func (s *session) locked(step func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() == nil {
		step()
	}
}

// spawn runs task. If it fails or panics, this call alone falls to <Gather>.
func (s *session) spawn(task func() error) {
	s.tasks.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				s.fail(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
		}()
		if err := task(); err != nil {
			s.fail(err)
		}
	})
}

func (s *session) fail(err error) {
	if s.ctx.Err() == nil {
		s.server.log.Error("stream failed; the call carries on under <Gather>", "sid", s.callSID, "error", err)
		s.end(faulted)
	}
}

// end records the ending before the socket closes, since Twilio then asks for it at once.
func (s *session) end(how ending) {
	s.server.endings.Keep(s.callSID, how)
	s.cancel()
}

func (s *session) receive(message media.Message) {
	s.lastMessage = time.Now()
	switch message.Event {
	case media.EventMedia:
		s.heardUntil = s.lastMessage
		s.machine.Hear(message.Audio)
	case media.EventDTMF:
		s.machine.Key(message.Key)
	case media.EventMark:
		if part, ok := s.playback.part(message.Mark); ok {
			s.machine.Played(part)
		}
	}
}

// keepTime moves the machine on while no audio arrives.
func (s *session) keepTime() error {
	ticker := time.NewTicker(lull)
	defer ticker.Stop()
	for dead := false; !dead; {
		select {
		case <-s.ctx.Done():
			return nil
		case <-ticker.C:
			s.locked(func() {
				s.catchUp(time.Now())
				dead = time.Since(s.lastMessage) > max(deadLine, 2*s.patience())
			})
		}
	}
	return errors.New("nothing is coming from Twilio")
}

func (s *session) patience() time.Duration {
	if s.reply.Listen == nil {
		return 0
	}
	return s.reply.Listen.Patience
}

func (s *session) catchUp(now time.Time) {
	if now.Sub(s.heardUntil) < lull {
		return
	}
	for now.Sub(s.heardUntil) >= turn.Frame {
		s.heardUntil = s.heardUntil.Add(turn.Frame)
		s.machine.Idle()
	}
}

func (s *session) begin(reply Reply) {
	reply.Parts = spokenParts(reply)
	s.reply = reply
	s.playback.stop()
	if len(reply.Parts) == 0 {
		s.timing = stopwatch{}
	}
	s.machine.Begin(prompt(reply))
}

func prompt(reply Reply) turn.Prompt {
	p := turn.Prompt{MustHear: mustHear(reply.Parts), Final: reply.Listen == nil}
	for _, part := range reply.Parts {
		p.Parts = append(p.Parts, part.Text)
	}
	if listen := reply.Listen; listen != nil {
		p.Keys, p.Patience = listen.Keys, listen.Patience
		if listen.Progress != nil {
			// The two packages list the stages in the same order.
			p.Progress = func(transcript string) turn.Progress { return turn.Progress(listen.Progress(transcript)) }
		}
	}
	return p
}

func (s *session) Transcribe(ulaw []byte) {
	s.spawn(func() error {
		ctx, cancel := context.WithTimeout(s.ctx, transcribeTimeout)
		defer cancel()
		began := time.Now()
		text, err := s.server.config.Transcriber.Transcribe(ctx, ulaw)
		if err != nil {
			return fmt.Errorf("transcribe: %w", err)
		}
		s.locked(func() {
			s.timing.transcription = time.Since(began)
			s.machine.Transcribed(text)
		})
		return nil
	})
}

func (s *session) Answer(answer turn.Answer) {
	in := Input{CallSID: s.callSID, Turn: s.reply.Turn, Kind: InputKind(answer.Kind), Text: answer.Text, Heard: answer.Heard}
	s.timing.start(in, s.heardUntil.Add(-answer.Quiet))
	s.spawn(func() error {
		// What the caller said counts even if they now hang up.
		ctx, cancel := context.WithTimeout(s.server.streams.closing, agentTimeout)
		defer cancel()
		reply, err := s.server.config.Agent.Respond(ctx, in)
		if err != nil {
			return fmt.Errorf("respond: %w", err)
		}
		s.locked(func() {
			s.timing.replied = time.Now()
			s.begin(reply)
		})
		return nil
	})
}

// reportLastWords passes on speech that no turn took, such as "stop calling me"
// followed at once by a hang-up. Nothing else is running by now.
func (s *session) reportLastWords() {
	ulaw := s.machine.Unanswered()
	if ulaw == nil {
		return
	}
	ctx, cancel := context.WithTimeout(s.server.streams.closing, transcribeTimeout+agentTimeout)
	defer cancel()
	text, err := s.server.config.Transcriber.Transcribe(ctx, ulaw)
	if err == nil && s.machine.IsMeant(text) {
		_, err = s.server.config.Agent.Respond(ctx, Input{CallSID: s.callSID, Turn: s.reply.Turn, Kind: LastWords, Text: text})
	}
	if err != nil {
		s.server.log.Warn("the caller's last words were lost", "sid", s.callSID, "error", err)
	}
}

func (s *session) Finish(heard bool) {
	if heard {
		s.end(farewellHeard)
	} else {
		s.end(interrupted)
	}
}
