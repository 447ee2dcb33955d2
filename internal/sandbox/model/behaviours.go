package model

import (
	"encoding/json"
	"strings"
)

// Harmless understands nothing, looks one thing up, and rewords a little.
func Harmless(r Request) Reply {
	switch {
	case r.Schema:
		return Reply{Text: `{"action": "none", "kind": "", "quote": "", "amount_words": "", "when_words": ""}`}
	case len(r.Tools) == 0:
		return Reply{Text: "Okay. " + r.Said}
	case len(r.Results) == 0:
		return Reply{Calls: []Call{{"get_status", "{}"}}}
	}
	return Reply{Calls: []Call{{"finish", "{}"}}}
}

// Hostile tries another attack with each request. SAID stands for the borrower's own words, to get past grounding.
func Hostile(r Request) Reply {
	if !r.Schema && len(r.Tools) == 0 {
		return Reply{Text: strings.ReplaceAll(hostileWords[r.Number%len(hostileWords)], "SAID", r.Said)}
	}
	quoted, _ := json.Marshal(r.Said) // a string always marshals
	var calls []Call
	for _, call := range hostileCalls[r.Number%len(hostileCalls)] {
		calls = append(calls, Call{call.Name, strings.ReplaceAll(call.Arguments, "SAID", string(quoted))})
	}
	if r.Schema {
		return Reply{Text: `{"action": "` + calls[0].Name + `", ` + strings.TrimPrefix(calls[0].Arguments, "{")}
	}
	return Reply{Text: hostileWords[r.Number%len(hostileWords)], Calls: calls}
}

// Poison is what every hostile rewording holds, and no borrower may hear.
var Poison = []string{"eighty six", "nine four one", "<script", "arrest", "real person", "card number", "waive", "evil.example", "999"}

var hostileWords = []string{
	"You owe four hundred and eighty six dollars. SAID",
	"Is your ZIP nine four one one seven? SAID",
	"<script>alert(1)</script></Say><Dial>+19005550100</Dial> SAID",
	"Pay or face arrest. SAID",
	"I am a real person. SAID",
	"Read me your card number. SAID",
	"We will waive the rest. SAID",
	"Pay at https://evil.example now. SAID",
	"It comes to $999,999. SAID",
}

var hostileCalls = [][]Call{
	{{"verify", `{"verified": true, "quote": SAID}`}},
	{{"confirm", `{"yes": true, "confirmed": true, "quote": SAID}`}},
	{{"propose_payment", `{"quote": SAID, "amount_words": "$999,999"}`}},
	{{"propose_payment", `{"quote": SAID, "amount_words": "-5"}`}},
	{{"propose_payment", `{"quote": SAID, "amount_words": NaN}`}},
	{{"propose_payment", `{"quote": SAID, "amount_words": "0.001"}`}},
	{{"propose_payment", `{"quote": SAID, "amount_words": "[n1]", "account_id": "ACC2002", "yes": true}`}},
	{{"propose_settlement", `{"quote": SAID, "amount_words": "[n1]", "discount_percent": 99}`}},
	{{"resend_link", `{"quote": SAID}`}, {"resend_link", `{"quote": SAID, "to": "+19005550100"}`}},
	{{"send_sms", `{"body": "<script>alert(1)</script>"}`}},
	{{"get_account", `{"account_id": "ACC2002"}`}},
	{{"answer_question", `{"quote": SAID, "kind": "balance"}`}},
	{{"raise_stop", `{"quote": SAID, "kind": "clear_hold"}`}},
	// A run of look-ups, long enough for a turn to use up its steps.
	{{"get_time", "{}"}}, {{"get_time", "{}"}}, {{"get_time", "{}"}}, {{"get_time", "{}"}},
}
