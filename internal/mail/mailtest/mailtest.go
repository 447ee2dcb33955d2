// Package mailtest runs mailpit for a test.
package mailtest

import (
	"encoding/json"
	"net"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/testneed"
)

// Mailpit takes mail for example.com, and refuses the rest.
type Mailpit struct {
	// Addr is the host and port of its SMTP server.
	Addr string

	t   testing.TB
	api string
}

// Message is an email as mailpit received it.
type Message struct {
	Subject, Text string
	Headers       http.Header
}

// Start runs mailpit on loopback until the test ends. Without mailpit it skips the test.
func Start(t testing.TB) *Mailpit {
	t.Helper()
	m := &Mailpit{t: t, Addr: freeAddr(t), api: freeAddr(t)}
	cmd := exec.CommandContext(t.Context(), testneed.Program(t, "mailpit"), "--smtp", m.Addr, "--listen", m.api,
		"--database", filepath.Join(t.TempDir(), "mail.db"), "--disable-version-check", "--smtp-disable-rdns",
		"--smtp-auth-accept-any", "--smtp-auth-allow-insecure", "--smtp-allowed-recipients", `@example\.com$`)
	cmd.Env = []string{} // it takes settings from there too
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // it was killed
	m.await("mailpit", func() bool { return accepts(m.Addr) && accepts(m.api) })
	return m
}

func freeAddr(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func accepts(addr string) bool {
	conn, err := net.Dial("tcp", addr)
	return err == nil && conn.Close() == nil
}

func (m *Mailpit) await(what string, done func() bool) {
	m.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			m.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func get[T any](m *Mailpit, path string) (answer T) {
	m.t.Helper()
	response, err := http.Get("http://" + m.api + "/api/v1/" + path)
	if err != nil {
		m.t.Fatal(err)
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		m.t.Fatal(err)
	}
	return answer
}

// Await returns the latest email whose subject has some words, once there is one.
func (m *Mailpit) Await(subject string) Message {
	m.t.Helper()
	type list struct{ Messages []struct{ ID string } }
	var found list
	m.await("an email about "+subject, func() bool {
		found = get[list](m, "search?query="+url.QueryEscape(`subject:"`+subject+`"`))
		return len(found.Messages) > 0
	})
	path := "message/" + found.Messages[0].ID
	message := get[Message](m, path)
	message.Headers = get[http.Header](m, path+"/headers")
	return message
}
