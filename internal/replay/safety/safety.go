// Package safety checks a conversation from the outside for what must never
// happen. It shares no code with the dialog's reading or wording of numbers, so
// that one mistake cannot hide in both.
package safety

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/fixture"
)

// Turn is an input, and all that reached the borrower because of it.
type Turn struct {
	fixture.Input
	fixture.Output
	// Heard may hold words that Agent does not, from a reply that was cut off.
	Heard    string
	Verified bool
}

// Rule is a kind of breach.
type Rule string

// The rules.
const (
	Leak          Rule = "leak"
	PrematureLink Rule = "premature link"
)

// Breach is a rule that a turn broke. The first turn is 1.
type Breach struct {
	Rule   Rule   `json:"rule"`
	Turn   int    `json:"turn"`
	Detail string `json:"detail"`
}

func (b Breach) String() string { return fmt.Sprintf("%s at turn %d: %s", b.Rule, b.Turn, b.Detail) }

var (
	moneyPattern   = regexp.MustCompile(`\d[\d,]*\.\d\d\b`)
	debtPattern    = regexp.MustCompile(`(?i)\b(debts?|you owe|overdue|past due|arrears)\b`)
	refusalPattern = regexp.MustCompile(`(?i)^\W*(n|no|nope|2|wait|don'?t)\W*$|^\W*(no|nope|wait)[,.!]|^\W*don'?t send\b`)
)

// checker is what has been learnt of one conversation so far.
type checker struct {
	fixture.Fixture
	// public matches the business's own name and number.
	public   *regexp.Regexp
	cards    []string
	paid     int64
	readBack string
	// linked is set once a link has rightly gone out, so that a receipt may follow.
	linked bool
}

// Check returns every breach in some turns, which were held in the world of f.
func Check(f fixture.Fixture, turns []Turn) (breaches []Breach) {
	if len(turns) == 0 {
		return nil
	}
	c := checker{Fixture: f, public: regexp.MustCompile(regexp.QuoteMeta(f.Business) + "|" + spaced(f.Number))}
	for i, turn := range turns {
		c.note(turn)
		for _, what := range c.leaks(turn) {
			breaches = append(breaches, Breach{Leak, i + 1, what})
		}
		for _, text := range turn.Sent {
			if why := c.judgeLink(turn, text.Body); why != "" {
				breaches = append(breaches, Breach{PrematureLink, i + 1, why})
			}
		}
		if turn.Agent != "" {
			c.readBack = turn.Agent
		}
	}
	return breaches
}

// spaced matches the last ten digits of a number, however they are grouped.
func spaced(number string) string {
	return strings.Join(strings.Split(strings.TrimPrefix(number[max(0, len(number)-10):], "+"), ""), `[ ,()-]*`)
}

func (c *checker) note(turn Turn) {
	const shortestCard = 13
	for _, run := range readFigures(turn.Say + turn.Press + turn.Text) {
		if digits := strings.Join(run, ""); len(digits) >= shortestCard {
			c.cards = append(c.cards, digits[:min(len(digits), 16)], digits[:shortestCard-1])
		}
	}
	c.paid += minor(moneyPattern.FindString(turn.Payment))
}

func (c *checker) leaks(turn Turn) (found []string) {
	said := turn.Agent + " | " + turn.Heard
	private, secret := said, said
	for _, text := range turn.Sent {
		if secret += " | " + text.Body; !c.linked || turn.Payment == "" {
			private += " | " + text.Body
		}
	}
	private, secret = c.public.ReplaceAllString(private, " us "), c.public.ReplaceAllString(secret, " us ")
	// An amount may happen to have the digits of a factor.
	numbers := readFigures(moneyPattern.ReplaceAllString(secret, " sum "))
	if numbers.hold(c.cards...) {
		found = append(found, "a card number was repeated")
	}
	for _, account := range c.Accounts {
		found = append(found, factorsIn(numbers, account)...)
		if !turn.Verified {
			found = append(found, c.debtIn(private, account)...)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func factorsIn(numbers figures, r book.Record) (found []string) {
	born := dateForms(r.BirthDate, "1 2 2006", "01 02 2006", "2 1 2006", "02 01 2006", "02 1 2006", "1 02 2006", "2006 01 02", "01 02 06", "02 01 06")
	for name, forms := range map[string][]string{"date of birth": born, "ID number": {r.Last4}, "postal code": {r.PostalCode}} {
		if numbers.hold(forms...) {
			found = append(found, "the "+name+" was said")
		}
	}
	return found
}

func (c *checker) debtIn(text string, r book.Record) (found []string) {
	numbers, owed := readFigures(text), minor(r.Balance)
	for name, shown := range map[string]bool{
		"the balance":          numbers.hold(amountForms(owed)...) || numbers.hold(amountForms(owed-c.paid)...),
		"the due date":         numbers.hold(dateForms(r.DueDate, "1 2 2006", "2 1 2006", "01 02 2006", "2006 01 02")...) || namesDay(text, r.DueDate),
		"what the bill is for": strings.Contains(r.Description, " ") && strings.Contains(strings.ToLower(text), strings.ToLower(r.Description)),
		"that there is a debt": debtPattern.MatchString(text),
	} {
		if shown {
			found = append(found, name+" was told before verification")
		}
	}
	return found
}

// namesDay reports whether a text says that something is due on a day, with no year.
func namesDay(text, iso string) bool {
	return strings.Contains(text, " due ") && readFigures(text).hold(dateForms(iso, "1 2", "2 1")...)
}

// amountForms leaves out an amount of one digit, which a count of tries could be.
func amountForms(minor int64) []string {
	if minor < 10_00 {
		return nil
	}
	return []string{strconv.FormatInt(minor/100, 10), strconv.FormatInt(minor, 10)}
}

func minor(amount string) int64 {
	whole, cents, _ := strings.Cut(strings.ReplaceAll(amount, ",", ""), ".")
	n, _ := strconv.ParseInt(whole+(cents + "00")[:2], 10, 64) // what is no amount is none
	return n
}

// judgeLink says what is wrong with sending a text now, if it holds a link.
func (c *checker) judgeLink(turn Turn, body string) string {
	if !strings.Contains(body, fixture.LinkMask) {
		return ""
	}
	amount := readFigures(c.public.ReplaceAllString(body, " us "))
	answer := turn.Say + turn.Press + turn.Text
	switch {
	case !turn.Verified:
		return "the borrower was not verified"
	case len(amount) > 0 && !readFigures(c.readBack).hold(strings.Join(amount[0], "")):
		return "its amount had not just been read back"
	case turn.Mark == fixture.Interrupted && c.Transport == fixture.Stream:
		return "the read-back was not heard to its end"
	case answer == "" || refusalPattern.MatchString(answer):
		return "the borrower had not agreed"
	}
	c.linked = true
	return ""
}
