package dialog_test

import (
	"context"
	"fmt"
	"log"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/policy"
)

func ExampleAgent() {
	agent, err := dialog.NewAgent(dialog.Config{Business: "Riverbend Water"}, "+14155550110", dialog.Borrower{
		ID:       "1",
		Name:     "Maria Garcia",
		Phones:   []string{"+14155550110"},
		Factors:  map[policy.Factor][]string{policy.PostalCode: {"94117"}},
		Accounts: []dialog.Account{{ID: "ACC2001", Balance: policy.Money{Minor: 48620, Currency: "USD"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	agent.OnEvent = func(e dialog.Event) {
		if e.Kind == dialog.LinkAgreed {
			fmt.Println("[send a link for", e.Amount, "to", e.To+"]")
		}
	}
	for _, text := range []string{"Hi, this is Maria Garcia", "94117", "half", "yes"} {
		reply, err := agent.Next(context.Background(), text)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(reply)
	}
	// Output:
	// This is the automated assistant for Riverbend Water. What is your ZIP code? Reply STOP to opt out.
	// Thank you, you're verified. Your balance is $486.20. Would you like to pay that in full today, or another amount? Reply STOP to opt out.
	// That's a payment of $243.10, with a secure link sent to this number, ending in 0110. Is that right? (Y/N) Reply STOP to opt out.
	// [send a link for $243.10 to +14155550110]
	// Thank you. Your link for $243.10 comes in a separate message. Reply STOP to opt out.
}
