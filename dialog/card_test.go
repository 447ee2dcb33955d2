package dialog

import (
	"strings"
	"testing"
)

func TestNoPartOfACardIsKept(t *testing.T) {
	for _, parts := range [][]string{
		{"let me read you my card", "four five three two", "the next four are 1128", "then 1034", "and the last is 1017"},
		{"4532", "1120", "1130", "1140"},
		{"4000", "0566", "5566", "5556"},
		{"4532 0151 1283 0366", "okay", "the code on the back is 123"},
		{"4532 0151 1283 0366", "okay", "123"},
		{"4532 0151 1283 0366", "120"},
	} {
		k := call(t, "").verify()
		for _, part := range parts {
			if k.say(part); strings.ContainsAny(k.last.Transcript, "0123456789") {
				t.Errorf("%q is stored as %q", part, k.last.Transcript)
			}
			k.neverHears("$1,1").neverHears("$1,0").neverHears("$123")
		}
		if len(k.all(CardDeclined)) == 0 {
			t.Errorf("%q was never declined", parts)
		}
	}
}

func TestWholeCardLeavesTheAmountInHand(t *testing.T) {
	thread(t, "").verify().say("125", "Maria Garcia, 4532015112830366, 12/2027, CVV 123").hears("card details", "$125.00").say("y").linked(12500, ownPhone)
}

func TestCardInGroupsBeforeVerification(t *testing.T) {
	groups := []string{"4532", "0151", "1283", "0366"}
	call(t, "").say("Maria Garcia", "I'll read you my card").say(groups...).count(VerificationFailed, 0).say("94117").hears("verified")

	// Unannounced, the first three cannot be told from guesses, and the fourth gives no try back.
	k := call(t, "").say("Maria Garcia").say(groups...).hears("card details").count(LockedOut, 1)
	k.say("Maria Garcia", "94117").count(Verified, 0)
}
