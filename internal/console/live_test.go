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

func TestARedrawDoesNotSwallowAClick(test *testing.T) {
	t := atMariasPage(test)
	browsertest.Eval[bool](t.Browser, `stream = new EventSource(location.href), stream.onmessage = ({ data }) => window.sent = data, true`)
	release := t.Press("[popovertarget=hold]")
	t.api(access.Admin).post(maria+"/promises", `{"amount":"100","date":"2026-12-03"}`).ok()
	t.Wait(`window.sent?.includes("Arranged")`)
	release()
	t.Wait(`document.querySelector("#hold:popover-open")`)
	t.WaitText("#facts", "Arranged")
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
