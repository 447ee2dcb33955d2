package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/sandbox/billing"
	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/store"
)

// collectTexts sends what is queued, and returns the texts that have newly reached a phone.
func (p *player) collectTexts(ctx context.Context) (texts []fixture.Text, err error) {
	attempts, err := p.settledAttempts(ctx)
	for _, a := range attempts {
		if p.delivered[a.ID] {
			continue
		}
		thread := p.twilio.Phone(a.Address).Thread()
		at := slices.IndexFunc(thread, func(m twilio.Message) bool { return m.SID == a.ProviderID })
		if at < 0 {
			continue
		}
		p.delivered[a.ID] = true
		text := fixture.Text{Body: fixture.Normalise(thread[at].Body)}
		if a.Address != p.Phone {
			text.To = a.Address
		}
		if link := thread[at].Link(); link != "" {
			p.links = append(p.links, link)
		}
		texts = append(texts, text)
	}
	return texts, err
}

// settledAttempts returns the run's attempts once none is on its way. A demo's workers may be sending one.
func (p *player) settledAttempts(ctx context.Context) ([]store.Attempt, error) {
	for {
		if err := errors.Join(p.core.Contact.Flush(ctx), p.twilio.Flush(ctx)); err != nil {
			return nil, err
		}
		attempts, err := store.Get(ctx, p.core.DB, p.attempts)
		if err != nil || !slices.ContainsFunc(attempts, func(a store.Attempt) bool {
			return a.Status == store.AttemptQueued || a.Status == store.AttemptSending
		}) {
			return attempts, err
		}
		if err := pause(ctx, time.Millisecond); err != nil {
			return nil, err
		}
	}
}

func (p *player) attempts(tx *store.Tx) ([]store.Attempt, error) {
	all, err := tx.AttemptsOn("", time.Time{})
	all = slices.DeleteFunc(all, func(a store.Attempt) bool { return a.Address != p.Phone })
	for i := 0; i < len(p.Accounts) && err == nil; i++ {
		var own []store.Attempt
		own, err = tx.AttemptsOn(p.Accounts[i].BorrowerID(), time.Time{})
		all = append(all, own...)
	}
	return all, err
}

// pay submits the page of a link that was texted.
func (p *player) pay(ctx context.Context, in fixture.Input) (string, error) {
	if len(p.links) == 0 {
		return "", errors.New("no link has arrived to pay")
	}
	token := path.Base(p.links[len(p.links)-1])
	if in.Do == fixture.PayFirst {
		token = path.Base(p.links[0])
	}
	form := url.Values{
		"cardholder_name": {"Test Payer"}, "card_number": {cmp.Or(in.Card, billing.TestCard)},
		"expiry": {p.core.Now().AddDate(2, 0, 0).Format("01/2006")}, "cvv": {"123"},
	}
	request := httptest.NewRequestWithContext(ctx, http.MethodPost, "/pay/"+token, strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	page := httptest.NewRecorder()
	p.pages.ServeHTTP(page, request)

	link, err := store.Get(ctx, p.core.DB, func(tx *store.Tx) (store.Link, error) { return tx.LinkByToken(token) })
	switch {
	case err != nil:
		return "", err
	case link.Status == store.LinkPaid:
		return fixture.Paid(link.Amount), nil
	case page.Code == http.StatusUnprocessableEntity:
		return "refused", nil
	case page.Code == http.StatusGone:
		return "link closed", nil
	}
	return "", fmt.Errorf("the payment page answered %d", page.Code)
}
