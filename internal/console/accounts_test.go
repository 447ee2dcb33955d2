package console_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/desk"
	"github.com/settleline/settleline/telephony"
)

const maria = "/accounts/ACC2001"

func (v *visitor) found(query string) (ids []string) {
	v.Helper()
	for after := ""; ; {
		page := parse[desk.Page[book.Summary]](v.get("/accounts?limit=2&" + query + "&after=" + after))
		for _, account := range page.Items {
			ids = append(ids, account.AccountID)
		}
		if after = page.Next; after == "" {
			return ids
		}
	}
}

func (o *office) count(what string, got []string, want int) {
	o.Helper()
	if len(got) != want {
		o.Fatalf("%s: got %q, want %d", what, got, want)
	}
}

func TestSearchFiltersAndPages(t *testing.T) {
	inEachOffice(t, func(o *office) {
		o.load("account_id,name,balance,due_date,email,invoice_number\nINV/7,Élodie O'Neil,80.00,,eo@example.com,R-77\nZ1,100% Juice,0,2026-01-01,,\nZ2,Ann Lee,5,2027-01-01,,\n")
		o.text(jamesPhone, "stop contacting me")
		api := o.api(access.Collector)
		api.post(maria+"/promises", `{"amount":"200","date":"2026-12-04"}`).ok()
		api.post("/accounts/INV%2F7/holds", `{"hold":"review","reason":"checking"}`).ok()
		for query, want := range map[string]string{
			"":              "ACC2001 ACC2002 INV/7 Z1 Z2",
			"order=balance": "ACC2001 ACC2002 INV/7 Z2 Z1", "order=due": "Z1 ACC2002 ACC2001 Z2 INV/7",
			"q=garcia,+MAR": "ACC2001", "q=élodie": "INV/7", "q=o'neil": "INV/7", "q=acc-200": "ACC2001 ACC2002", "q=2002": "ACC2002", "q=r-77": "INV/7",
			"q=(415)+555-0110": "ACC2001", "q=EO@example": "INV/7", "q=%25": "Z1", "q=_": "", "q=%00%ff": "",
			"filter=overdue": "ACC2001 ACC2002", "filter=settled": "Z1", "filter=owing&q=lee": "Z2",
			"filter=held": "INV/7", "filter=arranged": "ACC2001", "filter=opted_out": "ACC2002",
		} {
			if got := strings.Join(api.found(query), " "); got != want {
				o.Errorf("%s: got %q, want %q", query, got, want)
			}
		}
		api.get("/accounts?after=nonsense").rejected()
		o.user(access.Viewer).get("/accounts/INV%2F7").ok("Élodie", "On hold: staff review")
	})
}

func TestAddAndEdit(t *testing.T) {
	o := newOffice(t)
	api, user := o.api(access.Collector), o.user(access.Collector)
	api.post("/accounts", `{"account_id":"ACC2001","name":"Other","balance":"1"}`).rejected("already")
	api.post("/accounts", `{"account_id":"acc-2001","name":"Other","balance":"1"}`).rejected("differs only")
	user.submit("/accounts", "account_id", "N1", "name", "Lee, Ann", "balance", "lots", "phone", "12").rejected("is not an amount", "phone")
	user.submit("/accounts", "account_id", " N1 ", "name", `Ann "Al" Lee`, "balance", "$1,000", "phone", "(415) 555-0123", "sms_consent", "yes").is(http.StatusSeeOther)
	api.get("/accounts/N1/file").ok(`"balance_minor":100000`, "+14155550123", `Ann \"Al\" Lee`, "entered by collector")

	// An edit must not tell the importer that the business has seen a payment.
	api.post(maria+"/payments", `{"amount":"250.75","reference":"check 12"}`).ok()
	api.post(maria+"/details", `{"phone":"415-555-0144","voice_consent":"yes"}`).ok(`"phones":["+14155550144"]`, `"balance_minor":100000`, `"holds":[]`, "Maria Garcia")
	user.get(maria+"/details").ok("14155550144").lacks("1985-03-04", `"6789"`, `"94117"`)
	o.load(twoAccounts)
	api.get(maria).ok(`"balance_minor":100000`, `"holds":[]`)
}

func TestCallSaysWhichRuleBlocksItAndUntilWhen(t *testing.T) {
	o := newOffice(t)
	api, user := o.api(access.Collector), o.user(access.Collector)
	api.post("/accounts/ACC2002/calls", "").is(http.StatusConflict, `"rule":"tcpa.consent"`).lacks("next_allowed")
	o.wait(12 * time.Hour)
	api.post(maria+"/calls", "").is(http.StatusConflict, `"rule":"regf.hours"`, `"next_allowed":"2026-12-02T16:00:00Z"`)
	user.get(maria).ok("regf.hours", "Next allowed: 11:00\u00a0AM EST")
	o.wait(12 * time.Hour)
	user.submit("/outreach/stop").is(http.StatusSeeOther)
	user.submit(maria+"/texts").is(http.StatusConflict, "stop switch")
	o.count("calls", o.sent("+"), 0)
	o.api(access.Admin).post("/outreach/resume", "").ok()
	api.post(maria+"/calls", "").ok(`"status":"sent"`)
	o.count("calls", o.sent(mariaPhone), 1)
}

