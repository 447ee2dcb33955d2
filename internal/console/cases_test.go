package console_test

import (
	"bufio"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/desk"
	"github.com/settleline/settleline/internal/collect/results"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
)

const inCrisis = "I want to kill myself"

func TestCrisisComesFirstAndAlertsOnce(t *testing.T) {
	inEachOffice(t, func(o *office) {
		o.text(mariaPhone, verifyMaria, "I dispute this")
		o.text(jamesPhone, inCrisis)
		o.carrier.fault = errors.New("down")
		if err := o.Sweeps()[0](o.Context()); err == nil {
			o.Fatal("a failed alert was not reported")
		}
		o.carrier.fault, o.carrier.sent = nil, nil
		o.wait(time.Minute)
		o.sent(onCallPhone)
		o.wait(time.Hour)
		alerts := o.sent(onCallPhone)
		o.count("alerts", alerts, 1)

		api, user := o.api(access.Collector), o.user(access.Collector)
		page := parse[desk.Page[desk.Case]](api.get("/cases?limit=1"))
		crisis := page.Items[0]
		if crisis.Kind != "crisis" || !crisis.Alerted || !strings.HasSuffix(alerts[0], "/cases/"+crisis.ID) || strings.Contains(alerts[0], "James") {
			o.Errorf("the first case is %+v, and the alert %q", crisis, alerts[0])
		}
		api.get("/cases?after=" + page.Next).ok(`"kind":"dispute"`).lacks("crisis")
		api.post("/cases/"+crisis.ID+"/owner", `{"owner":"nobody"}`).rejected("no such user")
		api.post("/cases/"+crisis.ID+"/owner", `{"owner":"Collector"}`).ok()
		user.get("/cases?view=mine").ok("may be in crisis", "/cases/"+crisis.ID, "1 h")
		api.get("/cases?view=unowned").lacks("crisis")
		api.post("/cases/"+crisis.ID+"/close", `{"resolution":""}`).rejected()
		api.post("/cases/"+crisis.ID+"/close", `{"resolution":"Spoke to him"}`).ok()
		api.post("/cases/"+crisis.ID+"/close", `{"resolution":"Again"}`).rejected("already closed")
		user.get("/cases?view=closed").ok("Spoke to him").lacks("may be in crisis")
		api.get("/accounts/ACC2002").ok(`"holds":["crisis"]`)
	})
}

func (v *visitor) latestThread() string {
	return "/conversations/" + parse[desk.Page[desk.Conversation]](v.get("/conversations")).Items[0].ID
}

func TestTakingOverAThread(t *testing.T) {
	inEachOffice(t, func(o *office) {
		api := o.api(access.Collector)
		o.text(mariaPhone, verifyMaria, "10", "200")
		thread := api.latestThread()
		api.post(thread+"/replies", `{"text":"Hello"}`).rejected("take the thread over")
		api.post(thread+"/take-over", "").ok()
		api.post(thread+"/replies", `{"text":"Is {link} a good time?"}`).ok()
		if reply := o.text(mariaPhone, "yes"); reply != "" {
			o.Errorf("the agent said %q", reply)
		}
		o.text(mariaPhone, "my card is 4532015112830366")
		sent := o.sent(mariaPhone)
		if o.count("texts", sent, 1); !strings.Contains(sent[0], "a person") || !strings.Contains(sent[0], "Is {link} a good time?") || !strings.Contains(sent[0], "STOP") {
			o.Errorf("Maria got %q", sent[0])
		}
		api.get(thread).ok("Refused $10: under the $62.54 floor", `"said":"yes"`, `"kind":"staff"`).lacks("0366", "Made a link")
		api.get("/today").ok(`"taken_by":"token:collector"`)
		o.wait(25 * time.Hour)
		api.post(thread+"/replies", `{"text":"Still there?"}`).rejected("new outreach")

		api.post(thread+"/hand-back", "").ok()
		if reply := o.text(mariaPhone, "yes"); !strings.Contains(reply, "name") {
			o.Errorf("after the hand-back, the agent said %q", reply)
		}
		thread = api.latestThread()
		api.post(thread+"/take-over", "").ok()
		if reply := o.text(mariaPhone, inCrisis); !strings.Contains(reply, "988") {
			o.Errorf("in a crisis, the agent said %q", reply)
		}
		o.text(mariaPhone, "please stop texting me")
		api.get(maria).ok(`"opt_outs":["sms"]`)
		api.post(thread+"/replies", `{"text":"Hello"}`).rejected("opted out")
	})
}

