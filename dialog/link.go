package dialog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/internal/wording"
)

// redirect takes a new place for the link to go, or a wish to give one.
func (t *turn) redirect(c command) bool {
	switch number := newDestination(t.state, c, t.borrower); {
	case c.has(understand.ByEmail) && t.borrower.Email == "":
		t.say("no_email")
		return true
	case c.has(understand.ByEmail):
		t.ByEmail, t.Wish.Elsewhere = true, false
	case number != "" || c.has(understand.OtherNumber):
		t.SendTo, t.ByEmail, t.Wish.Elsewhere = cmp.Or(number, t.SendTo), false, number == ""
	case c.has(understand.ByText) && t.ByEmail:
		t.ByEmail = false
	case t.Phase == phaseDestination && c.No && t.borrower.Email != "":
		t.ByEmail, t.Wish.Elsewhere = true, false
	default:
		return false
	}
	if elsewhere := t.Wish.Elsewhere; t.Wish.Kind == "" || t.followsLink() {
		t.resendFirst()
		t.Wish.Elsewhere = elsewhere
	}
	return true
}

// linkAddress returns where a link can go: by text if it may, else by email, else nowhere yet.
func (t *turn) linkAddress() string {
	switch number := cmp.Or(t.SendTo, t.Party); {
	case t.Wish.Elsewhere:
		return ""
	case t.ByEmail && t.borrower.Email != "":
		return t.borrower.Email
	case number == "" || t.destination.Textable:
		return number
	}
	return t.borrower.Email
}

// explainNoText says why the number in hand cannot have the link, if it cannot.
func (t *turn) explainNoText() {
	switch {
	case t.Wish.Elsewhere || t.ByEmail || cmp.Or(t.SendTo, t.Party) == "" || t.destination.Textable:
	case t.destination.TextsStopped:
		t.say("texts_stopped")
	default:
		t.say("cannot_text")
	}
}

func (t *turn) describe(address string) string {
	if _, domain, ok := strings.Cut(address, "@"); ok {
		return t.phrase("your_email", wording.Vars{"domain": domain})
	}
	last4, whole := address[max(0, len(address)-4):], wording.WrittenPhone(address)
	if t.onCall() {
		last4, whole = wording.SpokenDigits(last4), wording.SpokenPhone(address)
	}
	if address == t.Party {
		return t.phrase("this_number", wording.Vars{"digits": last4})
	}
	return whole
}

// sentLink returns the link that this conversation sent for the account in hand, if it sent one.
func (t *turn) sentLink() *Link {
	if a := t.account(); a != nil && slices.Contains(t.Settled, a.ID) && t.Outcome != "promise" {
		return a.Link
	}
	return nil
}

// sawPayment tells a caller who stayed on the line what became of their link.
func (t *turn) sawPayment() bool {
	switch link := t.sentLink(); {
	case !t.Watching || link == nil:
		return false
	case link.Paid:
		t.say("payment_seen", "amount", t.money(link.Amount))
		t.Outcome = "paid"
	case link.Undelivered:
		t.say("link_failed")
		t.ByEmail = !t.ByEmail && t.borrower.Email != ""
		t.Wish = wish{Kind: offerResend, Elsewhere: !t.ByEmail}
	default:
		return false
	}
	t.Watching, t.Silences = false, 0
	return true
}

func (t *turn) answerAboutLink(a *Account, c command) {
	switch {
	case !c.has(understand.AlreadyPaid, understand.PaymentArrived):
	case a.Link == nil:
		t.say("balance", "balance", t.money(a.Balance))
	case !a.Link.Paid:
		t.say("payment_not_seen")
		t.SaidPaid, t.Waiting, t.Silences = t.SaidPaid || c.has(understand.AlreadyPaid), t.Watching, 0
	case !t.Watching: // or else sawPayment says it
		t.say("payment_seen", "amount", t.money(a.Link.Amount))
	}
	if c.has(understand.LinkLife) {
		t.say("link_life", "time", wording.Duration(t.policy.Links.Life))
	}
}
