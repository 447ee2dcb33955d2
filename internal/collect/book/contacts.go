package book

import (
	"fmt"
	"time"

	"github.com/settleline/settleline/internal/secret"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// contacts imports calls, texts and email from other systems, so that they count toward the limits.
type contacts struct{ zone *time.Location }

type contactRow struct {
	At      time.Time
	Channel policy.Channel
	Outcome string
	Inbound bool
}

var (
	channelWords = map[string]policy.Channel{
		"voice": policy.Voice, "call": policy.Voice, "phone": policy.Voice, "sms": policy.SMS, "text": policy.SMS, "email": policy.Email,
	}
	outcomeWords = map[string]string{
		"noanswer": "no_answer", "busy": "busy", "voicemail": "voicemail", "leftvoicemail": "voicemail",
		"conversation": "conversation", "sent": "sent", "delivered": "sent",
	}
	inboundWords = map[string]bool{"inbound": true, "in": true, "incoming": true, "outbound": false, "out": false, "outgoing": false}
)

func (c contacts) Parse(r *reading, e *entry[contactRow], _ *store.Listing) {
	e.Value = contactRow{
		At:      required(r, "at", func(text string) (time.Time, error) { return r.dates["at"].Moment(text, c.zone) }),
		Channel: required(r, "channel", oneOf(channelWords, "voice, sms or email")),
		Outcome: required(r, "outcome", oneOf(outcomeWords, "no_answer, busy, voicemail, conversation or sent")),
		Inbound: optional(r, "direction", oneOf(inboundWords, "inbound or outbound")),
	}
}

// attemptID comes from all that a row says, so that the same contact is only ever recorded once.
func attemptID(e entry[contactRow]) string {
	c := e.Value
	return "import-" + secret.Digest(fmt.Sprintf("%q %d %s %s %t", e.AccountID, c.At.Unix(), c.Channel, c.Outcome, c.Inbound))[:24]
}

func (contacts) Plan(b *batch, entries []entry[contactRow]) error {
	ids := collect(entries, attemptID)
	recorded, err := b.tx.KnownAttempts(ids)
	known := map[string]bool{}
	for _, id := range recorded {
		known[id] = true
	}
	for i, e := range entries {
		if known[ids[i]] {
			b.Unchanged++
			continue
		}
		known[ids[i]] = true
		b.Added++
		purpose := policy.Outreach
		if e.Value.Inbound {
			purpose = policy.Reply
		}
		b.load.Attempts = append(b.load.Attempts, store.Attempt{
			ID: ids[i], Purpose: purpose, Channel: e.Value.Channel, Inbound: e.Value.Inbound, BorrowerID: e.BorrowerID, AccountID: e.AccountID,
			Status: store.AttemptDone, Outcome: e.Value.Outcome, Detail: importSource, CreatedAt: e.Value.At, SentAt: e.Value.At,
		})
	}
	return err
}
