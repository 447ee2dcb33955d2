package telephony

import (
	"cmp"
	"context"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/settleline/settleline/internal/turn"
	"github.com/settleline/settleline/telephony/internal/twiml"
)

const (
	// sayOnly marks the addresses of a call that has lost its stream or its
	// voice, so that it does not wait on a failing service at every turn.
	sayOnly = "say"
	// Twilio's basic voices cannot slow down.
	sayVoice = "Polly.Joanna"
	// "auto" would cut a caller off between groups of digits.
	speechPauseSeconds = 2
	ringSeconds        = 25
	maxHints           = 500
	maxHintLength      = 100
)

// render turns a reply into the TwiML that speaks it and does what follows.
func (s *Server) render(ctx context.Context, req request, reply Reply) []twiml.Verb {
	parts := spokenParts(reply)
	next := url.Values{"turn": {strconv.Itoa(reply.Turn)}, sayOnly: {req.query.Get(sayOnly)}}
	verbs := make([]twiml.Verb, len(parts))
	for i, part := range parts {
		verbs[i] = say(part)
	}
	if s.config.Voice != nil && !req.query.Has(sayOnly) {
		if plays, err := s.plays(ctx, req.sid, parts); err == nil {
			verbs = plays
		} else {
			s.log.Warn("synthesis failed; using Twilio's voice", "sid", req.sid, "error", err)
			next.Set(sayOnly, "1")
		}
	}
	switch {
	case reply.Listen != nil:
		// The caller can cut short whatever is inside <Gather>.
		n := mustHear(parts)
		return append(verbs[:n:n], s.gather(*reply.Listen, verbs[n:], next))
	case reply.Transfer != nil:
		return append(verbs, s.dial(*reply.Transfer, next))
	default:
		return append(verbs, twiml.Hangup{})
	}
}

// spokenParts returns the parts that have something to say.
func spokenParts(reply Reply) []Part {
	return slices.DeleteFunc(slices.Clone(reply.Parts), func(p Part) bool { return strings.TrimSpace(p.Text) == "" })
}

// mustHear returns how many parts must play for every MustHear part to be heard.
func mustHear(parts []Part) int {
	n := len(parts)
	for n > 0 && !parts[n-1].MustHear {
		n--
	}
	return n
}

func say(part Part) twiml.Say {
	if part.Slow {
		return twiml.Say{Voice: sayVoice, Prosody: &twiml.Prosody{Rate: "slow", Text: part.Text}}
	}
	return twiml.Say{Voice: sayVoice, Text: part.Text}
}

func (s *Server) gather(listen Listen, prompt []twiml.Verb, next url.Values) twiml.Gather {
	if listen.Keys > 0 {
		next.Set("keys", strconv.Itoa(listen.Keys))
	}
	gather := twiml.Gather{
		Input:               "dtmf speech",
		Action:              address(s.base, routeGather, next),
		ActionOnEmptyResult: true,
		Timeout:             int(math.Ceil(cmp.Or(listen.Patience, turn.DefaultPatience).Seconds())),
		SpeechTimeout:       speechPauseSeconds,
		Hints:               hints(listen.Hints),
		Prompt:              prompt,
	}
	// A longer count would chop a card number into several wrong answers, so
	// those entries end with # or a pause.
	if listen.Keys == 1 {
		gather.NumDigits = 1
	}
	return gather
}

func hints(phrases []string) string {
	var kept []string
	for _, phrase := range phrases {
		phrase = strings.Join(strings.Fields(strings.ReplaceAll(phrase, ",", " ")), " ")
		if phrase != "" && len(phrase) <= maxHintLength && len(kept) < maxHints {
			kept = append(kept, phrase)
		}
	}
	return strings.Join(kept, ",")
}

func (s *Server) dial(transfer Transfer, next url.Values) twiml.Dial {
	number := twiml.Number{Number: transfer.Number}
	if transfer.Briefing != "" {
		// Addresses end up in logs, and a briefing names the caller.
		sealed := s.briefingKey.Seal([]byte(transfer.Briefing))
		number.URL = address(s.base, routeBriefing, url.Values{"briefing": {sealed}})
	}
	return twiml.Dial{
		Action:   address(s.base, routeDialed, next),
		CallerID: s.config.Number,
		Timeout:  ringSeconds,
		Number:   number,
	}
}
