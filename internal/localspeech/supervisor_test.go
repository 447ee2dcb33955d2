package localspeech

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const fakeWorkerMode = "SETTLELINE_FAKE_WORKER"

func TestMain(m *testing.M) {
	if mode := os.Getenv(fakeWorkerMode); mode != "" {
		os.Exit(runFakeWorker(mode))
	}
	os.Exit(m.Run())
}

// runFakeWorker keeps the real worker's side of the bargain, and transcribes everything as its process ID.
func runFakeWorker(mode string) int {
	stdin := bufio.NewReader(os.Stdin)
	key, _ := stdin.ReadString('\n')
	switch mode {
	case "broken":
		fmt.Fprintln(os.Stderr, "No module named piper")
		return 1
	case "working":
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			if r.Header.Get("Authorization") == "Bearer "+strings.TrimSpace(key) {
				fmt.Fprintf(w, `{"text":"%d"}`, os.Getpid())
			}
		}))
		fmt.Printf("a library's chatter\n%s\n", strings.TrimPrefix(server.URL, "http://127.0.0.1:"))
	}
	_, _ = io.Copy(io.Discard, stdin)
	return 0
}

func fakeWorker(mode string) commandFunc {
	return func(ctx context.Context) *exec.Cmd {
		cmd := exec.CommandContext(ctx, os.Args[0])
		cmd.Env = append(os.Environ(), fakeWorkerMode+"="+mode, "GORACE=atexit_sleep_ms=0")
		return cmd
	}
}

// logLines lets a test wait for what the supervisor does next.
type logLines chan string

func (l logLines) Write(p []byte) (int, error) {
	l <- string(p)
	return len(p), nil
}

func (l logLines) logger() *slog.Logger { return slog.New(slog.NewTextHandler(l, nil)) }

func (l logLines) expect(t *testing.T, want string) {
	t.Helper()
	if got := <-l; !strings.Contains(got, want) {
		t.Fatalf("logged %q, want %q", got, want)
	}
}

func loudSecond() []byte { return bytes.Repeat([]byte{0x10, 0x90}, 4000) }

func expectServedBy(t *testing.T, w *Worker, p *process) {
	t.Helper()
	got, err := w.Transcriber().Transcribe(t.Context(), loudSecond())
	if want := fmt.Sprint(p.cmd.Process.Pid); got != want || err != nil || !w.Ready() {
		t.Fatalf("got %q, %v, ready %t; want %q", got, err, w.Ready(), want)
	}
}

func TestTheWorkerOutlivesItsStartAndEndsWhenItsInputCloses(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	running, err := supervise(ctx, fakeWorker("working"), slog.New(slog.DiscardHandler))
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	w, p := newWorker(running, ""), running.current.Load()
	expectServedBy(t, w, p)
	w.Close()
	w.Close()
	if !p.cmd.ProcessState.Success() || w.Ready() {
		t.Errorf("after Close: %s, ready %t", p.cmd.ProcessState, w.Ready())
	}
	if _, err := w.Voice().Speak(t.Context(), "Hello."); !errors.Is(err, errNotRunning) {
		t.Errorf("after Close, Speak gave %v", err)
	}
}

func TestADeadWorkerIsRestartedUntilItRuns(t *testing.T) {
	modes, log := make(chan string, 2), make(logLines, 8)
	modes <- "working"
	running, err := supervise(t.Context(), func(ctx context.Context) *exec.Cmd { return fakeWorker(<-modes)(ctx) }, log.logger())
	if err != nil {
		t.Fatal(err)
	}
	w, first := newWorker(running, ""), running.current.Load()
	defer w.Close()
	expectServedBy(t, w, first)

	if err := first.cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	log.expect(t, "restarting")
	if w.Ready() {
		t.Error("ready with no worker")
	}
	modes <- "broken"
	modes <- "working"
	log.expect(t, "did not restart")
	log.expect(t, "restarted")
	expectServedBy(t, w, running.current.Load())
}

func TestAWorkerThatCannotStartSaysWhy(t *testing.T) {
	_, err := supervise(t.Context(), fakeWorker("broken"), slog.New(slog.DiscardHandler))
	if err == nil || !strings.Contains(err.Error(), "No module named piper") {
		t.Errorf("got %v", err)
	}
}

func TestGivingUpOnStartEndsTheWorker(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var cmd *exec.Cmd
	_, err := supervise(ctx, func(ctx context.Context) *exec.Cmd {
		cancel()
		cmd = fakeWorker("loading")(ctx)
		return cmd
	}, slog.New(slog.DiscardHandler))
	if !errors.Is(err, context.Canceled) || cmd.ProcessState == nil {
		t.Errorf("got %v, with the process in state %v", err, cmd.ProcessState)
	}
}
