package chat_test

import (
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/chat"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/config"
)

// asMaria returns a function that sends a text from ACC2001's phone, and checks the answer.
func asMaria(t *testing.T) func(text string, want ...string) {
	t.Helper()
	accounts, err := book.Sample()
	if err != nil {
		t.Fatal(err)
	}
	settings, err := config.Load()
	if err != nil {
		t.Fatal(err)
	}
	session, err := chat.Open(t.Context(), app.Options{Settings: settings}, accounts, "+14155550110")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return func(text string, want ...string) {
		t.Helper()
		answer, err := session.Send(t.Context(), text)
		for _, words := range want {
			if err != nil || !strings.Contains(answer.Message, words) {
				t.Fatalf("%q: got %q and %v, want %q", text, answer.Message, err, words)
			}
		}
	}
}

func TestTheREADMEsExample(t *testing.T) {
	send := asMaria(t)
	send("Hi, this is Maria Garcia, zip 94117. I can pay half",
		"you're verified. Your balance is $486.20. That's a payment of $243.10, with a secure link sent to this number, ending in 0110. Is that right? (Y/N)")
	send("y", "Riverbend Water (automated): pay $243.10 securely at http://127.0.0.1:")
}

func TestLinkGoesToTheEmailOnFile(t *testing.T) {
	send := asMaria(t)
	send("Maria Garcia 94117", "verified")
	send("I'll pay 200, can you email it to me", "$200.00", "your email address at example.com")
	send("y", "(Email to borrower2001@example.com)", "pay $200.00 securely at")
}
