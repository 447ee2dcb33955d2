package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/policy"
)

// importFlags are the options, and the flags that need reading to become one.
type importFlags struct {
	book.ImportOptions
	columns, dateOrders, consentFor []string
	decimal, zone, caughtUp         string
	asJSON                          bool
}

func importCommand() *cobra.Command {
	var f importFlags
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Load accounts, transactions, contacts or recalls from CSV, TSV or xlsx",
		Long:  "Checks the whole file, then loads it. Running it again finishes an interrupted load, or changes nothing.\nA FILE of - is standard input.",
		Example: `  settleline import --dry-run accounts.xlsx
  settleline import --consent "Clause 7 of our terms of sale" invoices.csv
  settleline import --kind transactions --map "reference=Cheque No" payments.csv`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&f.Kind), "kind", string(book.Accounts), "accounts, transactions, contacts or recalls")
	flags.BoolVar(&f.DryRun, "dry-run", false, "check and report, and change nothing")
	flags.BoolVar(&f.SkipBadRows, "skip-bad-rows", false, "load the good rows of a file that has bad ones")
	flags.BoolVar(&f.Snapshot, "snapshot", false, "the file is the whole book: book the differences and close absent accounts")
	flags.BoolVar(&f.CloseMany, "close-many", false, "let a snapshot close most of the book")
	flags.StringVar(&f.caughtUp, "caught-up", "", "the balances include all that Settleline collected before this `date` (UTC)")
	flags.StringVar(&f.Consent, "consent", "", "how consent was given, for a file with no consent columns; the `statement` is recorded")
	flags.StringSliceVar(&f.consentFor, "consent-for", nil, "the `channels` that the statement covers (default voice,sms,email)")
	flags.BoolVar(&f.Business, "business", false, "rows that give no kind are businesses")
	flags.StringVar(&f.Currency, "currency", "", "the currency `code` of new accounts that give none (default the policy's)")
	flags.StringArrayVar(&f.columns, "map", nil, "read a column from a header, as `column=Header`; column= leaves it out")
	flags.StringSliceVar(&f.dateOrders, "date-order", nil, "the `order` of day and month: dmy or mdy, or for one column, as in dob=dmy")
	flags.StringVar(&f.decimal, "decimal", "", "the decimal `mark`: point or comma")
	flags.StringVar(&f.zone, "time-zone", "", "the `zone` of contact times that have no offset")
	flags.StringVar(&f.Encoding, "encoding", "", "the encoding of a text file, such as windows-1252 (default UTF-8)")
	flags.StringVar(&f.Sheet, "sheet", "", "the `name` of the workbook's sheet")
	flags.BoolVar(&f.asJSON, "json", false, "write the report as one line of JSON")
	return cmd
}

