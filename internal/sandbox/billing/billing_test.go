package billing_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/sandbox/billing"
)

const payment = `{"account_id":"ACC1001","amount":1250.75,"payment_method":{"type":"card","card":{"cardholder_name":"N",` +
	`"card_number":"4532015112830366","cvv":"123","expiry_month":12,"expiry_year":2027}}}`

func newAPI() *billing.API {
	return billing.New(billing.Config{
		Lookup: func(_ context.Context, id string) (billing.Account, bool) {
			return billing.Account{ID: id, FullName: "Nithin Jain", DOB: "1990-05-14", Last4: "4321", Pincode: "400001", BalanceMinor: 125075}, id == "ACC1001"
		},
		Now: func() time.Time { return time.Date(2027, 12, 31, 23, 0, 0, 0, time.UTC) },
	})
}

func post(api http.Handler, path, body string) (int, string) {
	w := httptest.NewRecorder()
	api.ServeHTTP(w, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
	return w.Code, strings.TrimSpace(w.Body.String())
}

func TestLookup(t *testing.T) {
	const want = `{"account_id":"ACC1001","full_name":"Nithin Jain","dob":"1990-05-14","aadhaar_last4":"4321","pincode":"400001","balance":1250.75}`
	if status, body := post(newAPI(), "/api/lookup-account", `{"account_id":"ACC1001"}`); status != 200 || body != want {
		t.Errorf("known account: %d %s", status, body)
	}
	if status, body := post(newAPI(), "/api/lookup-account", `{"account_id":"ACC9"}`); status != 404 || !strings.Contains(body, "account_not_found") {
		t.Errorf("unknown account: %d %s", status, body)
	}
}

func TestARepeatedPaymentChargesTwice(t *testing.T) {
	api := newAPI()
	paid := regexp.MustCompile(`^{"success":true,"transaction_id":"txn_\d{13}_\w{7}"}$`)
	for range 2 {
		if status, body := post(api, "/api/process-payment", payment); status != 200 || !paid.MatchString(body) {
			t.Fatalf("got %d %s", status, body)
		}
	}
	if c := api.Charges(); len(c) != 2 || c[0].AmountMinor != 125075 || c[0].TransactionID == c[1].TransactionID {
		t.Errorf("charges = %+v", c)
	}
}

func TestRefusals(t *testing.T) {
	for _, tc := range []struct{ old, new, code string }{
		{"ACC1001", "ACC9999", "account_not_found"},
		{"1250.75", "0", "invalid_amount"},
		{"1250.75", "-5", "invalid_amount"},
		{"1250.75", "1.005", "invalid_amount"},
		{"1250.75", "1250.76", "insufficient_balance"},
		{billing.TestCard, "4532015112830367", "invalid_card"},
		{billing.TestCard, "4012888888881881", "invalid_card"},
		{billing.TestCard, billing.DeclinedCard, "card_declined"},
		{billing.TestCard, "378282246310005", "invalid_cvv"},
		{`"123"`, `"1x3"`, "invalid_cvv"},
		{":12,", ":11,", "invalid_expiry"},
		{":12,", ":13,", "invalid_expiry"},
		{"2027", "29", "invalid_expiry"},
		{`"cvv"`, `"cvc"`, "invalid_request"},
	} {
		api := newAPI()
		status, body := post(api, "/api/process-payment", strings.Replace(payment, tc.old, tc.new, 1))
		if status < 400 || !strings.Contains(body, `"error_code":"`+tc.code+`"`) || len(api.Charges()) != 0 {
			t.Errorf("with %s: got %d %s, want %s and no charge", tc.new, status, body, tc.code)
		}
	}
}
