package understand

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// tuesday is the day on which these tests are set.
var tuesday = time.Date(2026, time.March, 10, 15, 0, 0, 0, time.UTC)

// check runs a table of "text => want" lines.
func check(t *testing.T, read func(Utterance) string, table string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		text, want, _ := strings.Cut(line, "=>")
		text, want = strings.TrimSpace(text), strings.TrimSpace(want)
		if got := read(Parse(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// shown gives the value if it was found, and otherwise the status.
func shown[T any](value T, s Status) string {
	if s != Found {
		return s.String()
	}
	return fmt.Sprint(value)
}

func TestRunTogetherBirthDate(t *testing.T) {
	check(t, func(u Utterance) string {
		if date, ok := u.RunTogetherBirthDate(Locale{}, tuesday); ok {
			return date.String()
		}
		return "none"
	}, `
		418-72 => 1972-04-18
		it's 923.55 => 1955-09-23
		82290 => 1990-08-22
		116-48 => none
		94117 => none
		418-19 => none
		33196 => none
		04187 => none
		four one eight seven two => none`)
}

func TestBirthDate(t *testing.T) {
	check(t, func(u Utterance) string { return shown(u.BirthDate(Locale{}, tuesday)) }, `
		May 14, 1990 => 1990-05-14
		may fourteenth nineteen ninety => 1990-05-14
		the fourteenth of May, nineteen ninety => 1990-05-14
		May twenty first nineteen oh five => 1905-05-21
		May twenty nineteen ninety => 1990-05-20
		may twenty two thousand five => 2005-05-20
		June third two thousand and one => 2001-06-03
		May 14th '90 => 1990-05-14
		1990 May 14 => 1990-05-14
		14-May-1990 => 1990-05-14
		1990-05-14 => 1990-05-14
		05141990 => 1990-05-14
		051490 => 1990-05-14
		19900514 => 1990-05-14
		5/6/90 => 1990-05-06
		25/12/1990 => 1990-12-25
		oh five one four one nine nine oh => 1990-05-14
		five fourteen ninety => 1990-05-14
		Nithin Jain, ACC1001, born 14 May 1990 => 1990-05-14
		5/14/1990 94117 => 1990-05-14
		May 14 1990, 94117 => 1990-05-14
		May 14 1990, no sorry, May 15 1990 => 1990-05-15
		May 14 1990, no, 1991 => ambiguous
		May 14 1990 or May 15 1990 => ambiguous
		February 29 1988 => 1988-02-29
		February 29 1989 => impossible
		February 30 => impossible
		13/13/1990 => impossible
		May 14 2031 => impossible
		May fourteenth => unfinished
		May fourteenth nineteen => unfinished
		May 1990 => unfinished
		may nineteen ninety => unfinished
		0514 => unfinished
		1111990 => ambiguous
		may I pay => absent`)
	check(t, func(u Utterance) string { return shown(u.BirthDate(Locale{DayFirst: true}, tuesday)) }, `
		5/6/90 => 1990-06-05
		05061990 => 1990-06-05
		the 5th of the 6th 1990 => 1990-06-05
		050 61990 => 1990-06-05
		5 or 6 1990 => 1990-06-05`)
}

func TestDate(t *testing.T) {
	check(t, func(u Utterance) string { return shown(u.Date(Locale{}, tuesday)) }, `
		tmrw => 2026-03-11
		the day after tomorrow => 2026-03-12
		Friday => 2026-03-13
		Tuesday => 2026-03-17
		next Friday => 2026-03-20
		Friday after next => 2026-03-20
		next week on Thursday => 2026-03-19
		a week from Friday => 2026-03-20
		in two weeks => 2026-03-24
		give me a couple of days => 2026-03-12
		in a month => 2026-04-10
		the 15th => 2026-03-15
		the first => 2026-04-01
		the 15th of next month => 2026-04-15
		next month on the 15th => 2026-04-15
		the first of the month => 2026-04-01
		end of the month => 2026-03-31
		the last Friday of April => 2026-04-24
		January 5 => 2027-01-05
		4/2 => 2026-04-02
		I can pay 50 on March 20 => 2026-03-20
		I can pay $50 March 20 => 2026-03-20
		I can't pay until Friday => 2026-03-13
		I can't pay today but Friday works => 2026-03-13
		I was going to pay on Friday => 2026-03-13
		I had a problem, Friday is good => 2026-03-13
		not Thursday, Friday => 2026-03-13
		Thursday, no wait, Friday => 2026-03-13
		Friday the 13th => 2026-03-13
		I paid on the 3rd => 2026-03-03
		Friday the 14th => ambiguous
		Thursday or Friday => ambiguous
		next week => ambiguous
		April 31 => impossible
		May 14 1990 => impossible
		50 a month => absent
		the second one => absent
		wait a second => absent
		I sat down => absent
		I may pay => absent
		I may 100 percent pay => absent`)
}

func TestTimeOfDay(t *testing.T) {
	check(t, func(u Utterance) string { return shown(u.TimeOfDay()) }, `
		after 5 => 17
		3pm => 15
		10:30 a.m. => 10
		eight in the evening => 20
		tomorrow at nine => 9
		12 am => 0
		noon => 12
		five o'clock => 17
		between 2 and 4 => 14
		in the evening => 18
		not in the morning, the afternoon => 14
		25:00 => impossible
		good morning => absent
		after 5 days => absent
		the 15th => absent`)
}

func TestDigits(t *testing.T) {
	check(t, func(u Utterance) string { return shown(u.Digits(5)) }, `
		94117 => 94117
		94,117 => 94117
		9-4-1-1-7 => 94117
		nine, four, one, one, seven. => 94117
		nine four double one seven => 94117
		ninety four one seventeen => 94117
		oh two one three eight => 02138
		Oh, 94117 => 94117
		nine oh two one oh => 90210
		nine for one one to => 94112
		९४११७ => 94117
		94117-1234 => 94117
		it's 94117 for the zip => 94117
		ACC1001 94117 => 94117
		May 14 1990 94117 => 94117
		05141990 94117 => 94117
		94118, no, 94117 => 94117
		94117 or 94118 => 94117
		94117 and 94118 => ambiguous
		nine four one => unfinished
		941177 => impossible
		I have no idea => absent`)
	check(t, func(u Utterance) string { return shown(u.Digits(4)) }, `
		last four are 4321 => 4321
		the last 4 digits 4321 => 4321
		my account is 1001 and my last four is 4321 => 4321
		ACC1001 => absent
		acc 1001 => absent
		14 May 1990 => absent
		$1500 => absent`)
	check(t, func(u Utterance) string { return shown(u.Digits(0)) }, `
		(415) 555-0123 => 4155550123
		one eight hundred five five five zero one two three => 18005550123
		+1 415 555 0123 => 14155550123`)
}

func TestIdentifiers(t *testing.T) {
	check(t, func(u Utterance) string { return strings.Join(u.Identifiers(), " ") }, `
		ACC1001 => ACC1001 1001
		my account is acc 1001 => ACC1001 1001
		a c c one zero zero one => ACC1001 1001
		A.C.C. 1001. => ACC1001 1001
		it's A-C-C, 1-0-0-1 => ACC1001 1001
		alpha charlie charlie ten oh one => ACC1001 1001
		INV-2041 => INV2041 2041
		invoice 2041 => 2041
		AB12CD34 => AB12CD34 1234
		US-1001-B => US1001B 1001
		1001 => 1001
		it's a 1001 => A1001 1001
		ACC1001, no, ACC1002 => ACC1002 1002
		ACC1001 born 14 May 1990 => ACC1001 1001
		ACC1001 4321 => ACC1001 1001 4321
		I want to pay $500 =>
		hello =>`)
}

func showAmount(u Utterance) string {
	a, s := u.Amount()
	switch {
	case s == Ambiguous:
		return fmt.Sprintf("%d or %d", a.Minor, a.Alternative)
	case s != Found:
		return s.String()
	case a.Share != Share{}:
		return fmt.Sprintf("%d/%d", a.Share.Num, a.Share.Den)
	case !a.Marked:
		return fmt.Sprint(a.Minor, " bare")
	}
	return strings.TrimSpace(fmt.Sprint(a.Minor, " ", a.Currency))
}

func TestAmount(t *testing.T) {
	check(t, showAmount, `
		500 => 50000 bare
		pay 500 => 50000
		$1,250.75 => 125075 USD
		$1.50 => 150 USD
		$.50 => 50 USD
		12,50 € => 1250 EUR
		Rs. 500 => 50000 INR
		₹1,00,000 => 10000000 INR
		two lakh => 20000000 bare
		one and a half lakh rupees => 15000000 INR
		2.5k => 250000 bare
		two point five thousand => 250000 bare
		a hundred and fifty bucks => 15000 USD
		fifteen hundred => 150000 bare
		a couple hundred => absent
		1 thousand 5 hundred => 150000 bare
		all but $50 => absent
		2 thousand => 200000 bare
		pay 50 or 60 => 5000 or 6000
		twenty dollars and five cents => 2005 USD
		a hundred dollars fifty => 10050 USD
		fifty cents => 50
		a dollar fifty => 150 USD
		one thirty one sixty three => 13163 bare
		one fifty dollars => 15000 USD
		five zero zero => 50000 bare
		one fifty => 15000 or 150
		50 or 60 => 5000 or 6000
		$50-60 => 5000 or 6000
		not 500, 600 => 60000 bare
		no, make it 600 => 60000
		$500, sorry, 600 => 60000 USD
		600 instead of 500 => 60000 bare
		600 not 500 => 60000 bare
		I owe 500 but can pay 100 => 10000
		I can't pay more than 50 => 5000
		I can't pay the full amount, 100 => 10000 bare
		50 on the 15th => 5000 bare
		pay 50 on March 20 => 5000
		50 a month => 5000 bare
		three payments of 50 => 5000
		ACC1001, pay 200 => 20000
		half => 1/2
		half of the total amount => 1/2
		two thirds => 2/3
		20 percent => 20/100
		the whole thing => 1/1
		pay it all => 1/1
		in full => 1/1
		0 => 0 bare
		-50 => impossible
		minus fifty dollars => impossible
		$10.005 => impossible
		150% => impossible
		99999999999999999999999 => impossible
		I can't pay 500 => absent
		I can't pay in full => absent
		I can't pay the whole thing => absent
		I can't afford to pay 500 => absent
		over 4 months => absent
		in half an hour => absent
		call me at 5 => absent
		one moment => absent
		that one => absent
		14 May 1990 => absent
		that's all => absent`)
}

func TestInstalments(t *testing.T) {
	check(t, func(u Utterance) string {
		count, every, s := u.Instalments()
		return shown(fmt.Sprint(count, " ", [...]string{"any", "weekly", "fortnightly", "monthly"}[every]), s)
	}, `
		three payments => 3 any
		over 4 months => 4 monthly
		six weekly installments => 6 weekly
		split it in two => 2 any
		50 a month => 0 monthly
		$50/month for 6 months => 6 monthly
		every two weeks => 0 fortnightly
		three payments, no, four payments => 4 any
		weekly for 3 months => ambiguous
		zero payments => impossible
		in a month => absent
		500 => absent`)
}

func TestYesNo(t *testing.T) {
	check(t, func(u Utterance) string { return shown(u.YesNo()) }, `
		Yes. => true
		y => true
		👍 => true
		yes it is => true
		that's right => true
		go ahead => true
		I am => true
		okay bye => ambiguous
		sure, no problem => true
		yes, how long does it take? => true
		no => false
		that's not right => false
		absolutely not => false
		not okay => false
		no, that's fine => false
		please don't => false
		yes, wait, no => false
		okay no => false
		yes, but => unfinished
		yes but make it 600 => ambiguous
		yes if you waive the fee => ambiguous
		yes, hold on => ambiguous
		okay don't send it => false
		no, yes => ambiguous
		yeah no => ambiguous
		okay? => ambiguous
		I guess so => ambiguous
		uh-huh => ambiguous
		mm-hmm => ambiguous
		I'm not sure => ambiguous
		I don't know => ambiguous
		I didn't say yes => ambiguous
		okay so what do I owe => ambiguous
		is that correct => absent
		do you think that's fine => absent
		you => absent
		that's a good question => absent
		absolutely ridiculous => absent
		correct the amount => absent
		it's right here => absent
		good morning => absent
		I didn't hear you => absent`)
}

func TestOrdinal(t *testing.T) {
	check(t, func(u Utterance) string { return shown(u.Ordinal()) }, `
		the second one => 2
		2 => 2
		number two => 2
		one => 1
		To. => 2
		the last one => -1
		not the first, the third => 3
		the first or the second => ambiguous
		wait a second => absent
		that one => absent
		I want to => absent
		I want to pay => absent`)
}
