package e2e

import (
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/sandbox/browsertest"
)

func TestPageOnAPhone(t *testing.T) {
	b := browsertest.Open(t)
	b.Resize(360, 740, "light")
	shows := func(name, selector, text string) {
		t.Helper()
		b.WaitText(selector, text)
		if !browsertest.Eval[bool](b, "document.documentElement.scrollWidth <= innerWidth && document.styleSheets.length == 1") {
			t.Errorf("the %s page is too wide, or has lost its style", name)
		}
		b.Screenshot(name)
	}
	local := func(s *site, address string) string {
		return strings.Replace(address, publicURL, "http://"+*s.addr.Load(), 1)
	}
	payWith := func(number string) {
		b.Type("#card_number", number)
		b.Type("#expiry", "12/2099")
		b.Type("#cvv", "123")
		b.Click("button")
	}

	s := serving(t)
	b.Visit(local(s, s.linkByText("200")))
	shows("card", "button", "Confirm and pay $200.00")
	b.Type("#cardholder_name", "Maria Garcia")
	payWith("4532 0151 1283 0367")
	shows("wrong-number", ".fault", "Check the card number")
	payWith("4532 0151 1283 0366")
	shows("paid", "h1.paid", "Payment received")

	api, env := withStripe(t)
	s = serving(t, env...)
	b.Resize(360, 740, "dark")
	retired := s.linkByText("300")
	s.text(mariaPhone, "make it 200", "yes")
	link := s.nextText(mariaPhone).Link()
	b.Visit(local(s, retired))
	shows("retired", "h1", "no longer in use")
	b.Visit(local(s, link))
	shows("stripe", "form", "Stripe's secure page")
	b.Click("button")
	b.Wait(`document.getElementById("pay")`)
	api.Pay("cs_test_1") // the browser cannot follow the way back to the public address
	b.Visit(local(s, api.Sessions()[0].SuccessURL))
	shows("stripe-paid", "code", "pi_test_1")
}
