// Package demo runs the real server beside the stand-in Twilio, with no keys:
// a sample call and text that each end in a paid bill, then a browser phone.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/settleline/settleline/internal/app"
)

// Options is all that the demo takes from outside. It reads no settings.
type Options struct {
	// Out gets the story, and Logger whatever goes wrong behind it.
	Out    io.Writer
	Logger *slog.Logger
	// Once ends the demo after the samples, and NoSamples skips them.
	Once, NoSamples bool
	// SkipDays is how many days pass, with simulated borrowers, after the samples.
	SkipDays uint8
	// PhoneAddr and PayAddr are where the browser phone and the payment pages listen. The default is a free loopback port.
	PhoneAddr, PayAddr string
	// RecordDir, if set, gets a fixture for each conversation.
	RecordDir string
	// ModelsDir, if set, holds the speech models.
	ModelsDir string
	// NeedSpeech makes it an error if local speech cannot be set up.
	NeedSpeech bool
}

// Run plays the samples and then serves the phone until ctx ends. It fails if
// a sample's bill is not paid, or the server does what Twilio would reject.
func Run(ctx context.Context, o Options) error {
	out := newPrinter(o.Out)
	out.heading("Settleline demo")
	out.paragraph(app.SampleBusiness + " and its customers are invented. The server is the real one, behind a stand-in for Twilio, so no real call, text or payment is made.")

	s, err := openStage(ctx, o, out)
	if err != nil {
		return err
	}
	return errors.Join(s.perform(ctx), s.close())
}

func (s *stage) perform(ctx context.Context) error {
	if !s.NoSamples {
		if err := s.playSamples(ctx); ctx.Err() != nil {
			return errors.New("stopped before the samples had ended")
		} else if err != nil {
			return err
		}
	}
	if s.SkipDays > 0 {
		s.out.heading("Skipping ahead")
		news, err := s.skip(ctx, int(s.SkipDays))
		if err != nil {
			return err
		}
		s.out.paragraph(news)
	}
	if s.Once {
		return nil
	}
	s.speech.allowWarming()
	address, err := s.servePhone(ctx)
	if err != nil {
		return err
	}
	s.out.heading("Your turn")
	s.out.paragraph("Pick a borrower, then call, text, or have the agent ring you. Ctrl-C ends the demo.")
	s.out.link(address)
	if err := s.showConsole(ctx); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
	case <-s.stopped:
	}
	return nil
}

func (s *stage) playSamples(ctx context.Context) error {
	if err := s.playCall(ctx); err != nil {
		return fmt.Errorf("the sample call: %w", err)
	}
	if err := s.playTexts(ctx); err != nil {
		return fmt.Errorf("the sample texts: %w", err)
	}
	if err := s.twilio.Flush(ctx); err != nil {
		return err
	}
	if len(s.twilio.Faults()) > 0 {
		return errors.New("the stand-in Twilio found faults") // close lists them
	}
	s.out.success("Both bills are paid, and the stand-in Twilio found no fault.")
	return nil
}
