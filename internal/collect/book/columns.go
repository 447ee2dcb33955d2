package book

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/settleline/settleline/internal/cell"
)

// column is a field of a kind of file, and the other headers that it goes by, best first.
type column struct {
	name     string
	required bool
	synonyms string
}

// keys returns the headers that a column goes by, as they are compared.
func (c column) keys() []string { return headerKeys(c.name + "," + c.synonyms) }

const (
	accountHeaders = "account number, account no, account num, acct id, acct number, acct no, acct num, account ref, account reference, " +
		"account code, loan id, loan number, loan no, account, acct"
	invoiceHeaders = "invoice no, invoice num, invoice id, invoice, inv no, bill number, bill no"
	// grossHeaders give a balance only if nothing beside them suggests that a part is paid.
	grossHeaders   = "amount, invoice amount, total"
	paidHeaders    = "paid, amount paid, paid amount, total paid, paid to date, payments, received, amount received, credits, remaining, unpaid"
	companyHeaders = "company, company name, business name, business, organization, organisation, organization name"
)

var columnsOf = map[Kind][]column{
	Accounts: append([]column{
		{"account_id", true, accountHeaders + ", id"},
		{"name", true, "full name, customer name, borrower name, debtor name, client name, account name, account holder, " +
			"customer, borrower, debtor, client, " + companyHeaders},
		{"first_name", false, "given name, forename"},
		{"last_name", false, "surname, family name"},
		{"balance", true, "balance due, current balance, outstanding balance, open balance, amount due, amount owed, amount outstanding, " +
			"outstanding amount, due amount, total due, outstanding, owed, remaining balance, balance remaining, amount remaining, " +
			"remaining amount, open amount, unpaid amount, " + grossHeaders},
		{"currency", false, "currency code, ccy"},
		{"due_date", false, "date due, payment due date, due on, due"},
		{"customer_id", false, "customer number, customer no, cust id, borrower id, debtor id, client id"},
		{"kind", false, "customer type, borrower type"},
		{"contact_name", false, "contact person, attention, attn"},
		{"invoice_number", false, invoiceHeaders},
		{"phone", false, "mobile, mobile number, mobile no, mobile phone, cell, cell phone, phone number, phone no, primary phone, phone 1, " +
			"telephone, tel, contact number, home phone"},
		{"email", false, "email address, email id, billing email, contact email, customer email"},
		{"dob", false, "date of birth, birth date, birthday"},
		{"last4", false, "last four, ssn last 4, last 4 ssn, last 4 of ssn, ssn4, aadhaar last 4"},
		{"postal_code", false, "zip, zip code, postcode, pincode, postal, billing zip"},
		{"state", false, "state code, province, billing state"},
		{"time_zone", false, "tz"},
		{"description", false, "service, product"},
		{"voice_consent", false, "call consent, phone consent, consent to call, ok to call"},
		{"sms_consent", false, "text consent, consent to text, ok to text, sms opt in"},
		{"email_consent", false, "consent to email, ok to email, email opt in"},
	}, markColumns()...),
	Transactions: {
		{"account_id", true, accountHeaders + ", " + invoiceHeaders},
		{"reference", true, "transaction id, txn id, payment id, reference number, reference no, ref, ref no, receipt number, check number"},
		{"type", true, "transaction type, txn type, kind"},
		{"amount", true, "transaction amount, payment amount"},
		{"currency", false, "currency code, ccy"},
		{"date", false, "transaction date, payment date, posted date, posted"},
	},
	Contacts: {
		{"account_id", true, accountHeaders + ", " + invoiceHeaders},
		{"at", true, "timestamp, date time, contacted at, time, date"},
		{"channel", true, "medium, method"},
		{"outcome", true, "result, disposition"},
		{"direction", false, ""},
	},
	Recalls: {
		{"account_id", true, accountHeaders + ", " + invoiceHeaders},
		{"reason", false, "recall reason, note"},
	},
}

var dateColumns = []string{"due_date", "dob", "date", "at"}

var (
	aside = regexp.MustCompile(`[(\[](.*?)[)\]]`)
	// An aside such as "(cents)" or "('000)" changes what the figures mean, so it is part of the header.
	scaled = regexp.MustCompile(`(?i)cent|minor|paise|pence|000|thousand|lakh|million`)
)

// headerKey returns a header as it is compared, without any aside such as "(USD)".
func headerKey(header string) string {
	if !scaled.MatchString(header) {
		header = aside.ReplaceAllString(header, "")
	}
	return cell.Key(strings.ReplaceAll(header, "#", "no"))
}

