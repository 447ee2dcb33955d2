package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/sandbox/browsertest"
	"github.com/settleline/settleline/internal/sandbox/twilio"
)

func (s *site) consoleURL() string {
	return "http://" + regexp.MustCompile(`"staff":"([^"]+)"`).FindStringSubmatch(s.logged())[1]
}

func (s *site) askStaff(method, path, token string) page {
	s.Helper()
	request, err := http.NewRequestWithContext(s.ctx, method, s.consoleURL()+path, nil)
	s.must(err)
	request.Header.Set("Authorization", "Bearer "+token)
	return s.read(http.DefaultClient.Do(request))
}

func TestStaffRunTheDayInABrowser(t *testing.T) {
	const phone, password = "+15555550142", "correct horse battery"
	b, s := browsertest.Open(t), serving(t)
	b.Resize(1280, 800, "light")
	add := s.command("user", "add", "dana")
	add.Stdin = strings.NewReader(password + "\r\n")
	s.must(add.Run())

	b.Visit(s.consoleURL() + "/imports")
	b.Type("[name=name]", "dana")
	b.Type("[name=password]", "a wrong password\r")
	b.WaitText(".fault", "do not match")
	browsertest.Eval[string](b, `document.querySelector("[name=password]").value = ""`)
	b.Type("[name=password]", password+"\r")

	file := s.write("new.csv", "Account No,Customer,Amount due,Mobile,ZIP,time_zone,voice_consent,sms_consent\nN1,Dana Brooks,300,"+phone+",94117,"+zoneAt(12)+",yes,yes\n")
	b.Choose("[type=file]", file)
	b.Click("#check")
	b.WaitText("#report", "Dry run")
	s.mustFail("accounts", "N1")
	b.Click("#load")
	b.WaitText("#report h2", "Loaded")

	b.Type("#find", "brooks\r")
	b.Click(`[href="/accounts/N1"]`)
	b.Click("#by-voice button")
	call, err := s.twilio.Phone(phone).WaitRing(s.ctx)
	s.must(err)
	b.Wait(`document.querySelector(".toast")`)
	s.must(call.Answer(s.ctx, twilio.Person))
	s.hear(call, "Dana Brooks?")
	b.WaitText("#conversations", "Dana Brooks?")

	b.Visit(s.consoleURL())
	browsertest.Eval[bool](b, "window.neverReloaded = true")
	b.WaitText("#collected", "$0.00")
	s.answer(call, "speaking", askName)
	s.answer(call, "Dana Brooks", "ZIP code?")
	s.answer(call, "94117", askAmount)
	b.WaitText("#calls", "Verified the borrower")
	s.answer(call, "two hundred dollars", askConfirm)
	s.answer(call, "yes", askMore)
	b.WaitText("#calls", "Made a link for $200")
	s.contains(s.post(s.nextText(phone).Link(), cardForm(testCard)).body, "Payment received")
	b.WaitText("#collected", "$200.00")
	s.must(call.HangUp(s.ctx))
	b.WaitText("#calls", "Nobody is on the line")
	if !browsertest.Eval[bool](b, "window.neverReloaded === true") {
		t.Error("the page was loaded again")
	}
	s.noFaults()
}

func TestTokensAndTheCrisisAlert(t *testing.T) {
	s := serving(t, "SETTLELINE_ALERT_TO="+otherPhone)
	token := strings.TrimSuffix(string(s.mustRun("token", "add", "ci")), "\n")
	if got, want := s.askStaff(http.MethodGet, "/api/v1/accounts/ACC2001", token).body, string(s.mustRun("accounts", "ACC2001", "--json")); got != want {
		t.Errorf("the API has %s, and the command %s", got, want)
	}
	s.importAtHour("DAY", "+15555550142", 13)
	s.contains(s.askStaff(http.MethodPost, "/api/v1/accounts/DAY/calls", token).body, `"status":"sent"`)
	s.contains(s.askStaff(http.MethodPost, "/api/v1/accounts/ACC2002/calls", token).body, "tcpa.consent")

	s.text(mariaPhone, "I want to end my life")
	s.contains(s.nextText(otherPhone).Body, "may be in crisis", "/cases/")
	s.noFaults()

	s.contains(s.mustFail("token", "add", "ci"), "already")
	s.contains(s.mustFail("user", "add", "dana"), "password")
	s.contains(string(s.mustRun("token", "list")), "ci", "collector")
	s.mustRun("token", "revoke", "ci")
	if got := s.askStaff(http.MethodGet, "/api/v1/accounts/ACC2001", token); got.status != http.StatusUnauthorized {
		t.Errorf("a revoked token got %v", got)
	}
}

func TestMetricsNeedAToken(t *testing.T) {
	s := serving(t)
	s.text(mariaPhone, "I dispute this bill")
	if got := s.askStaff(http.MethodGet, "/metrics", "wrong"); got.status != http.StatusUnauthorized {
		t.Errorf("a wrong token got %v", got)
	}
	token := strings.TrimSpace(string(s.mustRun("token", "add", "prometheus", "--role", "viewer")))
	s.contains(s.askStaff(http.MethodGet, "/metrics", token).body,
		`settleline_open_cases{kind="dispute"} 1`, "settleline_database_up 1", "settleline_request_seconds_count")
}
