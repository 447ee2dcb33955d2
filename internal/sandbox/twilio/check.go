package twilio

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A check says whether a TwiML attribute or REST parameter may have a value.
type check func(value string) bool

const keypad = "0123456789*#"

func anything(string) bool { return true }

func oneOf(allowed ...string) check {
	return func(value string) bool { return slices.Contains(allowed, value) }
}

func between(low, high int) check {
	return func(value string) bool {
		n, err := strconv.Atoi(value)
		return err == nil && low <= n && n <= high
	}
}

func upTo(characters int) check {
	return func(value string) bool { return utf8.RuneCountInString(value) <= characters }
}

func isBool(value string) bool { return value == "true" || value == "false" }

func isMethod(value string) bool { return value == "GET" || value == "POST" }

func isE164(number string) bool {
	digits, ok := strings.CutPrefix(number, "+")
	if strings.HasPrefix(digits, "1") && len(digits) != 11 {
		return false
	}
	return ok && len(digits) >= 8 && len(digits) <= 15 && digits[0] != '0' && strings.Trim(digits, "0123456789") == ""
}

func isHTTP(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && !strings.Contains(u.Host, "_")
}

func isCallbackURL(value string) bool {
	u, err := url.Parse(value)
	return err == nil && isHTTP(u)
}