func TestIdempotencyKey(t *testing.T) {
	inEachOffice(t, func(o *office) {
		api := o.api(access.Admin)
		keyed, request := api.with("Idempotency-Key", "k1"), `{"amount":"50","reason":"goodwill"}`
		keyed.post(maria+"/write-offs", `{"amount":"5000","reason":"goodwill"}`).rejected("is owed")
		var all sync.WaitGroup
		for range 6 {
			all.Go(func() {
				if got := keyed.post(maria+"/write-offs", request); got.status != http.StatusOK && got.status != http.StatusConflict {
					o.Errorf("a repeat got %d: %s", got.status, got.body)
				}
			})
		}
		all.Wait()
		keyed.post(maria+"/write-offs", request).ok("Written off")
		keyed.post("/accounts/ACC2002/write-offs", request).rejected("different request")
		api.get(maria).ok(`"balance_minor":120075`)

		o.carrier.fault = telephony.ErrOutcomeUnknown
		for range 2 {
			api.with("Idempotency-Key", "k2").post(maria+"/texts", "").is(http.StatusBadGateway)
		}
		o.count("texts", o.sent(mariaPhone), 1)
		api.get("/today").ok("Twilio texts", "may or may not")

		user := o.user(access.Admin)
		for range 2 {
			user.submit(maria+"/write-offs", "amount", "0.75", "reason", "rounding", "key", "page").is(http.StatusSeeOther)
		}
		api.get(maria).ok(`"balance_minor":120000`)
	})
}

func TestStaffPassTheSameGates(t *testing.T) {
	inEachOffice(t, func(o *office) {
		api := o.api(access.Collector)
		api.get(maria + "/file").ok(`"least_payment":{"minor":6254`)
		for request, why := range map[string]string{
			`/links {"amount":"10"}`:                         "Refused $10: under the $62.54 floor",
			`/links {"amount":"2,000"}`:                      "over the $1,250.75 balance",
			`/links {"amount":"₹200"}`:                       "in USD",
			`/links {"amount":"200,50"}`:                     "written like",
			`/links {"amount":"200","settles":true}`:         "settlement",
			`/links {"amount":"200","to":"+13125550177"}`:    "not on file",
			`/promises {"amount":"200","date":"2026-12-01"}`: "after today",
			`/promises {"amount":"200","date":"2027-12-01"}`: "too far off",
			`/plans {"count":99}`:                            "too long",
			`/payments {"amount":"-5","reference":"x"}`:      "above zero",
			`/holds/lift {"hold":"dispute","reason":"x"}`:    "no such hold",
		} {
			path, body, _ := strings.Cut(request, " ")
			api.post(maria+path, body).rejected(why)
		}
		o.count("texts", o.sent(mariaPhone), 0)

		api.post(maria+"/holds", `{"hold":"bankruptcy","reason":"letter"}`).ok()
		api.post(maria+"/links", `{"amount":"200"}`).rejected("bankruptcy")
		api.post(maria+"/holds/lift", `{"hold":"bankruptcy","reason":" "}`).rejected("reason")
		api.post(maria+"/holds/lift", `{"hold":"bankruptcy","reason":"case dismissed"}`).ok()
		api.post(maria+"/plans", `{"count":3}`).ok()
		if sent := strings.Join(o.sent(mariaPhone), "\n"); !strings.Contains(sent, "$1,250.75 in 3 payments") || !strings.Contains(sent, "pay $416.93 securely") {
			o.Errorf("Maria got %s", sent)
		}
		api.post(maria+"/payments", `{"amount":"400","reference":"check 1"}`).ok()
		api.get("/today").ok(`"date":"2026-12-01","amount":{"minor":1693`, `"paid_elsewhere_micros":400000000`)
		api.post(maria+"/links", `{"amount":"100"}`).ok()
		api.post(maria+"/links", `{"amount":"100"}`).ok()
		api.post(maria+"/links", `{"amount":"100"}`).rejected("3 links")
		api.post(maria+"/opt-outs", `{"address":"`+mariaPhone+`"}`).ok()
		api.post(maria+"/links", `{"amount":"100"}`).is(http.StatusConflict, "regf.medium_optout")
		api.get(maria+"/file").ok(`"actor":"token:collector","action":"lift-hold"`, "case dismissed")
	})
}

