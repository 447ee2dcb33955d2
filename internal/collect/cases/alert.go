package cases

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/mail"
	"github.com/settleline/settleline/internal/store"
)

// alertRetry is how long an alert that did not leave waits. Unlike a borrower's message, one is better sent twice than not at all.
const alertRetry = time.Minute

// Alert tells each configured address of every open crisis case, once.
func (s *Service) Alert(ctx context.Context) (err error) {
	for _, address := range s.AlertTo {
		ids, readErr := store.Get(ctx, s.DB, func(tx *store.Tx) ([]string, error) { return tx.Unalerted(address) })
		err = errors.Join(err, readErr)
		for _, id := range ids {
			err = errors.Join(err, s.alert(ctx, id, address))
		}
	}
	return err
}

func (s *Service) alert(ctx context.Context, caseID, address string) error {
	var ours bool
	err := s.DB.Write(ctx, func(tx *store.Tx) (err error) {
		ours, err = tx.ClaimAlert(caseID, address, s.Now(), s.Now().Add(-alertRetry))
		return err
	})
	if err != nil || !ours {
		return err
	}
	if err := s.send(ctx, caseID, address); err != nil {
		return fmt.Errorf("alerting staff to crisis case %s: %w", caseID, err)
	}
	return s.DB.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error { return tx.MarkAlertSent(caseID, address) })
}

// send names nobody, since an alert may be read on a locked screen.
func (s *Service) send(ctx context.Context, caseID, address string) (err error) {
	text := "Settleline: a borrower may be in crisis, and was given a helpline. Please look now: " +
		strings.TrimSuffix(s.ConsoleURL, "/") + "/cases/" + caseID
	switch {
	case !store.IsEmail(address):
		_, err = s.Contact.Carrier.Text(ctx, address, text, "", 0)
	case s.Contact.Mailer == nil:
		err = errors.New("email has not been set up")
	default:
		_, err = s.Contact.Mailer.Send(ctx, mail.Message{Ref: store.NewID(), To: address, Subject: "Urgent: a crisis case", Text: text + "\n"})
	}
	return err
}
