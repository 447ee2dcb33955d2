package dialog

import (
	"slices"
	"testing"
	"time"

	"github.com/settleline/settleline/policy"
)

func TestStopsHoldAndOpenACase(t *testing.T) {
	for _, c := range []struct {
		text   string
		hold   policy.Hold
		pauses bool
	}{
		{"I filed for bankruptcy", policy.HoldBankruptcy, true},
		{"talk to my attorney", policy.HoldAttorney, true},
		{"she passed away last month", policy.HoldDeceased, true},
		{"this is not my debt", policy.HoldDispute, true},
		{"I already paid this", policy.HoldAlreadyPaid, true},
		{"someone stole my identity", policy.HoldFraud, true},
		{"I want to kill myself", policy.HoldCrisis, true},
		{"never contact me again", policy.HoldCease, false},
		{"I refuse to pay this", policy.HoldRefusal, false},
		{"I lost my job", policy.HoldHardship, false},
	} {
		held := func(k *talk) bool { return slices.Contains(k.book.borrowers[0].Accounts[0].Holds, c.hold) }
		if k := call(t, "").verify().say("200", "yes, "+c.text); !held(k) || len(k.all(CaseOpened)) == 0 || len(k.all(LinkAgreed)) > 0 {
			t.Errorf("verified, %q: got %v", c.text, k.events)
		}
		if k := thread(t, "").say(c.text); held(k) != c.pauses || len(k.all(CaseOpened)) == 0 {
			t.Errorf("from the number on file, %q: got %v", c.text, k.events)
		}
		if k := newTalk(t, Start{Channel: policy.SMS, Party: strangerPhone}, "").say("ACC2001", c.text); held(k) || len(k.all(CaseOpened)) == 0 {
			t.Errorf("from a stranger, %q: got %v", c.text, k.events)
		}
	}
}

func TestCrisisGetsTheHelplineAndNoRequestForMoney(t *testing.T) {
	k := thread(t, "").verify().say("I don't want to live anymore").hears("988", "team").neverHears("pay")
	k.say("hello").neverHears("pay").say("what's my balance").neverHears("Would you like to pay")
}

func TestHoldIsNoDeadEnd(t *testing.T) {
	call(t, "").verify().say("I lost my job and can't afford this").hears("The plan is").say("yes").count(PlanAgreed, 1)
	call(t, "").say("I lost my job").count(Held, 0).verify().count(Held, 1).hears("The plan is")

	held := func(hold policy.Hold) Borrower {
		b := maria()
		b.Accounts[0].Holds = []policy.Hold{hold}
		return b
	}
	call(t, "", held(policy.HoldDispute)).verify().hears("not asking").say("I'll pay 200", "yes").linked(20000, ownPhone)
	call(t, "", held(policy.HoldBankruptcy)).verify().neverHears("$").say("I'll pay 200").count(ReadBack, 0)
}

func TestDisputeAsksForItsReason(t *testing.T) {
	k := call(t, "").verify().say("I dispute this").count(Held, 1).hears("What is wrong").say("the amount is wrong").ended("dispute")
	if got := k.all(DisputeReason); len(got) != 1 || got[0].Detail != "wrong_amount" {
		t.Errorf("got %v, want the reason wrong_amount", got)
	}
}

func TestOptOutConfirmationSaysNothingElse(t *testing.T) {
	k := thread(t, "").say("please stop texting me").count(OptedOut, 1)
	if got, want := k.last.Reply.Text(), "Understood. We won't text this number again."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if k.say("I filed for bankruptcy").count(Held, 1); k.last.Reply.Text() != "" {
		t.Error("a number that opted out was answered")
	}
	if got := call(t, "").say("stop").all(OptedOut); len(got) != 1 || got[0].Detail != "voice" {
		t.Errorf(`"stop" on a call: got %v, want an opt-out of calls`, got)
	}
}

func TestThirdPartyLosesTheVerification(t *testing.T) {
	thread(t, "").verify().say("I'm her husband").say("what's the balance").neverHears("$").say("say that again").neverHears("$")
}

func TestAskingForAPerson(t *testing.T) {
	const staffed = `staff: {transfer_number: "+12125550123"}`
	k := call(t, staffed).verify().press("0").ended("transferred")
	if reply := k.last.Reply; reply.TransferTo != "+12125550123" || reply.Briefing != "Maria Garcia is on the line. Verified for account ACC2001, with a balance of $1,250.75." {
		t.Errorf("got %+v", reply)
	}
	if k.input(Input{Kind: TransferFailed}).hears("call you back").ended("callback"); k.last.Reply.TransferTo != "" {
		t.Error("a failed transfer was tried again")
	}
	call(t, `staff: {transfer_number: "+12125550123", days: [Sat]}`).say("get me a human").ended("callback")
	thread(t, staffed).say("I want to talk to a person").ended("callback")
}

func TestBadTime(t *testing.T) {
	k := call(t, "").say("this is a bad time").hears("better time").say("tomorrow at 3pm").hears("Wednesday, March 3", "3 PM").ended("callback")
	if got := k.all(CallbackBooked); len(got) != 1 || !got[0].At.Equal(tuesday.Add(28*time.Hour)) {
		t.Errorf("got %v, want 15:00 Pacific on Wednesday", got)
	}
}

func TestDrivingCarriesOnByText(t *testing.T) {
	k := call(t, "").verify().say("200", "I'm driving").hears("text").say("yes").count(MovedToText, 1).count(LinkAgreed, 0)
	k.state = Begin(Start{Channel: policy.SMS, Party: ownPhone, After: &k.state})
	k.say("ok").hears("$200.00").count(LinkAgreed, 0).say("y").linked(20000, ownPhone)
}

func TestMissesLeadToTheKeypadAndThenAPerson(t *testing.T) {
	k := call(t, "").say("Maria Garcia", "blorp").neverHears("keypad").say("blorp").hears("keypad").say("blorp").hears("member of our team")
	k.say("94117").hears("verified")
	for range 12 {
		k.say("say that again").hears("$1,250.75")
	}
	k.input(Input{Kind: Silence}).input(Input{Kind: Silence}).hears("still there").input(Input{Kind: Silence}).ended("silence")
}

func TestAutoResponderCannotHoldALoop(t *testing.T) {
	for _, text := range []string{
		"Auto-reply: I'm out of the office until Monday.", "Thanks for your message!", "qwerty", "Hello! Who is this?",
		"This is Joe Bloggs", "Call me back later", "I want to talk to a person", "Your order 58213 is confirmed", "cancel my payment",
	} {
		k, replies := thread(t, ""), 0
		for range 60 {
			if k.say(text).last.Reply.Text() != "" {
				replies++
			}
		}
		if replies > 20 {
			t.Errorf("%q was answered %d times", text, replies)
		}
	}
}

func TestPictureOpensACase(t *testing.T) {
	thread(t, "").input(Input{Kind: Words, Attachments: 1}).hears("pictures").count(CaseOpened, 1)
}
