package e2e

import (
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/settleline/settleline/internal/sandbox/twilio"
)

type page struct {
	status int
	body   string
}

func (s *site) read(response *http.Response, err error) page {
	s.Helper()
	s.must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	s.must(err)
	return page{response.StatusCode, string(body)}
}

func (s *site) get(address string) page {
	s.Helper()
	return s.read(s.web.Get(address))
}

func cardForm(number string) url.Values {
	return url.Values{"cardholder_name": {"Maria Garcia"}, "card_number": {number}, "expiry": {"12/2099"}, "cvv": {"123"}}
}

func (s *site) post(address string, form url.Values) page {
	s.Helper()
	return s.read(s.web.PostForm(address, form))
}

func (s *site) contains(text string, phrases ...string) {
	s.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			s.Fatalf("%q lacks %q", text, phrase)
		}
	}
}

// text sends each text in turn, and returns the last reply.
func (s *site) text(from string, bodies ...string) (reply string) {
	s.Helper()
	for _, body := range bodies {
		var err error
		reply, err = s.twilio.Phone(from).Text(s.ctx, body)
		s.must(err)
	}
	return reply
}

func (s *site) nextText(to string) twilio.Message {
	s.Helper()
	message, err := s.twilio.Phone(to).NextText(s.ctx)
	s.must(err)
	return message
}

// linkByText verifies as Maria, agrees an amount and returns its link.
func (s *site) linkByText(amount string) string {
	s.Helper()
	s.text(mariaPhone, "This is Maria Garcia, born March 4 1985", amount, "yes")
	return s.nextText(mariaPhone).Link()
}

// hear waits for the agent's turn to end in some words.
func (s *site) hear(call *twilio.Call, ending string) twilio.Heard {
	s.Helper()
	heard, err := call.ListenFor(s.ctx, ending)
	s.must(err)
	s.contains(heard.Text, ending)
	return heard
}

func (s *site) answer(call *twilio.Call, words, ending string) twilio.Heard {
	s.Helper()
	s.must(call.Say(s.ctx, words))
	return s.hear(call, ending)
}

const (
	askName    = "full name?"
	askFactor  = "Security number."
	askAmount  = "another amount?"
	askConfirm = "Is that right?"
	askMore    = "help with?"
)

// payAndCheck pays a link of $200, and checks the receipt and the ledger.
func (s *site) payAndCheck(phone string) {
	s.Helper()
	link := s.nextText(phone)
	s.contains(link.Body, "$200.00", "STOP", publicURL+"/pay/")
	s.contains(s.post(link.Link(), cardForm(testCard)).body, "Payment received", "txn_")
	s.contains(s.nextText(phone).Body, "$200.00", "txn_")
	if got := s.maria().Balance; got != 105075 {
		s.Errorf("the balance is %d, want 105075", got)
	}
}
