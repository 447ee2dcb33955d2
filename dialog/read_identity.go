package dialog

import (
	"slices"
	"strings"
	"unicode"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// readIdentity reads account IDs, names and factors. A wrong one costs a guess
// or a try, so it takes them only where they are asked for or plainly offered.
func (r reader) readIdentity(c *command, text string) {
	if r.Borrower == "" {
		r.readPhone(c)
		c.Company, c.Bare = r.u.Company(), r.u.OnlyDigits()
	}
	if r.u.OffersID() {
		r.readReferences(c)
	}
	if r.Business && (r.Phase == phaseName || r.Phase == phaseFactor) {
		r.readCompany(c, text)
		return
	}
	r.readFactors(c)
	r.readName(c)
}

func (r reader) readName(c *command) {
	name, status := r.u.Name()
	offered := r.Phase == phaseName || r.u.Introduces() || c.offersProof() && (r.Claim.Name == "" || r.Phase == phaseFactor)
	switch {
	case offered && status == understand.Found:
		c.Name = name
	case r.Phase != phaseName || status != understand.Unfinished || len(c.Intents) > 0:
	case strings.EqualFold(name, r.Part.Name): // some people have only one
		c.Name = name
	case r.Part.Name != "":
		c.Name = r.Part.Name + ", " + name // the comma lets either be the surname
	default:
		c.Part.Name, c.Fault = name, "need_full_name"
	}
}

func (r reader) readReferences(c *command) {
	name, status := r.u.Name()
	_, born := r.birthDate(r.u)
	c.References = slices.DeleteFunc(r.u.Identifiers(), func(id string) bool {
		letters := strings.TrimRight(id, "0123456789")
		if letters == "" { // bare digits are an account ID only while none is known and they are no birth date
			return r.Borrower != "" || born == understand.Found && !r.u.OnlyDigits()
		}
		surname := status == understand.Found && strings.HasSuffix(strings.ToUpper(name), " "+letters)
		state := r.Phase == phaseFactor && len(letters) == 2 && len(id) == 2+r.region.PostalDigits // "CA 94117"
		return surname || state || slices.Contains(factorLabels, letters)
	})
}

// factorLabels come before digits that are no account ID.
var factorLabels = []string{"ZIP", "ZIPCODE", "PIN", "PINCODE", "CODE", "SSN", "DOB", "BORN", "FOUR", "LAST"}

// birthDayFirst holds a birth date's other reading until the borrower's region is known. See localise.
const birthDayFirst policy.Factor = "dob_day_first"

func (r reader) birthDate(u understand.Utterance) (policy.Answer, understand.Status) {
	date, status := u.BirthDate(understand.Locale{DayFirst: r.region.DayFirst && r.Borrower != ""}, r.today)
	answer := policy.Answer{policy.BirthDate: date.String()}
	if other, found := u.BirthDate(understand.Locale{DayFirst: true}, r.today); r.Borrower == "" && found == understand.Found {
		answer[birthDayFirst] = other.String()
	}
	return answer, status
}

// runTogetherDate is for calls only, since nobody types a date that way.
func (r reader) runTogetherDate() (understand.Date, bool) {
	date, ok := r.u.RunTogetherBirthDate(understand.Locale{DayFirst: r.region.DayFirst}, r.today)
	return date, ok && r.onCall() && slices.Contains(r.Factors, policy.BirthDate)
}

func (r reader) readFactors(c *command) {
	// Bare digits are an account ID if one was asked for, and four of them are likelier the end of one.
	if c.Bare && (r.Phase == phaseAccount || r.u.DigitCount() <= 4) || c.Phone != "" {
		return
	}
	if piece := r.u.BirthDatePart(); r.Part.Date != "" && piece != "" {
		if joined, status := r.birthDate(understand.Parse(r.Part.Date + " " + piece)); status == understand.Found {
			c.Answers = []policy.Answer{joined}
			return
		}
	}
	born, status := r.birthDate(r.u)
	if status == understand.Found {
		c.Answers = []policy.Answer{born}
	} else if date, ok := r.runTogetherDate(); ok && c.Kind != Keys {
		c.Answers = []policy.Answer{{policy.BirthDate: date.String()}}
	}
	r.readCodes(c)
	switch {
	case len(c.Answers) > 0 || c.wishesToPay() || !r.u.SpeaksOfBirthDate():
	case status == understand.Impossible:
		c.Fault = "impossible_date"
	case status == understand.Unfinished && slices.Contains(r.Factors, policy.BirthDate):
		c.Part.Date = r.u.BirthDatePart()
	}
}

func (r reader) readCodes(c *command) {
	for length := 4; length <= max(6, r.region.PostalDigits); length++ {
		factor := policy.PostalCode
		if length == 4 {
			factor = policy.Last4
		}
		switch digits, ok := r.u.Code(length); {
		case !ok || factor == policy.PostalCode && r.Borrower != "" && length != r.region.PostalDigits:
		case len(c.Answers) == 1 && r.u.DigitCount() == length: // the same digits also make a date
			c.Answers[0][factor] = digits
		default:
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
	case r.u.Company() != "":
		c.Name = r.u.Company()
	case (r.u.Introduces() || len(c.Answers) > 0) && status != understand.Absent:
		c.Name = name
	case len(c.Intents) == 0 && len(c.Answers) == 0 && !c.Yes && !c.No && hasLetter(text) && !strings.Contains(text, "?"):
		c.Name = strings.TrimSpace(text)
	}
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
