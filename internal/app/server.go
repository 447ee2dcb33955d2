package app

import (
	"context"
	"io"
	"net"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/httprate"

	"github.com/settleline/settleline/internal/metrics"
	"github.com/settleline/settleline/internal/outreach"
	"github.com/settleline/settleline/telephony"
)

// ServerOptions is what a command may change about the server.
type ServerOptions struct {
	// Speech, if set, replaces what the settings name.
	Speech *Speech
	// Progress is told how the set-up of local speech is going.
	Progress io.Writer
	// WrapAgent, if set, sees every call and text on its way to the conversations.
	WrapAgent func(telephony.Agent) telephony.Agent
	// Observe, if set, is given each streamed turn's delay.
	Observe func(telephony.TurnTiming)
}

// Server is the handlers of the two listeners.
type Server struct {
	*Core
	Public, Staff http.Handler

	options  ServerOptions
	metrics  *metrics.Metrics
	twilio   *telephony.Server
	speech   speechSlot
	draining atomic.Bool
}

// pageRequests is how many requests for payment pages one address may make in a minute.
const pageRequests = 1200

// NewServer builds the handlers. With given Speech they work at once, though nothing is sent until Run or Contact.Flush.
func NewServer(ctx context.Context, core *Core, o ServerOptions) (*Server, error) {
	if err := core.fixPaymentKind(ctx); err != nil {
		return nil, err
	}
	s := &Server{Core: core, options: o, metrics: metrics.New(core.DB, core.Now)}
	var err error
	if s.twilio, err = telephony.NewServer(s.telephonyConfig()); err != nil {
		return nil, err
	}
	s.Public, s.Staff = s.publicRoutes(), s.staffRoutes()
	return s, nil
}

func (s *Server) telephonyConfig() telephony.Config {
	cfg := telephony.Config{
		PublicURL: s.PublicURL, AccountSID: s.TwilioAccountSID, AuthToken: s.TwilioAuthToken, Number: s.TwilioNumber,
		Agent: s.Conversations, MaxStreams: int(s.MaxStreams), Logger: s.Logger, Observe: s.observe,
	}
	if s.options.WrapAgent != nil {
		cfg.Agent = s.options.WrapAgent(cfg.Agent)
	}
	hears, speaks := s.STT != "twilio" && s.STT != "", s.TTS != ""
	if given := s.options.Speech; given != nil {
		hears, speaks = given.Transcriber != nil, given.Voice != nil
		s.speech.fill(*given)
	}
	if hears {
		cfg.Transcriber = &s.speech
	}
	if speaks {
		cfg.Voice, cfg.Phrases = slotVoice{slot: &s.speech}, slotVoice{slot: &s.speech, cached: true}
	}
	return cfg
}

func (s *Server) observe(timing telephony.TurnTiming) {
	if s.metrics.ObserveTurn(timing); s.options.Observe != nil {
		s.options.Observe(timing)
	}
}

func (s *Server) publicRoutes() http.Handler {
	r := chi.NewRouter()
	r.Use(s.metrics.Measure)
	s.healthRoutes(r)
	r.Handle("/twilio/*", s.twilio)
	pages := r.With(httprate.LimitBy(pageRequests, time.Minute, peerAddress))
	s.paymentRoutes(r, pages)
	s.outreachRoutes(r, pages)
	return r
}

func peerAddress(r *http.Request) (string, error) {
	host, _, _ := net.SplitHostPort(r.RemoteAddr) // a connection with no address shares one count
	return host, nil
}

func (s *Server) healthRoutes(r chi.Router) {
	r.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	r.Get("/readyz", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case s.draining.Load():
			http.Error(w, "shutting down", http.StatusServiceUnavailable)
		case !s.speech.ready():
			http.Error(w, "speech is starting", http.StatusServiceUnavailable)
		case s.DB.Ping(r.Context()) != nil:
			http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
		default:
			_, _ = io.WriteString(w, "ready\n")
		}
	})
}

// Sweeps returns everything that is done as it falls due.
func (c *Core) Sweeps() []outreach.Sweep {
	return slices.Concat(c.staffSweeps(), c.paymentSweeps(), c.outreachSweeps())
}