func TestSettlingAnUnknownCharge(t *testing.T) {
	o := newOffice(t)
	api := o.api(access.Collector)
	api.post(maria+"/links", `{"amount":"200"}`).ok()
	link := parse[desk.File](api.get(maria + "/file")).Links[0].ID
	o.must(o.DB.Write(t.Context(), func(tx *store.Tx) error {
		return tx.UpdateLink(store.Link{ID: link, Status: store.LinkCharging}, o.Now())
	}))
	o.wait(time.Hour)
	o.sent(mariaPhone)
	api.get("/today").ok(`"provider":"Payments"`, `"kind":"payment_unknown"`)
	api.post(maria+"/holds/lift", `{"hold":"payment_unknown","reason":"tidying"}`).rejected("settle")
	finding := `{"link_id":"` + link + `","paid":true,"reference":"txn_1"}`
	api.post("/accounts/ACC2002/unknown-charges", finding).is(http.StatusNotFound)
	api.post(maria+"/unknown-charges", finding).ok()
	api.get(maria).ok(`"balance_minor":105075`, `"holds":[]`)
	api.get("/today").ok(`"collected_micros":200000000`, `"cases":[]`)
}

func TestResultsByWeek(t *testing.T) {
	inEachOffice(t, func(o *office) {
		o.load("account_id,name,balance,phone,sms_consent\nB1,Ann Lee,500,+14155550123,yes\n")
		api := o.api(access.Collector)
		api.post(maria+"/texts", "").ok()
		api.post("/accounts/B1/texts", "").ok()
		o.text(mariaPhone, verifyMaria, "Purple monkey", "200", "yes")
		o.hangUp(o.call(jamesPhone, "This is James Miller, born November 19 1972", "purple monkey"))
		o.hangUp(o.call("+13125550177", "I want a person"))
		api.post("/accounts/B1/promises", `{"amount":"100","date":"2026-12-03"}`).ok()
		api.post("/accounts/ACC2002/promises", `{"amount":"80","date":"2026-12-03"}`).ok()
		api.post("/accounts/B1/payments", `{"amount":"100","reference":"check"}`).ok()
		o.wait(10 * 24 * time.Hour)
		o.sent("")

		got := parse[results.Results](api.get("/results?weeks=2"))
		now, before := got.Weeks[0], got.Weeks[1]
		tallies := []store.Tally{before.Contact, before.Unaided, before.HungUp, before.Kept, now.Unaided}
		if want := []store.Tally{{Count: 1, Of: 2}, {Count: 1, Of: 3}, {Count: 1, Of: 2}, {Count: 1, Of: 2}, {}}; !slices.Equal(tallies, want) || before.Start != "2026-11-30" {
			o.Errorf("the week of %s: got %v, want %v", before.Start, tallies, want)
		}
		if len(got.Misses) != 1 || got.Misses[0].Phrase != "purple monkey" || got.Misses[0].Times != 2 || before.Costs[0].Spent <= 0 {
			o.Errorf("the misses are %+v, and the costs %+v", got.Misses, before.Costs)
		}
	})
}

func TestStreamShowsAnotherNodesCallAsText(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		here, there := openOffice(t, database).load(twoAccounts), openOffice(t, database)
		user := there.user(access.Viewer)
		user.office = here // the session is good on any node
		response := user.with("Accept", "text/event-stream").open(http.MethodGet, "/", "")
		defer response.Body.Close()
		events := bufio.NewScanner(response.Body)
		events.Buffer(nil, 1<<20)
		next := func(words string) string {
			t.Helper()
			for events.Scan() {
				if strings.Contains(events.Text(), words) {
					return events.Text()
				}
			}
			t.Fatalf("the stream ended before %q", words)
			return ""
		}
		next("Nobody is on the line")
		sid := there.call(mariaPhone, "<b>hello</b>\n\ndata: forged")
		if event := next("forged"); !strings.HasPrefix(event, `data: "`) || !strings.Contains(event, "hello") || strings.Contains(event, `\u003cb\u003ehello`) {
			t.Errorf("the event is %s", event)
		}
		there.hangUp(sid)
		next("Nobody is on the line")

		there.api(access.Admin).post("/users/viewer/remove", "").ok()
		there.call(mariaPhone, "a secret")
		for events.Scan() {
			if strings.Contains(events.Text(), "a secret") {
				t.Fatal("the stream outlived its user")
			}
		}
	})
}
