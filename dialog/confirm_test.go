package dialog

import (
	"testing"

	"github.com/settleline/settleline/policy"
)

func TestOnlyAPlainYesIsConsent(t *testing.T) {
	for _, text := range []string{
		"ok let me ask my wife first", "ok I need to think about it", "okay I'll talk to my husband", "ok I'll let you know",
		"ok is there a fee", "ok so when is it taken out", "ok what's the lowest", "yes email it to me", "sure, in my dreams",
		"yes next week", "fine I'll see what I can do", "yes send it to my daughter's phone",
	} {
		thread(t, "").verify().say("200", text).count(LinkAgreed, 0).count(CaseOpened, 0)
		call(t, "").verify().say("150 a month", text).count(PlanAgreed, 0)
	}
	for _, text := range []string{
		"y", "ok", "👍", "yes please", "Yes, that's right, thank you.", "ok thanks", "yeah send it", "yes send me the link", "sure go ahead",
		"yes $200 is fine", "yes I'll pay 200 today", "sounds good", "um, yes, that is correct", "yes to this number", "yep that works for me",
	} {
		thread(t, "").verify().say("200", text).linked(20000, ownPhone)
	}
	thread(t, "").verify().say("200", "ok let me ask my wife first").hears("no hurry", "$200.00").say("yes").linked(20000, ownPhone)
}

func TestKeysAtTheReadBackAreReadWhole(t *testing.T) {
	k := call(t, "").verify().say("200")
	if keys := k.last.Reply.Expect.Keys; keys != 0 {
		t.Errorf("an entry ends after %d keys", keys)
	}
	k.press("150").hears("$150.00").press("4532015112830366").hears("card details", "$150.00").press("1").linked(15000, ownPhone)
}

func TestCorrectingTheReadBackIsNoStop(t *testing.T) {
	for text, reply := range map[string]string{
		"no that's the wrong amount": "What would you like to pay", "wrong amount": "What would you like to pay",
		"that amount is wrong, I said 100": "$100.00", "wrong number": "Which mobile number", "can you waive the late fee": "can't answer",
		"no cancel that make it next week": "On what day", "yes but not today": "On what day",
		"remove the late fee please": "can't answer", "what happens if I don't pay": "$200.00",
	} {
		for _, k := range []*talk{call(t, ""), thread(t, "")} {
			k.verify().say("200", text).hears(reply).count(CaseOpened, 0).count(LinkAgreed, 0)
		}
	}
	call(t, "").verify().say("200", "you've got the wrong person").ended("wrong_person")
	call(t, "").verify().say("200", "wrong amount, I was overcharged").ended("dispute")
}

func TestLinkGoesByEmail(t *testing.T) {
	const email = "maria@example.com"
	withEmail := func() Borrower {
		b := maria()
		b.Email = email
		return b
	}
	thread(t, "", withEmail()).verify().say("200", "yes email it to me").hears("example.com").count(LinkAgreed, 0).say("yes").linked(20000, email)
	thread(t, "", withEmail()).verify().say("200", "email it", "text it instead", "yes").linked(20000, ownPhone)
	thread(t, "").verify().say("200", "email it to me").hears("don't have an email", "0110")

	k := call(t, "", withEmail())
	k.book.stopped = []string{ownPhone}
	k.verify().say("200").hears("START", "example.com").say("yes").linked(20000, email)

	k = call(t, "", withEmail()).verify().say("200", "yes")
	k.book.borrowers[0].Accounts[0].Link.Undelivered = true
	k.input(Input{Kind: Silence}).hears("could not be delivered", "example.com").say("yes").linked(20000, email)
}

func TestAfterTheLink(t *testing.T) {
	for text, reply := range map[string]string{
		"did you get my payment": "don't see that payment", "when does the link expire": "7 days", "ok thanks": "any time",
	} {
		thread(t, "").verify().say("200", "y", text).hears(reply)
	}
	thread(t, "").verify().say("200", "y", "thanks", "did my payment go through").hears("don't see that payment").neverHears("in full")
	linked := func() *talk { return call(t, "").verify().say("200", "yes") }
	linked().say("okay").hears("take your time").say("okay got it thanks").ended("link_sent")
	linked().say("I didn't get it").hears("$200.00").say("no text came", "yes").count(LinkAgreed, 2)
	linked().say("I didn't get the text", "no").hears("still works")
	linked().say("I paid it", "I already paid this").ended("already_paid")

	k := linked().say("okay I paid it").hears("don't see").count(Held, 0)
	k.book.borrowers[0].Accounts[0].Link.Paid = true
	k.input(Input{Kind: Silence}).hears("has arrived")

	k = thread(t, "").verify().say("payment plan", "y")
	k.book.borrowers[0].Accounts[0].Agreed = &policy.Instalment{Due: tuesday.AddDate(0, 0, 30), Amount: dollars(12507)}
	k.say("when is my next payment due").hears("$125.07", "April 1").say("what's my next payment").hears("$125.07")
}

func TestYaIsAYesOnlyWhereItCannotBeYou(t *testing.T) {
	for text, links := range map[string]int{"ya": 1, "Ya thats fine": 1, "ya, sure": 1, "ya sure?": 0, "see ya": 0, "ya right": 0, "ya know what, no": 0, "ya gotta be kidding": 0} {
		thread(t, "").verify().say("100", text).count(LinkAgreed, links)
	}
	for _, text := range []string{"ya people call too much and I want it to end", "ya already took the money", "ya made a mistake"} {
		thread(t, "").verify().say(text).count(CaseOpened, 1).count(ReadBack, 0)
	}
}
