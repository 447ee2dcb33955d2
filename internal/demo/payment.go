package demo

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/sandbox/billing"
)

const (
	testExpiry = "12/2030"
	testCode   = "123"
	textLimit  = 30 * time.Second
)

// payByLink waits for the link, pays on its page with the test card, and waits for the receipt.
func (s *stage) payByLink(ctx context.Context, b *borrower) error {
	ctx, cancel := context.WithTimeout(ctx, textLimit)
	defer cancel()
	text, err := b.phone.NextText(ctx)
	if err != nil {
		return fmt.Errorf("waiting for the link: %w", err)
	}
	s.out.agent("Text", text.Body, 0)

	card := url.Values{"cardholder_name": {b.Name}, "card_number": {billing.TestCard}, "expiry": {testExpiry}, "cvv": {testCode}}
	if err := requestPage(ctx, http.MethodGet, text.Link(), nil); err != nil {
		return err
	}
	if err := requestPage(ctx, http.MethodPost, text.Link(), card); err != nil {
		return err
	}
	s.out.event("Page", fmt.Sprintf("%s opens the link and pays %s with the test card.", b.firstName(), b.owed))

	receipt, err := b.phone.NextText(ctx)
	if err != nil {
		return fmt.Errorf("waiting for the receipt: %w", err)
	}
	s.out.agent("Text", receipt.Body, 0)
	return nil
}

func requestPage(ctx context.Context, method, link string, form url.Values) error {
	request, err := http.NewRequestWithContext(ctx, method, link, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the payment page answered %s", response.Status)
	}
	return nil
}

// showBalance reads the ledger, and fails unless the bill is paid.
func (s *stage) showBalance(ctx context.Context, b *borrower) error {
	account, err := s.core.Book.Summary(ctx, b.AccountID)
	if err != nil {
		return err
	}
	if account.BalanceMinor != 0 {
		return fmt.Errorf("%s still owes %s", b.Name, account.Balance())
	}
	s.out.event("Ledger", fmt.Sprintf("%s: %s before, %s now.", b.AccountID, b.owed, account.Balance()))
	return nil
}