func headerKeys(list string) []string {
	var keys []string
	for header := range strings.SplitSeq(list, ",") {
		if key := cell.Key(header); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// layout is where each column is in a file.
type layout struct {
	header []string
	places map[string]int
	// marked has every place of each mark, since none may be overlooked.
	marked map[string][]int
}

func (l layout) has(name string) bool {
	_, ok := l.places[name]
	return ok
}

// headerOf returns a column's header in the file, or else its name.
func (l layout) headerOf(name string) string {
	if at, ok := l.places[name]; ok {
		return l.header[at]
	}
	return name
}

// matchColumns finds the columns in a row. The operator's mapping comes first, and no header is used twice.
func matchColumns(header []string, o *ImportOptions) layout {
	l := layout{header: header, places: map[string]int{}}
	keys := make([]string, len(header))
	for i, text := range header {
		keys[i] = headerKey(strings.TrimPrefix(text, "#"))
	}
	for name, mapped := range o.Columns {
		if at := slices.IndexFunc(header, func(h string) bool { return mapped != "" && strings.EqualFold(h, mapped) }); at >= 0 {
			l.places[name], keys[at] = at, ""
		}
	}
	for _, c := range columnsOf[o.Kind] {
		if _, mapped := o.Columns[c.name]; mapped {
			continue
		}
		for _, key := range c.keys() {
			if at := slices.Index(keys, key); at >= 0 {
				l.places[c.name], keys[at] = at, ""
				break
			}
		}
	}
	if o.Kind == Accounts {
		l.findMarks(keys, o)
	}
	for _, standIn := range []string{"invoice_number", "customer_id"} {
		if !l.has("account_id") && l.has(standIn) {
			l.places["account_id"] = l.places[standIn]
		}
	}
	return l
}

// check refuses a header that lacks a column, or has one twice.
func (l layout) check(o *ImportOptions) error {
	for name, mapped := range o.Columns {
		if mapped != "" && !l.has(name) {
			return fmt.Errorf("--map %s: the file has no header %q%s", name, mapped, l.spareHint())
		}
	}
	var missing []string
	for _, c := range columnsOf[o.Kind] {
		inParts := c.name == "name" && l.has("first_name") && l.has("last_name")
		if c.required && !l.has(c.name) && !inParts {
			missing = append(missing, c.name)
		}
		same := func(h string) bool { return strings.EqualFold(h, l.headerOf(c.name)) }
		if l.has(c.name) && slices.ContainsFunc(l.header[l.places[c.name]+1:], same) {
			return fmt.Errorf("two columns are headed %q; rename one", l.headerOf(c.name))
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("no header gives %s, which a file of %s needs; check --kind, or name the header, as in --map %s=HEADER%s",
			strings.Join(missing, " or "), o.Kind, missing[0], l.spareHint())
	}
	return l.checkNet(o)
}

// checkNet refuses to take for the balance what may be the sum before payments.
func (l layout) checkNet(o *ImportOptions) error {
	_, mapped := o.Columns["balance"]
	balance, spare := l.headerOf("balance"), l.spare()
	paid := slices.IndexFunc(spare, func(h string) bool { return slices.Contains(headerKeys(paidHeaders), headerKey(h)) })
	if mapped || paid < 0 || !slices.Contains(headerKeys(grossHeaders), headerKey(balance)) {
		return nil
	}
	return fmt.Errorf("%q may not be what is still owed, since the file also has %q; name the right header, as in --map %q%s",
		balance, spare[paid], "balance="+balance, l.spareHint())
}

func checkMapping(o *ImportOptions) error {
	names := collect(columnsOf[o.Kind], func(c column) string { return c.name })
	for name := range o.Columns {
		if !slices.Contains(names, name) {
			return fmt.Errorf("--map: %s have no column %q; use one of %s", o.Kind, name, strings.Join(names, ", "))
		}
	}
	return nil
}

func (l layout) describe(r *Report) {
	for name := range l.places {
		r.Columns[name] = l.headerOf(name)
	}
	r.Ignored = l.spare()
}

// spare returns the headers that give no column.
func (l layout) spare() []string {
	used, spare := slices.Collect(maps.Values(l.places)), []string{}
	for _, places := range l.marked {
		used = append(used, places...)
	}
	for at, text := range l.header {
		if text != "" && !slices.Contains(used, at) {
			spare = append(spare, text)
		}
	}
	return spare
}

func (l layout) spareHint() string {
	if len(l.spare()) == 0 {
		return ""
	}
	return fmt.Sprintf(" (unused headers: %q)", l.spare())
}

// currencyOf returns the currency in a header such as "Balance (INR)", if there is one.
func (l layout) currencyOf(name string) (code string) {
	if parts := aside.FindStringSubmatch(l.headerOf(name)); parts != nil {
		code, _ = cell.CurrencyOf(parts[1])
	}
	return code
}
