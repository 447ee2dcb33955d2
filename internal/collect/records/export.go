// Package records hands out what is on record, and erases a person from it.
package records

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"strconv"
	"time"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/collect/desk"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store"
)

// Service is the use cases of the records. Its database, rules and clock are those of Desk.
type Service struct {
	Desk *desk.Service
	// RetentionYears is how long after the last activity a person's records should be kept.
	RetentionYears int
}

// Dates are the business's days from one through another. An absent end is open.
type Dates struct {
	From    string `query:"from" format:"date"`
	Through string `query:"through" format:"date"`
}

// Export writes a file. It is returned once its request has been checked, so that a refusal can come first.
type Export func(context.Context, io.Writer) error

func (s *Service) zone() *time.Location { return s.Desk.Policy.Staff.Zone.Location }

func (s *Service) period(d Dates) (p store.Period, err error) {
	const errDates = payments.Rejection("write the dates as 2026-01-31, the earlier one first")
	from, fromErr := time.ParseInLocation(time.DateOnly, cmp.Or(d.From, "1900-01-01"), s.zone())
	last, lastErr := time.ParseInLocation(time.DateOnly, cmp.Or(d.Through, "9000-01-01"), s.zone())
	if fromErr != nil || lastErr != nil || last.Before(from) {
		return p, errDates
	}
	return store.Period{From: from, Through: last.AddDate(0, 0, 1).Add(-time.Millisecond)}, nil
}

const pageSize = 2000

// Payments exports the money received and given back, as CSV.
func (s *Service) Payments(d Dates) (Export, error) {
	p, err := s.period(d)
	header := []string{"at", "account_id", "kind", "amount", "currency", "source", "reference", "channel"}
	return paged(s.Desk.DB, header, func(tx *store.Tx, after int64) ([]store.Receipt, error) { return tx.ReceiptsAfter(after, p, pageSize) },
		func(r store.Receipt) (int64, []string) {
			return r.ID, []string{
				r.At.In(s.zone()).Format(time.RFC3339), r.AccountID, string(r.Kind), r.Amount.Decimal(), r.Amount.Currency,
				r.Source, r.Reference, string(r.Channel),
			}
		}), err
}

// Activity exports the event log, as CSV.
func (s *Service) Activity(d Dates) (Export, error) {
	p, err := s.period(d)
	header := []string{"event", "at", "kind", "borrower_id", "account_id", "conversation_id", "channel", "amount", "currency", "detail"}
	return paged(s.Desk.DB, header, func(tx *store.Tx, after int64) ([]store.Event, error) { return tx.EventsIn(after, p, pageSize) },
		func(e store.Event) (int64, []string) {
			amount := ""
			if e.Amount.Currency != "" {
				amount = e.Amount.Decimal()
			}
			return e.ID, []string{
				strconv.FormatInt(e.ID, 10), e.At.In(s.zone()).Format(time.RFC3339), e.Kind, e.BorrowerID, e.AccountID,
				e.ConversationID, string(e.Channel), amount, e.Amount.Currency, e.Detail,
			}
		}), err
}

// paged reads each page in a transaction of its own, so that a slow download holds no connection.
func paged[T any](db *store.DB, header []string, page func(tx *store.Tx, after int64) ([]T, error), row func(T) (int64, []string)) Export {
	return func(ctx context.Context, w io.Writer) error {
		out, rows := csv.NewWriter(w), [][]string{header}
		for after := int64(0); len(rows) > 0; {
			if err := out.WriteAll(rows); err != nil {
				return err
			}
			items, err := store.Get(ctx, db, func(tx *store.Tx) ([]T, error) { return page(tx, after) })
			if err != nil {
				return err
			}
			rows = make([][]string, len(items))
			for i, item := range items {
				after, rows[i] = row(item)
				rows[i] = cell.Inert(rows[i]...)
			}
		}
		return nil
	}
}
