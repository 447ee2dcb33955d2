package book

import (
	"regexp"
	"slices"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// mark is a column by which a file says that someone must be left alone. Its headers also count as values of the status column.
type mark struct {
	column
	// A mark places a hold, or else refuses a channel.
	hold    policy.Hold
	channel policy.Channel
}

var marks = []mark{
	{column: column{name: "deceased", synonyms: "is deceased, date of death, deceased date"}, hold: policy.HoldDeceased},
	{column: column{name: "bankruptcy", synonyms: "bankrupt, is bankrupt, in bankruptcy, bankruptcy filed, bankruptcy date, bk"}, hold: policy.HoldBankruptcy},
	{column: column{name: "attorney", synonyms: "has attorney, attorney name, attorney represented, represented"}, hold: policy.HoldAttorney},
	{column: column{name: "dispute", synonyms: "disputed, in dispute"}, hold: policy.HoldDispute},
	{column: column{name: "do_not_contact", synonyms: "cease, cease and desist, cease contact, no contact, opt out, opted out"}, hold: policy.HoldCease},
	{column: column{name: "do_not_call", synonyms: "dnc, no calls, call opt out"}, channel: policy.Voice},
	{column: column{name: "do_not_text", synonyms: "do not sms, no texts, sms opt out, text opt out"}, channel: policy.SMS},
	{column: column{name: "do_not_email", synonyms: "email opt out, unsubscribed"}, channel: policy.Email},
}

func markColumns() []column {
	columns := []column{{name: "status", synonyms: "account status, customer status"}}
	for _, m := range marks {
		columns = append(columns, m.column)
	}
	return columns
}

var markByStatus = func() map[string]string {
	names := map[string]string{}
	for _, m := range marks {
		for _, key := range m.keys() {
			names[key] = m.name
		}
	}
	// As a status, these are someone not yet reached and a check that was presented again.
	delete(names, "nocontact")
	delete(names, "represented")
	return names
}()

// findMarks takes the keys of the headers that no column has yet.
func (l *layout) findMarks(keys []string, o *ImportOptions) {
	l.marked = map[string][]int{}
	for _, c := range markColumns() {
		_, mapped := o.Columns[c.name]
		headers := c.keys()
		for at, key := range keys {
			if l.has(c.name) && l.places[c.name] == at || !mapped && slices.Contains(headers, key) {
				l.marked[c.name] = append(l.marked[c.name], at)
			}
		}
	}
}

// readMarks must follow the consent columns, since a mark outweighs them.
func (row *accountRow) readMarks(r *reading) {
	markNamedAt := func(at int) string { return markByStatus[cell.Key(r.row.Cells[at])] }
	statuses := collect(r.marked["status"], markNamedAt)
	for _, m := range marks {
		set := func(at int) bool { return markNamedAt(at) == m.name || isMarked(r.row.Cells[at]) }
		switch {
		case !slices.ContainsFunc(r.marked[m.name], set) && !slices.Contains(statuses, m.name):
		case m.hold != "":
			row.Holds = append(row.Holds, m.hold)
		default:
			row.Consent[slices.Index(channels[:], m.channel)] = no
		}
	}
}

// denials match a cell that says no: "Not filed", "$0.00", "Resolved".
var denials = regexp.MustCompile(`(?i)^(\W*0[0.,]*\W*$|(n|f|off|false|ok|active|alive|living|resolved|dismissed|withdrawn|subscribed)\W*$|` +
	`(no|not|none?|never|opt(ed)?[ -]?in)\b)`)

// isMarked takes anything but a no for a yes, since such a column may hold a date, a chapter or a lawyer's name.
func isMarked(text string) bool { return !cell.Blank(text) && !denials.MatchString(text) }

// putHolds reports whether a row places a new hold. A dispute is about one debt, and the others about the person.
func (b *accountBatch) putHolds(e entry[accountRow]) (placed bool) {
	account := b.onFile[e.AccountID]
	for _, kind := range e.Value.Holds {
		if b.held(account, kind) {
			continue
		}
		hold := store.Hold{BorrowerID: account.BorrowerID, Kind: kind}
		if kind == policy.HoldDispute {
			hold.AccountID = account.ID
		}
		b.place(hold)
		b.notice(e.Row, account, Marked, "is put on hold, as the file says: "+string(kind))
		placed = true
	}
	return placed
}
