package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/secret"
	"github.com/settleline/settleline/telephony"
)

// stage is everything that runs during a demo.
type stage struct {
	Options
	out      *printer
	accounts []book.Record
	clock    *clock
	speech   *speech
	core     *app.Core
	twilio   *twilio.Twilio
	tap      *tap
	board    *switchboard

	public, staff, api, phone net.Listener
	// stopped is closed when the server has stopped.
	stopped chan struct{}
	closers []func() error
}

func openStage(ctx context.Context, o Options, out *printer) (*stage, error) {
	s := &stage{Options: o, out: out, clock: newClock(), tap: &tap{}, stopped: make(chan struct{})}
	for _, open := range []func(context.Context) error{s.listen, s.openSpeech, s.openCore, s.openSwitchboard, s.startServer, s.startTwilio} {
		if err := open(ctx); err != nil {
			return nil, errors.Join(err, s.close())
		}
	}
	return s, nil
}

func (s *stage) onClose(fn func() error) { s.closers = append(s.closers, fn) }

// close stops everything, the last started first.
func (s *stage) close() (err error) {
	for _, fn := range slices.Backward(s.closers) {
		err = errors.Join(err, fn())
	}
	return err
}

// listen comes first, so that a port in use is reported before any download.
func (s *stage) listen(context.Context) error {
	for _, l := range []struct {
		listener      *net.Listener
		name, address string
	}{
		{&s.public, "the payment pages", s.PayAddr}, {&s.phone, "the phone", s.PhoneAddr},
		{&s.staff, "staff", ""}, {&s.api, "the stand-in Twilio", ""},
	} {
		listener, err := net.Listen("tcp", cmp.Or(l.address, "127.0.0.1:0"))
		if err != nil {
			return fmt.Errorf("no address for %s: %w", l.name, err)
		}
		*l.listener = listener
		s.onClose(func() error { _ = listener.Close(); return nil }) // Its server may have closed it.
	}
	return nil
}

// urlOf returns where a browser on this machine, or on a container's host, finds a listener.
func urlOf(listener net.Addr) string {
	if address, ok := listener.(*net.TCPAddr); ok && address.IP.IsUnspecified() {
		return "http://127.0.0.1:" + strconv.Itoa(address.Port)
	}
	return "http://" + listener.String()
}

func (s *stage) openSpeech(ctx context.Context) (err error) {
	if s.speech, err = startSpeech(ctx, s.Options, s.out); err == nil {
		s.onClose(s.speech.close)
	}
	return err
}

func (s *stage) openCore(ctx context.Context) (err error) {
	if s.accounts, err = book.Sample(); err != nil {
		return err
	}
	settings := config.Settings{
		BusinessName: app.SampleBusiness, PublicURL: urlOf(s.public.Addr()),
		TwilioAccountSID: "AC" + secret.Generate()[:32], TwilioAuthToken: secret.Generate()[:32],
		TwilioNumber: app.SampleNumber, TwilioBaseURL: urlOf(s.api.Addr()),
	}
	if s.core, err = app.OpenThrowaway(ctx, app.Options{Settings: settings, Now: s.clock.now, Logger: s.Logger}, s.accounts); err == nil {
		s.onClose(s.core.Close)
	}
	return err
}

func (s *stage) startServer(ctx context.Context) error {
	record, err := s.recorder()
	if err != nil {
		return err
	}
	server, err := app.NewServer(ctx, s.core, app.ServerOptions{
		Speech:    s.speech.forServer(),
		WrapAgent: func(agent telephony.Agent) telephony.Agent { return s.tap.wrap(record(agent)) },
	})
	if err != nil {
		return err
	}
	// The server outlasts ctx, so that it is still there when the calls are hung up.
	running, stop := context.WithCancel(asBackground(context.WithoutCancel(ctx)))
	var failure error
	go func() {
		defer close(s.stopped)
		failure = server.Run(running, s.public, s.staff)
	}()
	s.onClose(func() error {
		stop()
		<-s.stopped
		return failure
	})
	return nil
}

// recorder returns what wraps the agent so that the sample borrowers' conversations are saved.
func (s *stage) recorder() (func(telephony.Agent) telephony.Agent, error) {
	if s.RecordDir == "" {
		return func(agent telephony.Agent) telephony.Agent { return agent }, nil
	}
	var numbers []string
	for _, account := range s.accounts {
		if account.Phone != "" {
			numbers = append(numbers, account.Phone)
		}
	}
	recorder, err := fixture.NewRecorder(s.core, s.RecordDir, numbers)
	if err != nil {
		return nil, err
	}
	s.onClose(recorder.Close)
	return recorder.Wrap, nil
}

func (s *stage) startTwilio(ctx context.Context) (err error) {
	s.twilio, err = twilio.New(twilio.Config{
		AccountSID: s.core.TwilioAccountSID, AuthToken: s.core.TwilioAuthToken, Number: s.core.TwilioNumber, PublicURL: s.core.PublicURL,
		Voice: s.speech.callerVoice, Decode: func([]byte) string { return "" },
	})
	if err != nil {
		return err
	}
	s.serve(ctx, s.api, s.twilio)
	s.onClose(func() (err error) {
		s.twilio.Close()
		for _, fault := range s.twilio.Faults() {
			err = errors.Join(err, fault)
		}
		return err
	})
	return nil
}

func (s *stage) serve(ctx context.Context, listener net.Listener, handler http.Handler) {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	go func() { _ = server.Serve(listener) }() // ends when it is closed
	s.onClose(server.Close)
}
