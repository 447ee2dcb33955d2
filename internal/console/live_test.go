package console_test

import (
	"errors"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/sandbox/browsertest"
)

// atMariasPage signs a collector in and opens Maria's account.
func atMariasPage(test *testing.T) tour {
	t := tour{Browser: browsertest.Open(test), office: newOffice(test)}
	token, err := t.Access().Invite(t.Context(), "dana", access.Collector)
	t.must(err)
	t.Resize(1280, 800, "light")
	t.Visit(t.url + "/sign-in/" + token)
	t.Visit(t.url + maria)
	return t
}

func TestARedrawKeepsAFormsKeyAndItsFault(test *testing.T) {
	t := atMariasPage(test)
	const key = `document.querySelector("#by-sms [name=key]").value`
	first := browsertest.Eval[string](t.Browser, key)
	t.carrier.fault = errors.New("the line is down")
	t.Click("#by-sms button")
	t.Wait(`document.querySelector("#by-sms .fault")`)

	t.wait(time.Minute)
	t.api(access.Admin).post(maria+"/holds", `{"hold":"review","reason":"checking"}`).ok()
	t.WaitText("#contact", "11:01 AM")
	t.Wait(`document.querySelector("#by-sms button").disabled`)
	if browsertest.Eval[string](t.Browser, key) != first {
		t.Error("the form has a new key, so sending it again would text twice")
	}
	if !browsertest.Eval[bool](t.Browser, `!!document.querySelector("#by-sms .fault")`) {
		t.Error("the fault is gone")
	}
}

// noteFrames keeps the latest frame that the page's own stream has brought.
const noteFrames = `{ const parse = JSON.parse; JSON.parse = (text) => window.frame = parse(text); true }`

func TestARedrawDoesNotSwallowAClick(test *testing.T) {
	for name, press := range map[string]func(*browsertest.Browser, string) func(){
		"mouse": (*browsertest.Browser).Press, "keyboard": (*browsertest.Browser).HoldSpace,
	} {
		test.Run(name, func(test *testing.T) {
			t := atMariasPage(test)
			browsertest.Eval[bool](t.Browser, noteFrames)
			release := press(t.Browser, "[popovertarget=hold]")
			t.api(access.Admin).post(maria+"/promises", `{"amount":"100","date":"2026-12-03"}`).ok()
			t.Wait(`window.frame?.includes("Arranged")`)
			release()
			t.Wait(`document.querySelector("#hold:popover-open")`)
			t.WaitText("#facts", "Arranged")
		})
	}
}

func TestARedrawLeavesTheFocusOnTheSameControlOrNone(test *testing.T) {
	t := atMariasPage(test)
	api := t.api(access.Admin)
	focused := func(want string) {
		t.Helper()
		if got := browsertest.Eval[string](t.Browser, `document.activeElement.closest("button")?.innerText ?? ""`); got != want {
			t.Errorf("the focus is on %q, want %q", got, want)
		}
	}
	t.Focus("[popovertarget=payment]")
	api.post(maria+"/holds", `{"hold":"bankruptcy","reason":"letter"}`).ok()
	t.WaitText("#facts", "No payment can be arranged")
	focused("Record a payment")

	token, err := t.Access().Invite(t.Context(), "omar", access.Admin)
	t.must(err)
	t.Visit(t.url + "/sign-in/" + token)
	t.Focus("#switch button")
	api.post("/outreach/stop", "").ok()
	t.WaitText("#switch", "Resume")
	focused("")
}

func TestThePlanDialogFollowsTheBalance(test *testing.T) {
	t := atMariasPage(test)
	t.Click("[popovertarget=plan]")
	t.WaitText("#plan", "$125.12 today")
	t.api(access.Admin).post(maria+"/payments", `{"amount":"250.75","reference":"1042"}`).ok()
	t.WaitText("#plan", "$100.00 today")
}

func TestTheReplyBoxFollowsATakeOverMadeElsewhere(test *testing.T) {
	t := atMariasPage(test)
	const shown = `document.getElementById("reply").checkVisibility()`
	api := t.api(access.Collector)
	t.text(mariaPhone, "hi")
	thread := api.latestThread()
	t.Visit(t.url + thread)
	t.Wait("!" + shown)
	api.post(thread+"/take-over", "").ok()
	t.Wait(shown)
	t.WaitText("#reply", "not verified")
	api.post(thread+"/hand-back", "").ok()
	t.Wait("!" + shown)
}

func TestARedrawKeepsTheChosenHold(test *testing.T) {
	t := atMariasPage(test)
	api := t.api(access.Admin)
	api.post(maria+"/holds", `{"hold":"bankruptcy","reason":"letter"}`).ok()
	t.Click("[data-hold=bankruptcy]")
	api.post(maria+"/holds", `{"hold":"review","reason":"checking"}`).ok()
	t.WaitText("#head", "review")
	if got := browsertest.Eval[string](t.Browser, `document.getElementById("holds").value`); got != "bankruptcy" {
		t.Errorf("the dialog would lift the %s hold", got)
	}
}
