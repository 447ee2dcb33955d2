package telephony

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/turn"
	"github.com/settleline/settleline/telephony/internal/twiml"
)

const (
	apology           = "Sorry, we had a technical problem."
	apologyAndGoodbye = apology + " Please try again later. Goodbye."
	tokenParameter    = "token"
)

// ending is how a stream ended, when that changes what is said next.
type ending int

const (
	interrupted ending = iota
	farewellHeard
	// faulted means that the agent or a speech service failed.
	faulted
)

var e164 = regexp.MustCompile(`^\+[1-9][0-9]{6,14}$`)

// party returns the other end's number, or nothing if it is withheld.
func party(form url.Values) string {
	number := form.Get("From")
	if strings.HasPrefix(form.Get("Direction"), "outbound") {
		number = form.Get("To")
	}
	switch number {
	// ANONYMOUS, RESTRICTED, BLOCKED, UNKNOWN and UNAVAILABLE, spelled on a keypad.
	case "+266696687", "+7378742833", "+2562533", "+8656696", "+86282452253":
		return ""
	}
	if !e164.MatchString(number) {
		return ""
	}
	return number
}

// over reports whether the call had ended when Twilio sent the request.
func (r request) over() bool {
	switch r.form.Get("CallStatus") {
	case "completed", "busy", "failed", "no-answer", "canceled":
		return true
	}
	return false
}

// number reads an integer that we put in the address.
func (r request) number(name string) int {
	n, _ := strconv.Atoi(r.query.Get(name))
	return n
}

func (s *Server) answer(ctx context.Context, req request) ([]twiml.Verb, error) {
	answeredBy := req.form.Get("AnsweredBy")
	call := Call{
		SID:     req.sid,
		Party:   party(req.form),
		Ref:     req.query.Get("ref"),
		Machine: strings.HasPrefix(answeredBy, "machine") || answeredBy == "fax",
	}
	call.Streamed = s.config.Transcriber != nil && !call.Machine && s.streams.offer(call.SID)
	greeting, err := s.config.Agent.Answer(ctx, call)
	if err != nil {
		s.streams.withdraw(call.SID)
		return nil, fmt.Errorf("answer: %w", err)
	}
	if !call.Streamed {
		return s.render(ctx, req, greeting), nil
	}
	token := twiml.Parameter{Name: tokenParameter, Value: s.streamKey.Tag(call.SID)}
	return []twiml.Verb{
		twiml.Connect{Stream: twiml.Stream{URL: s.streamURL, Parameter: token}},
		twiml.Redirect{URL: address(s.base, routeResume, url.Values{sayOnly: {"1"}})},
	}, nil
}

func (s *Server) gathered(ctx context.Context, req request) ([]twiml.Verb, error) {
	in := Input{CallSID: req.sid, Turn: req.number("turn"), Kind: Silence, Heard: true}
	digits, speech := req.form.Get("Digits"), strings.TrimSpace(req.form.Get("SpeechResult"))
	switch {
	case digits != "":
		in.Kind, in.Text = Keys, turn.Entry(digits, req.number("keys"))
	case speech != "":
		in.Kind, in.Text = Speech, speech
	case req.over():
		return []twiml.Verb{twiml.Hangup{}}, nil
	}
	return s.respond(ctx, req, in)
}

func (s *Server) dialed(ctx context.Context, req request) ([]twiml.Verb, error) {
	status := req.form.Get("DialCallStatus")
	// Someone who hangs up during the briefing has answered but was never joined.
	joined := (status == "completed" || status == "answered") && req.form.Get("DialBridged") != "false"
	if joined || req.over() {
		return []twiml.Verb{twiml.Hangup{}}, nil
	}
	return s.respond(ctx, req, Input{CallSID: req.sid, Turn: req.number("turn"), Kind: TransferFailed, Heard: true})
}

func (s *Server) respond(ctx context.Context, req request, in Input) ([]twiml.Verb, error) {
	reply, err := s.config.Agent.Respond(ctx, in)
	if err != nil {
		return nil, fmt.Errorf("respond: %w", err)
	}
	return s.render(ctx, req, reply), nil
}

// resume runs when a stream has ended, or never began.
func (s *Server) resume(ctx context.Context, req request) ([]twiml.Verb, error) {
	s.streams.withdraw(req.sid)
	if req.over() {
		return []twiml.Verb{twiml.Hangup{}}, nil
	}
	end, _ := s.endings.Get(req.sid)
	reply, err := s.config.Agent.Resume(ctx, req.sid, end == farewellHeard)
	if err != nil {
		return nil, fmt.Errorf("resume: %w", err)
	}
	verbs := s.render(ctx, req, reply)
	if end == faulted && reply.Listen != nil {
		verbs = append([]twiml.Verb{say(Part{Text: apology})}, verbs...)
	}
	return verbs, nil
}

// brief speaks to whoever answers a transfer, before the caller is joined.
func (s *Server) brief(_ context.Context, req request) ([]twiml.Verb, error) {
	briefing, err := s.briefingKey.Open(req.query.Get("briefing"))
	if err != nil {
		return nil, fmt.Errorf("brief: %w", err)
	}
	return []twiml.Verb{say(Part{Text: string(briefing)})}, nil
}

func (s *Server) callProgressed(ctx context.Context, req request) ([]twiml.Verb, error) {
	if req.over() {
		s.streams.withdraw(req.sid)
	}
	seconds, _ := strconv.Atoi(req.form.Get("CallDuration")) // Only the last event has one.
	return nil, s.config.Agent.CallProgressed(ctx, CallStatus{
		SID:      req.sid,
		Ref:      req.query.Get("ref"),
		Status:   req.form.Get("CallStatus"),
		Duration: time.Duration(seconds) * time.Second,
	})
}
