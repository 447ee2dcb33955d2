package doctor

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

const (
	longestCall = 10 * time.Minute
	// deliveryWait is how long a carrier has, after the call, to say what became of the link.
	deliveryWait = 30 * time.Second
)

// CallOperator rings the operator's own phone as a test borrower's, and tells out what comes of it.
func CallOperator(ctx context.Context, core *app.Core, typed string, out io.Writer) error {
	record, err := addTestAccount(ctx, core, typed)
	if err != nil {
		return err
	}
	call, err := core.Contact.Reach(ctx, record.AccountID, policy.Voice)
	if err != nil {
		return fmt.Errorf("no call went out: %w\nYou can still ring or text %s as %s, born %s", err, core.TwilioNumber, record.Name, record.BirthDate)
	}
	fmt.Fprintf(out, "Calling %s about account %s.\nYou are %s, born May 14, 1990, with postal code %s and last four digits %s.\n",
		record.Phone, record.AccountID, record.Name, record.PostalCode, record.Last4)
	if core.Processor != "sandbox" {
		fmt.Fprintf(out, "The payment will go through %s.\n", core.Processor)
	}
	return follow(ctx, core, call, out)
}

func addTestAccount(ctx context.Context, core *app.Core, typed string) (book.Record, error) {
	phone, ok := policy.ParsePhone(typed, core.Rules.Home)
	if !ok {
		return book.Record{}, fmt.Errorf("%q is not a phone number such as +14155550123", typed)
	}
	record := book.Record{
		CustomerID: "TEST" + phone[1:], Name: "Sam Taylor", Balance: "25.00", Description: "a test of this service", Phone: phone,
		BirthDate: "1990-05-14", Last4: "4321", PostalCode: "941170"[:core.Rules.Region("").PostalDigits], VoiceConsent: true, SMSConsent: true,
	}
	err := core.DB.Read(ctx, func(tx *store.Tx) error {
		owners, err := tx.BorrowersAt(phone)
		if err != nil {
			return err
		}
		// Consent belongs to the number, so a test must never give it for a borrower's.
		if slices.ContainsFunc(owners, func(id string) bool { return id != record.BorrowerID() }) {
			return fmt.Errorf("%s is on a borrower's account; use `settleline call` for that", phone)
		}
		earlier, err := tx.AccountsOf(record.BorrowerID())
		paid := slices.DeleteFunc(earlier, func(a store.Account) bool { return a.Balance.Minor > 0 })
		record.AccountID = fmt.Sprintf("%s-%d", record.CustomerID, len(paid)+1)
		return err
	})
	if err != nil {
		return record, err
	}
	return record, core.Book.Add(ctx, record)
}

// follow waits until the call has ended and its link, if it has one, has arrived or failed.
func follow(ctx context.Context, core *app.Core, call store.Attempt, out io.Writer) error {
	giveUp := time.Now().Add(longestCall)
	for ticks := time.Tick(250 * time.Millisecond); ; {
		attempts, err := store.Get(ctx, core.DB, func(tx *store.Tx) ([]store.Attempt, error) { return tx.AttemptsOn(call.BorrowerID, call.CreatedAt) })
		if err != nil {
			return err
		}
		var link store.Attempt
		for _, a := range attempts {
			if a.ID == call.ID {
				call = a
			} else if a.Purpose == policy.RequestedLink {
				link = a
			}
		}
		if soon := time.Now().Add(deliveryWait); settled(call) && soon.Before(giveUp) {
			giveUp = soon
		}
		late := time.Now().After(giveUp)
		switch {
		case link.Status == store.AttemptDone:
			fmt.Fprintln(out, "The link was delivered.")
			return nil
		case link.ID != "" && (settled(link) || late):
			fmt.Fprintf(out, "The text did not arrive (%s). Here is its link:\n%s\n", cmp.Or(link.Detail, "no word from the carrier"), core.Contact.PayURL(link.LinkID))
			return nil
		case call.Status == store.AttemptDone && link.ID == "":
			fmt.Fprintf(out, "The call ended (%s), and no link was agreed.\n", call.Outcome)
			return nil
		case link.ID == "" && (settled(call) || late):
			return fmt.Errorf("the call did not finish (%s); run `settleline doctor`", cmp.Or(call.Detail, "Twilio never reported on it"))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticks:
		}
	}
}

func settled(a store.Attempt) bool {
	return slices.Contains([]store.AttemptStatus{store.AttemptDone, store.AttemptFailed, store.AttemptRefused, store.AttemptLost}, a.Status)
}
