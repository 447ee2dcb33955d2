package replay

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/llm"
	"github.com/settleline/settleline/internal/sandbox/memnet"
	"github.com/settleline/settleline/internal/sandbox/speech"
	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/secret"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/telephony"
)

// The stand-in's account. Its hosts are reached over pipes, and exist nowhere.
const (
	accountSID = "AC00000000000000000000000000000000"
	authToken  = "standin"
	publicURL  = "https://settleline.invalid"
	twilioURL  = "http://twilio.invalid"
)

// Setup is what a run may change about the server, beyond the fixture's own world.
type Setup struct {
	// Configure, if set, may change the options, to name a language model for instance.
	// Their HTTPClient carries every provider's requests but Twilio's; left alone, it reaches nothing.
	Configure func(*app.Options)
	// WrapAgent, if set, is put in front of the conversations.
	WrapAgent func(*app.Core, telephony.Agent) telephony.Agent
	// Inspect, if set, is given the server after the last turn.
	Inspect func(*app.Core) error
}

// Studio plays fixtures in this process, each at a server of its own, with no network.
// It is safe for concurrent use.
type Studio struct {
	key string
	// blank is a migrated database, since migrating takes longer than a conversation.
	blank []byte
}

// NewStudio returns a studio.
func NewStudio(ctx context.Context) (*Studio, error) {
	dir, err := os.MkdirTemp("", "settleline-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	s := &Studio{key: secret.Generate()}
	var o app.Options
	o.DatabaseURL, o.SecretKey = filepath.Join(dir, "blank.db"), s.key
	core, err := app.Open(ctx, o)
	if err != nil {
		return nil, err
	}
	if err := core.Close(); err != nil {
		return nil, err
	}
	s.blank, err = os.ReadFile(o.DatabaseURL)
	return s, err
}

// Play holds a fixture's conversation. An error means that its world could not be set up.
func (s *Studio) Play(ctx context.Context, f fixture.Fixture, setup Setup) (Run, error) {
	dir, err := os.MkdirTemp("", "settleline-")
	if err != nil {
		return Run{}, err
	}
	defer os.RemoveAll(dir)
	public, rest := memnet.Listen(), memnet.Listen()
	tw, err := twilio.New(twilio.Config{
		AccountSID: accountSID, AuthToken: authToken, Number: f.Number, PublicURL: publicURL, Dial: public.Dial, Instant: true,
	})
	if err != nil {
		return Run{}, err
	}
	defer serve(rest, tw)()

	var now atomic.Pointer[time.Time]
	now.Store(&f.Clock)
	model := &llm.Tape{}
	core, err := s.open(ctx, f, setup, dir, rest.Client(), app.Options{Now: func() time.Time { return *now.Load() }, Model: model})
	if err != nil {
		return Run{}, err
	}
	defer core.Close()
	server, err := app.NewServer(ctx, core, serverOptions(core, f.Transport, setup))
	if err := errors.Join(err, furnish(ctx, core, f)); err != nil {
		return Run{}, err
	}
	defer serve(public, server.Public)()
	defer tw.Close()

	run := stage{core: core, twilio: tw, pages: server.Public, setClock: func(t time.Time) { now.Store(&t) }, model: model, legible: true}.play(ctx, f)
	if setup.Inspect != nil {
		err = setup.Inspect(core)
	}
	return run, cmp.Or(ctx.Err(), err)
}

func (s *Studio) open(ctx context.Context, f fixture.Fixture, setup Setup, dir string, rest *http.Client, o app.Options) (*app.Core, error) {
	carrier, err := telephony.NewClient(telephony.ClientConfig{
		AccountSID: accountSID, AuthToken: authToken, Number: f.Number, BaseURL: twilioURL, PublicURL: publicURL, HTTPClient: rest,
	})
	if err != nil {
		return nil, err
	}
	o.Carrier, o.HTTPClient = carrier, &http.Client{Transport: offline{}}
	o.BusinessName, o.Mode, o.Policy, o.Wording = f.Business, f.Mode, f.Policy, f.Wording
	o.PolicyFile, o.WordingFile = "in the fixture", "in the fixture"
	o.TwilioAccountSID, o.TwilioAuthToken, o.TwilioNumber, o.PublicURL = accountSID, authToken, f.Number, publicURL
	if setup.Configure != nil {
		setup.Configure(&o)
	}
	o.DatabaseURL, o.SecretKey, o.Processor = filepath.Join(dir, "replay.db"), s.key, "sandbox"
	if err := os.WriteFile(o.DatabaseURL, s.blank, 0o600); err != nil {
		return nil, err
	}
	return app.Open(ctx, o)
}

func serverOptions(core *app.Core, transport fixture.Transport, setup Setup) app.ServerOptions {
	o := app.ServerOptions{Speech: &app.Speech{}}
	if transport == fixture.Stream {
		o.Speech = &app.Speech{Transcriber: &speech.Transcriber{}, Voice: &speech.Voice{}}
	}
	if setup.WrapAgent != nil {
		o.WrapAgent = func(agent telephony.Agent) telephony.Agent { return setup.WrapAgent(core, agent) }
	}
	return o
}

// furnish puts a fixture's accounts, holds and opt-outs in the book.
func furnish(ctx context.Context, core *app.Core, f fixture.Fixture) error {
	if err := core.Book.Add(ctx, f.Accounts...); err != nil {
		return err
	}
	earlier := core.Now().Add(-time.Hour)
	return core.DB.Write(ctx, func(tx *store.Tx) (err error) {
		for _, a := range f.Accounts {
			for _, kind := range f.Holds[a.AccountID] {
				err = errors.Join(err, tx.PlaceHold(store.Hold{BorrowerID: a.BorrowerID(), AccountID: a.AccountID, Kind: kind, PlacedAt: earlier}))
			}
		}
		for _, channel := range f.OptOuts {
			_, failed := tx.AddPermission(store.Permission{Address: f.Phone, Channel: channel, Standing: store.OptedOut, Source: "asked", At: earlier})
			err = errors.Join(err, failed)
		}
		return err
	})
}

func serve(listener *memnet.Listener, handler http.Handler) (stop func()) {
	server := &http.Server{Handler: handler}
	go func() { _ = server.Serve(listener) }() // ends when it is closed
	return func() { _ = server.Close() }
}

type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("a replay has no network")
}
