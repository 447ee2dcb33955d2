package conversation

import (
	"slices"
	"strings"

	"github.com/settleline/settleline/internal/jobs"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// redactCard has Twilio erase the text that held a card number and, since a
// number may come in parts, the run of texts with digits that led up to it.
func redactCard(tx *store.Tx, c store.Conversation) error {
	const mostParts = 4
	if c.Channel != policy.SMS {
		return nil
	}
	turns, err := tx.Turns(c.ID)
	if err != nil {
		return err
	}
	for _, turn := range slices.Backward(turns[max(0, len(turns)-mostParts):]) {
		if turn.MessageSID == "" || !strings.Contains(turn.Said, "[number]") {
			break
		}
		if err := tx.Enqueue(jobs.Redact{MessageSID: turn.MessageSID}); err != nil {
			return err
		}
	}
	return nil
}
