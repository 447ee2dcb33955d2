package dialog

import (
	"testing"

	"github.com/settleline/settleline/policy"
)

func TestAmounts(t *testing.T) {
	for text, minor := range map[string]int64{
		"yes": 125075, "the whole thing": 125075, "half": 62538, "a hundred and fifty bucks": 15000, "62.54": 6254,
		"200 today and the rest on Friday": 20000,
	} {
		call(t, "").verify().say(text, "yes").linked(minor, ownPhone)
	}
	call(t, "").verify().press("200", "1").linked(20000, ownPhone)
	call(t, "").verify().say("one fifty").hears("$150.00", "$1.50").say("yes").count(LinkAgreed, 0).say("the first", "yes").linked(15000, ownPhone)
}

func TestRefusedAmountsGetNoLink(t *testing.T) {
	for text, reply := range map[string]string{
		"1250.76": "more than your balance", "$0": "isn't an amount", "-50": "isn't an amount", "$62.53": "member of our team", "200 euros": "USD",
	} {
		thread(t, "").verify().say(text).hears(reply).count(ReadBack, 0).say("yes").count(LinkAgreed, 0)
		thread(t, "").verify().say("200", text).say("yes").count(LinkAgreed, 0)
	}
	thread(t, "offers: {partial_payments: false}").verify().say("200").hears("only take the full").say("yes", "yes").linked(125075, ownPhone)
	thread(t, "accounts: {ACC2001: {max_payment: 500}}").verify().say("600").hears("$500.00").count(ReadBack, 0)
}

func TestOnlyAClearYesToAHeardReadBackSendsALink(t *testing.T) {
	for _, text := range []string{"no", "maybe", "yes, but make it 600", "yes 600", "uh huh", "can you repeat that", "yes, are you a robot?", "hold on"} {
		call(t, "").verify().say("200", text).count(LinkAgreed, 0)
	}
	call(t, "").verify().say("200").input(Input{Kind: Words, Text: "yes", Interrupted: true}).
		hears("$200.00").count(LinkAgreed, 0).say("yes").linked(20000, ownPhone)
	call(t, "").verify().say("200", "no, make it 600").hears("$600.00").say("yes", "yes").linked(60000, ownPhone).count(LinkAgreed, 1)
}

func TestReadBackIsVoidOnceTheBalanceHasFallen(t *testing.T) {
	k := thread(t, "").verify().say("1000")
	k.book.borrowers[0].Accounts[0].Balance = dollars(5000)
	k.say("yes").hears("$50.00").count(LinkAgreed, 0)
}

func TestInterruptedDisclosureIsSaidAgain(t *testing.T) {
	call(t, "").input(Input{Kind: Words, Text: "Maria Garcia", Interrupted: true}).hears("automated", "transcribed", "ZIP")
	call(t, "profile: us-agency").neverHears("debt").verify().hears("attempt to collect a debt").
		input(Input{Kind: Words, Text: "200", Interrupted: true}).hears("attempt to collect a debt")
}

func TestDestination(t *testing.T) {
	withheld := func() *talk {
		return newTalk(t, Start{Channel: policy.Voice}, "").say("ACC2001").verify().say("200").hears("Which mobile number")
	}
	withheld().say("312 555 0177").hears("3 1 2, 5 5 5, 0 1 7 7").count(LinkAgreed, 0).say("yes").linked(20000, "+13125550177")
	withheld().say("the one on file", "yes").linked(20000, ownPhone)
	for _, number := range []string{"900 555 0177", "876 555 0177"} {
		withheld().say(number).hears("can't send").say("yes").count(LinkAgreed, 0)
	}
	call(t, "").verify().say("200", "no, send it to a different number").press("3125550177", "1").linked(20000, "+13125550177")

	k := call(t, "")
	k.book.stopped = []string{ownPhone}
	k.verify().say("200").hears("START")
}

func TestLinksAreCapped(t *testing.T) {
	thread(t, "").verify().say("100", "y", "200", "y", "I didn't get the link", "y").linked(20000, ownPhone).
		say("400").hears("all the links").say("y").count(LinkAgreed, 3)
}

