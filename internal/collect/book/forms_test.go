package book_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
)

func emptyBook(t *testing.T) *book.Service {
	return &book.Service{DB: storetest.Open(t, storetest.SQLite(t)), Policy: policy.Default(), Now: time.Now}
}

func workbook(t *testing.T) string {
	file := excelize.NewFile()
	defer file.Close()
	err := errors.Join(
		file.SetSheetRow("Sheet1", "A1", &[]string{"Aged debtors"}),
		file.SetSheetRow("Sheet1", "A3", &[]string{"Account ID", "Name", "Balance", "DOB", "Phone", "ZIP"}),
		file.SetSheetRow("Sheet1", "A4", &[]any{"A1", "Tomás Peña", 1250.75, time.Date(1984, 3, 27, 0, 0, 0, 0, time.UTC), 6175550131, 2139}),
	)
	var saved bytes.Buffer
	if err := errors.Join(err, file.Write(&saved)); err != nil {
		t.Fatal(err)
	}
	return saved.String()
}

func TestEveryWayOfSavingGivesTheSameAccount(t *testing.T) {
	const clean = "account_id,name,balance,dob,phone,postal_code\nA1,Tomás Peña,1250.75,1984-03-27,+16175550131,02139\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	if err != nil {
		t.Fatal(err)
	}
	want := []book.Record{{
		AccountID: "A1", Name: "Tomás Peña", Balance: "1250.75", Currency: "USD", BirthDate: "1984-03-27", Phone: "+16175550131", PostalCode: "02139",
	}}
	for name, file := range map[string]string{
		"clean":        clean,
		"Windows":      "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"old Mac":      strings.ReplaceAll(clean, "\n", "\r"),
		"Unicode text": utf16,
		"European":     "account_id;name;balance;dob;phone;postal_code\nA1;Tomás Peña;1.250,75;27.03.1984;001 617 555 0131;02139\n",
		"report": "Aged debtors,,\n\nAccount No.,Customer Name,Amount Due,Date of Birth,Mobile,ZIP Code\n\n" +
			"A1, Tomás  Peña ,\"$1,250.75\",3/27/84,(617) 555-0131,2139\n,,,,,\n",
		"workbook": workbook(t),
	} {
		t.Run(name, func(t *testing.T) {
			s := emptyBook(t)
			report, err := s.Import(t.Context(), strings.NewReader(file), "file", book.ImportOptions{})
			got, readErr := s.Records(t.Context(), "A1")
			if diff := cmp.Diff(want, got); diff != "" || err != nil || readErr != nil {
				t.Errorf("%v, %v, %v\n%s", err, readErr, report.Problems, diff)
			}
		})
	}
}

func TestARefusedFileNamesTheCauseAndLoadsNothing(t *testing.T) {
	const start = "account_id,name,balance,dob\nA1,Al,10,1984-03-27\n"
	s := emptyBook(t)
	for file, want := range map[string]string{
		start + "A2,Bo,ten,\n":                         `row 3, column "balance"`,
		start + "A2,Bo,5,03/04/1985\n":                 "--date-order",
		start + "A1,Cy,5,\n":                           "row 3",
		start + "A2,Doe, Bo,5,,x\n":                    "more cells than the header",
		start + "A2,Pe\xf1a,5,\n":                      "--encoding",
		"account_id,name\nA1,Al\n":                     "balance",
		"Account,Name,Amount,Paid\nA1,Al,100,60\n":     `--map "balance=Amount"`,
		"Account,Name,Amount,Remaining\nA1,Al,100,6\n": `also has "Remaining"`,
		"": "empty",
	} {
		report, err := s.Import(t.Context(), strings.NewReader(file), "file", book.ImportOptions{})
		if got := fmt.Sprint(err, report.Problems); err == nil || !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %q", file, got, want)
		}
		if loaded, err := s.Records(t.Context(), "A1"); err != nil || loaded != nil {
			t.Fatalf("%q: loaded %v, %v", file, loaded, err)
		}
	}
	if _, err := s.Import(t.Context(), unreadable{t}, "file", book.ImportOptions{Size: book.MaxBytes + 1}); err == nil {
		t.Error("a file over the limit was taken")
	}
}

type unreadable struct{ *testing.T }

func (u unreadable) Read([]byte) (int, error) {
	u.Error("the file was read")
	return 0, io.EOF
}

func TestAnInterruptedLoadIsFinishedByTheNext(t *testing.T) {
	const rows = 3000
	s := emptyBook(t)
	load := func(ctx context.Context, o book.ImportOptions) (book.Report, error) {
		file := generated(rows)
		defer file.Close()
		return s.Import(ctx, file, "file", o)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := load(ctx, book.ImportOptions{Progress: func(p book.Progress) {
		if p.Stage == book.Loading && p.Done > 0 {
			interrupt()
		}
	}})
	if err == nil {
		t.Fatal("the load was not interrupted")
	}
	if r, err := load(t.Context(), book.ImportOptions{}); err != nil || r.Added == 0 || r.Unchanged == 0 || r.Added+r.Unchanged != rows {
		t.Errorf("the second load gave %+v, %v", r.Tally, err)
	}
	if r, err := load(t.Context(), book.ImportOptions{}); err != nil || r.Unchanged != rows {
		t.Errorf("the third load gave %+v, %v", r.Tally, err)
	}
}

func TestTheBalanceIsWhatIsLeftAfterPayments(t *testing.T) {
	for file, o := range map[string]book.ImportOptions{
		"Account,Name,Amount,Paid,Amount Remaining\nA1,Al,100,60,40\n": {},
		"Account,Name,Amount,Paid\nA1,Al,40,60\n":                      {Columns: map[string]string{"balance": "Amount"}},
	} {
		if r, err := emptyBook(t).Import(t.Context(), strings.NewReader(file), "file", o); err != nil || fmt.Sprint(r.Totals) != "[$40.00]" {
			t.Errorf("%q: got %v, %v", file, r.Totals, err)
		}
	}
}

func TestAZIPCodeGivesATimeZone(t *testing.T) {
	const file = "account_id,name,balance,email,zip\nA1,Al,10,al@example.com,94117\nA2,Bo,10,bo@example.com,\n"
	if r, err := emptyBook(t).Import(t.Context(), strings.NewReader(file), "file", book.ImportOptions{}); err != nil || r.Unzoned != 1 {
		t.Errorf("%d accounts have no zone, %v", r.Unzoned, err)
	}
}
