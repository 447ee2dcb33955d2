package dialog

import (
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/policy"
)

func TestKnownCallerReachesTheLinkInFourAnswers(t *testing.T) {
	for _, factor := range []string{"nine four one one seven", "March fourth nineteen eighty five", "6789", "3 4 85"} {
		call(t, "").hears("Riverbend Water", "automated", "transcribed").
			say("Maria Garcia").neverHears("$").
			say(factor).hears("$1,250.75").
			say("two hundred dollars").hears("$200.00", "0 1 1 0").count(LinkAgreed, 0).
			say("yes").linked(20000, ownPhone)
	}
}

func TestFactsInAnyOrder(t *testing.T) {
	for _, texts := range [][]string{
		{"I'm Maria Garcia, account ACC2001, zip 94117"},
		{"my name is Maria Garcia and I was born March 4 1985", "acc 2001"},
		{"ACC2001", "94117", "Maria Garcia"},
		{"hi", "2001", "maria garcia 94117"},
		{"hi", "I don't have my account number", "415 555 0110", "Maria Garcia", "last four 6789"},
	} {
		newTalk(t, Start{Channel: policy.SMS, Party: strangerPhone}, "").say(texts...).hears("$1,250.75").count(VerificationFailed, 0)
	}
	thread(t, "").say("hi this is Maria Garcia, zip 94117").hears("$1,250.75")
}

func TestFailureNeverSaysWhichPartWasWrong(t *testing.T) {
	wrongName := call(t, "").say("Mary Jones", "94117").last.Reply.Text()
	wrongFactor := call(t, "").say("Maria Garcia", "94118").hears("2 tries").last.Reply.Text()
	if wrongName != wrongFactor {
		t.Errorf("a wrong name gets %q, but a wrong factor %q", wrongName, wrongFactor)
	}
}

func TestSeveralFactorsAreNotSeveralGuesses(t *testing.T) {
	call(t, "").say("Maria Garcia", "my zip is 94117 and my last four are 1111").count(Verified, 0).count(VerificationFailed, 1)
}

func TestLockOut(t *testing.T) {
	k := thread(t, "").say("I'm Maria Garcia", "11111", "22222").hears("1 try").say("33333").count(LockedOut, 1)
	k.say("Maria Garcia", "94117").count(Verified, 0).count(VerificationFailed, 3)
	k.now = k.now.Add(24 * time.Hour)
	k.verify()
}

func TestStrangerCannotLockOutTheBorrowersPhone(t *testing.T) {
	stranger := newTalk(t, Start{Channel: policy.SMS, Party: strangerPhone}, "").say("ACC2001", "Maria Garcia", "11111", "22222", "33333").count(LockedOut, 1)
	thread(t, "", stranger.book.borrowers...).verify()
}

func TestAnswersThatCostNoTry(t *testing.T) {
	for _, text := range []string{"February 30 1985", "blorp", "941", "4532 0151 1283 0366", "can you repeat that", "I want to pay $1000"} {
		call(t, "").say("Maria Garcia", text).count(VerificationFailed, 0).say("94117").hears("verified")
	}
	call(t, "").say("Maria Garcia", "my account is ACC 2001").count(VerificationFailed, 0).say("account 2001").count(VerificationFailed, 0)
	noZIP := maria()
	delete(noZIP.Factors, policy.PostalCode)
	call(t, "", noZIP).say("Maria Garcia").neverHears("ZIP").say("94117").count(VerificationFailed, 0).say("6789").hears("verified")
}

func TestTwoKeyedFactorsStandInForAName(t *testing.T) {
	call(t, "").press("94117").count(Verified, 0).press("03041985").hears("verified")
	call(t, "").press("94117", "94117").count(Verified, 0)
	call(t, "").say("94117", "6789").count(Verified, 0)
	call(t, "").press("94117", "1111").count(VerificationFailed, 1)
}

func TestGuessesAreLimited(t *testing.T) {
	k := newTalk(t, Start{Channel: policy.Voice}, "").say("ACC1", "ACC9002", "ACC9003", "ACC9004", "ACC9005", "ACC9006").hears("can't look up")
	k.say("ACC2001", "Maria Garcia", "94117").count(Verified, 0)
}

func TestAccountWithNoFactorGoesToStaff(t *testing.T) {
	b := maria()
	b.Factors = nil
	call(t, "", b).ended("callback").count(BalanceTold, 0)
}

