package ledger

import (
	"context"
	"encoding/csv"
	"io"
	"strconv"
	"time"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/store"
)

// Export writes every entry as CSV, in the order of booking.
func (s *Service) Export(ctx context.Context, w io.Writer) error {
	const pageSize = 2000
	out := csv.NewWriter(w)
	if err := out.Write([]string{"posting", "at", "kind", "source", "reference", "account_id", "channel", "book", "currency", "debit", "credit"}); err != nil {
		return err
	}
	return s.DB.Read(ctx, func(tx *store.Tx) error {
		for after := int64(0); ; {
			entries, err := tx.EntriesAfter(after, pageSize)
			if err != nil {
				return err
			}
			rows := make([][]string, len(entries))
			for i, e := range entries {
				rows[i], after = s.row(e), e.PostingID
			}
			if err := out.WriteAll(rows); err != nil || len(rows) == 0 {
				return err
			}
		}
	})
}

func (s *Service) row(e store.Entry) []string {
	debit, credit := Micros(e.Micros).String(), ""
	if e.Micros < 0 {
		debit, credit = "", Micros(-e.Micros).String()
	}
	return cell.Inert(
		strconv.FormatInt(e.PostingID, 10), e.At.In(s.Zone).Format(time.RFC3339), e.Kind, e.Source, e.Reference, e.AccountID,
		string(e.Channel), string(e.Book), e.Currency, debit, credit,
	)
}
