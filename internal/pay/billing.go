package pay

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/policy"
)

// BillingAPI is the client of a business's own billing system.
type BillingAPI struct {
	BaseURL string
	// Token, if set, is sent as a bearer token.
	Token string
	// Currency is that of the API's balances, which it does not state.
	Currency string
	Client   *http.Client
}

type chargeRequest struct {
	AccountID     string      `json:"account_id"`
	Amount        json.Number `json:"amount"`
	PaymentMethod struct {
		Type string     `json:"type"`
		Card cardOnWire `json:"card"`
	} `json:"payment_method"`
}

type cardOnWire struct {
	Holder      string `json:"cardholder_name"`
	Number      string `json:"card_number"`
	CVV         string `json:"cvv"`
	ExpiryMonth int    `json:"expiry_month"`
	ExpiryYear  int    `json:"expiry_year"`
}

var declines = map[string]payments.Decline{
	"invalid_card":         {Field: "card_number"},
	"invalid_cvv":          {Field: "cvv"},
	"invalid_expiry":       {Field: "expiry"},
	"account_not_found":    {Final: true},
	"invalid_amount":       {Final: true},
	"insufficient_balance": {Final: true}, // more than is owed; nothing to do with the card's funds
}

// plainCode is as much of an error code as is kept, in case an API echoes a card in it.
var plainCode = regexp.MustCompile(`^[A-Za-z_]{0,60}`)

// Charge implements payments.CardProcessor. The API is not idempotent, so nothing is retried.
func (b *BillingAPI) Charge(ctx context.Context, accountID string, amount policy.Money, card payments.Card) (string, error) {
	charge := chargeRequest{AccountID: accountID, Amount: json.Number(amount.Decimal())}
	charge.PaymentMethod.Type, charge.PaymentMethod.Card = "card", cardOnWire(card)
	body, err := json.Marshal(charge)
	if err != nil {
		return "", errors.Join(payments.ErrNotCharged, err)
	}
	// Only a request that set out for a connection and never got one surely took nothing.
	var sought, connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { sought.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	status, reply, err := b.post(ctx, "/api/process-payment", body)
	if err != nil && sought.Load() && !connected.Load() {
		return "", errors.Join(payments.ErrNotCharged, err)
	} else if err != nil {
		return "", err
	}
	var result struct {
		Success       bool   `json:"success"`
		TransactionID string `json:"transaction_id"`
		ErrorCode     string `json:"error_code"`
	}
	switch err := json.Unmarshal(reply, &result); {
	case err == nil && status == http.StatusOK && result.Success && result.TransactionID != "":
		return result.TransactionID, nil
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status == http.StatusTooManyRequests:
		return "", errors.Join(payments.ErrNotCharged, unexpected(status))
	case err == nil && status >= 400 && status < 500 && result.ErrorCode != "":
		decline := declines[result.ErrorCode]
		decline.Code = plainCode.FindString(result.ErrorCode)
		return "", &decline
	}
	return "", unexpected(status)
}

func (b *BillingAPI) post(ctx context.Context, path string, body []byte) (status int, reply []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(b.BaseURL, "/")+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if b.Token != "" {
		request.Header.Set("Authorization", "Bearer "+b.Token)
	}
	request.GetBody = nil // so that net/http can neither resend a card nor follow a redirect with it
	response, err := b.Client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(io.LimitReader(response.Body, 64<<10))
	return response.StatusCode, reply, err
}
