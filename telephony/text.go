package telephony

import (
	"context"
	"strconv"
	"strings"

	"github.com/settleline/settleline/telephony/internal/twiml"
)

func (s *Server) text(ctx context.Context, req request) ([]twiml.Verb, error) {
	media, _ := strconv.Atoi(req.form.Get("NumMedia"))
	text := Text{
		SID:     req.sid,
		From:    req.form.Get("From"),
		Body:    req.form.Get("Body"),
		Media:   media,
		Keyword: keyword(req.form.Get("Body"), req.form.Get("OptOutType")),
	}
	answer, err := s.config.Agent.Text(ctx, text)
	// Twilio confirms an opt-out itself, and would refuse a second message.
	if err != nil || answer == "" || text.Keyword == Stop {
		return nil, err
	}
	return []twiml.Verb{twiml.Message{Body: answer}}, nil
}

// KeywordOf returns the keyword that a text's body is, or "" if it is none.
func KeywordOf(body string) Keyword { return keyword(body, "") }

// keyword matches the body as well as optOutType, which Twilio sends only for
// a Messaging Service with Advanced Opt-Out.
func keyword(body, optOutType string) Keyword {
	switch strings.ToUpper(strings.TrimSpace(body)) {
	case "STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT":
		return Stop
	case "START", "UNSTOP":
		return Start
	case "HELP", "INFO":
		return Help
	case "YES":
		return ""
	}
	switch word := Keyword(optOutType); word {
	case Stop, Start, Help:
		return word
	}
	return ""
}

func (s *Server) textProgressed(ctx context.Context, req request) ([]twiml.Verb, error) {
	code, _ := strconv.Atoi(req.form.Get("ErrorCode")) // Only a failure has one.
	return nil, s.config.Agent.TextProgressed(ctx, TextStatus{
		SID:       req.sid,
		Ref:       req.query.Get("ref"),
		Status:    req.form.Get("MessageStatus"),
		ErrorCode: code,
	})
}