func TestBusinessIsVerifiedByNameAndInvoice(t *testing.T) {
	b := maria()
	b.Name, b.Business, b.Factors = "Redwood & Pine Landscaping Co.", true, map[policy.Factor][]string{policy.InvoiceNumber: {"INV7041", "7041"}}
	thread(t, "", b).say("hi", "redwood and pine landscaping", "inv-7041").hears("$1,250.75")
	call(t, "", b).say("Redwood and Pine Landscaping").press("7042").count(VerificationFailed, 1)
}

func TestIdleThreadVerifiesAgainAndGetsAFreshReadBack(t *testing.T) {
	k := thread(t, "").verify().say("200")
	k.now = k.now.Add(31 * time.Minute)
	k.say("yes").neverHears("$").say("repeat that").neverHears("$").count(LinkAgreed, 0)
	k.verify().hears("$200.00").count(LinkAgreed, 0).say("yes").linked(20000, ownPhone)
}

func TestOutboundCall(t *testing.T) {
	outbound := func() *talk {
		return newTalk(t, Start{Channel: policy.Voice, Party: ownPhone, Borrower: "maria", Account: "ACC2001"}, "").hears("Riverbend Water", "Maria Garcia")
	}
	outbound().say("yes, speaking").verify().say("all of it", "yes").linked(125075, ownPhone)
	outbound().say("hold on, let me get her").hears("wait").say("hello?").hears("automated", "Maria Garcia").say("this is she").verify()
	outbound().say("I'm her husband, what is this about?").hears("personal").say("she's not home").ended("not_available")
	outbound().say("is this a scam?").hears("on your bill")
	outbound().say("you have the wrong number").ended("wrong_person").count(OptedOut, 2)

	k := &talk{T: t, engine: newEngine(t, ""), book: &memoryBook{borrowers: []Borrower{maria()}}, now: tuesday}
	k.state = Begin(Start{Channel: policy.Voice, Party: ownPhone, Borrower: "maria"})
	k.input(Input{Kind: AnsweredByMachine}).ended("voicemail").neverHears("Maria").neverHears("automated")
}

func TestCardNumbersAreDeclinedAndMasked(t *testing.T) {
	for _, parts := range [][]string{
		{"4532015112830366"},
		{"four five three two zero one five one one two eight three zero three six six"},
		{"4532 0151", "1283 0366"},
		{"my card number is 4532", "0151", "1283", "0366", "123"},
	} {
		for _, k := range []*talk{call(t, "").say("Maria Garcia"), thread(t, "").verify()} {
			for _, part := range parts {
				if k.say(part); strings.ContainsAny(k.last.Transcript, "0123456789") || strings.Contains(k.last.Transcript, "five") || strings.Contains(k.last.Reply.Text(), "532") {
					t.Errorf("%q is stored as %q", part, k.last.Transcript)
				}
			}
			k.hears("card details").count(VerificationFailed, 0).count(ReadBack, 0)
		}
	}
	k := thread(t, "").verify()
	for _, group := range []string{"4532", "0151", "1283", "0366"} {
		if k.say(group); strings.ContainsAny(k.last.Transcript, "0123456789") {
			t.Errorf("%q is stored as %q", group, k.last.Transcript)
		}
	}
	k.hears("card details").say("200", "yes").linked(20000, ownPhone)
}

func TestTranscriptKeepsOnlyAcceptedTerms(t *testing.T) {
	k := call(t, "").say("Maria Garcia")
	for _, c := range [][2]string{{"it's 94117", "it's [number]"}, {"5000 dollars", "[number] dollars"}, {"I can pay $200", "I can pay $200"}} {
		if got := k.say(c[0]).last.Transcript; got != c[1] {
			t.Errorf("%q is stored as %q, want %q", c[0], got, c[1])
		}
	}
}

func TestJudgeKnowsAWholeAnswer(t *testing.T) {
	k := call(t, "").say("Maria Garcia")
	for words, want := range map[string][2]bool{
		"nine four one one seven": {true, false}, "1 1 1 1 1": {true, false}, "nine four one": {false, true}, "9411": {false, true},
		"March fourth": {false, true}, "March 4, 1985": {false, false}, "it's, um": {false, true},
	} {
		if complete, unfinished := k.engine.Judge(k.last.Reply.Expect, words, k.now); [2]bool{complete, unfinished} != want {
			t.Errorf("%q: got complete=%t unfinished=%t, want %v", words, complete, unfinished, want)
		}
	}
}
