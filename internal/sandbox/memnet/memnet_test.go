package memnet_test

import (
	"errors"
	"io"
	"net"
	"net/http"
	"testing"

	"github.com/settleline/settleline/internal/sandbox/memnet"
)

func TestServesHTTPUntilClosed(t *testing.T) {
	l := memnet.Listen()
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Host+" "+r.RemoteAddr)
	})}
	go func() { _ = server.Serve(l) }()

	resp, err := l.Client().Get("http://agent.test/")
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if body, _ := io.ReadAll(resp.Body); string(body) != "agent.test 127.0.0.1:80" {
		t.Errorf("body = %q", body)
	}
	_ = server.Close()
	if _, err := l.Dial(t.Context(), "tcp", ""); !errors.Is(err, net.ErrClosed) {
		t.Errorf("dial after close: %v", err)
	}
}
