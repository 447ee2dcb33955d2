// Package visit is what the reader of an email can do on the page that it
// links to: prove who they are, pay, object, or stop further contact.
package visit

import (
	"context"
	"crypto/subtle"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Service is the use cases of a visit. Its database, rules and clock are those of Contact.
type Service struct {
	Contact  *contact.Service
	Payments *payments.Service
}

// emailLife is how long an email's link opens the account. Its unsubscribe link works for good.
const emailLife = 90 * 24 * time.Hour

// Visitor is whoever holds the token of an email's link.
type Visitor struct {
	Token string
	// Pass is from an earlier View, and shows that they have been verified.
	Pass string
}

// Stage is how far a visitor has got.
type Stage string

// The stages.
const (
	Unverified   Stage = "unverified"
	Unverifiable Stage = "unverifiable"
	LockedOut    Stage = "locked_out"
	Verified     Stage = "verified"
)

// View is all that a visitor may see.
type View struct {
	Stage Stage
	// Factors, as Region names them, are those that can verify them.
	Factors   []policy.Factor
	Region    policy.Region
	TriesLeft int

	// The rest is set only once they are verified.

	Pass string
	// Bills begins with the account that the email was about.
	Bills []Bill
	// Collector reports that the page must carry a debt collector's disclosure.
	Collector bool
}

// Bill is one of a visitor's accounts.
type Bill struct {
	store.Account
	// Held means that payment must not be asked for, and Barred that none may be taken.
	Held, Barred bool
	PartPayments bool
}

// visit is one request, under its borrower's lock.
type visit struct {
	*Service
	tx       *store.Tx
	rules    *policy.Policy
	now      time.Time
	email    store.Attempt
	account  store.Account
	borrower store.Borrower
	verified bool
}

// open returns store.ErrNotFound for a link that is wrong or old, or that went to an address which is no longer the borrower's.
func (s *Service) open(tx *store.Tx, who Visitor) (v *visit, err error) {
	v = &visit{Service: s, tx: tx, rules: s.Contact.Policy, now: s.Contact.Now()}
	if v.email, err = s.Contact.EmailOf(tx, contact.AccountPage, who.Token); err != nil {
		return nil, err
	}
	if v.account, err = tx.Account(v.email.AccountID); err != nil {
		return nil, err
	}
	if v.borrower, err = tx.Borrower(v.email.BorrowerID); err != nil {
		return nil, err
	}
	if v.now.Sub(v.email.CreatedAt) > emailLife || v.account.BorrowerID != v.borrower.ID || !slices.Contains(v.borrower.Addresses, v.email.Address) {
		return nil, store.ErrNotFound
	}
	v.verified = v.borrower.Business || v.accepts(who.Pass)
	return v, nil
}

func (v *visit) pass(expires int64) string {
	stamp := strconv.FormatInt(expires, 10)
	return stamp + "-" + v.Contact.DB.Key().Token("pass", v.email.ID+" "+stamp)
}

func (v *visit) accepts(pass string) bool {
	stamp, _, _ := strings.Cut(pass, "-")
	expires, err := strconv.ParseInt(stamp, 10, 64)
	return err == nil && v.now.Unix() < expires && subtle.ConstantTimeCompare([]byte(pass), []byte(v.pass(expires))) == 1
}

// Look returns what a visitor may see, and changes nothing, since mail scanners open links too.
func (s *Service) Look(ctx context.Context, who Visitor) (View, error) {
	return store.Get(ctx, s.Contact.DB, func(tx *store.Tx) (View, error) {
		v, err := s.open(tx, who)
		if err != nil {
			return View{}, err
		}
		return v.view()
	})
}

// act makes a change, and returns what the visitor may see after it.
func (s *Service) act(ctx context.Context, who Visitor, change func(*visit) error) (view View, err error) {
	err = s.Contact.DB.Write(ctx, func(tx *store.Tx) error {
		v, err := s.open(tx, who)
		if err != nil {
			return err
		}
		if err := change(v); err != nil {
			return err
		}
		view, err = v.view()
		return err
	})
	return view, err
}

func (v *visit) view() (View, error) {
	if !v.verified {
		return v.challenge()
	}
	bills, err := v.bills()
	return View{
		Stage: Verified, Pass: v.pass(v.now.Add(v.rules.Identity.TextLapse).Unix()), Bills: bills,
		Collector: v.rules.Profile == policy.USAgency,
	}, err
}

// bills returns the emailed account, and the borrower's others that have a balance.
func (v *visit) bills() ([]Bill, error) {
	accounts, errAccounts := v.tx.AccountsOf(v.borrower.ID)
	holds, errHolds := v.tx.Holds(v.borrower.ID)
	accounts = slices.DeleteFunc(accounts, func(a store.Account) bool { return a.ID == v.account.ID || a.Balance.Minor <= 0 })
	var bills []Bill
	for _, a := range append([]store.Account{v.account}, accounts...) {
		on := holds.On(a.ID)
		bills = append(bills, Bill{Account: a, Held: len(on) > 0, Barred: v.rules.BarsPayment(on), PartPayments: v.rules.OffersFor(a.ID).PartialPayments})
	}
	return bills, errors.Join(errAccounts, errHolds)
}

// bill returns one of a verified visitor's bills, or store.ErrNotFound.
func (v *visit) bill(accountID string) (Bill, error) {
	bills, err := v.bills()
	if err != nil {
		return Bill{}, err
	}
	if i := slices.IndexFunc(bills, func(b Bill) bool { return b.ID == accountID }); i >= 0 {
		return bills[i], nil
	}
	return Bill{}, store.ErrNotFound
}

func (v *visit) log(e store.Event) error {
	e.At, e.BorrowerID, e.Channel = v.now, v.borrower.ID, policy.Email
	return v.tx.Log(e)
}
