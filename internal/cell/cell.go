// Package cell reads amounts, dates and other values as people and
// spreadsheets write them. No error repeats a value, since any cell may hold
// a birth date or ID digits.
package cell

import (
	"errors"
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/settleline/settleline/policy"
)

// Key returns text's letters and digits in lower case, for comparing labels.
func Key(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// Blank reports whether a cell is empty or only says that it is.
func Blank(text string) bool {
	if len(text) > len("0000-00-00") {
		return false
	}
	switch strings.ToLower(text) {
	case "", "-", "--", "–", "—", "n/a", "na", "#n/a", "null", "nan", "nat", "none", "nil", "unknown", `\n`, "0000-00-00":
		return true
	}
	return false
}

// YesNo reads a yes or a no.
func YesNo(text string) (bool, error) {
	switch strings.TrimSuffix(strings.ToLower(text), ".0") {
	case "yes", "y", "true", "t", "1", "x", "✓", "✔", "on", "opted in", "opt-in":
		return true, nil
	case "no", "n", "false", "f", "0", "off", "opted out", "opt-out":
		return false, nil
	}
	return false, errors.New("must be yes, no or empty")
}

var (
	scientific    = regexp.MustCompile(`^\d[.,]\d+[eE]\+?\d+$|^\d[eE]\+\d+$`)
	spreadsheet   = regexp.MustCompile(`^#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|#+)$`)
	errScientific = errors.New("is in scientific notation, so a spreadsheet has lost its digits; format the column as text and export it again")
)

// Identifier reads an account ID, an invoice number or a reference.
func Identifier(text string) (string, error) {
	switch {
	case scientific.MatchString(text):
		return "", errScientific
	case policy.Reference(text) == "":
		return "", errors.New("has no letters or digits")
	}
	return Text(text)
}

// Text reads a name or a description.
func Text(text string) (string, error) {
	switch {
	case spreadsheet.MatchString(text):
		return "", errors.New("is a spreadsheet's error value; mend the formula behind it")
	case strings.ContainsRune(text, unicode.ReplacementChar):
		return "", errors.New("has a character that was lost to a wrong encoding; export it again as UTF-8, or check --encoding")
	}
	return text, nil
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// whole undoes a program's writing of digits as a decimal number.
func whole(text string) string {
	if at := strings.LastIndexAny(text, ".,"); at > 0 && isDigits(strings.TrimPrefix(text[:at], "+")) && slices.Contains([]string{"0", "00"}, text[at+1:]) {
		return text[:at]
	}
	return text
}

func padded(digits string, width int) string { return strings.Repeat("0", width-len(digits)) + digits }

// Last4 reads the last four digits of an ID, masked or not, and restores leading zeros.
func Last4(text string) (string, error) {
	digits := strings.TrimLeft(whole(text), "xX*•- ")
	if !isDigits(digits) || len(digits) > 4 {
		return "", errors.New("must be the last four digits only")
	}
	return padded(digits, 4), nil
}

// ZIP reads a US ZIP or ZIP+4 code as five digits, and restores leading zeros.
func ZIP(text string) (string, error) {
	zip, plus4, split := strings.Cut(strings.Replace(strings.ReplaceAll(whole(text), " - ", "-"), " ", "-", 1), "-")
	if !split && len(zip) >= 7 && len(zip) <= 9 {
		zip, plus4 = zip[:len(zip)-4], zip[len(zip)-4:]
	}
	if !isDigits(zip+plus4) || len(zip) < 3 || len(zip) > 5 || plus4 != "" && len(plus4) != 4 {
		return "", errors.New("is not a US ZIP code such as 02139; leave it empty for an address abroad")
	}
	return padded(zip, 5), nil
}

// Pincode reads an Indian postal code.
func Pincode(text string) (string, error) {
	digits := Key(whole(text))
	if !isDigits(digits) || len(digits) != 6 {
		return "", errors.New("is not a six-digit pincode")
	}
	return digits, nil
}

// Phones reads one or more numbers as E.164. Those with no country code are in the given country.
func Phones(text, country string) ([]string, error) {
	if scientific.MatchString(text) {
		return nil, errScientific
	}
	var phones []string
	for _, part := range strings.FieldsFunc(whole(text), func(r rune) bool { return strings.ContainsRune(";,/|", r) }) {
		phone, ok := parsePhone(part, country)
		if !ok {
			phones = nil
			break
		}
		phones = append(phones, phone)
	}
	if phones != nil {
		return phones, nil
	}
	if phone, ok := parsePhone(text, country); ok { // as in 415/555-0100
		return []string{phone}, nil
	}
	return nil, errors.New("is not a whole phone number; give its area code and, outside " + country + ", its + and country code")
}

// plainUS matches the usual spellings of a US number, which the full parser is slow over.
var plainUS = regexp.MustCompile(`^(?:\+?1[ .-]?)?\(?([2-9]\d\d)\)?[ .-]?([2-9]\d\d)[ .-]?(\d{4})$`)

func parsePhone(text, country string) (string, bool) {
	if parts := plainUS.FindStringSubmatch(text); parts != nil && country == "US" {
		return "+1" + parts[1] + parts[2] + parts[3], true
	}
	if abroad, ok := strings.CutPrefix(strings.TrimSpace(text), "00"); ok {
		text = "+" + abroad
	}
	return policy.ParsePhone(text, country)
}

var errNotEmail = errors.New("is not an email address such as pat@example.com")

// Emails reads one or more addresses, in lower case.
func Emails(text string) ([]string, error) {
	list, err := mail.ParseAddressList(strings.Trim(strings.ReplaceAll(strings.TrimPrefix(text, "mailto:"), ";", ","), ", "))
	if err != nil || len(list) == 0 {
		return nil, errNotEmail
	}
	emails := make([]string, len(list))
	for i, a := range list {
		if _, domain, _ := strings.Cut(a.Address, "@"); !strings.Contains(domain, ".") || strings.ContainsFunc(a.Address, unicode.IsSpace) {
			return nil, errNotEmail
		}
		emails[i] = strings.ToLower(a.Address)
	}
	return emails, nil
}
