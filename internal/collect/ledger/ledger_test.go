package ledger_test

import (
	"bytes"
	"database/sql"
	"encoding/csv"
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/settleline/settleline/internal/collect/ledger"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
)

var (
	india    = time.FixedZone("", 5*3600+1800)
	midnight = time.Date(2027, time.March, 2, 0, 0, 0, 0, india)
	evening  = midnight.Add(-time.Millisecond)
)

const formula = `=HYPERLINK("x","y")`

func filled(t *testing.T, db *store.DB) *ledger.Service {
	t.Helper()
	err := db.Write(t.Context(), func(tx *store.Tx) error {
		post := func(kind store.PostingKind, account, currency string, channel policy.Channel, minor int64, at time.Time) error {
			_, err := tx.Post(store.Posting{
				Source: string(kind) + account + string(channel), Reference: formula, Kind: kind, AccountID: account,
				Channel: channel, Amount: policy.Money{Minor: minor, Currency: currency}, At: at,
			})
			return err
		}
		return errors.Join(
			tx.PutBorrower(store.Borrower{ID: "b"}),
			tx.PutAccount(store.Account{ID: "-1", BorrowerID: "b", Balance: policy.Money{Currency: "USD"}}),
			tx.PutAccount(store.Account{ID: "R", BorrowerID: "b", Balance: policy.Money{Currency: "INR"}}),
			post(store.Charge, "-1", "USD", "", 100000, evening),
			post(store.Payment, "-1", "USD", policy.SMS, 20000, evening),
			post(store.CommissionFee, "-1", "USD", policy.SMS, 2000, evening),
			post(store.Payment, "-1", "USD", "", 700, evening),
			post(store.Payment, "R", "INR", policy.SMS, 50000, evening),
			post(store.Refund, "-1", "USD", policy.SMS, 3000, midnight),
			post(store.Reinstatement, "-1", "USD", policy.SMS, 1000, midnight),
			post(store.WriteOff, "-1", "USD", policy.SMS, 500, midnight),
			tx.PostCost(store.Cost{Kind: store.CostOfText, Reference: "t", Channel: policy.SMS, Micros: 8300, Currency: "USD", At: evening}),
		)
	})
	if err != nil {
		t.Fatal(err)
	}
	return &ledger.Service{DB: db, Zone: india}
}

func same[T any](t *testing.T, got, want T, err error) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || err != nil {
		t.Fatalf("%v (-want +got):\n%s", err, diff)
	}
}

func TestProfitKeepsDaysChannelsAndCurrenciesApart(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		s := filled(t, db)
		under := func(day string, channel policy.Channel, currency string) ledger.Heading {
			return ledger.Heading{Day: day, Channel: channel, Currency: currency}
		}
		texts := map[store.CostKind]ledger.Micros{store.CostOfText: 8300}
		lines, err := s.ProfitAndLoss(t.Context(), evening, midnight)
		same(t, lines, []ledger.Line{
			{Heading: under("2027-03-01", policy.SMS, "INR"), Collected: 500e6},
			{Heading: under("2027-03-01", "", "USD"), Elsewhere: 7e6},
			{Heading: under("2027-03-01", policy.SMS, "USD"), Collected: 200e6, Commission: 20e6, Costs: texts},
			{Heading: under("2027-03-02", policy.SMS, "USD"), Returned: 20e6, WrittenOff: 5e6},
		}, err)
		same(t, []string{lines[2].Profit().String(), lines[3].Profit().String()}, []string{"179.9917", "-20.00"}, nil)

		totals, err := s.Totals(t.Context(), evening)
		same(t, totals, []ledger.Line{
			{Heading: under("2027-03-01", "", "INR"), Collected: 500e6},
			{Heading: under("2027-03-01", "", "USD"), Collected: 200e6, Commission: 20e6, Costs: texts, Elsewhere: 7e6},
		}, err)
	})
}

func TestExportHoldsNoFormula(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		var out bytes.Buffer
		exportErr := filled(t, db).Export(t.Context(), &out)
		rows, err := csv.NewReader(&out).ReadAll()
		same(t, len(rows), 19, errors.Join(exportErr, err))
		const at = "2027-03-01T23:59:59+05:30"
		same(t, rows[2], []string{"1", at, "charge", "charge-1", "'" + formula, "-1", "", "billed", "USD", "", "1000.00"}, nil)
		same(t, rows[17], []string{"9", at, "text", "cost of text", "t", "", "sms", "expense", "USD", "0.0083", ""}, nil)
	})
}

func TestCheckFindsWhatWasDoneBehindTheLedgersBack(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		s := filled(t, storetest.Open(t, address))
		audit, err := s.Check(t.Context())
		same(t, audit, ledger.Audit{Postings: 9}, err)

		conn, err := sql.Open(map[bool]string{false: "sqlite", true: "pgx"}[store.IsPostgres(address)], address)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		_, tamperErr := conn.Exec(`INSERT INTO entries VALUES (2, 'billed', 1);
			UPDATE accounts SET balance_minor = 1 WHERE id = '-1';
			UPDATE accounts SET currency = 'EUR' WHERE id = 'R';
			INSERT INTO links VALUES ('l', 0, '', 'R', '', '', '', 1, 'INR', 0, 'paid', FALSE, 0, 'txn', 0, 0, 0, FALSE)`)
		audit, err = s.Check(t.Context())
		same(t, audit.Faults, []string{
			"posting 2 is not one debit and an equal credit",
			"posting 5 has no account in its currency",
			"link l is marked as paid, but has no payment",
			`account "-1" has a balance of $0.01, but its entries come to $808.00`,
		}, errors.Join(tamperErr, err))
	})
}
