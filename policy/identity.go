package policy

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Identity limits verification.
type Identity struct {
	Tries      int           `yaml:"tries"`
	Lockout    time.Duration `yaml:"lockout"`
	Guesses    int           `yaml:"guesses"`
	TextLapse  time.Duration `yaml:"text_lapse"`
	ThreadLife time.Duration `yaml:"thread_life"`
	TextNames  NameRule      `yaml:"text_names"`
	VoiceNames NameRule      `yaml:"voice_names"`
}

// Factor is a kind of fact that, with the full name, proves who someone is.
type Factor string

// The factors. A birth date is held as YYYY-MM-DD. Only businesses use an invoice number.
const (
	BirthDate     Factor = "dob"
	Last4         Factor = "last4"
	PostalCode    Factor = "postal_code"
	InvoiceNumber Factor = "invoice_number"
)

// Reference returns an account ID or an invoice number as it is compared: its
// letters and digits alone, in upper case.
func Reference(id string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, id)
}

// Answer is one reply to a question of identity, in each way it can be read:
// 51490 is a ZIP code and a birth date.
type Answer map[Factor]string

// Claim is what someone has offered as proof.
type Claim struct {
	Name    string   `json:"name,omitempty"`
	Answers []Answer `json:"answers,omitempty"`
	// Keyed reports that every answer came from a phone's keypad.
	Keyed bool `json:"keyed,omitempty"`
}

// Whole reports whether there is enough to judge: a name and one answer, or
// two keyed answers in place of a name that will not transcribe.
func (c Claim) Whole() bool {
	return c.Name != "" && len(c.Answers) > 0 || c.Keyed && len(c.Answers) > 1
}

// Proves reports whether the claim fits a person on file. Every answer must be
// right, so that offering several is no way to guess more at once.
func (c Claim) Proves(rule NameRule, name string, onFile map[Factor][]string) bool {
	proved := map[Factor]bool{}
	for _, answer := range c.Answers {
		factor, ok := answer.match(onFile)
		if !ok {
			return false
		}
		proved[factor] = true
	}
	return c.Keyed && len(proved) > 1 || len(proved) > 0 && c.Name != "" && rule.Accepts(name, c.Name)
}

func (a Answer) match(onFile map[Factor][]string) (Factor, bool) {
	for _, factor := range []Factor{BirthDate, Last4, PostalCode, InvoiceNumber} {
		for _, known := range onFile[factor] {
			if known != "" && subtle.ConstantTimeCompare([]byte(known), []byte(a[factor])) == 1 {
				return factor, true
			}
		}
	}
	return "", false
}

// TriesLeft returns how many verifications may still fail, given the times of
// those that failed since the last success, oldest first. The last try starts
// a lock-out, after which the count begins again.
func (i Identity) TriesLeft(failures []time.Time, now time.Time) int {
	if len(failures) == 0 || now.Sub(failures[len(failures)-1]) >= i.Lockout {
		return i.Tries
	}
	run := 1
	for at := len(failures) - 1; at > 0 && failures[at].Sub(failures[at-1]) < i.Lockout; at-- {
		run++
	}
	return max(0, i.Tries-run)
}

func (i Identity) check() error {
	rules := []NameRule{ExactName, PlainName, SoundAlikeName}
	return errors.Join(
		require(i.Tries > 0 && i.Guesses > 0, "identity.tries and identity.guesses must be above 0"),
		require(i.Lockout > 0 && i.TextLapse > 0 && i.ThreadLife > 0, "identity's durations must be above 0"),
		require(slices.Contains(rules, i.TextNames) && slices.Contains(rules, i.VoiceNames),
			"identity.text_names and voice_names must be exact, plain or sound-alike"),
	)
}

func (r Region) check() error {
	for _, factor := range r.Factors {
		if factor != BirthDate && factor != Last4 && factor != PostalCode {
			return fmt.Errorf("factor %q is not one of dob, last4 and postal_code", factor)
		}
	}
	return errors.Join(
		require(len(r.Factors) > 0, "a region needs at least one factor"),
		require(r.PostalDigits > 4, "a region's postal_digits must be above 4"),
		require(r.Helpline != "", "a region needs a helpline"),
	)
}
