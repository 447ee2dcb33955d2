package book

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// accountRow is what a row says of an account. An empty field says nothing.
type accountRow struct {
	Person                              person
	DueDate, InvoiceNumber, Description string
	Phones, Emails                      []string
	// Consent is in the order of channels.
	Consent [3]answer
	Holds   []policy.Hold
}

type person struct {
	Name, Kind, ContactName, BirthDate, Last4, PostalCode, State, TimeZone string
}

const (
	consumer       = "consumer"
	business       = "business"
	customerPrefix = "customer:"
	mostAddresses  = 5
)

// over returns p, with other's details where p has none.
func (p person) over(other person) person {
	return person{
		cmp.Or(p.Name, other.Name), cmp.Or(p.Kind, other.Kind), cmp.Or(p.ContactName, other.ContactName),
		cmp.Or(p.BirthDate, other.BirthDate), cmp.Or(p.Last4, other.Last4),
		cmp.Or(p.PostalCode, other.PostalCode), cmp.Or(p.State, other.State), cmp.Or(p.TimeZone, other.TimeZone),
	}
}

// disagreement returns a column which shows that two people are not the same, or "".
func (p person) disagreement(other person) string {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	switch {
	case differ(cell.Key(p.Name), cell.Key(other.Name)):
		return "name"
	case differ(p.BirthDate, other.BirthDate):
		return "dob"
	case differ(p.Last4, other.Last4):
		return "last4"
	case differ(p.Kind, other.Kind):
		return "kind"
	}
	return ""
}

// customer is what the rows so far have said of one customer_id.
type customer struct {
	person
	firstRow int
}

var kinds = map[string]string{
	consumer: consumer, "individual": consumer, "person": consumer, "personal": consumer, "residential": consumer,
	business: business, "company": business, "commercial": business,
}

func (a *accounts) Parse(r *reading, e *entry[accountRow], onFile *store.Listing) {
	usual := a.currency
	if onFile != nil {
		usual = onFile.Balance.Currency
	}
	if e.Amount = r.money(usual); e.Amount.Currency != usual && onFile != nil {
		r.fail("balance", fmt.Sprintf("is in %s, but the account in the book is in %s; correct the currency", e.Amount.Currency, usual))
	}
	country := a.countryOf(e.Amount.Currency)
	e.Value = accountRow{
		Person:        a.parsePerson(r, country, e.Amount.Currency),
		DueDate:       optional(r, "due_date", isoDate(r.dates["due_date"], time.Time{})),
		InvoiceNumber: optional(r, "invoice_number", cell.Identifier),
		Description:   optional(r, "description", cell.Text),
		Phones:        optional(r, "phone", func(text string) ([]string, error) { return few(cell.Phones(text, country)) }),
		Emails:        optional(r, "email", func(text string) ([]string, error) { return few(cell.Emails(text)) }),
	}
	for i, column := range consentColumns {
		e.Value.Consent[i] = cmp.Or(optional(r, column, parseAnswer), a.stated[i])
	}
	e.Value.readMarks(r)
	if id := optional(r, "customer_id", cell.Identifier); id != "" || onFile == nil {
		e.BorrowerID = Record{AccountID: e.AccountID, CustomerID: id}.BorrowerID()
	}
	a.refuseRepeat(r, e.AccountID)
	if strings.HasPrefix(e.BorrowerID, customerPrefix) && r.problems == nil {
		a.join(r, e)
	}
}

// countryOf returns where an account's phone numbers and postal codes are taken to be.
func (a *accounts) countryOf(currency string) string {
	if a.policy.Region(currency).Currency == a.policy.Regions.IN.Currency {
		return "IN"
	}
	return "US"
}

func (a *accounts) parsePerson(r *reading, country, currency string) person {
	postal := cell.Text
	if currency == a.policy.Region(currency).Currency {
		postal = cell.ZIP
		if country == "IN" {
			postal = cell.Pincode
		}
	}
	p := person{
		Kind:        cmp.Or(optional(r, "kind", oneOf(kinds, "consumer or business")), a.kind),
		ContactName: optional(r, "contact_name", cell.Text),
		BirthDate:   optional(r, "dob", isoDate(r.dates["dob"], a.began)),
		Last4:       optional(r, "last4", cell.Last4),
		PostalCode:  optional(r, "postal_code", postal),
		State:       optional(r, "state", cell.Text),
		TimeZone:    optional(r, "time_zone", a.zones.Read),
	}
	if country == "US" && p.State != "" {
		p.State = cell.State(p.State)
	}
	if r.has("name") {
		p.Name = required(r, "name", cell.Text)
	} else {
		p.Name = required(r, "first_name", cell.Text) + " " + required(r, "last_name", cell.Text)
	}
	return p
}

// isoDate returns a reader of dates that are not after a moment, if one is given.
func isoDate(dates *cell.Dates, latest time.Time) func(string) (string, error) {
	return func(text string) (string, error) {
		day, err := dates.Date(text)
		if err == nil && !latest.IsZero() && day.After(latest) {
			err = errors.New("is in the future; check its year")
		}
		return day.Format(time.DateOnly), err
	}
}

func few(addresses []string, err error) ([]string, error) {
	if len(addresses) > mostAddresses {
		return nil, fmt.Errorf("holds more than %d; keep the best", mostAddresses)
	}
	return addresses, err
}

type firstSight struct {
	id  string
	row int
}

func (a *accounts) refuseRepeat(r *reading, id string) {
	if id == "" {
		return
	}
	a.identified++
	switch first, seen := a.seen[policy.Reference(id)]; {
	case !seen:
		a.seen[policy.Reference(id)] = firstSight{id, r.row.Number}
	case first.id == id:
		r.fail("account_id", fmt.Sprintf("repeats row %d; keep one row for each account", first.row))
	default:
		r.fail("account_id", fmt.Sprintf("differs only in case or punctuation from row %d, and a caller could not tell them apart; change one", first.row))
	}
}

// join makes a customer's rows agree: the first to give a detail settles it.
func (a *accounts) join(r *reading, e *entry[accountRow]) {
	known := a.customers[e.BorrowerID]
	if column := known.disagreement(e.Value.Person); column != "" {
		r.fail(column, fmt.Sprintf("disagrees with an earlier row of the same customer, who first appears on row %d; make them agree, or give each person a customer_id of their own", known.firstRow))
		return
	}
	e.Value.Person = known.over(e.Value.Person)
	a.customers[e.BorrowerID] = customer{e.Value.Person, cmp.Or(known.firstRow, e.Row)}
}

// namesCompanies reports whether the names' header shows them to be businesses.
func namesCompanies(l layout) bool {
	return slices.Contains(headerKeys(companyHeaders), headerKey(l.headerOf("name")))
}
