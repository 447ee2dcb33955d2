package pay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/payments/mirror"
	"github.com/settleline/settleline/policy"
)

const (
	lookupTries   = 3
	lookupTimeout = 2 * time.Second
	lookupBackoff = 100 * time.Millisecond
)

// Lookup implements mirror.Directory. Unlike a charge it is safe to repeat, so passing faults are retried.
func (b *BillingAPI) Lookup(ctx context.Context, accountID string) (book.Record, error) {
	body, err := json.Marshal(map[string]string{"account_id": accountID})
	if err != nil {
		return book.Record{}, err
	}
	for try := 1; ; try++ {
		trying, cancel := context.WithTimeout(ctx, lookupTimeout)
		status, reply, err := b.post(trying, "/api/lookup-account", body)
		cancel()
		if err == nil && status != http.StatusTooManyRequests && status < http.StatusInternalServerError {
			return b.readAccount(accountID, status, reply)
		}
		if err == nil {
			err = unexpected(status)
		}
		if try == lookupTries || pause(ctx, lookupBackoff<<(try-1)+rand.N(lookupBackoff)) != nil {
			return book.Record{}, err
		}
	}
}

// readAccount checks an answer. Its errors quote nothing from it, since they are logged.
func (b *BillingAPI) readAccount(asked string, status int, reply []byte) (none book.Record, err error) {
	var a struct {
		AccountID string      `json:"account_id"`
		FullName  string      `json:"full_name"`
		BirthDate string      `json:"dob"`
		Last4     string      `json:"aadhaar_last4"`
		Pincode   string      `json:"pincode"`
		Balance   json.Number `json:"balance"`
		ErrorCode string      `json:"error_code"`
	}
	readable := json.Unmarshal(reply, &a) == nil
	_, balanceErr := policy.ParseMoney(a.Balance.String(), b.Currency)
	_, dateErr := time.Parse(time.DateOnly, a.BirthDate)
	switch {
	case status == http.StatusNotFound && a.ErrorCode != "": // with no code, it is the address that is wrong
		return none, mirror.ErrNoAccount
	case status != http.StatusOK || !readable:
		return none, unexpected(status)
	case policy.Reference(a.AccountID) != policy.Reference(asked):
		return none, errors.New("the billing API answered for another account")
	case balanceErr != nil:
		return none, errors.New("the billing API's balance is not a plain amount with at most two decimals")
	case strings.TrimSpace(a.FullName) == "" || a.BirthDate != "" && dateErr != nil:
		return none, errors.New("the billing API gave no full_name, or a dob that is not YYYY-MM-DD")
	}
	return book.Record{
		AccountID: a.AccountID, Name: strings.TrimSpace(a.FullName), BirthDate: a.BirthDate, Last4: a.Last4, PostalCode: a.Pincode,
		Balance: a.Balance.String(), Currency: b.Currency,
	}, nil
}

func unexpected(status int) error {
	return fmt.Errorf("the billing API gave an unexpected answer, with status %d", status)
}
