package dialog

import (
	"strings"

	"github.com/settleline/settleline/dialog/internal/understand"
)

// The digits in one group of a card number, in its security code, in the
// shortest number, and in a whole card with its expiry date and code.
const cardGroup, securityCode, shortestCard, wholeCard = 4, 3, 13, 23

// readCard spots a card number, whole or in parts. Only a count of the earlier
// parts is kept, so a part is known by its shape.
func (r reader) readCard(c *command) {
	if r.u.OffersCard() {
		c.Card, c.Stray = true, r.u.DigitCount()
		return
	}
	digits, bare := r.u.Group()
	if amount, _ := r.u.Amount(); !bare || amount.Marked {
		c.CardNext = r.u.AnnouncesCard()
		return
	}
	c.Card = !r.fitsQuestion(digits) && r.continuesCard(digits)
	c.Unkeepable = len(digits) == cardGroup || r.CardSeen || r.Stray >= cardGroup
	if c.Card || !r.Verified || !round(digits, "00") {
		c.Stray = len(digits)
	}
}

// round reports whether digits look like a sum that someone chose.
func round(digits, ending string) bool { return digits[0] != '0' && strings.HasSuffix(digits, ending) }

// fitsQuestion reports whether bare digits are likelier an answer than a group from a card.
func (r reader) fitsQuestion(digits string) bool {
	switch {
	case len(digits) < securityCode || len(digits) == 10:
		return true
	case r.Verified:
		return round(digits, "00") || len(digits) == securityCode && round(digits, "0")
	case r.Phase == phaseAccount:
		return !r.CardSeen
	case len(digits) == cardGroup:
		return !r.CardSeen && r.Stray == 0 && !r.justLockedOut()
	}
	_, date := r.u.BirthDate(understand.Locale{DayFirst: r.region.DayFirst}, r.today)
	return len(digits) == r.region.PostalDigits || date == understand.Found
}

// continuesCard reports whether bare digits follow on from what may be the start of a card's.
func (r reader) continuesCard(digits string) bool {
	afterGroups := r.Stray > 0 && r.Stray%cardGroup == 0
	switch len(digits) {
	case securityCode:
		return r.CardSeen && afterGroups
	case cardGroup:
		return r.CardSeen || afterGroups || r.justLockedOut()
	}
	return r.CardSeen || r.Stray+len(digits) >= shortestCard
}

// justLockedOut reports whether the last turn spent the last try, as three groups of a card's number would.
func (s state) justLockedOut() bool { return s.Outcome == "locked_out" && s.Aside == asidePerson }

// countDigits keeps the tally by which a card number split over turns is known. An "okay" in between does not end it.
func (t *turn) countDigits(c command) {
	paused := t.CardSeen && c.Stray == 0 && c.Amount == nil && !c.offersProof()
	t.CardSeen = c.Card || c.CardNext || paused
	if c.Stray == 0 && !paused {
		t.Stray = 0
	}
	t.Stray += c.Stray
}

func (t *turn) declineCard(c command) {
	t.record(Event{Kind: CardDeclined})
	t.say("card_declined")
	if c.Stray < shortestCard && t.Stray > c.Stray && t.Stray <= 2*cardGroup { // the first group may have passed for an amount
		t.Wish = wish{}
	}
}
