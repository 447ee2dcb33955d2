// Package e2e tests the built binary as its users meet it: through sockets, a
// database, and the stand-ins for Twilio and the speech services.
package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/sandbox/speech"
	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
)

const (
	publicURL   = "https://agent.example.com"
	accountSID  = "AC00000000000000000000000000000001"
	authToken   = "0123456789abcdef0123456789abcdef"
	ourNumber   = "+14155550100"
	mariaPhone  = "+14155550110"
	otherPhone  = "+13125550177"
	testCard    = "4532015112830366"
	testTimeout = 3 * time.Minute
)

var binary string

func TestMain(m *testing.M) { os.Exit(buildAndRun(m)) }

func buildAndRun(m *testing.M) int {
	dir, err := os.MkdirTemp("", "settleline-e2e-")
	if err != nil {
		fmt.Println(err)
		return 1
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "settleline")
	if output, err := exec.Command("go", "build", "-o", binary, "../../cmd/settleline").CombinedOutput(); err != nil {
		fmt.Printf("%v\n%s", err, output)
		return 1
	}
	return m.Run()
}

// noteSources lists the repository's folders, since go test repeats a cached result
// until something that the test opened changes, and cannot see what the binary is built from.
var noteSources = sync.OnceValue(func() error {
	return filepath.WalkDir("../..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
})

// site is one installation: a folder, its settings, its server and the stand-ins round it.
type site struct {
	*testing.T
	ctx      context.Context
	dir      string
	database string
	env      []string
	twilio   *twilio.Twilio
	ears     *speech.Transcriber
	voice    *speech.Voice
	web      *http.Client

	addr   atomic.Pointer[string]
	server *exec.Cmd
	exited chan struct{}
	logMu  sync.Mutex
	log    bytes.Buffer
}

// newSite imports the test book into a database. Nothing runs until start.
func newSite(t *testing.T, database string, env ...string) *site {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	t.Cleanup(cancel)
	s := &site{T: t, ctx: ctx, dir: t.TempDir(), database: database, ears: &speech.Transcriber{}, voice: &speech.Voice{}}
	s.must(noteSources())
	s.web = s.browser()
	var err error
	s.twilio, err = twilio.New(twilio.Config{AccountSID: accountSID, AuthToken: authToken, Number: ourNumber, PublicURL: publicURL, Dial: s.dial, Instant: true})
	s.must(err)
	rest, speechAPI := httptest.NewServer(s.twilio), httptest.NewServer(speech.OpenAI(s.ears, s.voice))
	t.Cleanup(func() {
		s.close()
		s.twilio.Close()
		rest.Close()
		speechAPI.Close()
	})
	s.env = append([]string{
		"HOME=" + s.dir, "XDG_CACHE_HOME=" + s.dir, "DATABASE_URL=" + database, "SETTLELINE_SECRET_KEY=" + storetest.Key,
		"SETTLELINE_ADDR=127.0.0.1:0", "SETTLELINE_STAFF_ADDR=127.0.0.1:0", "SETTLELINE_PUBLIC_URL=" + publicURL,
		"SETTLELINE_BUSINESS_NAME=A & B <Ltd>", "SETTLELINE_PROCESSOR=sandbox",
		"TWILIO_ACCOUNT_SID=" + accountSID, "TWILIO_AUTH_TOKEN=" + authToken, "TWILIO_PHONE_NUMBER=" + ourNumber, "TWILIO_BASE_URL=" + rest.URL,
		"OPENAI_BASE_URL=" + speechAPI.URL + "/v1", "OPENAI_API_KEY=test",
	}, env...)
	s.mustRun("import", s.write("book.csv", `account_id,name,balance,phone,dob,last4,postal_code,voice_consent,sms_consent
ACC2001,Maria Garcia,1250.75,`+mariaPhone+`,1985-03-04,6789,94117,yes,yes
ACC2002,James Miller,80.00,+13125550111,1972-11-19,3141,60614,no,no
`))
	return s
}

// node returns another server of the same installation, which has yet to start.
func (s *site) node() *site {
	node := &site{T: s.T, ctx: s.ctx, dir: s.dir, database: s.database, env: s.env}
	node.web = node.browser()
	s.Cleanup(node.close)
	return node
}

// dial stands in for the tunnel between the public URL and the server.
func (s *site) dial(ctx context.Context, network, _ string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, network, *s.addr.Load())
}

