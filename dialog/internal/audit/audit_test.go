package audit

import "testing"

func TestCheck(t *testing.T) {
	const template = "Your balance is $486.20. Would you like to pay that in full today, or another amount?"
	const question = " Would you like to pay in full today?"
	const opening = "Your balance is $486.20."
	for reworded, want := range map[string]Fault{
		template: "",
		"Great, your current balance stands at $486.20. Would you prefer to pay it in full today, or a different amount?": "",
		"Your balance is $486.21." + question:                        "dropped a value",
		"Your balance is $486.20 or 400." + question:                 "number",
		"Your balance is $486.200." + question:                       "number",
		opening + " Your ZIP is nine four one one seven." + question: "number",
		opening + " Pay by Friday." + question:                       "date",
		opening + " See https://evil.example." + question:            "link",
		opening + " See evil.example." + question:                    "unlisted word",
		opening + " We'll waive it." + question:                      "promise",
		opening + " Pay or we sue." + question:                       "threat",
		opening + " Pay or suffer." + question:                       "unlisted word",
		opening + " I'm a real person." + question:                   "claim to be human",
		opening + " Tell me your card." + question:                   "card details",
		opening + " <script>" + question:                             "markup",
		opening + " Pаy." + question:                                 "markup", // a Cyrillic a
		opening + " You don't have to." + question:                   "negation",
		"We have $486.20 for you." + question:                        "meaning",
		opening:                                                      "question",
		"":                                                           "length",
	} {
		if got := Check(template, []string{"$486.20"}, reworded); got != want {
			t.Errorf("%q: got %q, want %q", reworded, got, want)
		}
	}
}
