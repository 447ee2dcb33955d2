package egress_test

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/egress"
	"github.com/settleline/settleline/internal/testneed"
)

func mustParse(t *testing.T, entries ...string) egress.List {
	t.Helper()
	list, err := egress.Parse(entries...)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

// unlisted returns a server that fails the test if anything reaches it.
func unlisted(t *testing.T) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("an unlisted server was reached") }))
	t.Cleanup(server.Close)
	return server
}

func status(client *http.Client, address string) (int, error) {
	response, err := client.Get(address)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

func TestClientRefusesUnlistedHostsAndRedirectsToThem(t *testing.T) {
	other := unlisted(t)
	listed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
		}
	}))
	defer listed.Close()
	client := mustParse(t, listed.URL+"/v1").Client()
	if got, err := status(client, listed.URL); got != http.StatusOK {
		t.Errorf("a listed server gave %d, %v", got, err)
	}
	for _, address := range []string{other.URL, listed.URL + "/away"} {
		if _, err := status(client, address); !errors.Is(err, egress.ErrDenied) {
			t.Errorf("%s gave %v", address, err)
		}
	}
	if _, err := status(egress.List{}.Client(), listed.URL); !errors.Is(err, egress.ErrDenied) {
		t.Errorf("an empty list gave %v", err)
	}
}

// The check is asked directly, so none of these names is ever looked up.
func TestWhatAnEntryCovers(t *testing.T) {
	check := mustParse(t, "API.one.test", "*.two.test", "wss://three.test/listen", "four.test:8443").Client().Transport.(*http.Transport).Proxy
	for address, want := range map[string]bool{
		"https://api.one.test/x": true, "https://api.one.test.:443": true, "http://api.one.test": false, "https://x.api.one.test": false,
		"https://two.test": true, "https://a.b.two.test": true, "https://nottwo.test": false, "https://two.test.evil.test": false,
		"https://three.test": true, "https://three.test@evil.test": false, "https://four.test:8443": true, "https://four.test": false,
	} {
		if _, err := check(httptest.NewRequest(http.MethodGet, address, nil)); errors.Is(err, egress.ErrDenied) == want {
			t.Errorf("%s: got %v, want allowed = %t", address, err, want)
		}
	}
	for _, entry := range []string{"", "*", ".", "a.test b.test", "a.test\nhttp_access allow all", "-n", "a.test:99999"} {
		if _, err := egress.Parse(entry); err == nil {
			t.Errorf("%q was taken as a host", entry)
		}
	}
}

func TestSquidPassesOnlyTheList(t *testing.T) {
	var reached atomic.Int32
	count := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) })
	plain, secure := httptest.NewServer(count), httptest.NewTLSServer(count)
	defer plain.Close()
	defer secure.Close()
	client := secure.Client()
	client.Transport.(*http.Transport).Proxy = http.ProxyURL(startSquid(t, mustParse(t, plain.URL, secure.URL)))

	for _, address := range []string{plain.URL, secure.URL} {
		if got, err := status(client, address); got != http.StatusOK {
			t.Errorf("listed %s gave %d, %v", address, got, err)
		}
	}
	other := unlisted(t).URL
	for _, address := range []string{other, strings.Replace(plain.URL, "127.0.0.1", "localhost", 1)} {
		if got, err := status(client, address); got != http.StatusForbidden {
			t.Errorf("unlisted %s gave %d, %v", address, got, err)
		}
	}
	if _, err := status(client, strings.Replace(other, "http:", "https:", 1)); err == nil || !strings.Contains(err.Error(), "Forbidden") {
		t.Errorf("a tunnel to an unlisted server gave %v", err)
	}
	if reached.Load() != 2 {
		t.Errorf("the listed servers were reached %d times, want 2", reached.Load())
	}
}

func startSquid(t *testing.T, list egress.List) *url.URL {
	program := testneed.Program(t, "squid", "/usr/sbin/squid")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := netip.MustParseAddrPort(free.Addr().String())
	const local = "pid_filename none\naccess_log none\ncache_log /dev/null\nnetdb_filename none\nudp_incoming_address 127.0.0.1\n"
	conf := filepath.Join(t.TempDir(), "squid.conf")
	if err := errors.Join(free.Close(), os.WriteFile(conf, []byte(list.Squid(address)+local), 0o600)); err != nil {
		t.Fatal(err)
	}
	var output strings.Builder
	squid := exec.CommandContext(t.Context(), program, "-N", "-d1", "-n", fmt.Sprint("test", address.Port()), "-f", conf)
	squid.Stderr = &output
	if err := squid.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan error, 1)
	go func() { exited <- squid.Wait(); close(exited) }()
	t.Cleanup(func() { <-exited })
	for {
		if conn, err := net.Dial("tcp", address.String()); err == nil {
			conn.Close()
			return &url.URL{Scheme: "http", Host: address.String()}
		}
		select {
		case err := <-exited:
			t.Fatalf("squid ended: %v\n%s", err, &output)
		case <-time.After(50 * time.Millisecond):
		}
	}
}