func TestPromise(t *testing.T) {
	k := call(t, "").verify().say("I can't pay until Friday").hears("$1,250.75", "Friday, March 5").say("make it 300").hears("$300.00", "March 5").say("yes")
	if got := k.count(LinkAgreed, 0).count(Held, 0).count(PromiseAgreed, 1).all(PromiseAgreed)[0]; got.Amount.Minor != 30000 || got.At.Day() != 5 {
		t.Errorf("got %+v, want $300 on the 5th", got)
	}

	later := call(t, "", k.book.borrowers...)
	later.now = later.now.AddDate(0, 0, 20)
	later.verify().say("I'll pay on April 10").hears("April 1").count(ReadBack, 0)
}

func TestPlan(t *testing.T) {
	call(t, "").verify().say("can I set up a payment plan").hears("$125.12 today", "9 more of $125.07").say("yes").linked(12512, ownPhone).count(PlanAgreed, 1)
	call(t, "").verify().say("three payments").hears("$416.93 today", "2 more of $416.91")
	call(t, "").verify().say("24 payments").hears("can't spread", "9 more")
	call(t, "").verify().say("20 dollars a month").hears("member of our team").count(ReadBack, 0)
	call(t, "offers: {open_with: instalment}").verify().hears("$125.12").neverHears("$1,250.75").say("yes", "yes").linked(12512, ownPhone)

	again := maria()
	again.Accounts[0].PlanSpent = true
	call(t, "", again).verify().say("I want a payment plan").hears("can't set up").count(ReadBack, 0)
}

func TestSettlement(t *testing.T) {
	call(t, "").verify().say("can I settle for 1100").hears("can't offer a discount").count(ReadBack, 0)
	const cap15 = "offers: {max_discount_percent: 15}"
	call(t, cap15).verify().say("can I settle for 1100").hears("forgiven").say("yes").linked(110000, ownPhone)
	call(t, cap15).verify().say("will you settle for 500", "settle for 900", "yes").linked(106314, ownPhone)
}

func TestNothingToPay(t *testing.T) {
	b := maria()
	b.Accounts[0].Balance = dollars(0)
	call(t, "", b).verify().hears("nothing to pay").ended("nothing_owed")
	call(t, "offers: {pay_zero_balance: true}", b).verify().say("50", "yes").linked(5000, ownPhone)
}

func TestSeveralAccounts(t *testing.T) {
	for _, choice := range []string{"the second one", "2", "the hydrant one", "ACC2002"} {
		b := maria()
		b.Accounts = append(b.Accounts, Account{ID: "ACC2002", Description: "Hydrant permit", Balance: dollars(9500)})
		call(t, "", b).verify().hears("Water service", "Hydrant permit").say(choice, "yes", "yes").linked(9500, ownPhone).
			hears("other account").say("yes").hears("$1,250.75").count(Verified, 1)
	}
}

func TestSideQuestionsKeepThePlace(t *testing.T) {
	const rules = "questions: [{ask: [cut off], answer: Never without notice.}]"
	for question, answer := range map[string]string{
		"what is this for?": "Water service", "will I be cut off?": "Never without notice.", "are you a robot?": "not a person", "what's my balance": "$1,250.75",
	} {
		call(t, rules).verify().say("200", question).hears(answer, "$200.00").say("yes").linked(20000, ownPhone)
		call(t, rules).say("Maria Garcia", question).neverHears("$").neverHears("Water service").neverHears("notice").say("94117").hears("verified")
	}
}

func TestCallerWhoStaysOnHearsThePayment(t *testing.T) {
	k := call(t, "").verify().say("200", "yes")
	if k.input(Input{Kind: Silence}); k.last.Reply.Text() != "" || k.last.Reply.Ends {
		t.Fatal("the agent did not wait quietly")
	}
	k.book.borrowers[0].Accounts[0].Link.Paid = true
	k.input(Input{Kind: Silence}).hears("$200.00 has arrived").say("no thanks").ended("paid")
}
