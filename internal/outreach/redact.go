package outreach

import (
	"context"

	"github.com/riverqueue/river"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/jobs"
	"github.com/settleline/settleline/telephony"
)

// redactor erases texts from Twilio's log. Any other carrier is a rehearsal's, and keeps none.
func redactor(carrier contact.Carrier) river.Worker[jobs.Redact] {
	return river.WorkFunc(func(ctx context.Context, job *river.Job[jobs.Redact]) error {
		if twilio, ok := carrier.(*telephony.Client); ok {
			return twilio.Redact(ctx, job.Args.MessageSID)
		}
		return nil
	})
}
