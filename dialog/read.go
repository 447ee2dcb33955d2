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
	if r.readCard(&c); c.Card {
		return c
	}
	if in.Kind == Keys && r.readMenuKey(&c, in.Text) {
		c.Stray = 0
		return c
	}
	r.readYesNo(&c)
	c.Question, c.Asks, c.Reason = matchQuestion(e.policy.Questions, u.Words()), u.Asks(), u.DisputeReason()

	if !s.Verified && s.Aside != asideWhen {
		r.readIdentity(&c, in.Text)
	}
	if s.Verified {
		r.readPhone(&c)
		c.References = u.Identifiers()
	}
	r.readChoice(&c)
	r.readTerms(&c)
	if len(c.Answers) > 0 || c.Phone != "" {
		c.Stray = 0
	}
	return c
}

// readingBack reports whether the open question is a read-back.
func (r reader) readingBack() bool { return r.Phase == phaseConfirm && r.Aside == "" }

// intents returns what the words mean at this point, which is not always what they mean alone.
func (r reader) intents() []understand.Intent {
	var intents []understand.Intent
	for _, intent := range r.u.Intents() {
		switch {
		case intent == understand.StopTexts && r.onCall() && !r.mentions("text", "txt", "messag", "sms"):
			intent = understand.StopCalls
		case intent == understand.WrongPerson && r.corrects(intent):
			intent = understand.OtherNumber
		case intent == understand.Dispute && r.corrects(intent), intent == understand.Minor && r.Verified && r.u.OfAnother(intent):
			continue
		}
		intents = append(intents, intent)
	}
	if r.toldBalance() && r.u.Disbelieves() {
		intents = append(intents, understand.Dispute)
	}
	return intents
}

// toldBalance reports whether the balance is the only figure that has been put to the borrower.
func (r reader) toldBalance() bool {
	return r.Verified && r.Phase == phaseAmount && r.Aside == "" && r.Wish == wish{} && len(r.Heard) == 0 && !r.Declined
}

// corrects reports whether words that would be a stop elsewhere only put a read-back right.
func (r reader) corrects(stop understand.Intent) bool {
	return r.readingBack() && r.u.Has(stop) && r.u.OfTerms(stop)
}

func (r reader) readYesNo(c *command) {
	yes, status := r.u.YesNo()
	c.Yes, c.No = status == understand.Found && yes, status == understand.Found && !yes || r.corrects(understand.Dispute)
	if c.Yes && r.readingBack() && !r.u.Confirms() {
		c.Yes, c.Hedged = false, true
	}
}

func (r reader) readChoice(c *command) {
	if choice, status := r.u.Ordinal(); status == understand.Found {
		c.Choice = choice
	}
	if r.Phase != phaseChoose {
		return
	}
	c.Words = r.u.Words()
	everyOne := func(word string) bool {
		return slices.Contains([]string{"both", "all", "everything", "either", "any", "whichever"}, word)
	}
	if c.Choice == 0 && slices.ContainsFunc(c.Words, everyOne) {
		c.Choice = 1
	}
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
