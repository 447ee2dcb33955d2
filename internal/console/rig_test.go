package console_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/telephony"
)

const (
	mariaPhone  = "+14155550110"
	jamesPhone  = "+13125550111"
	onCallPhone = "+14155550199"
	password    = "correct horse battery"
	verifyMaria = "This is Maria Garcia, born March 4 1985"
)

// tuesday is 2 PM in New York and 11 AM for Maria.
var tuesday = time.Date(2026, time.December, 1, 19, 0, 0, 0, time.UTC)

const twoAccounts = `account_id,name,balance,due_date,phone,dob,last4,postal_code,voice_consent,sms_consent
ACC2001,Maria Garcia,1250.75,2026-10-01,` + mariaPhone + `,1985-03-04,6789,94117,yes,yes
ACC2002,James Miller,80.00,2026-09-01,` + jamesPhone + `,1972-11-19,3141,60614,no,no
`

// carrier keeps what would have gone to Twilio.
type carrier struct {
	mu    sync.Mutex
	sent  []string
	fault error
}

func (c *carrier) Call(ctx context.Context, to, ref string) (string, error) {
	return c.Text(ctx, to, "(a call)", ref, 0)
}

func (c *carrier) Text(_ context.Context, to, body, _ string, _ time.Duration) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sent = append(c.sent, to+" "+body)
	return store.NewID(), c.fault
}

// office is one node, with a clock that the test moves.
type office struct {
	testing.TB
	*app.Core
	carrier carrier
	elapsed atomic.Int64
	url     string
}

func openOffice(t testing.TB, database string, changes ...func(*config.Settings)) *office {
	t.Helper()
	o := &office{TB: t}
	settings := config.Settings{
		DatabaseURL: database, SecretKey: storetest.Key, BusinessName: "Riverbend Water", Processor: "sandbox",
		PublicURL: "https://agent.example.com", TwilioNumber: "+14155550100",
	}
	settings.AlertTo, settings.StaffAddr = []string{onCallPhone}, "127.0.0.1:8081"
	for _, change := range changes {
		change(&settings)
	}
	var err error
	o.Core, err = app.Open(t.Context(), app.Options{
		Settings: settings, Carrier: &o.carrier, Logger: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})),
		Now: func() time.Time { return tuesday.Add(time.Duration(o.elapsed.Load())) },
	})
	o.must(err)
	server := httptest.NewServer(o.Console())
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
		o.Close()
	})
	o.url = server.URL
	return o
}

// newOffice has Maria's and James's accounts.
func newOffice(t *testing.T) *office { return openOffice(t, storetest.SQLite(t)).load(twoAccounts) }

func inEachOffice(t *testing.T, test func(o *office)) {
	storetest.EachAddress(t, func(t *testing.T, database string) { test(openOffice(t, database).load(twoAccounts)) })
}

func (o *office) must(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

func (o *office) wait(d time.Duration) { o.elapsed.Add(int64(d)) }

func (o *office) load(csv string) *office {
	o.Helper()
	report, err := o.Book.Import(o.Context(), strings.NewReader(csv), "book.csv", book.ImportOptions{})
	if err != nil {
		o.Fatal(err, report.Problems)
	}
	return o
}

// text sends each text from a borrower, and returns the last reply.
func (o *office) text(from string, bodies ...string) (reply string) {
	o.Helper()
	for _, body := range bodies {
		var err error
		o.wait(time.Second)
		reply, err = o.Conversations.Text(o.Context(), telephony.Text{SID: "SM" + store.NewID(), From: from, Body: body})
		o.must(err)
	}
	return reply
}

// call rings us and says some things. It returns the SID of the call, which is still in progress.
func (o *office) call(from string, words ...string) string {
	o.Helper()
	sid := "CA" + store.NewID()
	reply, err := o.Conversations.Answer(o.Context(), telephony.Call{SID: sid, Party: from})
	for i := 0; i < len(words) && err == nil; i++ {
		o.wait(time.Second)
		reply, err = o.Conversations.Respond(o.Context(), telephony.Input{CallSID: sid, Turn: reply.Turn, Kind: telephony.Speech, Text: words[i], Heard: true})
	}
	o.must(err)
	return sid
}

func (o *office) hangUp(sid string) {
	o.must(o.Conversations.CallProgressed(o.Context(), telephony.CallStatus{SID: sid, Status: "completed"}))
}

// sent does what the workers would, and returns all that has gone to a number.
func (o *office) sent(to string) []string {
	o.Helper()
	for _, sweep := range o.Sweeps() {
		o.must(sweep(o.Context()))
	}
	o.must(o.Contact.Flush(o.Context()))
	o.carrier.mu.Lock()
	defer o.carrier.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(o.carrier.sent), func(s string) bool { return !strings.HasPrefix(s, to) })
}

