// Package signature checks X-Twilio-Signature. twilio-go's validator covers
// only the first value of a repeated field, and gets the port of wss wrong.
package signature

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// Header is the request header that carries the signature.
const Header = "X-Twilio-Signature"

// Sign returns Twilio's signature for a request to address with a form body.
func Sign(token, address string, form url.Values) string {
	mac := hmac.New(sha1.New, []byte(token))
	_, _ = io.WriteString(mac, address)
	for _, name := range slices.Sorted(maps.Keys(form)) {
		for _, value := range slices.Compact(slices.Sorted(slices.Values(form[name]))) {
			_, _ = io.WriteString(mac, name+value)
		}
	}
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// Checker checks requests made to addresses under one base.
type Checker struct {
	token string
	bases [2]string
}

// NewChecker returns a Checker for base, which has no final slash. Twilio
// signs some requests with the port and some without, so both are accepted.
func NewChecker(token string, base url.URL) Checker {
	port := base.Port()
	bare := base
	bare.Host = strings.TrimSuffix(base.Host, ":"+port)
	switch {
	case port != "":
	case base.Scheme == "https" || base.Scheme == "wss":
		base.Host += ":443"
	default:
		base.Host += ":80"
	}
	return Checker{token: token, bases: [2]string{bare.String(), base.String()}}
}

// Valid reports whether signature covers the path and query in uri, and form.
func (c Checker) Valid(signature, uri string, form url.Values) bool {
	return slices.ContainsFunc(c.bases[:], func(base string) bool {
		return hmac.Equal([]byte(signature), []byte(Sign(c.token, base+uri, form)))
	})
}
