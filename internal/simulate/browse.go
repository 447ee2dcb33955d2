package simulate

import (
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/settleline/settleline/internal/sandbox/billing"
	"github.com/settleline/settleline/internal/synthetic"
)

var (
	unsubscribeLink = regexp.MustCompile(`http\S+/unsubscribe/[\w-]+`)
	hiddenField     = regexp.MustCompile(`<input type="hidden" name="(\w+)" value="([^"]*)">`)
)

// visit follows an email's link. The page takes no promise, so whoever would have made one leaves.
func (p *person) visit(ctx context.Context, email string) error {
	link := accountLink.FindString(email)
	page, err := p.post(ctx, link, url.Values{"do": {"verify"}, "name": {p.Name}, "postal_code": {p.PostalCode}})
	if err != nil {
		return err
	}
	form := url.Values{}
	for _, field := range hiddenField.FindAllStringSubmatch(page, -1) {
		form.Add(field[1], html.UnescapeString(field[2]))
	}
	switch p.habits.Says() {
	case synthetic.PaysNow: // they pay from the copy of the link that is emailed to them
		form.Set("do", "pay")
		form.Set("amount", p.instalment().Decimal())
	case synthetic.Disputes:
		form.Set("do", "dispute")
	case synthetic.Refuses:
		if form.Set("do", "stop"); p.habits.Elaborates() {
			link = unsubscribeLink.FindString(email)
		}
	default:
		return nil
	}
	_, err = p.post(ctx, link, form)
	return err
}

func (p *person) pay(ctx context.Context, link string) error {
	_, err := p.post(ctx, link, url.Values{"cardholder_name": {p.Name}, "card_number": {billing.TestCard}, "expiry": {"12/2035"}, "cvv": {"123"}})
	return err
}

// post sends a form. A refusal is part of life, but a failure of the server ends the simulation.
func (w *World) post(ctx context.Context, address string, form url.Values) (page string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(form.Encode()))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := w.browser.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError {
		return "", fmt.Errorf("a page answered %s", response.Status)
	}
	body, err := io.ReadAll(response.Body)
	return string(body), err
}
