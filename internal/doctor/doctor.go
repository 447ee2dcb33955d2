// Package doctor tries each service that the settings name, and says how to mend what fails.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/telephony"
)

const patience = 20 * time.Second

// Finding is the result of one check.
type Finding struct {
	Subject string
	// Fault is nil if the check passed, and Remedy then empty.
	Fault  error
	Remedy string
}

// Examination sends nothing to a borrower, and changes nothing at any provider.
type Examination struct {
	*app.Core
	// Progress is told how the set-up of local speech is going.
	Progress io.Writer
	Report   func(Finding)
}

// Run reports on every service that is in use.
func (e Examination) Run(ctx context.Context) {
	e.check(ctx, "public URL", "start `settleline serve` and the tunnel, and check SETTLELINE_PUBLIC_URL", e.reachServer)
	e.checkTwilio(ctx)
	if e.STT != "twilio" || e.TTS != "" {
		e.checkSpeech(ctx)
	}
	if e.UsesModel() {
		e.check(ctx, "language model", "check SETTLELINE_LLM_MODEL, and the model's address and key", func(ctx context.Context) error {
			_, err := e.Model.Complete(ctx, dialog.ModelRequest{System: "Answer in one word.", User: "Say yes."})
			return err
		})
	}
	if checkouts := e.Payments.Checkouts; checkouts != nil {
		e.check(ctx, "Stripe", "check STRIPE_SECRET_KEY, which must be able to read events", func(ctx context.Context) error {
			return checkouts.Replay(ctx, e.Now().Add(-time.Minute), e.Now(), func(context.Context, payments.News) error { return nil })
		})
	}
	if e.Processor == "billing-api" {
		e.check(ctx, "billing API", "check SETTLELINE_BILLING_URL and SETTLELINE_BILLING_TOKEN", e.PingBilling)
	}
}

func (e Examination) check(ctx context.Context, subject, remedy string, try func(context.Context) error) (passed bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	finding := Finding{Subject: subject, Fault: try(ctx)}
	if finding.Fault != nil {
		finding.Remedy = remedy
	}
	e.Report(finding)
	return finding.Fault == nil
}

func (e Examination) reachServer(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(e.PublicURL, "/")+"/readyz", nil)
	if err != nil {
		return err
	}
	response, err := e.HTTPClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.Request.Response != nil {
		return fmt.Errorf("it redirects to %s, and a redirect loses a webhook's fields", response.Request.URL)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, 80))
	if answer := strings.TrimSpace(string(body)); err == nil && answer != "ready" {
		return fmt.Errorf("/readyz answers %s, %q", response.Status, answer)
	}
	return err
}

func (e Examination) checkTwilio(ctx context.Context) {
	var setup telephony.Setup
	known := e.check(ctx, "Twilio account", "copy TWILIO_ACCOUNT_SID, TWILIO_AUTH_TOKEN and TWILIO_PHONE_NUMBER from Twilio's console",
		func(ctx context.Context) (err error) {
			setup, err = e.Twilio.Inspect(ctx)
			return err
		})
	if !known {
		return
	}
	if setup.Trial {
		e.Report(Finding{"Twilio plan", errors.New(TrialLimits), "upgrade the account before you contact borrowers"})
	}
	e.check(ctx, "webhooks", "run `settleline connect`", func(context.Context) error {
		if len(setup.Misdirected) > 0 {
			return errors.New(strings.Join(setup.Misdirected, "; "))
		}
		return nil
	})
	e.check(ctx, "texting", "finish the number's registration under Messaging in Twilio's console; US carriers block its texts until then", e.Twilio.CheckTexting)
}

// TrialLimits says what a trial account cannot do.
const TrialLimits = "a trial account reaches only numbers that you have verified with Twilio, plays a notice before each call, and cannot register for 10DLC texts"
