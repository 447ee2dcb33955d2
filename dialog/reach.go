package dialog

import (
	"cmp"
	"slices"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/policy"
)

// reach takes the answer of whoever picked up a call that we placed.
func (t *turn) reach(c command) bool {
	switch {
	case c.has(understand.Fetching):
		t.say("wait_for_them")
		t.Phase = phaseFetching
	case c.has(understand.NotAvailable):
		t.say("try_later")
		t.close("not_available")
	case t.Phase == phaseFetching:
		// The phone may have changed hands, so the newcomer is told what the first person was.
		t.disclose("introduction")
		t.Phase = phaseReach
		if c.has(understand.Speaking) {
			t.reached()
		}
	case c.has(understand.Speaking) || c.Yes && !c.has(understand.ThirdParty):
		t.reached()
		t.say("right_person")
	case (c.No || c.has(understand.ThirdParty)) && !t.Declined:
		t.Declined = true
	case c.No:
		t.say("try_later")
		t.close("not_available")
	default:
		return c.has(understand.Greeting)
	}
	return true
}

func (t *turn) reached() {
	if t.Phase == phaseFetching && !slices.ContainsFunc(t.lines, func(l line) bool { return l.MustHear }) {
		t.disclose("introduction")
	}
	t.Phase, t.Declined = phaseName, false
	t.record(Event{Kind: BorrowerReached})
}

func (t *turn) askForBorrower() {
	key := "ask_for"
	if t.Declined {
		key = "ask_for_again"
	}
	t.pose(phaseReach, key, "name", cmp.Or(t.borrower.Contact, t.borrower.Name))
}

// leaveVoicemail says no more than a limited-content message may. An agency's must name a person.
func (t *turn) leaveVoicemail() {
	t.close("voicemail")
	switch contact := t.policy.Staff.ContactName; {
	case contact != "":
		t.say("voicemail_named", "contact", contact)
	case t.policy.Profile != policy.USAgency:
		t.say("voicemail")
	default:
		return
	}
	t.record(Event{Kind: VoicemailLeft})
}
