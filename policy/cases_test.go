package policy

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// The numbered cases are the examples of Regulation F's official interpretation, and cases worked
// from the other rules. docs/contact-rules.md lists those that have no test here.

const (
	ohioPhone   = "+16145550110"
	denverPhone = "+13035550110"
)

// eastern reads "Apr 7 15:30" as a time in New York in 2026. The time defaults to noon, and a year may lead.
func eastern(text string) time.Time {
	if !strings.HasPrefix(text, "20") {
		text = "2026 " + text
	}
	if !strings.Contains(text, ":") {
		text += " 12:00"
	}
	at, err := time.ParseInLocation("2006 Jan 2 15:04", text, Zones("America/New_York", nil)[0])
	if err != nil {
		panic(err)
	}
	return at
}

// debtor is an Ohio consumer who owes on "medical", has consented to everything, and has had their validation notice.
func debtor(facts ...fact) Send {
	s := Send{
		Purpose: Outreach, Account: "medical", Balance: Money{50000, "USD"}, ValidationSent: eastern("2025 Dec 1"),
		To:     Address{Value: ohioPhone, Consented: everyChannel},
		Person: Person{State: "OH", Phones: []string{ohioPhone}, Zones: Zones("", []string{ohioPhone})},
	}
	for _, f := range facts {
		f(&s)
	}
	return s
}

type fact func(*Send)

func touched(like Touch, times ...string) fact {
	return func(s *Send) {
		for _, at := range times {
			like.At = eastern(at)
			s.History = append(s.History, like)
		}
	}
}

func rang(account string, times ...string) fact {
	return touched(Touch{Channel: Voice, Account: account, Outreach: true}, times...)
}

func wrote(channel Channel, times ...string) fact {
	return touched(Touch{Channel: channel, Account: "medical", Outreach: true}, times...)
}

func spoke(account, at string) fact {
	return touched(Touch{Channel: Voice, Account: account, Outreach: true, Conversation: true}, at)
}

func calledIn(account, at string) fact {
	return touched(Touch{Channel: Voice, Account: account, Conversation: true}, at)
}

func askedForCall(at string) fact { return func(s *Send) { s.CallbackAsked = eastern(at) } }
func about(account string) fact   { return func(s *Send) { s.Account = account } }
func inState(state string) fact   { return func(s *Send) { s.State = state } }
func held(hold Hold) fact         { return func(s *Send) { s.Holds = []Hold{hold} } }
func optedOut(c Channel) fact     { return func(s *Send) { s.To.OptedOut = []Channel{c} } }
func avoids(q Quiet) fact         { return func(s *Send) { s.Quiet = []Quiet{q} } }
func sentAs(p Purpose) fact       { return func(s *Send) { s.Purpose = p } }
func inZones(zones string) fact   { return func(s *Send) { s.Zones = Zones(zones, s.Phones) } }
func noConsent(s *Send)           { s.To.Consented = nil }
func business(s *Send)            { s.Business = true }
func unplaced(s *Send)            { s.Zones = nil }
func reminder(s *Send)            { s.Agreed = true }

func inIndia(s *Send) {
	const phone = "+919876543210"
	s.Balance.Currency, s.To.Value, s.Person = "INR", phone, Person{Phones: []string{phone}, Zones: Zones("", []string{phone})}
}

// verdicts gives, for "channel time", every rule that must block it.
type verdicts map[string]string

const (
	// agency has its own limits out of the way, to leave the law's.
	agency       = "{profile: us-agency, contact: {per_day: 99, per_week: 99, call_gap: 0s}}"
	agencyByText = "{profile: us-agency, contact: {agency_texts: true}}"
	creditor     = ""
)