func (f *importFlags) run(cmd *cobra.Command, path string) error {
	if err := errors.Join(f.readLists(), f.readValues()); err != nil {
		return err
	}
	input := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil {
			f.Size = info.Size()
		}
		input = file
	}
	return withCore(cmd, func(core *app.Core) error {
		meter := importMeter{out: cmd.ErrOrStderr(), shown: time.Now()}
		f.Progress = meter.show
		report, err := core.Book.Import(cmd.Context(), input, filepath.Base(path), f.ImportOptions)
		meter.clear()
		if err == nil || errors.Is(err, book.ErrBadRows) {
			err = errors.Join(err, f.print(cmd, report))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
}

func (f *importFlags) readLists() error {
	f.Columns, f.DateOrder = map[string]string{}, map[string]cell.Order{}
	for _, pair := range f.columns {
		column, header, ok := strings.Cut(pair, "=")
		if !ok {
			return fmt.Errorf(`--map: %q is not column=Header, as in "balance=Amount Owing"`, pair)
		}
		f.Columns[strings.TrimSpace(column)] = strings.TrimSpace(header)
	}
	for _, pair := range f.dateOrders {
		column, order, ok := strings.Cut(strings.ToLower(pair), "=")
		if !ok {
			column, order = "", column
		}
		f.DateOrder[column] = cell.Order(order)
	}
	for _, channel := range f.consentFor {
		f.ConsentFor = append(f.ConsentFor, policy.Channel(channel))
	}
	return nil
}

func (f *importFlags) readValues() (err error) {
	var known bool
	if f.Decimal, known = map[string]byte{"": 0, "point": '.', ".": '.', "comma": ',', ",": ','}[f.decimal]; !known {
		return errors.New("--decimal takes point or comma")
	}
	if f.zone != "" {
		if f.Zone, err = time.LoadLocation(f.zone); err != nil {
			return fmt.Errorf("--time-zone: %q is not a zone such as America/Chicago", f.zone)
		}
	}
	if f.caughtUp != "" {
		if f.CaughtUp, err = time.Parse(time.DateOnly, f.caughtUp); err != nil {
			return fmt.Errorf("--caught-up: %q is not a date such as 2026-10-31", f.caughtUp)
		}
	}
	return nil
}

func (f *importFlags) print(cmd *cobra.Command, r book.Report) error {
	printSome(cmd.ErrOrStderr(), r.Problems)
	out := cmd.OutOrStdout()
	if f.asJSON {
		return json.NewEncoder(out).Encode(r)
	}
	for _, column := range slices.Sorted(maps.Keys(r.Columns)) {
		if header := r.Columns[column]; cell.Key(header) != cell.Key(column) {
			fmt.Fprintf(out, "Read %s from %q.\n", column, header)
		}
	}
	if len(r.Ignored) > 0 {
		fmt.Fprintf(out, "Ignored the columns %q.\n", r.Ignored)
	}
	printSome(out, r.Notices)
	verb := "Loaded"
	if !r.Loaded {
		verb = "Changed nothing. Checked"
	}
	fmt.Fprintf(out, "%s %s: %d read, %d new, %d updated, %d unchanged, %d rejected.\n", verb, r.Kind, r.Rows, r.Added, r.Updated, r.Unchanged, r.Rejected)
	for _, total := range r.Totals {
		fmt.Fprintf(out, "Total: %s\n", total)
	}
	printCount(out, r.Closed, "Absent from the snapshot, so closed")
	printCount(out, r.Unreachable, "Cannot be reached (no phone or email with consent; see --consent)")
	printCount(out, r.Unverifiable, "Cannot be verified (no birth date, last four digits, postal code or business's invoice number)")
	printCount(out, r.Unzoned, "No time zone (no phone, state, ZIP code or time_zone)")
	return nil
}

func printSome[T fmt.Stringer](out io.Writer, lines []T) {
	const most = 100
	for _, line := range lines[:min(most, len(lines))] {
		fmt.Fprintln(out, line)
	}
	if len(lines) > most {
		fmt.Fprintf(out, "and %d more, which --json lists\n", len(lines)-most)
	}
}

func printCount(out io.Writer, count int, label string) {
	if count > 0 {
		fmt.Fprintf(out, "%s: %d\n", label, count)
	}
}

// importMeter shows a long import's progress: a bar on a terminal, and otherwise a line now and then.
type importMeter struct {
	out   io.Writer
	shown time.Time
	stage book.Stage
	bar   *progressbar.ProgressBar
}

func (m *importMeter) show(p book.Progress) {
	if file, ok := m.out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		if time.Since(m.shown) > 3*time.Second {
			m.shown = time.Now()
			fmt.Fprintln(m.out, p)
		}
		return
	}
	if p.Stage != m.stage {
		m.clear()
		m.stage, m.bar = p.Stage, progressbar.NewOptions(cmp.Or(p.Total, -1), progressbar.OptionSetWriter(m.out), progressbar.OptionShowCount(),
			progressbar.OptionSetDescription(string(p.Stage)), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = m.bar.Set(p.Done) // a bar that cannot be drawn is no reason to stop
}

func (m *importMeter) clear() {
	if m.bar != nil {
		_ = m.bar.Finish()
	}
}
