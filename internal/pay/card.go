package pay

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/settleline/settleline/internal/collect/payments"
)

// A phone's number pad has no slash, so the month and year may be run together.
var expiryPattern = regexp.MustCompile(`^(0?[1-9]|1[0-2])[/.\-]?(?:20)?(\d\d)$`)

// readCard returns the card in a form, and the fields that are wrong.
func readCard(form url.Values, now time.Time) (payments.Card, map[string]bool) {
	compact := func(field string) string { return strings.Join(strings.Fields(form.Get(field)), "") }
	card := payments.Card{
		Holder: strings.TrimSpace(form.Get("cardholder_name")),
		Number: strings.ReplaceAll(compact("card_number"), "-", ""),
		CVV:    compact("cvv"),
	}
	if match := expiryPattern.FindStringSubmatch(compact("expiry")); match != nil {
		card.ExpiryMonth, _ = strconv.Atoi(match[1])
		card.ExpiryYear, _ = strconv.Atoi("20" + match[2])
	}
	cvvLength := 3
	if strings.HasPrefix(card.Number, "34") || strings.HasPrefix(card.Number, "37") { // American Express
		cvvLength = 4
	}
	faults := map[string]bool{}
	for field, ok := range map[string]bool{
		"cardholder_name": card.Holder != "" && len(card.Holder) <= 200,
		"card_number":     len(card.Number) >= 13 && len(card.Number) <= 19 && passesLuhn(card.Number),
		"expiry":          now.Before(time.Date(card.ExpiryYear, time.Month(card.ExpiryMonth)+1, 1, 0, 0, 0, 0, time.UTC)),
		"cvv":             len(card.CVV) == cvvLength && onlyDigits(card.CVV),
	} {
		if !ok {
			faults[field] = true
		}
	}
	return card, faults
}

// holderToKeep returns the name to put back in the form, unless a number was typed there by mistake.
func holderToKeep(card payments.Card) string {
	if strings.ContainsFunc(card.Holder, unicode.IsDigit) {
		return ""
	}
	return card.Holder
}

func onlyDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

func passesLuhn(number string) bool {
	sum := 0
	for i := range len(number) {
		digit := int(number[len(number)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit*2/10
		}
		sum += digit
	}
	return onlyDigits(number) && sum%10 == 0
}
