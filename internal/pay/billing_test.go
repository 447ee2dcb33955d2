package pay

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/collect/payments/mirror"
	"github.com/settleline/settleline/policy"
)

const cardNumber = "4532015112830366"

func answering(t *testing.T, handler http.HandlerFunc) *BillingAPI {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &BillingAPI{BaseURL: server.URL, Token: "secret", Currency: "INR", Client: server.Client()}
}

func charge(ctx context.Context, api *BillingAPI) (outcome string, err error) {
	_, err = api.Charge(ctx, "A1", policy.Money{Minor: 100, Currency: "INR"}, payments.Card{Number: cardNumber})
	switch _, declined := errors.AsType[*payments.Decline](err); {
	case err == nil:
		return "paid", nil
	case declined:
		return "declined", err
	case errors.Is(err, payments.ErrNotCharged):
		return "not charged", err
	}
	return "unknown", err
}

func TestChargeIsSentOnceWhateverTheAnswer(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, `{"success":true,"transaction_id":"txn_1"}`, "paid"},
		{422, `{"error_code":"invalid_card ` + cardNumber + `"}`, "declined"},
		{401, ``, "not charged"},
		{200, `{"success":true}`, "unknown"},
		{500, cardNumber, "unknown"},
		{307, ``, "unknown"},
	} {
		var requests atomic.Int32
		got, err := charge(t.Context(), answering(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") == "Bearer secret" {
				requests.Add(1)
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		if got != c.want || requests.Load() != 1 || err != nil && strings.Contains(err.Error(), cardNumber) {
			t.Errorf("%d %s: got %s (%v) after %d requests", c.status, c.body, got, err, requests.Load())
		}
	}
}

func TestChargeThatIsGivenUpOnIsUnknown(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	got, err := charge(ctx, answering(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		giveUp()
		<-r.Context().Done()
	}))
	if got != "unknown" {
		t.Errorf("got %s (%v)", got, err)
	}
}

func TestLookupRefusesADoubtfulAnswer(t *testing.T) {
	for body, status := range map[string]int{
		`{"account_id":"A2","full_name":"N J","balance":1}`:                    200,
		`{"account_id":"A1","full_name":"N J"}`:                                200,
		`{"account_id":"A1","full_name":"N J","balance":1.005}`:                200,
		`{"account_id":"A1","full_name":"N J","balance":1,"dob":"14/05/1990"}`: 200,
		`<h1>Not found</h1>`: 404,
	} {
		_, err := answering(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}).Lookup(t.Context(), "A1")
		if err == nil || errors.Is(err, mirror.ErrNoAccount) {
			t.Errorf("%s: got %v", body, err)
		}
	}
}
