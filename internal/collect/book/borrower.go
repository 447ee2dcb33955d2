package book

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

func personOf(b store.Borrower) person {
	p := person{b.Name, consumer, b.ContactName, b.Secrets.BirthDate, b.Secrets.Last4, b.PostalCode, b.State, b.TimeZone}
	if b.Business {
		p.Kind = business
	}
	return p
}

// putBorrower lays a row over what is on file, and reports whether that changes it.
func (b *accountBatch) putBorrower(account *store.Listing, row accountRow) bool {
	old, known := b.borrowers[account.BorrowerID]
	addresses := b.relist(account, row, old.Addresses)
	p := row.Person.over(personOf(old))
	country := b.countryOf(account.Balance.Currency)
	derived := old.TimeZone != "" && old.TimeZone == zonesOf(country, old.State) && old.State != p.State
	if row.Person.TimeZone == "" && (derived || p.TimeZone == "" && !slices.ContainsFunc(addresses, isPhone)) {
		p.TimeZone = cmp.Or(zonesOf(country, p.State), p.TimeZone)
	}
	if known && p == personOf(old) && slices.Equal(addresses, old.Addresses) {
		return false
	}
	b.edit(store.Borrower{
		ID: account.BorrowerID, Name: p.Name, Business: p.Kind == business, ContactName: p.ContactName,
		Secrets: store.Secrets{BirthDate: p.BirthDate, Last4: p.Last4}, PostalCode: p.PostalCode, State: p.State, TimeZone: p.TimeZone,
		Addresses: addresses,
	})
	return true
}

func zonesOf(country, state string) string {
	if country == "IN" {
		return "Asia/Kolkata"
	}
	return cell.StateZones(state)
}

func isPhone(address string) bool { return !store.IsEmail(address) }

func only(addresses []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(addresses), func(a string) bool { return !keep(a) })
}

func (b *accountBatch) edit(borrower store.Borrower) {
	b.borrowers[borrower.ID] = borrower
	if !slices.Contains(b.edited, borrower.ID) {
		b.edited = append(b.edited, borrower.ID)
	}
}

// relist records a row's addresses against its account, and returns the
// borrower's with them added. A row's new phone replaces the one that it gave
// before, and likewise its email.
func (b *accountBatch) relist(account *store.Listing, row accountRow, addresses []string) []string {
	before := strings.Fields(account.Addresses)
	phones, emails := row.Phones, row.Emails
	if len(phones) == 0 {
		phones = only(before, isPhone)
	}
	if len(emails) == 0 {
		emails = only(before, store.IsEmail)
	}
	listed := slices.Concat(phones, emails)
	account.Addresses = strings.Join(listed, " ")
	for _, address := range before {
		if !slices.Contains(listed, address) {
			b.dropped[account.BorrowerID] = append(b.dropped[account.BorrowerID], address)
		}
	}
	addresses = slices.Clone(addresses)
	for _, address := range listed {
		if !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// dropAddresses takes from each borrower the replaced addresses that none of their accounts still lists.
func (b *accountBatch) dropAddresses() error {
	ids := slices.Sorted(maps.Keys(b.dropped))
	stored, err := b.tx.ListingsOf(ids)
	if err != nil || len(ids) == 0 {
		return err
	}
	listed := map[string][]string{}
	for _, l := range stored {
		if b.onFile[l.ID] == nil {
			listed[l.BorrowerID] = append(listed[l.BorrowerID], strings.Fields(l.Addresses)...)
		}
	}
	for _, l := range b.onFile {
		listed[l.BorrowerID] = append(listed[l.BorrowerID], strings.Fields(l.Addresses)...)
	}
	for _, id := range ids {
		borrower := b.borrowers[id]
		borrower.Addresses = only(borrower.Addresses, func(a string) bool {
			return !slices.Contains(b.dropped[id], a) || slices.Contains(listed[id], a)
		})
		b.edit(borrower)
	}
	return nil
}

// prospect is whether a borrower's accounts can be worked, as far as the rows so far show.
type prospect struct {
	accounts                     int32
	reachable, verifiable, zoned bool
}

func (p prospect) with(b *accountBatch, account *store.Listing) prospect {
	borrower := b.borrowers[account.BorrowerID]
	onFile := func(f policy.Factor) bool {
		return f == policy.BirthDate && borrower.Secrets.BirthDate != "" || f == policy.Last4 && borrower.Secrets.Last4 != "" ||
			f == policy.PostalCode && borrower.PostalCode != ""
	}
	p.accounts++
	p.reachable = p.reachable || slices.ContainsFunc(borrower.Addresses, b.permissions.usable)
	inZIP := b.countryOf(account.Balance.Currency) == "US" && cell.StateOfZIP(borrower.PostalCode) != ""
	p.zoned = p.zoned || borrower.TimeZone != "" || inZIP || slices.ContainsFunc(borrower.Addresses, isPhone)
	if borrower.Business {
		p.verifiable = p.verifiable || account.InvoiceNumber != ""
	} else {
		p.verifiable = p.verifiable || slices.ContainsFunc(b.policy.Region(account.Balance.Currency).Factors, onFile)
	}
	return p
}

func countProspects(prospects map[string]prospect, r *Report) {
	for _, p := range prospects {
		if !p.reachable {
			r.Unreachable += int(p.accounts)
		}
		if !p.verifiable {
			r.Unverifiable += int(p.accounts)
		}
		if !p.zoned {
			r.Unzoned += int(p.accounts)
		}
	}
}
