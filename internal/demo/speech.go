package demo

import (
	"context"
	"io"
	"sync"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/localspeech"
	"github.com/settleline/settleline/tts"
)

// speech is the agent's ears and voice and the caller's voice. With no worker, calls use <Gather>.
type speech struct {
	worker *localspeech.Worker

	mayWarm      chan struct{}
	allowWarming func()
}

func startSpeech(ctx context.Context, o Options, out *printer) (*speech, error) {
	s := &speech{mayWarm: make(chan struct{})}
	s.allowWarming = sync.OnceFunc(func() { close(s.mayWarm) })
	out.paragraph("Starting local speech: Whisper listens and Piper speaks.")
	var err error
	s.worker, err = localspeech.Start(ctx, localspeech.Config{ModelsDir: o.ModelsDir, Progress: out, Logger: o.Logger, CallerVoice: true})
	if err != nil && (o.NeedSpeech || ctx.Err() != nil) {
		return nil, err
	}
	if err != nil {
		out.problem("Could not " + err.Error())
		out.paragraph("Carrying on without audio: calls use Twilio's <Gather>, and speech is typed.")
	}
	return s, nil
}

func (s *speech) real() bool { return s.worker != nil }

func (s *speech) close() error {
	if s.real() {
		s.worker.Close()
	}
	return nil
}

func (s *speech) forServer() *app.Speech {
	if !s.real() {
		return &app.Speech{}
	}
	local := app.LocalSpeech(s.worker)
	local.Voice = callsFirst{local.Voice, s.mayWarm}
	return &local
}

// callerVoice is asked for only on a stream, and so only when speech is real.
func (s *speech) callerVoice(ctx context.Context, text string) ([]byte, error) {
	ulaw, err := s.worker.CallerVoice().Speak(ctx, text)
	if err != nil {
		return nil, err
	}
	defer ulaw.Close()
	return io.ReadAll(ulaw)
}

// callsFirst holds back the server's warming of its phrase cache, which on a
// first run would take the cores from the sample call.
type callsFirst struct {
	tts.Voice
	mayWarm <-chan struct{}
}

type backgroundKey struct{}

// asBackground marks the context of the server's own work. Calls come in on contexts of their own.
func asBackground(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

func (v callsFirst) Speak(ctx context.Context, text string) (io.ReadCloser, error) {
	if ctx.Value(backgroundKey{}) != nil {
		select {
		case <-v.mayWarm:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return v.Voice.Speak(ctx, text)
}
