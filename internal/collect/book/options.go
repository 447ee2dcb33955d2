package book

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/policy"
)

// The largest file that Import takes.
const (
	MaxBytes = 512 << 20
	MaxRows  = 2_000_000
)

// Kind is what a file's rows are.
type Kind string

// The kinds of file.
const (
	Accounts     Kind = "accounts"
	Transactions Kind = "transactions"
	Contacts     Kind = "contacts"
	Recalls      Kind = "recalls"
)

// ImportOptions say how to read a file and what to do with it. The zero value loads accounts.
type ImportOptions struct {
	Kind Kind
	// DryRun checks the file and changes nothing.
	DryRun bool
	// SkipBadRows loads the good rows of a file that has bad ones.
	SkipBadRows bool

	// Snapshot says that the file is the whole book: differences are booked, and absent accounts closed.
	Snapshot bool
	// CloseMany lets a snapshot close most of the book.
	CloseMany bool
	// CaughtUp says that the file's balances include all that we collected before this moment.
	CaughtUp time.Time

	// Consent is the recorded statement for a file with no consent columns. It
	// covers ConsentFor, or every channel if that is empty.
	Consent    string
	ConsentFor []policy.Channel
	// Business makes businesses of the rows that do not give their kind.
	Business bool
	// Currency is that of new accounts that name none. The default is the policy's.
	Currency string

	// Columns gives a column its header in the file. An empty header leaves the column out.
	Columns map[string]string
	// DateOrder settles day and month for a column, or under "" for every column.
	DateOrder map[string]cell.Order
	// Decimal settles the decimal mark: '.' or ','.
	Decimal byte
	// Zone is where the times with no offset were.
	Zone *time.Location
	// Encoding and Sheet are those of sheet.Options.
	Encoding, Sheet string
	// Size is the file's, if known, so that too large a one is refused unread.
	Size int64

	// Progress, if set, is called many times a second.
	Progress func(Progress)
}

// Stage is one pass over a file.
type Stage string

// The stages, in order.
const (
	Reading    Stage = "reading"
	Checking   Stage = "checking"
	Consenting Stage = "recording consent"
	Loading    Stage = "loading"
	Closing    Stage = "closing"
)

// Progress is how far a stage has got. Total is 0 while it is unknown.
type Progress struct {
	Stage       Stage
	Done, Total int
}

func (p Progress) String() string {
	if p.Total == 0 {
		return fmt.Sprintf("%s: %d rows", p.Stage, p.Done)
	}
	return fmt.Sprintf("%s: %d of %d", p.Stage, p.Done, p.Total)
}

var errTooLarge = fmt.Errorf("the file is over the limit of %d MB and %d rows; split it", MaxBytes>>20, MaxRows)

// settle fills in the defaults, and refuses options that make no sense.
func (o *ImportOptions) settle() error {
	o.Kind = cmp.Or(o.Kind, Accounts)
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	unknownChannel := func(c policy.Channel) bool { return !slices.Contains(channels[:], c) }
	switch {
	case columnsOf[o.Kind] == nil:
		return fmt.Errorf("--kind: %q is not accounts, transactions, contacts or recalls", o.Kind)
	case o.Size > MaxBytes:
		return errTooLarge
	case o.Kind != Accounts && (o.Snapshot || o.Consent != "" || o.Business || o.Currency != "" || !o.CaughtUp.IsZero()):
		return errors.New("--snapshot, --caught-up, --consent, --business and --currency are for accounts only")
	case o.Consent == "" && len(o.ConsentFor) > 0:
		return errors.New("--consent-for needs --consent")
	case o.Consent != "" && cell.Key(o.Consent) == "":
		return errors.New("--consent must say how the consent was given")
	case slices.ContainsFunc(o.ConsentFor, unknownChannel):
		return errors.New("--consent-for takes voice, sms and email")
	case o.Currency != "" && !cell.HasCents(o.Currency):
		return fmt.Errorf("--currency: %q is not the code of a currency with two decimal places", o.Currency)
	}
	for name, order := range o.DateOrder {
		if order != cell.DayFirst && order != cell.MonthFirst || name != "" && !slices.Contains(dateColumns, name) {
			return errors.New("--date-order takes dmy or mdy, alone or after a date column's name, as in dob=dmy")
		}
	}
	return nil
}
