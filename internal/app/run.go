package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/settleline/settleline/internal/outreach"
)

const (
	// drainTime is how long live streams may go on after a signal, by default, before they are moved to <Gather>.
	drainTime = 20 * time.Second
	// closeTime is how long requests and jobs under way then have to finish.
	closeTime = 25 * time.Second
)

// Run serves both listeners and works jobs until ctx ends, and then drains.
func (s *Server) Run(ctx context.Context, public, staff net.Listener) error {
	workers, err := outreach.New(s.DB, s.Contact, append(s.Sweeps(), s.forgetTranscripts), s.Logger)
	if err != nil {
		return err
	}
	lasting := context.WithoutCancel(ctx)
	if err := workers.Start(lasting); err != nil {
		return fmt.Errorf("starting the workers: %w", err)
	}

	group, ctx := errgroup.WithContext(ctx)
	servers := []*http.Server{s.serve(group, s.Public, public), s.serve(group, s.Staff, staff)}
	drained := make(chan struct{})
	group.Go(func() error { return s.runSpeech(ctx, drained) })
	group.Go(func() error {
		<-ctx.Done()
		s.drain(lasting)
		close(drained)
		closing, cancel := context.WithTimeout(lasting, closeTime)
		defer cancel()
		return errors.Join(servers[0].Shutdown(closing), servers[1].Close(), workers.Stop(closing))
	})
	return group.Wait()
}

func (s *Server) serve(group *errgroup.Group, handler http.Handler, listener net.Listener) *http.Server {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 64 << 10, ErrorLog: slog.NewLogLogger(s.Logger.Handler(), slog.LevelWarn),
	}
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	return server
}

func (s *Server) forgetTranscripts(ctx context.Context) error {
	if s.TranscriptDays == 0 {
		return nil
	}
	return s.DB.ForgetTranscripts(ctx, s.Now().AddDate(0, 0, -int(s.TranscriptDays)))
}

func (s *Server) drain(ctx context.Context) {
	s.draining.Store(true)
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(time.Duration(s.Drain), drainTime))
	defer cancel()
	if err := s.twilio.Shutdown(ctx); err != nil {
		s.Logger.Warn("moved the remaining calls off their streams")
	}
}

// runSpeech sets speech up, makes the fixed phrases, and keeps it running until the calls have drained.
func (s *Server) runSpeech(ctx context.Context, drained <-chan struct{}) error {
	filled := s.speech.Load()
	if filled == nil {
		speech, stop, err := s.ConnectSpeech(ctx, s.options.Progress)
		if errors.Is(err, context.Canceled) {
			return nil
		} else if err != nil {
			return err
		}
		defer stop()
		filled = s.speech.fill(s.MeterSpeech(speech))
	}
	if filled.Voice != nil {
		if err := filled.phrases.Warm(ctx, s.Engine.FixedPhrases()); err != nil && ctx.Err() == nil {
			s.Logger.Warn("fixed phrases will be made as calls need them", "error", err)
		}
	}
	<-drained
	return nil
}
