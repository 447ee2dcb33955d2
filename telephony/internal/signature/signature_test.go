package signature

import (
	"net/url"
	"testing"
)

func TestSign(t *testing.T) {
	for _, c := range []struct{ address, body, want string }{
		// Twilio's published example.
		{
			"https://example.com/myapp.php?foo=1&bar=2",
			"CallSid=CA1234567890ABCDE&Caller=%2B14158675310&Digits=1234&From=%2B14158675310&To=%2B18005551212",
			"L/OH5YylLD5NRKLltdqwSvS0BnU=",
		},
		{"https://agent.example.com/sms?x=1", "Body=+Yes+%26+no+&From=%2B12025550123&To=%2B12025550100", "Uokpc+TqsBnz/2APowz95QGPzrw="},
		{"https://agent.example.com/voice", "A=b&A=a&B=1", "2MHaMVy6l9LbNdQJmKVCckCqLV8="},
		{"wss://agent.example.com/stream", "", "6jhU7S8HLGJFBmMT7TA0yCwmYQM="},
	} {
		form, _ := url.ParseQuery(c.body)
		if got := Sign("12345", c.address, form); got != c.want {
			t.Errorf("%s: signature = %s, want %s", c.address, got, c.want)
		}
	}
}

func TestCheckerTriesWithAndWithoutThePort(t *testing.T) {
	for _, c := range []struct {
		base, signed string
		want         bool
	}{
		{"https://a.example", "https://a.example:443", true},
		{"wss://a.example", "wss://a.example:443", true},
		{"http://a.example/p", "http://a.example:80/p", true},
		{"https://a.example:8443", "https://a.example", true},
		{"http://[::1]:8080", "http://[::1]:8080", true},
		{"https://a.example", "https://a.example:8443", false},
		{"https://a.example", "http://a.example", false},
		{"https://a.example/p", "https://a.example", false},
	} {
		base, _ := url.Parse(c.base)
		if got := NewChecker("t", *base).Valid(Sign("t", c.signed+"/x", nil), "/x", nil); got != c.want {
			t.Errorf("%s signed as %s: valid = %v", c.base, c.signed, got)
		}
	}
}