func TestStaffSendOnlyWhatWasAskedFor(t *testing.T) {
	o := newOffice(t)
	api := o.api(access.Collector)
	api.post("/accounts/ACC2002/links", `{"amount":"80"}`).is(http.StatusConflict, "tcpa.consent")
	api.post("/accounts/ACC2002/promises", `{"amount":"80","date":"2026-12-03"}`).ok()
	o.count("texts", o.sent(jamesPhone), 0)
	o.call(jamesPhone, "This is James Miller")
	api.post("/accounts/ACC2002/links", `{"amount":"80"}`).ok()
	o.count("texts", o.sent(jamesPhone), 1)
}

func TestAChequeIsBookedOnceWhoeverTellsOfIt(t *testing.T) {
	inEachOffice(t, func(o *office) {
		api := o.api(access.Admin)
		load := func(rows string) {
			api.do(http.MethodPost, "/imports?kind=transactions", "account_id,reference,type,amount\n"+rows).ok()
		}
		load("ACC2001,101,payment,100\n")
		api.post(maria+"/payments", `{"amount":"100","reference":"101"}`).ok()
		api.post(maria+"/payments", `{"amount":"50","reference":"102"}`).ok()
		api.post(maria+"/payments", `{"amount":"50","reference":"103","date":"0226-01-01"}`).rejected("years ago")
		api.get(maria).ok(`"balance_minor":110075`)

		// It bounces, and someone else's cheque has the same number.
		load("ACC2001,102,payment,50\nACC2001,102,reversal,50\nACC2002,102,payment,30\n")
		api.get(maria).ok(`"balance_minor":115075`)
		api.get("/accounts/ACC2002").ok(`"balance_minor":5000`)
	})
}

func TestLiftingALockout(t *testing.T) {
	o := newOffice(t)
	api := o.api(access.Collector)
	for day := 5; day < 8; day++ {
		o.text(mariaPhone, fmt.Sprintf("This is Maria Garcia, born March %d 1985", day))
	}
	api.get(maria + "/file").ok(`"locked_out":true`)
	api.post(maria+"/lockout/lift", `{"reason":""}`).rejected("reason")
	api.post(maria+"/lockout/lift", `{"reason":"showed her licence"}`).ok()
	if sid := o.call(mariaPhone, verifyMaria); !parse[desk.Conversation](api.get("/conversations/" + sid)).Verified {
		t.Error("she still cannot verify")
	}
}

func TestPreviewSendsNothingAndStartSendsWhatItShowed(t *testing.T) {
	o := newOffice(t).load("account_id,customer_id,name,balance,phone,sms_consent\nB1,C9,Ann Lee,500,+14155550123,yes\nB2,C9,Ann Lee,600,+14155550123,yes\n")
	api := o.api(access.Collector)
	const chosen = `{"account_ids":["ACC2001","ACC2002","B1","B2"],"channel":"sms"}`
	preview := api.post("/outreach/preview", chosen).ok("tcpa.consent", "the same person is contacted about B1")
	o.user(access.Viewer).get("/outreach/preview?"+url.Values{"account_ids": {"ACC2001", "ACC2002"}}.Encode()).ok("Maria", "no consent").lacks("/outreach/start")
	o.count("texts", o.sent("+"), 0)
	nameless := regexp.MustCompile(`"name":"[^"]*",`).ReplaceAllString(preview.body, "")
	api.post("/outreach/start", chosen).ok(nameless)
	o.count("texts", o.sent("+"), 2)
	api.post("/outreach/preview", `{"account_ids":["ACC2001"]}`).ok("contacted recently")
	api.post("/outreach/preview", `{"account_ids":["nobody"]}`).is(http.StatusNotFound)
}

func TestImportByAPI(t *testing.T) {
	o := newOffice(t)
	api := o.api(access.Admin)
	const file = "account_id,name,Sum\nN1,Ann Lee,5.00\nN2,Bo Lee,lots\n"
	api.do(http.MethodPost, "/imports", file).rejected("no header gives balance")
	api.do(http.MethodPost, "/imports?map=balance=Sum", file).rejected(`"row":3`)
	api.do(http.MethodPost, "/imports?map=balance=Sum&skip_bad_rows=true&dry_run=true", file).ok(`"added":1`, `"loaded":false`)
	api.do(http.MethodPost, "/imports?map=balance=Sum&skip_bad_rows=true&dryrun=true", file).rejected("dryrun")
	api.get("/accounts/N1").is(http.StatusNotFound)
	api.do(http.MethodPost, "/imports?map=balance=Sum&skip_bad_rows=true", file).ok(`"loaded":true`)
	api.get("/accounts/N1").ok("Ann Lee")
}

func TestASendThatTheCarrierRefusedCanBeTriedAgain(t *testing.T) {
	o := newOffice(t)
	api := o.api(access.Collector).with("Idempotency-Key", "k")
	o.carrier.fault = errors.New("error 20003 from Twilio: Authenticate")
	api.post(maria+"/texts", "").is(http.StatusBadGateway)
	o.carrier.fault = nil
	api.post(maria+"/texts", "").ok(`"status":"sent"`)
}