func (s *site) browser() *http.Client {
	return &http.Client{Transport: &http.Transport{DialTLSContext: s.dial, DisableKeepAlives: true}}
}

func (s *site) close() {
	if s.stop(syscall.SIGKILL); s.Failed() {
		s.Logf("the server's log:\n%s", s.logged())
	}
}

// zoneAt names a time zone in which it is now a given hour.
func zoneAt(hour int) string {
	return fmt.Sprintf("Etc/GMT%+d", (time.Now().UTC().Hour()-hour+36)%24-12)
}

// serving returns a running site on SQLite.
func serving(t *testing.T, env ...string) *site {
	return newSite(t, storetest.SQLite(t), env...).start()
}

var streaming = []string{"SETTLELINE_STT=openai", "SETTLELINE_TTS=openai"}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) write(name, content string) string {
	path := filepath.Join(s.dir, name)
	s.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (s *site) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.ctx, binary, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

func (s *site) mustRun(args ...string) []byte {
	s.Helper()
	var stderr bytes.Buffer
	cmd := s.command(args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		s.Fatalf("settleline %v: %v\n%s", args, err, &stderr)
	}
	return output
}

// mustFail runs a command that has to fail, and returns its standard error.
func (s *site) mustFail(args ...string) string {
	s.Helper()
	var stderr bytes.Buffer
	cmd := s.command(args...)
	if cmd.Stderr = &stderr; cmd.Run() == nil {
		s.Fatalf("settleline %v succeeded", args)
	}
	return stderr.String()
}

// start runs the server, and returns once it is ready.
func (s *site) start() *site {
	s.Helper()
	s.server, s.exited = s.command("serve"), make(chan struct{})
	stderr, err := s.server.StderrPipe()
	s.must(err)
	s.must(s.server.Start())
	listening := make(chan string, 1)
	go s.followLog(stderr, listening)
	select {
	case addr := <-listening:
		s.addr.Store(&addr)
	case <-s.exited:
		s.Fatal("the server did not start")
	}
	s.eventually("readiness", func() bool { return s.get(publicURL+"/readyz").status == http.StatusOK })
	return s
}

func (s *site) followLog(stderr io.Reader, listening chan<- string) {
	defer close(s.exited)
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		s.logMu.Lock()
		fmt.Fprintln(&s.log, lines.Text())
		s.logMu.Unlock()
		var entry struct{ Msg, Public string }
		if json.Unmarshal(lines.Bytes(), &entry) == nil && entry.Msg == "listening" {
			listening <- entry.Public
		}
	}
}

func (s *site) logged() string {
	s.logMu.Lock()
	defer s.logMu.Unlock()
	return s.log.String()
}

// stop signals the server, and returns its exit code.
func (s *site) stop(signal syscall.Signal) int {
	if s.server == nil {
		return 0
	}
	server := s.server
	s.server = nil
	_ = server.Process.Signal(signal) // it may have gone already
	<-s.exited
	_ = server.Wait() // the exit code says how it went
	if bytes.Contains([]byte(s.logged()), []byte("DATA RACE")) {
		s.Error("the server had a data race")
	}
	return server.ProcessState.ExitCode()
}

func (s *site) eventually(what string, done func() bool) {
	s.Helper()
	for !done() {
		select {
		case <-s.ctx.Done():
			s.Fatalf("gave up waiting for %s", what)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

type account struct {
	ID      string   `json:"account_id"`
	Balance int64    `json:"balance_minor"`
	Phones  []string `json:"phones"`
	Holds   []string `json:"holds"`
	OptOuts []string `json:"opt_outs"`
}

func (s *site) maria() (a account) {
	s.Helper()
	s.must(json.Unmarshal(s.mustRun("accounts", "ACC2001", "--json"), &a))
	return a
}

func (s *site) cases() (kinds []string) {
	s.Helper()
	cases, err := store.Get(s.ctx, storetest.Open(s, s.database), (*store.Tx).OpenCases)
	s.must(err)
	for _, c := range cases {
		kinds = append(kinds, c.Kind)
	}
	return kinds
}

func (s *site) noFaults() {
	s.Helper()
	if faults := s.twilio.Faults(); len(faults) > 0 {
		s.Errorf("Twilio would have rejected: %v", faults)
	}
}
