package dialog

import (
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// reader turns an utterance into a command, in the light of the open question.
type reader struct {
	state
	u      understand.Utterance
	region policy.Region
	// country is where a number with no country code is taken to be.
	country string
	today   time.Time
}

func (e *Engine) reader(s state, u understand.Utterance, now time.Time) reader {
	return reader{state: s, u: u, region: e.policy.Region(s.Currency), country: e.policy.Home, today: e.today(s, now)}
}

func (e *Engine) read(s state, in Input, u understand.Utterance, now time.Time) command {
	c := command{Kind: in.Kind, Interrupted: in.Interrupted, Attachment: in.Attachments > 0}
	if in.Kind != Words && in.Kind != Keys {
		return c
	}
	r := e.reader(s, u, now)
	c.Intents = r.intents()
	if c.Card = r.offersCard(); c.Card {
		c.Stray = u.DigitCount()
		return c
	}
	if in.Kind == Keys && r.readMenuKey(&c, in.Text) {
		return c
	}
	yes, status := u.YesNo()
	c.Yes, c.No = status == understand.Found && yes, status == understand.Found && !yes
	c.Question, c.Reason = matchQuestion(e.policy.Questions, u.Words()), u.DisputeReason()

	if !s.Verified && s.Aside != asideWhen {
		r.readIdentity(&c, in.Text)
	}
	if s.Verified {
		r.readPhone(&c)
		c.References = u.Identifiers()
	}
	if choice, status := u.Ordinal(); status == understand.Found {
		c.Choice = choice
	}
	if s.Phase == phaseChoose {
		c.Words = u.Words()
	}
	r.readTerms(&c)
	if u.OnlyDigits() && (s.Verified || len(c.Answers) == 0) && c.Phone == "" {
		c.Stray = u.DigitCount()
	}
	return c
}

// intents takes a caller's bare "stop" to be about calls.
func (r reader) intents() []understand.Intent {
	intents := slices.Clone(r.u.Intents())
	if at := slices.Index(intents, understand.StopTexts); at >= 0 && r.onCall() && !r.mentions("text", "txt", "messag", "sms") {
		intents[at] = understand.StopCalls
	}
	return intents
}

// mentions reports whether any word starts with one of the stems.
func (r reader) mentions(stems ...string) bool {
	return slices.ContainsFunc(r.u.Words(), func(word string) bool {
		return slices.ContainsFunc(stems, func(stem string) bool { return strings.HasPrefix(word, stem) })
	})
}

// readMenuKey reads 0 as a request for a person, and 1 and 2 as yes and no where those are asked.
func (r reader) readMenuKey(c *command, keys string) bool {
	asksYesNo := r.Aside != "" || slices.Contains([]phase{phaseReach, phaseAmount, phaseConfirm, phaseDone}, r.Phase)
	switch {
	case keys == "0":
		c.Intents = []understand.Intent{understand.Human}
	case keys == "1" && asksYesNo:
		c.Yes = true
	case keys == "2" && asksYesNo:
		c.No = true
	default:
		return false
	}
	return true
}

func (r reader) readPhone(c *command) {
	for _, length := range []int{10, 11, 12} {
		digits, status := r.u.Digits(length)
		if status != understand.Found {
			continue
		}
		if length > 10 && digits[0] != '0' {
			digits = "+" + digits
		}
		c.Phone, _ = policy.ParsePhone(digits, r.country)
		return
	}
	c.PhoneOnFile = r.Phase == phaseDestination && r.mentions("file")
}

// readTerms reads amounts and dates. A bare number is money only where money is being discussed.
func (r reader) readTerms(c *command) {
	discussed := r.Verified && r.Aside != asideWhen && c.Phone == "" &&
		slices.Contains([]phase{phaseAmount, phaseDay, phaseConfirm, phaseDone, phaseClosed}, r.Phase)
	amount, status := r.u.Amount()
	if digits, _ := r.u.Digits(4); r.u.OnlyDigits() && !amount.Marked && (strings.HasPrefix(digits, "0") || r.u.DigitCount() >= twoGroups) {
		status = understand.Absent // nobody writes money as 0151 or 4532 0151
	}
	if meant := amount.Marked || amount.Share.Den > 0 || discussed; meant && status == understand.Impossible {
		c.Fault = "refused_not_positive"
	} else if meant && (status == understand.Found || status == understand.Ambiguous) {
		c.Amount = &amount
	}

	if count, cycle, status := r.u.Instalments(); status == understand.Found {
		days := map[understand.Cycle]int{understand.Weekly: 7, understand.Fortnightly: 14, understand.Monthly: 30}
		c.Plan = policy.PlanWish{Count: count, CycleDays: days[cycle]}
	}

	timing := r.Aside == asideWhen || c.has(understand.Callback)
	if !discussed && !timing && !c.wishesToPay() && !c.has(understand.PayDay) || len(c.Answers) > 0 || c.has(understand.DueDate) {
		return
	}
	switch day, status := r.u.Date(understand.Locale{DayFirst: r.region.DayFirst}, r.today); status {
	case understand.Found:
		c.Day = day.At(r.today.Location())
		if c.Amount != nil && r.mentions("today", "now") && r.mentions("rest", "remain") {
			c.Day = r.today // "200 today and the rest on Friday" is first of all a payment
		} else if c.Day.Before(r.today) {
			c.Day, c.Fault = time.Time{}, "past_date"
		}
	case understand.Impossible:
		c.Fault = "impossible_date"
	}
	if hour, status := r.u.TimeOfDay(); timing && status == understand.Found {
		c.Hour = hour
	}
}

// The digits in the shortest card number, and in two of its groups.
const shortestCard, twoGroups = 13, 8

// offersCard spots a card number, whole or in parts. Only a count of the
// earlier parts is kept, so a part is known by its shape.
func (r reader) offersCard() bool {
	if r.u.OffersCard() {
		return true
	}
	digits, status := r.u.Digits(0)
	if status != understand.Found || !r.u.OnlyDigits() || r.fitsQuestion(digits) {
		return false
	}
	return r.CardSeen || r.Stray+len(digits) >= shortestCard || r.Stray >= twoGroups && len(digits) == 4
}

// fitsQuestion reports whether bare digits are likelier an answer than a group from a card.
func (r reader) fitsQuestion(digits string) bool {
	switch {
	case len(digits) <= 2 || len(digits) == 10:
		return true
	case r.Verified:
		amount, _ := r.u.Amount()
		return amount.Marked || amount.Minor%100 != 0 || digits[0] != '0' && strings.HasSuffix(digits, "0")
	case r.Phase == phaseAccount:
		return !r.CardSeen
	}
	_, date := r.u.BirthDate(understand.Locale{DayFirst: r.region.DayFirst}, r.today)
	return len(digits) == r.region.PostalDigits || len(digits) == 4 && !r.CardSeen && r.Stray == 0 || len(digits) > 4 && date == understand.Found
}

func matchQuestion(questions []policy.Question, words []string) *policy.Question {
	for i, question := range questions {
		for _, phrase := range question.Ask {
			wanted := understand.Parse(phrase).Words()
			missing := func(word string) bool { return !slices.Contains(words, word) }
			if len(wanted) > 0 && !slices.ContainsFunc(wanted, missing) {
				return &questions[i]
			}
		}
	}
	return nil
}
