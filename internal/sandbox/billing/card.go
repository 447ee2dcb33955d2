package billing

import (
	"strings"
	"time"
)

const (
	// TestCard pays any account, with any three-digit code and future expiry.
	TestCard = "4532015112830366"
	// DeclinedCard is well formed and always gets the error code card_declined.
	DeclinedCard = "4000000000000002"

	amexTestCard = "378282246310005"
)

type card struct {
	Holder      string `json:"cardholder_name"`
	Number      string `json:"card_number"`
	CVV         string `json:"cvv"`
	ExpiryMonth int    `json:"expiry_month"`
	ExpiryYear  int    `json:"expiry_year"`
}

// refusal returns the API's error code for the card, or "" if it pays.
func (c card) refusal(now time.Time) string {
	cvvLength := 3
	switch c.Number {
	case TestCard, DeclinedCard, "4242424242424242", "4111111111111111", "5555555555554444":
	case amexTestCard:
		cvvLength = 4
	default:
		return "invalid_card"
	}
	switch {
	case len(c.CVV) != cvvLength || strings.Trim(c.CVV, "0123456789") != "":
		return "invalid_cvv"
	case !c.validOn(now):
		return "invalid_expiry"
	case c.Number == DeclinedCard:
		return "card_declined"
	}
	return ""
}

// validOn reports whether the card lasts to now; it expires as its month ends.
func (c card) validOn(now time.Time) bool {
	if c.ExpiryMonth < 1 || c.ExpiryMonth > 12 || c.ExpiryYear > 9999 {
		return false
	}
	return now.Before(time.Date(c.ExpiryYear, time.Month(c.ExpiryMonth)+1, 1, 0, 0, 0, 0, now.Location()))
}
