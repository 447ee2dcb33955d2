package e2e

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/settleline/settleline/internal/store/storetest"
)

func TestFiftyPressesOfPayChargeOnce(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		s := newSite(t, database).start()
		link := s.linkByText("200")
		var presses sync.WaitGroup
		for range 50 {
			presses.Go(func() {
				response, err := s.web.PostForm(link, cardForm(testCard))
				if err != nil || response.StatusCode != http.StatusOK {
					t.Errorf("got %v, %v", response, err)
					return
				}
				response.Body.Close()
			})
		}
		presses.Wait()
		s.contains(s.nextText(mariaPhone).Body, "txn_")
		if got := s.maria().Balance; got != 105075 || len(s.twilio.Requests()) != 2 {
			t.Errorf("the balance is %d after %d texts", got, len(s.twilio.Requests()))
		}
	})
}

func TestPageShowsOnlyTheBusinessAndTheAmount(t *testing.T) {
	s := serving(t)
	body := s.get(s.linkByText("200")).body
	s.contains(body, "A &amp; B &lt;Ltd&gt;", "$200.00", "test cards")
	for _, private := range []string{"Maria", "ACC2001", "1,250.75", "<script"} {
		if strings.Contains(body, private) {
			t.Errorf("the page has %q", private)
		}
	}
	if got := s.get(publicURL + "/pay/" + strings.Repeat("a", 24)); got.status != http.StatusNotFound || !strings.Contains(got.body, "call or text") {
		t.Errorf("an unknown token got %+v", got)
	}
}

func TestPageMarksOnlyTheWrongField(t *testing.T) {
	s := serving(t)
	link := s.linkByText("200")
	for field, value := range map[string]string{"card_number": "4532015112830367", "expiry": "01/2020", "cvv": "12", "cardholder_name": " "} {
		form := cardForm(testCard)
		form.Set(field, value)
		got := s.post(link, form).body
		_, input, _ := strings.Cut(got, `<input id="`+field+`"`)
		input, _, _ = strings.Cut(input, ">")
		if strings.Count(got, `aria-invalid="true"`) != 1 || !strings.Contains(input, "aria-invalid") || strings.Contains(got, "45320151") {
			t.Errorf("a bad %s got:\n%s", field, got)
		}
	}
	form := cardForm("4532 0151-1283 0366")
	form.Set("expiry", "1299")
	s.contains(s.post(link, form).body, "Payment received")
}

func TestLinksThatMustNotBePaid(t *testing.T) {
	s := serving(t)
	old := s.linkByText("200")
	s.text(mariaPhone, "make it 300", "yes")
	newer := s.nextText(mariaPhone).Link()
	s.contains(s.post(old, cardForm(testCard)).body, "no longer in use")

	const declinedCard = "4000000000000002"
	s.contains(s.post(newer, cardForm(declinedCard)).body, "declined")
	s.post(newer, cardForm(declinedCard))
	s.post(newer, cardForm(declinedCard))
	s.contains(s.post(newer, cardForm(testCard)).body, "no longer in use")

	s.text(mariaPhone, "400", "yes", "I have filed for bankruptcy")
	s.contains(s.post(s.nextText(mariaPhone).Link(), cardForm(testCard)).body, "no longer in use")
	if got := s.maria().Balance; got != 125075 {
		t.Errorf("the balance is %d", got)
	}
}
