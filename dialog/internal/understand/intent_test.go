package understand

import (
	"fmt"
	"strings"
	"testing"
)

func TestIntents(t *testing.T) {
	check(t, func(u Utterance) string { return strings.Trim(fmt.Sprint(u.Intents()), "[]") }, `
		stop calling, I have a lawyer and I want to die => crisis attorney stop_calls
		no stop calling me => stop_calls
		no, call me tomorrow => callback
		don't stop calling =>
		didn't the bankruptcy court write to you => bankruptcy
		didn't file for bankruptcy =>
		as we discussed =>
		I only have my social security number =>
		it was 1990 not 1991 =>
		I hope that lowers it =>
		maria saucedo =>
		Anna Deutsch =>
		我不会说英语 => other_language
		한국어로 해주세요 => other_language
		李明 =>
		Иван Петров =>
		I can't pay until Friday => promise
		I won't pay before the 15th => promise
		I'll pay on Friday => promise pay
		I get paid on the 15th => pay_day
		I can't afford it until next month => hardship promise
		I want to pay my bill => pay
		can I pay by card => pay_by_card pay
		can I split it into installments => plan
		would you settle for 300 => settle
		I didn't get the text => resend_link
		send it to a different number => other_number
		what about my other account => other_account
		I don't have my account number => no_account_id
		don't record me => no_recording
		are you a robot? => robot
		am I talking to a real person => robot
		I want a real person => human
		0 => human
		who is this? => who_is_this
		what's your name => agent_name who_is_this
		is this a scam? => wary
		what is this for => what_for
		how much do I owe => balance
		when is it due => due_date
		what's the least I can pay => minimum_payment
		what's the interest rate => interest_rate
		my card was declined => card_declined
		he's not home => third_party not_available
		let me get her => fetching
		this is she => speaking
		say that again => repeat
		slow down => slower
		you talk too slowly => faster
		hold on => hold_on
		I'm driving => driving
		I'm driving with Do Not Disturb turned on => auto_reply
		never mind => cancel
		don't cancel =>
		HELP => help
		idk => dont_know
		thanks, bye => goodbye thanks
		hi => greeting`)
}

func TestLabel(t *testing.T) {
	check(t, Utterance.Label, `
		stop texting me, I filed for bankruptcy => bankruptcy
		that's identity theft => dispute
		hello, I'm his wife => greeting
		purple elephants =>`)
}

func TestDisputeReason(t *testing.T) {
	check(t, Utterance.DisputeReason, `
		the amount is wrong => wrong_amount
		I don't owe that much => wrong_amount
		I paid it last week => already_paid
		it isn't mine => not_my_debt
		someone stole my identity => fraud
		I dispute it => other`)
}

func TestTrailing(t *testing.T) {
	check(t, func(u Utterance) string { return fmt.Sprint(u.Trailing()) }, `
		my name is => true
		I can pay fifty and => true
		it's, um... => true
		yes it is => false
		what is it for => false
		I think so => false
		Ana Lee => false`)
}

func TestWords(t *testing.T) {
	check(t, func(u Utterance) string { return strings.Join(u.Words(), " ") }, `
		Won’t u cut me OFF?! => will not you cut me off
		twenty-five Café => twenty five cafe`)
}

// A slip in the data, such as a stray bar, would leave a phrase that can never match.
func TestPhrasesAreWellFormed(t *testing.T) {
	v := lexicon()
	for word := range v.known {
		if word == "" || strings.ContainsAny(word, "?*+@'") {
			t.Errorf("a phrase holds the word %q", word)
		}
		if v.spellings[word] != nil && v.spoken[word] {
			t.Errorf("a phrase holds %q, which the tokenizer rewrites as %q", word, v.spellings[word])
		}
		if v.loose[word] != nil {
			t.Errorf("%q is a word of the data, so it is never read as %q", word, v.loose[word])
		}
	}
	for _, rule := range intentRules {
		if set := phrases(string(rule.intent)); set == nil || !set.deniable || len(set.byFirst) == 0 {
			t.Errorf("%s has no [intent] section", rule.intent)
		}
	}
}