// visitor is a browser with no script, or a client of the API.
type visitor struct {
	*office
	client *http.Client
	header http.Header
	prefix string
}

func (o *office) stranger() *visitor {
	jar, err := cookiejar.New(nil)
	o.must(err)
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &visitor{office: o, client: &http.Client{Jar: jar, CheckRedirect: stay}, header: http.Header{}}
}

// user signs in as a new user, who is named after their role.
func (o *office) user(role access.Role) *visitor {
	o.Helper()
	_, err := o.Access().AddUser(o.Context(), string(role), role, password)
	o.must(err)
	v := o.stranger()
	v.submit("/sign-in", "name", string(role), "password", password).is(http.StatusSeeOther)
	return v
}

func (o *office) api(role access.Role) *visitor {
	o.Helper()
	token, err := o.Access().AddToken(o.Context(), string(role), role)
	o.must(err)
	v := o.stranger().with("Authorization", "Bearer "+token)
	v.prefix = "/api/v1"
	return v
}

func (v *visitor) with(name, value string) *visitor {
	changed := *v
	changed.header = v.header.Clone()
	changed.header.Set(name, value)
	return &changed
}

func (v *visitor) open(method, path, body string) *http.Response {
	v.Helper()
	request, err := http.NewRequestWithContext(v.Context(), method, v.url+v.prefix+path, strings.NewReader(body))
	v.must(err)
	request.Header = v.header
	response, err := v.client.Do(request)
	v.must(err)
	return response
}

func (v *visitor) do(method, path, body string) answer {
	v.Helper()
	response := v.open(method, path, body)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	v.must(err)
	return answer{v.TB, method + " " + path, response.StatusCode, response.Header, string(text)}
}

func (v *visitor) get(path string) answer {
	v.Helper()
	return v.do(http.MethodGet, path, "")
}

func (v *visitor) post(path, body string) answer {
	v.Helper()
	return v.with("Content-Type", "application/json").do(http.MethodPost, path, body)
}

func (v *visitor) submit(path string, namesAndValues ...string) answer {
	v.Helper()
	form := url.Values{}
	for pair := range slices.Chunk(namesAndValues, 2) {
		form.Add(pair[0], pair[1])
	}
	return v.with("Content-Type", "application/x-www-form-urlencoded").do(http.MethodPost, path, form.Encode())
}

type answer struct {
	t       testing.TB
	request string
	status  int
	header  http.Header
	body    string
}

func (a answer) is(status int, phrases ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("%s: status %d, want %d: %.600s", a.request, a.status, status, a.body)
	}
	for _, phrase := range phrases {
		if !strings.Contains(a.body, phrase) {
			a.t.Fatalf("%s lacks %q:\n%s", a.request, phrase, a.body)
		}
	}
	return a
}

func (a answer) ok(phrases ...string) answer {
	a.t.Helper()
	return a.is(http.StatusOK, phrases...)
}

func (a answer) rejected(phrases ...string) {
	a.t.Helper()
	a.is(http.StatusUnprocessableEntity, phrases...)
}

func (a answer) lacks(phrases ...string) answer {
	a.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(a.body, phrase) {
			a.t.Fatalf("%s has %q:\n%s", a.request, phrase, a.body)
		}
	}
	return a
}

func parse[T any](a answer) (value T) {
	a.t.Helper()
	if err := json.Unmarshal([]byte(a.ok().body), &value); err != nil {
		a.t.Fatal(err)
	}
	return value
}
