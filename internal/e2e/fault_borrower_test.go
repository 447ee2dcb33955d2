package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/settleline/settleline/internal/sandbox/twilio"
)

// part is what a borrower does in the storm.
type part string

const (
	texter  part = "texter"
	caller  part = "caller"
	stopper part = "stopper" // opts out before outreach is switched on
	// The rest never get in touch, and only the first may be contacted.
	reachable part = "reachable"
	asleep    part = "asleep"
	unwilling part = "unwilling"
)

const (
	owedMinor, paidMinor = 100000, 20000
	introduction         = "This is Maria Garcia, ZIP code 94117"
	// patience is how long a borrower keeps at each step.
	patience = 10 * time.Second
)

type borrower struct {
	*storm
	part          part
	id, number    string
	paid, stopped atomic.Bool // each is set only once the server has acknowledged it
	sessionsPaid  atomic.Int64
}

func (b *borrower) row() string {
	hour, consent := 13, "yes"
	switch b.part {
	case asleep:
		hour = 2
	case unwilling:
		consent = "no"
	}
	return fmt.Sprintf("%s,Maria Garcia,1000,2020-01-15,%s,94117,%s,%s\n", b.id, b.number, zoneAt(hour), consent)
}

func (b *borrower) act() {
	switch {
	case b.part == stopper:
		b.stopped.Store(b.keepTrying(b.stop))
	case b.part == caller && b.keepTrying(b.agreeByCall), b.keepTrying(b.agreeByText):
		b.keepTrying(b.pay)
	}
}

func (b *borrower) keepTrying(step func(context.Context) bool) bool {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		if step(ctx) {
			return true
		}
	}
	return false
}

func (b *borrower) stop(ctx context.Context) bool {
	// Unlike STOP, these words do not make Twilio block the number, so only the server protects it.
	reply, err := b.twilio.Phone(b.number).Text(ctx, "please stop texting me")
	return err == nil && reply != ""
}

// converse answers the agent until it has said yes to a read-back.
func converse(say func(string) (string, error)) bool {
	words := introduction
	for range 5 {
		reply, err := say(words)
		switch {
		case err != nil || words == "yes":
			return err == nil
		case strings.Contains(reply, askConfirm):
			words = "yes"
		case strings.Contains(reply, "full name"):
			words = introduction
		default:
			words = "I want to pay two hundred dollars"
		}
	}
	return false
}

func (b *borrower) agreeByText(ctx context.Context) bool {
	return converse(func(words string) (string, error) { return b.twilio.Phone(b.number).Text(ctx, words) })
}

func (b *borrower) agreeByCall(ctx context.Context) bool {
	call := b.twilio.Phone(b.number).Dial()
	defer func() { _ = call.HangUp(b.ctx) }() // it may have been cut off
	_, err := call.ListenFor(ctx, "?")
	return err == nil && converse(func(words string) (string, error) {
		if err := call.Say(ctx, words); err != nil {
			return "", err
		}
		heard, err := call.ListenFor(ctx, "?")
		return heard.Text, err
	})
}

// pay presses Pay twice at once on the latest link.
func (b *borrower) pay(ctx context.Context) bool {
	for _, text := range slices.Backward(b.twilio.Phone(b.number).Thread()) {
		if link := text.Link(); link != "" {
			var presses sync.WaitGroup
			for range 2 {
				presses.Go(func() { b.press(ctx, link) })
			}
			presses.Wait()
			break
		}
	}
	return b.paid.Load()
}

func (b *borrower) press(ctx context.Context, link string) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, link, strings.NewReader(cardForm(testCard).Encode()))
	if err != nil {
		b.Error(err)
		return
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	status, body, next := b.fetch(request)
	if status == http.StatusSeeOther && strings.HasPrefix(path.Base(next), "cs_") {
		b.payAtStripe(path.Base(next))
	} else if strings.Contains(body, "Payment received") {
		b.paid.Store(true)
	}
}

// payAtStripe delivers each of a payment's webhooks until it is acknowledged, as Stripe does.
func (b *borrower) payAtStripe(session string) {
	events := b.stripe.Pay(session)
	if len(events) > 0 {
		b.sessionsPaid.Add(1)
	}
	for _, event := range events {
		for status := 0; status != http.StatusOK && b.ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			webhook, err := b.stripe.Webhook(b.ctx, publicURL+"/webhooks/stripe", event, time.Now())
			if err != nil {
				b.Error(err)
				return
			}
			status, _, _ = b.fetch(webhook)
		}
		b.paid.Store(true)
	}
}

// fetch follows no redirect, and gives status 0 for a request that got no answer.
func (b *borrower) fetch(request *http.Request) (status int, body, location string) {
	response, err := b.web.Transport.RoundTrip(request)
	if err != nil {
		return 0, "", ""
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body) // half a page acknowledges nothing
	return response.StatusCode, string(content), response.Header.Get("Location")
}

// textsSent returns the REST requests that Twilio carried out, by number.
func textsSent(t *twilio.Twilio) map[string][]url.Values {
	sent := map[string][]url.Values{}
	for _, r := range t.Requests() {
		if to := r.Form.Get("To"); r.Status == http.StatusCreated {
			sent[to] = append(sent[to], r.Form)
		}
	}
	return sent
}
