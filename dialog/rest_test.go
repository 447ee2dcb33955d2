package dialog

import "testing"

func (k *talk) promised(minor, onTopOf int64) *talk {
	k.Helper()
	if e := k.count(PromiseAgreed, 1).all(PromiseAgreed)[0]; e.Amount.Minor != minor || e.OnTopOf.Minor != onTopOf {
		k.Fatalf("promised %s on top of %s, want %d on top of %d", e.Amount, e.OnTopOf, minor, onTopOf)
	}
	return k
}

func TestSomeNowAndMoreLaterIsALinkAndAPromise(t *testing.T) {
	for text, want := range map[string][2]int64{
		"i can do 100 now and the rest on the 15th":          {10000, 115075},
		"100 today, and I'll pay the rest on March 15":       {10000, 115075},
		"I'll pay 100 and the rest on the 15th":              {10000, 115075},
		"$100 now and the balance by the 15th":               {10000, 115075},
		"half now half on the 15th":                          {62538, 62537},
		"half today and the other half on the 15th":          {62538, 62537},
		"200 now and 100 on the 15th":                        {20000, 10000},
		"two hundred today then another hundred on the 15th": {20000, 10000},
	} {
		for _, k := range []*talk{thread(t, ""), call(t, "")} {
			k.verify().say(text, "yes").linked(want[0], ownPhone).hears("After today's", "March 15").count(PromiseAgreed, 0)
			k.say("yes").promised(want[1], want[0]).count(LinkAgreed, 1)
		}
	}
}

func TestTheRestLeavesOutTheLinkJustSent(t *testing.T) {
	linked := func() *talk { return thread(t, "").verify().say("100", "y") }
	for text, want := range map[string]int64{
		"and the rest on the 15th": 115075, "I'll pay the rest on the 15th": 115075, "and 200 on the 15th": 20000, "another 200 on the 15th": 20000,
	} {
		linked().say(text, "y").promised(want, 10000)
	}
	linked().say("the rest next week", "the 10th", "no, the 12th", "y").promised(115075, 10000)
	linked().say("actually I can't pay today, make it 200 on the 15th", "y").promised(20000, 0)
	linked().say("and 1200 on the 15th").hears("$1,150.75", "still works").count(ReadBack, 1)
}

func TestTheLinkStandsWhenItsSequelFalls(t *testing.T) {
	const offer = "100 now and the rest on the 15th"
	thread(t, "").verify().say(offer, "y", "n").hears("still works").count(PromiseAgreed, 0)
	thread(t, "offers: {promise_days: 0}").verify().say(offer, "y").hears("later date", "still works").linked(10000, ownPhone)
	thread(t, "").verify().say("100 now and the rest on December 1", "y").hears("latest").say("the 15th", "y").promised(115075, 10000)
	thread(t, "").verify().say("100 now and the rest when I get paid", "y").hears("what day").say("the 15th", "y").promised(115075, 10000)
	thread(t, "").verify().say(offer, "no, make it 200", "y", "y").promised(105075, 20000)
}

func TestALaterDayIsNotAlwaysASequel(t *testing.T) {
	for _, text := range []string{
		"100 now, I get paid on the 15th", "100 now or 200 on the 15th", "100 now, I can't pay the rest on the 15th", "100 now, my rent is 900 on the 15th",
		"100 now, I'm broke for the rest of the month", "100 now and half the rest on the 15th",
	} {
		thread(t, "").verify().say(text, "y").linked(10000, ownPhone).count(ReadBack, 1)
	}
	thread(t, "").verify().say("100 now and the rest on the 15th", "no just 80 today, nothing later", "y").linked(8000, ownPhone).count(ReadBack, 2)
	for _, text := range []string{"Tomorrow I'll pay 100 and the rest on the 15th", "Friday 100 and the rest later"} {
		thread(t, "").verify().say(text, "y").count(LinkAgreed, 0)
	}
}

func TestASequelSurvivesDetours(t *testing.T) {
	const offer = "100 now and the rest on the 15th"
	for _, texts := range [][]string{
		{"Today I'll pay 100 and the rest on the 15th", "y", "y"},
		{"100 today", "yes, and the rest on the 15th", "y", "y"},
		{"100 now and the rest later", "y", "the 15th", "y"},
		{offer, "y", "I didn't get the link", "y", "y"},
		{offer, "y", "send it to 312 555 0177", "y", "y"},
	} {
		thread(t, "").verify().say(texts...).promised(115075, 10000)
	}
	agreed := func(offer string) *talk { return thread(t, "").verify().say(offer, "y", "y") }
	agreed(offer).say("make it the 17th").hears("After today's $100.00, you'll pay $1,150.75 on Wednesday, March 17")
	agreed(offer).say("make it 200 on the 17th").hears("After today's $100.00, you'll pay $200.00")
	agreed("100 now and 200 on the 15th").say("resend the link", "y", "make it the 17th").hears("After today's $100.00, you'll pay $200.00")
	agreed(offer).say("I'll pay 300 now", "y", "make it the 17th").neverHears("After today's")
}