func TestWorkedCases(t *testing.T) {
	week := []string{"Apr 1", "Apr 2", "Apr 3", "Apr 4", "Apr 5", "Apr 6", "Apr 7 09:00"}
	eight := slices.Repeat([]string{"Jun 8", "Jun 9", "Jun 10 09:00"}, 3)[1:]
	invited := func(s *Send) { s.To.InvitedTexts = eastern("Mar 2") }
	midweek := Quiet{Days: []Weekday{2, 4}, To: 24 * 60, Until: eastern("2027 Jan 1 00:00")}
	afternoons := Quiet{Days: []Weekday{1, 2, 3, 4, 5}, From: 15 * 60, To: 17 * 60}
	inCity := func(s *Send) { s.State, s.PostalCode = "NY", "10025" }
	for _, c := range []struct {
		name, policy string
		send         Send
		want         verdicts
	}{
		{"1 Eastern mobile, Pacific address", agency, debtor(inZones("America/Los_Angeles")),
			verdicts{"voice Apr 1 10:59": "regf.hours", "voice Apr 1 11:01": "", "voice Apr 1 20:59": "", "voice Apr 1 21:01": "regf.hours", "email Apr 1 10:59": "regf.hours"}},
		{"2 Mountain landline", agency, debtor(func(s *Send) { s.Zones = Zones("", []string{ohioPhone, denverPhone}) }),
			verdicts{"voice Apr 1 09:59": "regf.hours", "voice Apr 1 10:01": "", "voice Apr 1 21:01": "regf.hours"}},
		{"3 the seventh call", agency, debtor(rang("medical", week[:6]...)), verdicts{"voice Apr 7": ""}},
		{"3 the eighth call", agency, debtor(rang("medical", week...)), verdicts{"voice Apr 7": "regf.frequency", "voice Apr 8 08:00": "", "email Apr 7": ""}},
		{"4 two a day", agency, debtor(rang("medical", "Apr 1", "Apr 2", "Apr 2", "Apr 3", "Apr 3", "Apr 6", "Apr 6")), verdicts{"voice Apr 7": "regf.frequency"}},
		{"5 they call in", agency, debtor(calledIn("medical", "Aug 13")), verdicts{"voice Aug 19 20:59": "regf.cooldown", "voice Aug 20 08:00": "", "email Aug 14": ""}},
		{"6 we reach them", agency, debtor(rang("medical", "Aug 11"), spoke("medical", "Aug 14")), verdicts{"voice Aug 20": "regf.cooldown", "voice Aug 21": ""}},
		{"7 a call on Monday", agency, debtor(spoke("medical", "Apr 3"), askedForCall("Apr 3 12:05"), func(s *Send) { s.CallbackAt = eastern("Apr 6 09:00") }),
			verdicts{"voice Apr 5": "regf.inconvenient", "voice Apr 6": "", "voice Apr 7": "regf.cooldown"}},
		{"8 a conversation ends the consent", agency, debtor(spoke("medical", "Apr 3"), askedForCall("Apr 3 12:05"), spoke("medical", "Apr 6")), verdicts{"voice Apr 8": "regf.cooldown"}},
		{"9 calls under consent", agency, debtor(rang("medical", "Jun 1", "Jun 2", "Jun 3"), askedForCall("Jun 4"), rang("medical", eight...)), verdicts{"voice Jun 10": "", "voice Jun 11": ""}},
		{"9 calls after it", agency, debtor(askedForCall("Jun 4"), rang("medical", slices.Repeat([]string{"Jun 11"}, 7)...)), verdicts{"voice Jun 12": "regf.frequency"}},
		{"11 six in a day", creditor, debtor(rang("medical", "Apr 1"), rang("medical", slices.Repeat([]string{"Apr 3 09:00"}, 5)...)), verdicts{"voice Apr 3": "regf.pattern"}},
		{"12 three debts", agency, debtor(rang("card", week...), rang("loan", week...), rang("medical", week[:6]...)), verdicts{"voice Apr 7": ""}},
		{"13 the debt discussed", agency, debtor(spoke("medical", "Nov 9")), verdicts{"voice Nov 10": "regf.cooldown"}},
		{"13 the other debt", agency, debtor(spoke("medical", "Nov 9"), about("card")), verdicts{"voice Nov 10": ""}},
		{"13 both discussed", agency, debtor(spoke("", "Nov 9"), about("card")), verdicts{"voice Nov 15": "regf.cooldown", "voice Nov 16": ""}},
		{"14 assigned to it", agency, debtor(rang("medical", "Nov 9", "Nov 10"), spoke("medical", "Nov 12")), verdicts{"voice Nov 13": "regf.cooldown"}},
		{"14 not assigned to it", agency, debtor(rang("card", "Nov 9", "Nov 9", "Nov 10", "Nov 11"), spoke("medical", "Nov 12"), about("card")), verdicts{"voice Nov 13": ""}},
		{"15 they raise the card", agency, debtor(spoke("medical", "Nov 9"), calledIn("card", "Nov 9"), about("card")), verdicts{"voice Nov 10": "regf.cooldown"}},
		{"16 loans under one number", agency, debtor(rang("loans", week...), about("loans")), verdicts{"voice Apr 7": "regf.frequency"}},
		{"17 not Tuesdays or Thursdays", creditor, debtor(avoids(midweek)),
			verdicts{"voice Dec 29": "regf.inconvenient", "sms Dec 31": "regf.inconvenient", "email Dec 31": "regf.inconvenient", "voice Dec 30": "", "voice 2027 Jan 5": ""}},
		{"18 outreach at a barred time", agency, debtor(avoids(afternoons)), verdicts{"voice Apr 1 15:30": "regf.inconvenient", "email Apr 1 15:30": "regf.inconvenient", "email Apr 1 17:00": ""}},
		{"18 a reply at a barred time", agency, debtor(avoids(afternoons), sentAs(Reply)), verdicts{"sms Apr 1 15:30": ""}},
		{"20 before the letter arrives", agency, debtor(), verdicts{"email Aug 4": ""}},
		{"20 and 30 cease", creditor, debtor(held(HoldCease)), verdicts{"voice Aug 6": "regf.cease", "sms Aug 6": "regf.cease", "email Aug 6": "regf.cease"}},
		{"21 no calls", creditor, debtor(optedOut(Voice), about("card")), verdicts{"voice Apr 1": "regf.medium_optout tcpa.revoke", "sms Apr 1": "tcpa.revoke"}},
		{"21 no texts", creditor, debtor(optedOut(SMS), about("card")), verdicts{"sms Apr 1": "regf.medium_optout tcpa.revoke"}},
		{"25 they only phoned", agencyByText, debtor(calledIn("medical", "Mar 2")), verdicts{"sms Mar 3": "regf.text_basis"}},
		{"28 sixty days", agencyByText, debtor(invited), verdicts{"sms Apr 30": "", "sms May 1": "regf.text_basis"}},
		{"29 busy tones", agency, debtor(rang("medical", week[:6]...), touched(Touch{Channel: Voice, Outreach: true, Busy: true}, week[:3]...)), verdicts{"voice Apr 7": ""}},
		{"30 refusal", creditor, debtor(held(HoldRefusal)), verdicts{"voice Apr 1": "regf.cease", "sms Apr 1": "regf.cease", "email Apr 1": "regf.cease"}},
		{"30 denial", agency, debtor(held(HoldDispute)), verdicts{"voice Apr 1": "regf.dispute", "email 2027 Apr 1": "regf.dispute"}},
		{"31 an invoice with no consent", "profile: business-invoices", debtor(business, noConsent), verdicts{"voice Apr 1": "tcpa.consent", "email Apr 1": ""}},
		{"33 Massachusetts", creditor, debtor(inState("MA"), rang("medical", "Mar 2"), wrote(SMS, "Mar 4")),
			verdicts{"voice Mar 8": "ma.frequency", "sms Mar 8": "ma.frequency", "email Mar 8": "", "voice Mar 9": ""}},
		{"33 a link that they ask for", creditor, debtor(inState("MA"), rang("medical", "Mar 2"), wrote(SMS, "Mar 4"), sentAs(RequestedLink)), verdicts{"sms Mar 8": ""}},
		{"34 Washington", creditor, debtor(inState("WA"), wrote(Email, "Mar 2"), wrote(SMS, "Mar 3"), rang("card", "Mar 4")),
			verdicts{"voice Mar 5": "wa.frequency", "sms Mar 5": "wa.frequency", "email Mar 5": "wa.frequency", "sms Mar 9": ""}},
		{"34 a reply", creditor, debtor(inState("WA"), wrote(Email, "Mar 2"), wrote(SMS, "Mar 3"), rang("card", "Mar 4"), sentAs(Reply)), verdicts{"sms Mar 5": ""}},
		{"35 New York City", creditor, debtor(inCity, rang("medical", "Dec 28", "Dec 29")), verdicts{"voice Dec 31": "nyc.current", "voice 2027 Jan 1": ""}},
		{"35 its new cap", creditor, debtor(inCity, rang("medical", "Dec 28", "Dec 29"), wrote(Email, "2027 Jan 1")), verdicts{"sms 2027 Jan 2": "nyc.shield"}},
		{"36 India at 18:30", "profile: india", debtor(inIndia), verdicts{"voice Jan 5 08:00": "", "voice Jan 5 08:30": "rbi.hours"}},
		{"36 microfinance at 18:30", "{profile: india, contact: {microfinance: true}}", debtor(inIndia), verdicts{"voice Jan 5 08:00": "rbi.hours", "voice Jan 5 07:29": ""}},

		{"DC's four calls", creditor, debtor(inState("DC"), rang("medical", week[:4]...)), verdicts{"voice Apr 7": "dc.calls", "voice Apr 8": ""}},
		{"DC's wait", creditor, debtor(inState("DC"), spoke("medical", "Apr 1")), verdicts{"voice Apr 8": "dc.calls", "voice Apr 9": ""}},
		{"DC's five messages", creditor, debtor(inState("DC"), wrote(SMS, week[:3]...), wrote(Email, week[:2]...)), verdicts{"email Apr 7": "dc.electronic", "voice Apr 7": ""}},
		{"a split state", creditor, debtor(inZones("America/Chicago,America/Denver")), verdicts{"sms Apr 1 09:59": "regf.hours", "sms Apr 1 10:00": ""}},
		{"a consumer with no zone", creditor, debtor(unplaced), verdicts{"email Apr 1": "regf.hours"}},
		{"an invoice with no zone", creditor, debtor(business, unplaced), verdicts{"email Apr 1 03:00": "", "voice Apr 1": "regf.hours"}},
		{"an invoice has no federal cap", "contact: {per_week: 99}", debtor(business, rang("medical", week...)), verdicts{"voice Apr 7": ""}},
		{"an agency with no notice", agency, debtor(func(s *Send) { s.ValidationSent = time.Time{} }), verdicts{"voice Apr 1": "regf.validation", "email Apr 1": "regf.validation"}},
		{"an agency's link", agency, debtor(sentAs(RequestedLink)), verdicts{"sms Apr 1": "carrier.third_party_sms", "email Apr 1": ""}},
		{"a consumer with no consent", creditor, debtor(noConsent), verdicts{"sms Apr 1": "tcpa.consent", "email Apr 1": "regf.email_basis"}},
		{"a reminder and our own cap", creditor, debtor(reminder, noConsent, wrote(SMS, "Apr 1", "Apr 1", "Apr 1")), verdicts{"sms Apr 1 13:00": "", "sms Apr 1 22:00": "regf.hours"}},
		{"a reminder and a legal cap", creditor, debtor(reminder, inCity, rang("medical", "Apr 1", "Apr 2")), verdicts{"sms Apr 3": "nyc.current"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, err := Parse([]byte(c.policy))
			if err != nil {
				t.Fatal(err)
			}
			for when, want := range c.want {
				channel, at, _ := strings.Cut(when, " ")
				c.send.Channel = Channel(channel)
				got := p.Blocks(c.send, eastern(at))
				if !slices.EqualFunc(got, strings.Fields(want), func(r Rule, id string) bool { return string(r) == id && ruleWords[r] != "" }) {
					t.Errorf("%s: got %v, want [%s]", when, got, want)
				}
			}
		})
	}
}

func TestNextAllowed(t *testing.T) {
	p, send := Default(), debtor(calledIn("medical", "Aug 13"))
	send.Channel = Voice
	if got, ok := p.NextAllowed(send, eastern("Aug 14 09:07")); !ok || !got.Equal(eastern("Aug 20 08:00")) {
		t.Errorf("after a conversation: got %v, %t", got, ok)
	}
	held(HoldAttorney)(&send)
	if got, ok := p.NextAllowed(send, eastern("Aug 14")); ok {
		t.Errorf("a hold is said to lapse at %v", got)
	}
}
