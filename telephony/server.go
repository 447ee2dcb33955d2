package telephony

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/settleline/settleline/telephony/internal/memo"
	"github.com/settleline/settleline/telephony/internal/seal"
	"github.com/settleline/settleline/telephony/internal/signature"
	"github.com/settleline/settleline/telephony/internal/twiml"
)

const (
	routeVoice      = "/twilio/voice"
	routeCallStatus = "/twilio/voice/status"
	routeGather     = "/twilio/voice/gather"
	routeResume     = "/twilio/voice/resume"
	routeDialed     = "/twilio/voice/dialed"
	routeBriefing   = "/twilio/voice/briefing"
	routeStream     = "/twilio/stream"
	routeAudio      = "/twilio/audio/"
	routeText       = "/twilio/sms"
	routeTextStatus = "/twilio/sms/status"
)

const (
	maxBody = 64 << 10
	// Twilio waits 15 s for a webhook, which must also cover synthesis.
	agentTimeout = 9 * time.Second
	// repeatWindow outlasts Twilio's retries of one webhook.
	repeatWindow = time.Minute
)

// Server answers every Twilio request under /twilio/.
type Server struct {
	config          Config
	log             *slog.Logger
	router          chi.Router
	base, streamURL string

	webhooks, handshakes            signature.Checker
	streamKey, clipKey, briefingKey seal.Key

	streams *streams
	clips   *memo.Table[clipID, clip]
	endings *memo.Table[string, ending]
}

// NewServer returns a Server, or an error that lists every fault in config.
func NewServer(config Config) (*Server, error) {
	base, err := parseBase("public URL", config.PublicURL)
	if err := errors.Join(err, config.check()); err != nil {
		return nil, fmt.Errorf("telephony: %w", err)
	}
	if config.Phrases == nil {
		config.Phrases = config.Voice
	}
	socketBase := base
	socketBase.Scheme = strings.Replace(base.Scheme, "http", "ws", 1)
	s := &Server{
		config:     config,
		log:        cmp.Or(config.Logger, slog.New(slog.DiscardHandler)),
		base:       base.String(),
		streamURL:  socketBase.String() + routeStream,
		webhooks:   signature.NewChecker(config.AuthToken, base),
		handshakes: signature.NewChecker(config.AuthToken, socketBase),
		streams:    newStreams(cmp.Or(config.MaxStreams, defaultMaxStreams)),
		clips:      memo.New[clipID, clip](clipLife),
		endings:    memo.New[string, ending](repeatWindow),
	}
	for purpose, key := range map[string]*seal.Key{"stream": &s.streamKey, "clip": &s.clipKey, "briefing": &s.briefingKey} {
		if *key, err = seal.NewKey(config.AuthToken, purpose); err != nil {
			return nil, fmt.Errorf("telephony: derive the %s key: %w", purpose, err)
		}
	}
	s.router = s.routes()
	return s, nil
}

func (s *Server) routes() chi.Router {
	r := chi.NewRouter()
	r.Post(routeVoice, s.voiceWebhook(s.answer))
	r.Post(routeGather, s.voiceWebhook(s.gathered))
	r.Post(routeResume, s.voiceWebhook(s.resume))
	r.Post(routeDialed, s.voiceWebhook(s.dialed))
	r.Post(routeBriefing, s.voiceWebhook(s.brief))
	r.Post(routeCallStatus, s.webhook("CallSid", s.callProgressed))
	r.Post(routeText, s.webhook("MessageSid", s.text))
	r.Post(routeTextStatus, s.webhook("MessageSid", s.textProgressed))
	r.Get(routeStream, s.serveStream)
	r.Get(routeStream+"/", s.serveStream)
	r.Get(routeAudio+"{token}", s.serveClip)
	return r
}

// ServeHTTP implements http.Handler. It routes on the request's whole path.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A chi router that mounts this one would otherwise hide the path's start.
	s.router.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), chi.RouteCtxKey, nil)))
}

// Shutdown gives new calls <Gather> and waits for the open streams to end. If
// ctx ends first it closes them, so that their calls carry on under <Gather>,
// and returns ctx's error. Webhooks are still answered afterwards.
func (s *Server) Shutdown(ctx context.Context) error {
	return s.streams.drain(ctx)
}

// request is a webhook whose signature has been checked.
type request struct {
	// sid names the call or the message.
	sid string
	// form is what Twilio says; query is what we put in the address.
	form, query url.Values
}

type handler func(context.Context, request) ([]twiml.Verb, error)

// webhook serves handle to signed requests that name their subject in sidField.
func (s *Server) webhook(sidField string, handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if status := s.authenticate(w, r); status != http.StatusOK {
			http.Error(w, http.StatusText(status), status)
			return
		}
		req := request{sid: r.PostForm.Get(sidField), form: r.PostForm, query: r.URL.Query()}
		if req.sid == "" {
			http.Error(w, sidField+" is missing", http.StatusBadRequest)
			return
		}
		// An opt-out must be recorded even if Twilio stops waiting for the answer.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), agentTimeout)
		defer cancel()
		verbs, err := handle(ctx, req)
		if err != nil {
			s.log.Error("webhook failed", "route", r.URL.Path, "sid", req.sid, "error", err)
			http.Error(w, "the request could not be handled", http.StatusInternalServerError)
			return
		}
		if err := twiml.Write(w, verbs...); err != nil {
			s.log.Warn("webhook answer not sent", "route", r.URL.Path, "sid", req.sid, "error", err)
		}
	}
}

// voiceWebhook turns a failure into an apology: after an HTTP error Twilio
// would play the caller its own "application error".
func (s *Server) voiceWebhook(handle handler) http.HandlerFunc {
	return s.webhook("CallSid", func(ctx context.Context, req request) ([]twiml.Verb, error) {
		verbs, err := handle(ctx, req)
		if err != nil {
			s.log.Error("call ended by a failure", "sid", req.sid, "error", err)
			return []twiml.Verb{say(Part{Text: apologyAndGoodbye}), twiml.Hangup{}}, nil
		}
		return verbs, nil
	})
}

// authenticate parses the form and returns the status that the request deserves.
func (s *Server) authenticate(w http.ResponseWriter, r *http.Request) int {
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	err := r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return http.StatusRequestEntityTooLarge
	}
	if err != nil || !s.webhooks.Valid(r.Header.Get(signature.Header), r.URL.RequestURI(), r.PostForm) {
		s.log.Warn("webhook refused: the signature does not match the public URL and auth token", "route", r.URL.Path)
		return http.StatusForbidden
	}
	if r.PostForm.Get("AccountSid") != s.config.AccountSID {
		s.log.Warn("webhook refused: it is for another Twilio account", "route", r.URL.Path)
		return http.StatusForbidden
	}
	return http.StatusOK
}
