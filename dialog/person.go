package dialog

import (
	"cmp"
	"time"
)

// toPerson transfers a call if someone is there to take it, and books a callback otherwise.
func (t *turn) toPerson(matter string) {
	if matter != "" && matter != "wants_person" {
		t.openCase(matter)
	}
	if t.onCall() && t.policy.Staff.Available(t.now) {
		t.record(Event{Kind: Transferred})
		t.say("transferring")
		t.close("transferred")
		t.Transfer = true
		return
	}
	t.askStaffToCall()
}

func (t *turn) transferFailed() {
	t.Transfer, t.lines = false, nil
	t.say("nobody_answered")
	t.askStaffToCall()
}

func (t *turn) askStaffToCall() {
	t.openCase("callback")
	if t.Party == "" && (t.borrower == nil || len(t.borrower.Phones) == 0) {
		t.say("no_way_to_call")
	} else {
		t.say("callback_booked")
	}
	t.signOff()
	t.close("callback")
}

// postpone takes a bad time. The agent may ask for a better one, but not to carry on.
func (t *turn) postpone(c command) {
	if c.Day.IsZero() && c.Hour == 0 && t.Aside != asideWhen {
		t.Aside = asideWhen
		return
	}
	t.bookCallback(c)
}

func (t *turn) bookCallback(c command) {
	const usualHour = 10
	day := t.today
	if c.Day.After(day) {
		day = c.Day
	}
	at := time.Date(day.Year(), day.Month(), day.Day(), cmp.Or(c.Hour, usualHour), 0, 0, 0, t.today.Location())
	named := c.Hour != 0 || c.Day.After(t.today)
	if !at.After(t.now) || !named {
		at = at.AddDate(0, 0, 1)
	}
	booked := Event{Kind: CallbackBooked, To: t.Party, At: at}
	if c.Hour != 0 {
		booked.Detail = "hour_given"
	}
	t.record(booked)
	if named {
		t.say("callback_at", "date", t.day(at), "time", at.Format("3 PM"))
	} else {
		t.say("callback_later")
	}
	t.signOff()
	t.close("callback")
}
