package dialog

import (
	"slices"
	"strings"
	"unicode"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// readIdentity reads account IDs, names and factors. A wrong name or factor
// costs a try, so it takes them only where they are asked for or plainly offered.
func (r reader) readIdentity(c *command, text string) {
	if amount, _ := r.u.Amount(); r.u.DigitCount() > 0 && !amount.Marked || slices.ContainsFunc(r.u.Identifiers(), hasLetter) {
		r.readReferences(c)
	}
	if r.Business && (r.Phase == phaseName || r.Phase == phaseFactor) {
		r.readCompany(c, text)
		return
	}
	r.readFactors(c)

	name, status := r.u.Name()
	offered := r.Phase == phaseName || r.u.Introduces() || c.offersProof() && (r.Claim.Name == "" || r.Phase == phaseFactor)
	switch {
	case offered && status == understand.Found:
		c.Name = name
	case r.Phase != phaseName || status != understand.Unfinished || len(c.Intents) > 0:
	case r.AskedFullName: // some people have only one
		c.Name = name
	default:
		c.Fault = "need_full_name"
	}
}

func (r reader) readReferences(c *command) {
	c.References = slices.DeleteFunc(r.u.Identifiers(), func(id string) bool {
		return slices.Contains(factorLabels, strings.TrimRight(id, "0123456789"))
	})
	if r.Borrower == "" {
		r.readPhone(c)
	}
	// Bare digits are an account ID only while none is known and they are no birth date.
	if _, born := r.birthDate(); r.Borrower != "" || born && !r.u.OnlyDigits() {
		c.References = slices.DeleteFunc(c.References, func(id string) bool { return !hasLetter(id) })
	}
}

// factorLabels come before digits that are no account ID.
var factorLabels = []string{"ZIP", "ZIPCODE", "PIN", "PINCODE", "CODE", "SSN", "DOB", "BORN", "FOUR", "LAST"}

func (r reader) birthDate() (string, bool) {
	date, status := r.u.BirthDate(understand.Locale{DayFirst: r.region.DayFirst}, r.today)
	if r.Borrower == "" { // its region is unknown, so take only a date that reads one way
		other, otherStatus := r.u.BirthDate(understand.Locale{DayFirst: !r.region.DayFirst}, r.today)
		if status == understand.Found && otherStatus == understand.Found && other != date {
			return "", false
		}
	}
	return date.String(), status == understand.Found
}

func (r reader) readFactors(c *command) {
	if r.Borrower == "" && r.u.OnlyDigits() {
		return
	}
	if date, ok := r.birthDate(); ok {
		c.Answers = append(c.Answers, policy.Answer{policy.BirthDate: date})
	} else if _, status := r.u.BirthDate(understand.Locale{DayFirst: r.region.DayFirst}, r.today); status == understand.Impossible && !r.u.OnlyDigits() {
		c.Fault = "impossible_date"
	}
	if amount, _ := r.u.Amount(); amount.Marked || c.Fault != "" || c.Phone != "" {
		return
	}
	for _, length := range []int{4, 5, 6} {
		digits, status := r.u.Digits(length)
		if status != understand.Found {
			continue
		}
		factor := policy.PostalCode
		if length == 4 {
			factor = policy.Last4
		} else if r.Borrower != "" && length != r.region.PostalDigits {
			continue
		}
		if r.u.OnlyDigits() && len(c.Answers) == 1 && r.u.DigitCount() == length {
			c.Answers[0][factor] = digits
		} else {
			c.Answers = append(c.Answers, policy.Answer{factor: digits})
		}
	}
}

// readCompany takes any plain words as a company's name, since those follow no pattern.
func (r reader) readCompany(c *command, text string) {
	if ids := r.u.Identifiers(); len(ids) > 0 && (r.Phase == phaseFactor || hasLetter(ids[0])) {
		c.Answers, c.References = []policy.Answer{{policy.InvoiceNumber: ids[0]}}, nil
	}
	if r.Phase != phaseName {
		return
	}
	name, status := r.u.Name()
	switch {
	case (r.u.Introduces() || len(c.Answers) > 0) && status != understand.Absent:
		c.Name = name
	case len(c.Intents) == 0 && len(c.Answers) == 0 && !c.Yes && !c.No && hasLetter(text) && !strings.Contains(text, "?"):
		c.Name = strings.TrimSpace(text)
	}
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
