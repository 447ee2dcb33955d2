package portal_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/outreach/outreachtest"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
)

const accounts = `account_id,name,balance,email,dob,postal_code,description,email_consent
A,Ann Lee,486.20,ann@example.com,1985-03-04,43215,<b>Water</b>,yes
B,Bob Ray,75.00,bob@example.com,1970-01-02,43215,,yes
`

// reader has been sent one email about account A.
type reader struct {
	*outreachtest.Rig
	t                    *testing.T
	routes               chi.Router
	account, unsubscribe string
}

func emailed(t *testing.T, database, rules string) *reader {
	r := &reader{Rig: outreachtest.Open(t, database, rules, "").Import(book.Accounts, accounts), t: t, routes: chi.NewRouter()}
	r.Portal().Routes(r.routes)
	r.Must(r.Contact.RecordValidation(t.Context(), "A", r.Clock))
	r.account, r.unsubscribe = r.email("A")
	return r
}

func (r *reader) email(id string) (account, unsubscribe string) {
	_, err := r.Contact.Reach(r.t.Context(), id, policy.Email)
	r.Must(err)
	links := regexp.MustCompile(`http\S+`).FindAllString(r.Work(0)[0].Body, -1)
	return links[0], links[1]
}

// send posts a form, or with none gets the page, and checks the answer. A phrase after "!" must be absent.
func (r *reader) send(address, form string, status int, phrases ...string) *httptest.ResponseRecorder {
	r.t.Helper()
	request := httptest.NewRequest(http.MethodPost, address, strings.NewReader(form))
	if request.Header.Set("Content-Type", "application/x-www-form-urlencoded"); form == "" {
		request.Method = http.MethodGet
	}
	got := httptest.NewRecorder()
	if r.routes.ServeHTTP(got, request); got.Code != status {
		r.t.Fatalf("%.99s: got status %d, want %d:\n%s", form, got.Code, status, got.Body)
	}
	for _, phrase := range phrases {
		if text, absent := strings.CutPrefix(phrase, "!"); strings.Contains(got.Body.String(), text) == absent {
			r.t.Errorf("%s: want %q in:\n%s", form, phrase, got.Body)
		}
	}
	return got
}

const proof = "do=verify&name=ann+lee&postal_code=43215-1234"

// verify returns the start of a verified form.
func (r *reader) verify() string {
	r.t.Helper()
	page := r.send(r.account, proof, http.StatusOK, "$486.20", "&lt;b&gt;Water").Body.String()
	return "pass=" + regexp.MustCompile(`name="pass" value="([^"]+)"`).FindStringSubmatch(page)[1]
}

func (r *reader) standing(id string) string {
	summary, err := r.Book.Summary(r.t.Context(), id)
	r.Must(err)
	return fmt.Sprint(summary.Holds, summary.OptOuts, r.Cases())
}

func TestNothingShowsBeforeVerification(t *testing.T) {
	r := emailed(t, storetest.SQLite(t), "profile: us-agency")
	private := []string{"Confirm who you are", "!486.20", "!Ann Lee", "!Water", "!debt"}
	r.send(r.account, "", http.StatusOK, append(private, "A &amp; B &lt;Ltd&gt;")...)
	r.send(r.account, "do=pay&account=A&amount=100&pass=9999999999-x", http.StatusOK, private...)
	pass := r.verify()
	r.send(r.account, pass, http.StatusOK, "debt collector")
	r.Must(r.Contact.RecordValidation(t.Context(), "B", r.Clock))
	bobs, _ := r.email("B")
	r.send(bobs, pass, http.StatusOK, "!75.00")
	r.Clock = r.Clock.Add(31 * time.Minute)
	r.send(r.account, pass, http.StatusOK, private...)
}

func TestThreeFailuresLockThePage(t *testing.T) {
	r := emailed(t, storetest.SQLite(t), "")
	for _, incomplete := range []string{"name=Ann+Lee", "postal_code=43215", "name=Ann+Lee&postal_code=432", "name=Ann+Lee&dob=1985-02-30"} {
		r.send(r.account, "do=verify&"+incomplete, http.StatusUnprocessableEntity, "Enter your")
	}
	r.send(r.account, "do=verify&name=Bob+Ray&postal_code=43215", http.StatusUnprocessableEntity, "2 tries left")
	r.send(r.account, proof+"&dob=1985-03-05", http.StatusUnprocessableEntity, "1 try left")
	r.send(r.account, "do=verify&name=Ann+Lee&postal_code=43216", http.StatusOK, "locked")
	r.send(r.account, proof, http.StatusOK, "locked", "!486.20", "Stop contacting me")
	r.Clock = r.Clock.Add(24 * time.Hour)
	r.verify()
}

func TestPaymentKeepsToThePolicy(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		r := emailed(t, database, "")
		pay := r.verify() + "&do=pay&account=A&amount="
		for amount, problem := range map[string]string{"ten": "Enter an amount", "€50": "Enter an amount", "1": "$24.31 to $486.20", "500": "to $486.20", "-50": "to $486.20"} {
			r.send(r.account, pay+url.QueryEscape(amount), http.StatusUnprocessableEntity, problem)
		}
		r.send(r.account, strings.Replace(pay, "account=A", "account=B", 1)+"75", http.StatusNotFound)
		link := func(amount string) string {
			return r.send(r.account, pay+amount, http.StatusSeeOther).Header().Get("Location")
		}
		if first, again, other := link("$100"), link("100.00"), link("200"); first != again || first == other || !strings.Contains(first, "/pay/") {
			t.Errorf("got the links %s, %s and %s", first, again, other)
		}
		link("300")
		r.send(r.account, pay+"400", http.StatusUnprocessableEntity, "try again tomorrow")
	})
}

func TestObjectionsNeedNoProof(t *testing.T) {
	for form, want := range map[string]string{
		"do=dispute": "[dispute] []dispute", "do=already_paid": "[already_paid] []already_paid", "do=stop": "[cease] [email]stopped_all",
	} {
		r := emailed(t, storetest.SQLite(t), "")
		r.send(r.account, "do=dispute&account=B", http.StatusNotFound)
		for range 2 {
			r.send(r.account, form, http.StatusOK, "Thank you", "!486.20")
		}
		if got := r.standing("A"); got != want {
			t.Errorf("%s: got %s, want %s", form, got, want)
		}
	}
}

func TestOnlyAPostUnsubscribes(t *testing.T) {
	r := emailed(t, storetest.SQLite(t), "")
	r.Clock = r.Clock.AddDate(2, 0, 0)
	r.send(r.account, "", http.StatusNotFound, "latest email")
	r.send(r.unsubscribe, "", http.StatusOK, "Stop email")
	r.send(r.unsubscribe+"x", "List-Unsubscribe=One-Click", http.StatusNotFound)
	before := r.standing("A")
	r.send(r.unsubscribe, "List-Unsubscribe=One-Click", http.StatusOK)
	if after := r.standing("A"); before != "[] []" || after != "[] [email]" {
		t.Errorf("got %s and then %s", before, after)
	}
}

func TestWrongLinksAndForms(t *testing.T) {
	r := emailed(t, storetest.SQLite(t), "")
	r.send(strings.Replace(r.unsubscribe, "/unsubscribe/", "/account/", 1), "", http.StatusNotFound)
	r.send(r.account, "name="+strings.Repeat("a", 9000), http.StatusRequestEntityTooLarge)
	r.Import(book.Accounts, strings.Replace(accounts, "ann@", "annie@", 1))
	r.send(r.account, "", http.StatusNotFound)
}
