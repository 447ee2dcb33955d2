package desk

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/payments"
)

// Upload says how to read a file, as the import command's flags do.
type Upload struct {
	Name        string `query:"name" default:"upload" maxLength:"200" doc:"Recorded as the source of the file's consents"`
	Kind        string `query:"kind" enum:"accounts,transactions,contacts,recalls"`
	DryRun      bool   `query:"dry_run"`
	SkipBadRows bool   `query:"skip_bad_rows"`
	Snapshot    bool   `query:"snapshot" doc:"The file is the whole book: differences are booked, and absent accounts closed"`
	CloseMany   bool   `query:"close_many" doc:"Lets a snapshot close most of the book"`
	Business    bool   `query:"business"`
	Consent     string `query:"consent" doc:"How consent was given, for a file with no consent columns"`
	Currency    string `query:"currency"`
	DateOrder   string `query:"date_order" enum:"dmy,mdy"`
	Decimal     string `query:"decimal" enum:"point,comma"`
	TimeZone    string `query:"time_zone" doc:"Where the times with no offset were"`
	Sheet       string `query:"sheet"`
	Encoding    string `query:"encoding"`
	Map         string `query:"map" doc:"Lines of column=Header, or the same with semicolons between"`
}

// Import checks a file, and loads it unless this is a dry run. With book.ErrBadRows, the report says what is wrong.
func (s *Service) Import(ctx context.Context, file io.Reader, size int64, u Upload) (book.Report, error) {
	o := book.ImportOptions{
		Kind: book.Kind(u.Kind), DryRun: u.DryRun, SkipBadRows: u.SkipBadRows, Snapshot: u.Snapshot, CloseMany: u.CloseMany,
		Business: u.Business, Consent: u.Consent, Currency: strings.ToUpper(u.Currency), Sheet: u.Sheet, Encoding: u.Encoding, Size: size,
		Decimal: map[string]byte{"point": '.', "comma": ','}[u.Decimal], Columns: map[string]string{},
	}
	if u.DateOrder != "" {
		o.DateOrder = map[string]cell.Order{"": cell.Order(u.DateOrder)}
	}
	for pair := range strings.FieldsFuncSeq(u.Map, func(r rune) bool { return strings.ContainsRune(";\r\n", r) }) {
		column, header, _ := strings.Cut(pair, "=")
		o.Columns[strings.TrimSpace(column)] = strings.TrimSpace(header)
	}
	if u.TimeZone != "" {
		var err error
		if o.Zone, err = time.LoadLocation(u.TimeZone); err != nil {
			return book.Report{}, rejectf("the time zone must be a name such as America/Chicago")
		}
	}
	report, err := s.Book.Import(ctx, file, u.Name, o)
	if err != nil && !errors.Is(err, book.ErrBadRows) {
		err = importFault(err)
	}
	return report, err
}

// importFault passes an import's error on to staff. Each says what to do next, those of a load that was cut short too.
func importFault(err error) error { return payments.Rejection(err.Error()) }
