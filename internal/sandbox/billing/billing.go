// Package billing stands in for a business's billing API. It looks accounts up
// and takes test cards only. As in the API it imitates, a charge is not
// idempotent and never changes the balance. No card data is kept.
package billing

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"math/big"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

const maxRequestBytes = 16 << 10

// Account is what the billing system knows of a debtor.
type Account struct {
	ID, FullName, DOB, Last4, Pincode string
	BalanceMinor                      int64
}

// Charge is a payment that went through.
type Charge struct {
	AccountID, TransactionID string
	AmountMinor              int64
}

// Config says where accounts come from. Now defaults to time.Now.
type Config struct {
	Lookup func(ctx context.Context, accountID string) (Account, bool)
	Now    func() time.Time
}

// API serves POST /api/lookup-account and POST /api/process-payment.
type API struct {
	cfg Config
	mux *http.ServeMux

	mu      sync.Mutex
	charges []Charge
}

// New returns a billing API with no charges yet.
func New(cfg Config) *API {
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	a := &API{cfg: cfg, mux: http.NewServeMux()}
	a.mux.HandleFunc("POST /api/lookup-account", a.lookUp)
	a.mux.HandleFunc("POST /api/process-payment", a.pay)
	return a
}

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) { a.mux.ServeHTTP(w, r) }

// Charges returns the payments that went through, oldest first.
func (a *API) Charges() []Charge {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.charges)
}

type accountReply struct {
	AccountID string      `json:"account_id"`
	FullName  string      `json:"full_name"`
	DOB       string      `json:"dob"`
	Last4     string      `json:"aadhaar_last4"`
	Pincode   string      `json:"pincode"`
	Balance   json.Number `json:"balance"`
}

type errorReply struct {
	ErrorCode string `json:"error_code"`
	Message   string `json:"message"`
}

type paymentReply struct {
	Success       bool   `json:"success"`
	TransactionID string `json:"transaction_id,omitempty"`
	ErrorCode     string `json:"error_code,omitempty"`
}

type paymentRequest struct {
	AccountID string      `json:"account_id"`
	Amount    json.Number `json:"amount"`
	Method    struct {
		Type string `json:"type"`
		Card card   `json:"card"`
	} `json:"payment_method"`
}

func (a *API) lookUp(w http.ResponseWriter, r *http.Request) {
	var req struct {
		AccountID string `json:"account_id"`
	}
	if !decode(w, r, &req) {
		return
	}
	acct, ok := a.cfg.Lookup(r.Context(), req.AccountID)
	if !ok {
		reply(w, http.StatusNotFound, errorReply{"account_not_found", "No account has that ID."})
		return
	}
	balance := json.Number(big.NewRat(acct.BalanceMinor, 100).FloatString(2))
	reply(w, http.StatusOK, accountReply{acct.ID, acct.FullName, acct.DOB, acct.Last4, acct.Pincode, balance})
}

func (a *API) pay(w http.ResponseWriter, r *http.Request) {
	var req paymentRequest
	if !decode(w, r, &req) {
		return
	}
	now := a.cfg.Now()
	acct, found := a.cfg.Lookup(r.Context(), req.AccountID)
	minor, exact := minorUnits(req.Amount)
	var refusal string
	switch {
	case !found:
		refusal = "account_not_found"
	case !exact || minor <= 0:
		refusal = "invalid_amount"
	case minor > acct.BalanceMinor:
		refusal = "insufficient_balance"
	case req.Method.Type != "card":
		refusal = "invalid_card"
	default:
		refusal = req.Method.Card.refusal(now)
	}
	if refusal != "" {
		reply(w, http.StatusUnprocessableEntity, paymentReply{ErrorCode: refusal})
		return
	}
	id := fmt.Sprintf("txn_%013d_%s", now.UnixMilli(), strings.ToLower(rand.Text()[:7]))
	a.mu.Lock()
	a.charges = append(a.charges, Charge{AccountID: acct.ID, TransactionID: id, AmountMinor: minor})
	a.mu.Unlock()
	reply(w, http.StatusOK, paymentReply{Success: true, TransactionID: id})
}

// minorUnits reports false for an amount with more than two decimals.
func minorUnits(amount json.Number) (int64, bool) {
	major, ok := new(big.Rat).SetString(amount.String())
	if !ok {
		return 0, false
	}
	minor := major.Mul(major, big.NewRat(100, 1))
	return minor.Num().Int64(), minor.IsInt() && minor.Num().IsInt64()
}

func decode[T any](w http.ResponseWriter, r *http.Request, req *T) bool {
	dec := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	dec.DisallowUnknownFields()
	if err := dec.Decode(req); err != nil {
		// The decoder's own message could quote card data.
		reply(w, http.StatusBadRequest, errorReply{"invalid_request", "The body is not the JSON this call takes."})
		return false
	}
	return true
}

func reply[T accountReply | errorReply | paymentReply](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
