package store

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/settleline/settleline/policy"
)

// AccountSearch picks a page of accounts.
type AccountSearch struct {
	// Text is part of a name, an account ID, an invoice number, a phone number or an email address.
	Text string
	// Filter is owing, overdue, settled, held, arranged or opted_out, or empty for all. Overdue is before Today.
	Filter, Today string
	// Order is balance or due, or empty for that of ID.
	Order string
	// After is the last account of the page before. Only its ID, balance and due date are read.
	After Account
	Limit int
}

var accountFilters = map[string]string{
	"owing":   `balance_minor > 0`,
	"overdue": `balance_minor > 0 AND due_date <> ''`,
	"settled": `balance_minor <= 0`,
	"held": `borrower_id IN (SELECT borrower_id FROM holds WHERE lifted_at = 0) AND EXISTS
		(SELECT 1 FROM holds h WHERE h.borrower_id = accounts.borrower_id AND h.lifted_at = 0 AND h.account_id IN ('', accounts.id))`,
	"arranged": `id IN (SELECT account_id FROM agreements WHERE status = 'current')`,
	"opted_out": `borrower_id IN (SELECT borrower_id FROM addresses
		WHERE address IN (SELECT address FROM permissions WHERE standing = 'opted_out'))`,
}

// arguments gathers a query's values, as its text is put together.
type arguments []any

func (a *arguments) add(value any) string {
	*a = append(*a, value)
	return "$" + strconv.Itoa(len(*a))
}

// SearchAccounts returns a page of accounts.
func (tx *Tx) SearchAccounts(s AccountSearch) ([]Account, error) {
	var args arguments
	where := []string{"TRUE"}
	if filter, ok := accountFilters[s.Filter]; ok {
		where = append(where, filter)
	}
	if s.Filter == "overdue" {
		where = append(where, `due_date < `+args.add(s.Today))
	}
	if s.Text != "" {
		where = append(where, "("+tx.matching(s.Text, &args)+")")
	}
	order, after := `id`, func() string { return args.add(s.After.ID) }
	switch s.Order {
	case "balance":
		order, after = `-balance_minor, id`, func() string { return args.add(-s.After.Balance.Minor) + ", " + args.add(s.After.ID) }
	case "due":
		order, after = `due_date = '', due_date, id`, func() string {
			return args.add(s.After.DueDate == "") + ", " + args.add(s.After.DueDate) + ", " + args.add(s.After.ID)
		}
	}
	if s.After.ID != "" {
		where = append(where, fmt.Sprintf("(%s) > (%s)", order, after()))
	}
	query := selectAccounts + `WHERE ` + strings.Join(where, " AND ") + ` ORDER BY ` + order + ` LIMIT ` + args.add(s.Limit)
	return all(tx, accountFields, query, args...)
}

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// matching looks only where text of its shape could be, since each place costs a scan.
func (tx *Tx) matching(text string, args *arguments) string {
	contains := func(column, part string) string {
		like := " LIKE "
		// PostgreSQL takes twice as long to fold case, and longer still beyond ASCII.
		if tx.db.pool != nil && strings.ContainsFunc(part, unicode.IsLetter) {
			like = ` COLLATE "C" ILIKE `
		}
		return column + like + args.add("%"+likeEscaper.Replace(part)+"%") + ` ESCAPE '\'`
	}
	atAddress := func(part string) string {
		return `borrower_id IN (SELECT borrower_id FROM addresses WHERE ` + contains("address", part) + `)`
	}
	if strings.Contains(text, "@") {
		return atAddress(text)
	}
	places := []string{contains("invoice_number", text)}
	if reference := policy.Reference(text); reference != "" {
		places = append(places, contains("reference", reference))
	}
	if digits := Digits(text); digits != "" && !strings.ContainsFunc(text, unicode.IsLetter) {
		return strings.Join(append(places, atAddress(digits)), " OR ")
	}
	var words []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		var anyCase []string
		for _, spelling := range spellings(word) {
			anyCase = append(anyCase, contains("name", spelling))
		}
		words = append(words, "("+strings.Join(anyCase, " OR ")+")")
	}
	if len(words) > 0 {
		places = append(places, `borrower_id IN (SELECT id FROM borrowers WHERE `+strings.Join(words, " AND ")+`)`)
	}
	return strings.Join(places, " OR ")
}

// spellings returns the cases in which a word may be on file, since a search folds only ASCII.
func spellings(word string) []string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
		return []string{word}
	}
	return slices.Compact([]string{word, strings.ToLower(word), cases.Title(language.Und).String(word), strings.ToUpper(word)})
}
