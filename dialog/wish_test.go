package dialog

import "testing"

func TestASumInASentenceNeedsAPayingFrame(t *testing.T) {
	for text, sum := range map[string]string{
		"I only get 400 a month from social security": "$400", "I make 300 a week": "$300", "I have 140 dollars in the bank": "$140",
		"I was told it was 300": "$300", "why is it 486": "$486", "my kid is 12 and sick": "less than", "I have 3 kids and rent is 1200": "$1,200",
		"my ex husband was supposed to pay this": "a payment of", "can I pay cash in person": "a payment of", "I pay 900 in rent": "$900",
	} {
		thread(t, "").verify().say(text).neverHears(sum).neverHears("a payment of")
	}
	for _, text := range []string{
		"I make 300 a week but I can pay 100", "how about 100", "I could probably do like 100", "100 is all I can afford", "I only have 100",
		"um, maybe 100 dollars", "let's say 100", "100 now and 100 next friday", "I can't pay it all, I can send 100",
	} {
		thread(t, "").verify().say(text, "y").linked(10000, ownPhone)
	}
}

func TestWhoeverCannotPayItAllHearsThePlan(t *testing.T) {
	for _, texts := range [][]string{
		{"I can't pay it all"}, {"I can't pay 200"}, {"no", "I can't do the full amount"}, {"no", "no"}, {"no", "yes please"},
		{"I can't pay that"}, {"no", "no I really can't pay all that"}, {"5000", "sure"}, {"I lost my job and I can't afford this"},
	} {
		call(t, "").verify().say(texts...).hears("The plan is").say("yes").count(PlanAgreed, 1)
	}
	call(t, "").verify().say("I can't pay it all", "I can't pay that much").hears("member of our team")
	call(t, "").verify().say("no", "no", "no", "no").ended("no_agreement")
	call(t, "offers: {max_instalments: 0}").verify().say("I can't pay it all").count(ReadBack, 0).hears("member of our team")
}

func TestCounterOfferKeepsTheSettlement(t *testing.T) {
	declined := func() *talk {
		return thread(t, "offers: {max_discount_percent: 20}").verify().say("will you settle for 100", "no")
	}
	declined().say("can you do 1100").hears("$1,100.00 settles")
	declined().say("I'll pay 100").hears("a payment of $100.00", "$1,150.75 would still be owed")
	for _, text := range []string{"will you take 300 to settle", "I can do 300 if you forgive the rest", "300 as payment in full"} {
		thread(t, "").verify().say(text).hears("can't offer a discount").count(ReadBack, 0).say("ok 350").hears("not a settlement")
	}
	thread(t, "").verify().say("I'll pay 1250.75 to settle it", "y").linked(125075, ownPhone)
}

func TestAReplyThatRepeatsCountsAsAMiss(t *testing.T) {
	k := call(t, "").verify().say("one fifty", "one fifty", "one fifty").hears("keypad").say("one fifty").hears("member of our team")
	k.say("one fifty", "one fifty", "one fifty").ended("callback")
}

func TestSecondQuestionsSwallowNothing(t *testing.T) {
	call(t, "").verify().say("I'm at work but go ahead").hears("in full today").count(CallbackBooked, 0)
	call(t, "").verify().say("I'm at work", "no it's fine go on").hears("in full today").count(CallbackBooked, 0)
	thread(t, "").verify().say("I'm busy", "actually I'll just pay 100 now", "y").linked(10000, ownPhone).count(CallbackBooked, 0)
	for text, reply := range map[string]string{
		"let me talk to a human": "call you back", "never mind, I'll pay 200": "$200.00", "what's my balance": "$1,250.75",
	} {
		thread(t, "").verify().say("I dispute this", text).hears(reply)
	}
	for _, text := range []string{"I dispute this, get me a person", "4532015112830366 just get me a person"} {
		call(t, "").verify().say(text).hears("call you back")
	}
}

func TestQuestionsWithNoAnswer(t *testing.T) {
	for _, text := range []string{"will I be cut off", "is there a late fee", "will this hurt my credit", "can you send me the bill"} {
		thread(t, "").verify().say(text).hears("can't answer that")
	}
	thread(t, "").say("hi", "just send me the link").hears("once I've confirmed").say("what date of birth do you have for me?").hears("can't give out")
}

func TestAllAccountsStartsWithTheFirst(t *testing.T) {
	b := maria()
	b.Accounts = append(b.Accounts, Account{ID: "ACC2002", Balance: dollars(9500)})
	for _, text := range []string{"both", "all of them"} {
		thread(t, "", b).verify().say(text).hears("Your balance is $1,250.75")
	}
}

func TestSomeoneElsesDayIsNoPromise(t *testing.T) {
	for _, text := range []string{"I got a letter saying to pay by March 15", "your notice is dated March 9th", "are you open saturday"} {
		thread(t, "").say(text).verify().count(ReadBack, 0).say(text).count(ReadBack, 0)
	}
	thread(t, "").verify().say("your letter says I can pay on March 15").hears("You'll pay")
}

func TestEverydayReplies(t *testing.T) {
	thread(t, "").verify().say("just 100 one time", "y").linked(10000, ownPhone)
	thread(t, "").verify().say("100", "y", "done, just paid it").hears("don't see that payment yet")
	thread(t, "").verify().say("that cant be right").count(Held, 1)
	thread(t, "").verify().say("100", "that cant be right").count(Held, 0).count(LinkAgreed, 0)
	thread(t, "").say("Maria Garcia, 94118", "that cant be right").count(Held, 0)
}
