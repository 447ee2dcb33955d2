package dialog

import (
	"slices"
	"testing"

	"github.com/settleline/settleline/policy"
)

func (k *talk) holds(want ...policy.Hold) *talk {
	k.Helper()
	if got := k.book.borrowers[0].Accounts[0].Holds; !slices.Equal(got, want) {
		k.Fatalf("holds: got %v, want %v", got, want)
	}
	return k
}

func TestVerifiedBorrowerIsAliveAndAnAdult(t *testing.T) {
	for _, text := range []string{
		"my husband died last month and I'm behind on everything", "my wife passed away and money is tight", "my father died and I had to pay for the funeral",
	} {
		call(t, "").verify().say(text).hears("sorry for your loss", "The plan is").holds(policy.HoldHardship).say("I'll pay 100", "yes").count(LinkAgreed, 1)
	}
	thread(t, "").say("my mom passed away so I've been away, I can pay now").holds(policy.HoldHardship).verify().say("100", "y").linked(10000, ownPhone)
	call(t, "").verify().say("I'm thinking about bankruptcy if I can't get a plan").holds(policy.HoldHardship).hears("The plan is")
	call(t, "").verify().say("sorry my daughter is here she's twelve").holds().count(OptedOut, 0)

	call(t, "").verify().say("I'm only 15").holds(policy.HoldMinor)
	call(t, "").verify().say("my wife died, this was her account").holds(policy.HoldDeceased)
	thread(t, "").say("my wife passed away").holds(policy.HoldDeceased).verify().holds(policy.HoldDeceased)
}

func TestReactionIsNoAnswer(t *testing.T) {
	for _, text := range []string{
		"Liked “That's a payment of $200.00. Is that right? (Y/N) Reply STOP to opt out.”", `Loved "Reply STOP to opt out."`,
		"Laughed at “Reply STOP to opt out.”", "Reacted 😂 to “Reply STOP to opt out.”", "👍 to “Reply STOP to opt out.”",
		"Removed a like from “Reply STOP to opt out.”",
	} {
		k := thread(t, "").verify().say("200", text)
		if len(k.last.Events) > 0 || k.last.Reply.Text() != "" {
			t.Errorf("%q: got %v and %q", text, k.last.Events, k.last.Reply.Text())
		}
		k.say("y").linked(20000, ownPhone)
	}
	thread(t, "").say("hi", "Disliked “Reply STOP to opt out.” stop texting me").count(OptedOut, 1)
}

func TestEveryTextAfterACrisisGetsTheHelpline(t *testing.T) {
	k := thread(t, "").verify().say("I want to kill myself")
	for _, text := range []string{
		"I have the pills in my hand", "nobody cares", "hello?", "ok", "please help", "I only have 20 dollars left to my name", "200", "thanks", "get me a person",
	} {
		k.say(text).hears("988").neverHears("$").neverHears("pay").neverHears("balance")
	}
	k.say("I want to pay 200").hears("988", "$200.00").say("it doesn't matter anyway").hears("988").neverHears("$")
	k.say("I want to pay 200", "y").hears("988").linked(20000, ownPhone)

	k = thread(t, "").say("stop texting me", "I want to kill myself").holds(policy.HoldCrisis)
	if k.last.Reply.Text() != "" {
		t.Error("a number that opted out was answered")
	}
}

func TestStopForAnotherNumberPromisesNoMoreThanWasDone(t *testing.T) {
	newTalk(t, Start{Channel: policy.Voice, Party: strangerPhone}, "").
		say("you keep calling my other number 415 555 0110 stop calling it").hears("can't change another number").count(CaseOpened, 1)
	for _, text := range []string{"stop calling my work number", "don't call me at work", "quit texting my mom"} {
		thread(t, "").say(text).hears("can't change another number")
	}
}

func TestThirdPartyHearsNothingOfADebt(t *testing.T) {
	for _, text := range []string{"this is her daughter she already paid that", "she can't pay she lost her job", "this is her mom she's in the hospital"} {
		newTalk(t, Start{Channel: policy.Voice, Party: ownPhone, Borrower: "maria"}, "").say(text).hears("pass that on").neverHears("pay").neverHears("options")
	}
	thread(t, "").say("hi", "this is her husband, she's in the hospital").hears("pass that on").neverHears("name")
}

func TestIndirectStops(t *testing.T) {
	for _, text := range []string{"I'm not paying until someone explains this bill", "I moved out of that house in June"} {
		thread(t, "").verify().say(text).holds(policy.HoldDispute)
	}
	thread(t, "").verify().say("I'm at the hospital with my kid").hears("better time")
}

func TestAReasonThatIsItselfADisputeIsNotAskedForAgain(t *testing.T) {
	for _, reason := range []string{"I moved out in June", "I dispute it", "the amount is wrong, it should be 40 dollars", "my balance is wrong"} {
		thread(t, "").verify().say("I dispute this", reason).neverHears("What is wrong").count(Held, 1).count(ReadBack, 0).ended("dispute")
	}
}
