package dialog

import (
	"testing"

	"github.com/settleline/settleline/policy"
)

func TestTheREADMEsChat(t *testing.T) {
	b := maria()
	b.Accounts[0].Balance = dollars(48620)
	thread(t, "", b).say("Hi, this is Maria Garcia, zip 94117. I can pay half").
		hears("you're verified. Your balance is $486.20. That's a payment of $243.10, with a secure link sent to this number, ending in 0110. Is that right? (Y/N)").
		say("y").linked(24310, ownPhone)
}

func TestHonestAnswersCostNothing(t *testing.T) {
	for _, texts := range [][]string{
		{"Maria Garcia 94117 $200"}, {"Maria Garcia 94117"}, {"Maria Garcia 03/04/1985"}, {"This is Maria Garcia, dob 03/04/1985"},
		{"03/04/1985", "Maria Garcia"}, {"hi", "Maria Garcia, 94117"}, {"hi", "Maria Garcia 6789"},
		{"hi", "Maria", "Garcia", "94117"}, {"hi", "Mrs Garcia", "Maria", "94117"}, {"hi", "Merry Christmas", "94117", "maria garcia lol"},
		{"hi", "Maria L Garcia", "94117"}, {"hi", "Maria Elena Garcia", "94117"}, {"hi", "Garcia, Maria", "94117"},
	} {
		thread(t, "").say(texts...).count(Verified, 1).count(VerificationFailed, 0).count(AccountGuessed, 0)
	}
	for _, texts := range [][]string{
		{"my zip is 94117 and I want to pay 1000"}, {"March fourth", "nineteen eighty five"}, {"I was born in 1985", "March 4th"},
		{"March fourth", "94117"}, {"1420 Oak St, San Francisco CA 94117"}, {"ssn 123-45-6789"}, {"I think it's 6789"}, {"6789 is my social"},
		{"the last four digits of my social security number are 6789"},
		{"my address is 1420 Oak Street", "I got this bill in 2025", "94117"}, {"I owe 1250 right?", "card ending 0366", "94117"},
	} {
		for _, k := range []*talk{call(t, ""), thread(t, "").say("hi")} {
			k.say("Maria Garcia").say(texts...).count(Verified, 1).count(VerificationFailed, 0).count(AccountGuessed, 0)
		}
	}
}

func TestTheSameClaimIsNotJudgedTwiceUnasked(t *testing.T) {
	thread(t, "").say("hi", "Mary Jones", "94117", "94117").count(VerificationFailed, 1).say("Maria Garcia").hears("verified")
}

func TestFirstTextIsReadAsTheBorrowersRegionReadsIt(t *testing.T) {
	b := maria()
	b.Accounts[0].Balance.Currency, b.Factors[policy.PostalCode] = "INR", []string{"400001"}
	for _, text := range []string{"Maria Garcia 04/03/1985", "Maria Garcia, pincode 400001"} {
		thread(t, "", b).say(text).hears("verified")
	}
	for _, text := range []string{"400001", "04/03/1985", "04031985"} {
		thread(t, "", b).say(text, "Maria Garcia").hears("verified")
	}
	thread(t, "", b).say("Maria Garcia 03/04/1985").count(VerificationFailed, 1)
	thread(t, "").say("Maria Garcia 04/03/1985").count(VerificationFailed, 1)
}

func TestNumbersInAStrangersSentenceAreNeitherGuessesNorTerms(t *testing.T) {
	newTalk(t, Start{Channel: policy.SMS, Party: strangerPhone}, "").
		say("I got a letter from you on 12/10 about 486.20", "I live at 1420 Oak St", "ACC2001").count(AccountGuessed, 0).verify().hears("in full today")
}

func TestBusinessContactIntroducesTheirFirm(t *testing.T) {
	b := maria()
	b.Name, b.Business, b.Factors = "Harbor Street Bakery", true, map[policy.Factor][]string{policy.InvoiceNumber: {"INV7041"}}
	thread(t, "", b).say("hi", "This is Paula from Harbor Street Bakery", "INV-7041").hears("verified")
	thread(t, "", b).say("Hi it's Paula from Harbor Street Bakery", "INV-7041").hears("verified")
	b.Contact = "Paula Stone"
	thread(t, "", b).say("hi", "Paula Stone", "Harbor Street Bakery", "INV-7041").hears("verified")
	thread(t, "", b).say("hi", "I don't have an invoice number").hears("member of our team")
	thread(t, "", b).say("hi", "Harbor Street Bakery", "I don't have the invoice number").hears("member of our team")
}
