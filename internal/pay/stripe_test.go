package pay

import (
	"bufio"
	"context"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stripe/stripe-go/v85"

	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/testneed"
	"github.com/settleline/settleline/policy"
)

// startStripeMock returns the address of Stripe's own checker of requests.
func startStripeMock(t *testing.T) string {
	t.Helper()
	// With only one address it would listen for the other protocol on every interface.
	mock := exec.CommandContext(t.Context(), testneed.Program(t, "stripe-mock"), "-http-addr", "127.0.0.1:", "-https-addr", "127.0.0.1:")
	stdout, err := mock.StdoutPipe()
	if err == nil {
		err = mock.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = mock.Wait() }) // the test's context has killed it
	listening := regexp.MustCompile(`HTTP .*?(127\.0\.0\.1:\d+)`)
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			return "http://" + match[1]
		}
	}
	t.Fatal("stripe-mock did not start")
	return ""
}

func TestRequestsPassStripeMock(t *testing.T) {
	s := NewStripe(StripeConfig{SecretKey: "sk_test_123", BaseURL: startStripeMock(t), Account: "acct_1", PublicURL: "https://agent.example.com", Business: "A & B"})
	ctx, now := t.Context(), time.Now()
	order := payments.Order{CheckoutID: "c1", Token: "t", Amount: policy.Money{Minor: 20000, Currency: "USD"}, CommissionMinor: 2500, ExpiresAt: now.Add(time.Hour)}
	session, err := s.Open(ctx, order)
	if err != nil || session.URL == "" {
		t.Fatalf("open: got %+v, %v", session, err)
	}
	if _, err := s.Look(ctx, session.ID); err != nil {
		t.Errorf("look: %v", err)
	}
	if _, err := s.Expire(ctx, session.ID); err != nil {
		t.Errorf("expire: %v", err)
	}
	heard := 0
	err = s.Replay(ctx, now.Add(-time.Hour), now, func(context.Context, payments.News) error {
		heard++
		return nil
	})
	if err != nil || heard == 0 {
		t.Errorf("replay: heard %d, %v", heard, err)
	}

	wrong := s.sessionParams(order)
	wrong.Mode = stripe.String("barter")
	if _, err := s.client.V1CheckoutSessions.Create(ctx, wrong); err == nil {
		t.Error("stripe-mock takes a wrong request too")
	}
}

func TestCurrencyWithoutHundredthsIsNeverSent(t *testing.T) {
	_, err := new(Stripe).Open(t.Context(), payments.Order{Amount: policy.Money{Minor: 50000, Currency: "JPY"}})
	if err == nil || !strings.Contains(err.Error(), "hundredths") {
		t.Errorf("got %v", err)
	}
}
