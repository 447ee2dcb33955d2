package demo

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/settleline/settleline/internal/sandbox/twilio"
)

const (
	callerAccount = "ACC2001"
	// sampleLimit and mostTurns end a sample that is getting nowhere.
	sampleLimit = 5 * time.Minute
	mostTurns   = 16
)

// sampleCall is a borrower on the line.
type sampleCall struct {
	*stage
	caller *borrower
	line   *twilio.Call
	// said is what the caller last said aloud.
	said      string
	confirmed bool
}

func (s *stage) playCall(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, sampleLimit)
	defer cancel()
	caller, err := s.cast(ctx, callerAccount)
	if err != nil {
		return err
	}
	s.out.heading(fmt.Sprintf("A call: %s owes %s, and rings %s", caller.Name, caller.owed, s.core.BusinessName))
	if s.speech.real() {
		s.out.paragraph("It runs in real time, with phone audio both ways, though not through your speakers. A time is the silence between her last word and the agent's first.")
	}
	s.tap.follow(true)
	defer s.tap.follow(false)
	c := &sampleCall{stage: s, caller: caller, line: caller.phone.Dial()}
	if err := c.converse(ctx); err != nil {
		return err
	}
	if err := s.showBalance(ctx, caller); err != nil || c.confirmed {
		return err
	}
	return errors.New("the agent did not confirm the payment")
}

func (c *sampleCall) converse(ctx context.Context) error {
	for range mostTurns {
		reply, err := c.hear(ctx)
		c.confirmed = c.confirmed || strings.Contains(reply, "has arrived")
		switch {
		case err != nil || c.line.Transport() == twilio.Ended:
			return err
		case strings.Contains(reply, "link is on its way"):
			err = c.payOnTheLine(ctx)
		case strings.Contains(reply, "?"):
			err = c.respond(ctx, reply)
		}
		if err != nil {
			return err
		}
	}
	return fmt.Errorf("it had not ended after %d turns", mostTurns)
}

func (c *sampleCall) payOnTheLine(ctx context.Context) error {
	if err := c.payByLink(ctx, c.caller); err != nil || c.line.Transport() != twilio.Gather {
		return err
	}
	return c.line.StaySilent(ctx) // A stream's silence passes by itself.
}

// hear prints the agent's next turn as it begins, and returns it once it has played.
func (c *sampleCall) hear(ctx context.Context) (string, error) {
	var start twilio.Heard
	for len(start.Audio) == 0 && start.Text == "" {
		var err error
		if start, err = c.line.Next(ctx); err != nil || start.Transport == twilio.Ended && start.Text == "" {
			return "", err
		}
	}
	reply := c.show(start)
	_, err := c.line.Listen(ctx)
	return strings.TrimSpace(reply + " " + c.show(twilio.Heard{})), err // An answer that was cut in two gets two replies.
}

func (c *sampleCall) show(start twilio.Heard) string {
	e := c.tap.take()
	if e.reply == "" {
		return ""
	}
	if c.said != "" && substance(e.heard) != substance(c.said) {
		c.out.aside(fmt.Sprintf("Whisper heard %q", e.heard))
	}
	c.said = ""
	var delay time.Duration
	if len(start.Audio) > 0 {
		delay = start.Gap
	}
	c.out.agent("Agent", e.reply, delay)
	return e.reply
}

func (c *sampleCall) respond(ctx context.Context, reply string) error {
	a, err := c.caller.answer(reply, c.caller.spokenCues())
	if err != nil {
		return err
	}
	if c.said = a.words; a.keys != "" {
		c.out.borrower(c.caller.firstName(), "(keys "+a.keys+")")
		return c.line.Press(ctx, a.keys)
	}
	c.out.borrower(c.caller.firstName(), a.words)
	return c.line.Say(ctx, a.words)
}

// substance drops the case, spacing and punctuation of some words.
func substance(words string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, words)
}
