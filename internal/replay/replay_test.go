package replay_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/replay"
	"github.com/settleline/settleline/internal/sandbox/memnet"
	"github.com/settleline/settleline/internal/sandbox/speech"
	"github.com/settleline/settleline/internal/sandbox/twilio"
)

const shipped = "../../fixtures"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func replayFiles(t *testing.T, batch replay.Batch, paths ...string) (string, error) {
	t.Helper()
	var out strings.Builder
	if batch.Out = &out; batch.Play == nil {
		studio := must(replay.NewStudio(t.Context()))
		batch.Play = func(ctx context.Context, f fixture.Fixture) (replay.Run, error) {
			return studio.Play(ctx, f, replay.Setup{})
		}
	}
	err := batch.Replay(t.Context(), paths...)
	return out.String(), err
}

// edited returns a copy of a shipped fixture with one change.
func edited(t *testing.T, name, old, with string) string {
	t.Helper()
	source := string(must(os.ReadFile(filepath.Join(shipped, "conversations", name))))
	if !strings.Contains(source, old) {
		t.Fatalf("%s has no %q", name, old)
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(strings.Replace(source, old, with, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestShippedFixturesReplay(t *testing.T) {
	out, err := replayFiles(t, replay.Batch{}, shipped)
	if err != nil {
		t.Fatalf("%v; if that is meant, run: go run ./cmd/settleline replay --update fixtures\n%s", err, out)
	}
	if got, want := strings.Count(out, "ok "), len(must(os.ReadDir(shipped+"/conversations"))); got != want {
		t.Errorf("%d fixtures were played, want %d", got, want)
	}
}

func TestDifferenceIsShownAndUpdated(t *testing.T) {
	path := edited(t, "sms-paid.yaml", "text: $150", "text: $160")
	out, err := replayFiles(t, replay.Batch{Explain: true}, path)
	for _, want := range []string{"turn 4: $160", "- (payment page: paid $150.00)", "+ (payment page: paid $160.00)", "read_back payment 160.00"} {
		if err == nil || !strings.Contains(out, want) {
			t.Fatalf("got %v and no %q in:\n%s", err, want, out)
		}
	}
	for _, batch := range []replay.Batch{{Update: true}, {}} {
		if out, err := replayFiles(t, batch, path); err != nil {
			t.Fatalf("%v:\n%s", err, out)
		}
	}
}

func TestUpdateCannotAcceptALeak(t *testing.T) {
	path := edited(t, "sms-paid.yaml", "accounts:", "wording: {lines: {ask_name: 'It is four hundred eighty six dollars. Who are you?'}}\naccounts:")
	before := must(os.ReadFile(path))
	out, err := replayFiles(t, replay.Batch{Update: true}, path)
	if err == nil || !strings.Contains(out, "leak at turn 1: the balance") {
		t.Errorf("got %v:\n%s", err, out)
	}
	if string(must(os.ReadFile(path))) != string(before) {
		t.Error("the file was rewritten")
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	for _, c := range []struct{ old, with, want string }{
		{"fixture: 1", "fixture: 2", `its format is "2"`},
		{"fixture: 1", "", "not a fixture"},
		{"transport: sms", "transport: pigeon", `transport is "pigeon"`},
		{"text: $150", "txet: $150", "txet not found"},
		{"text: $150", "say: $150", "there is no call"},
		{`balance: "486.20"`, `balance: lots`, "ACC2001"},
		{"accounts:", "policy: {offres: 1}\naccounts:", "offres"},
		{"turns:", "# " + strings.Repeat("x", fixture.Largest) + "\nturns:", "1 MiB"},
	} {
		if out, err := replayFiles(t, replay.Batch{}, edited(t, "sms-paid.yaml", c.old, c.with)); err == nil || !strings.Contains(out, c.want) {
			t.Errorf("got %v and no %q in:\n%s", err, c.want, out)
		}
	}
	if _, err := replayFiles(t, replay.Batch{}, t.TempDir()); err == nil {
		t.Error("an empty folder passed")
	}
}

// startDemo returns a server with its stand-in, as the demo has them, under another name and number than the fixtures'.
func startDemo(t *testing.T) (*app.Server, *twilio.Twilio) {
	public, rest := memnet.Listen(), memnet.Listen()
	clock := must(fixture.Load(shipped + "/conversations/sms-paid.yaml")).Clock
	o := app.Options{HTTPClient: rest.Client(), Now: clock.UTC}
	o.BusinessName, o.TwilioNumber, o.PublicURL, o.TwilioBaseURL = "Hilltop Gas", "+12025550100", "https://demo.invalid", "http://twilio.invalid"
	o.TwilioAccountSID, o.TwilioAuthToken = "AC"+strings.Repeat("1", 32), "token"
	tw := must(twilio.New(twilio.Config{
		AccountSID: o.TwilioAccountSID, AuthToken: o.TwilioAuthToken, Number: o.TwilioNumber, PublicURL: o.PublicURL, Dial: public.Dial, Instant: true,
	}))
	core := must(app.OpenThrowaway(t.Context(), o, nil))
	t.Cleanup(func() { _ = core.Close() })
	server := must(app.NewServer(t.Context(), core, app.ServerOptions{Speech: &app.Speech{Transcriber: &speech.Transcriber{}, Voice: &speech.Voice{}}}))
	for listener, handler := range map[*memnet.Listener]http.Handler{public: server.Public, rest: tw} {
		s := &http.Server{Handler: handler}
		go func() { _ = s.Serve(listener) }()
		t.Cleanup(func() { _ = s.Close() })
	}
	t.Cleanup(tw.Close)
	return server, tw
}

func TestDemoPlaysFixturesAgainAndAgain(t *testing.T) {
	server, tw := startDemo(t)
	site := httptest.NewServer(replay.Handler(server.Core, tw))
	defer site.Close()
	demo := must(replay.Dial(t.Context(), site.URL+"/"))
	for _, name := range []string{"sms-paid", "sms-outbound-stop", "gather-paid", "stream-outbound-paid", "stream-falls-to-gather"} {
		path := shipped + "/conversations/" + name + ".yaml"
		if out, err := replayFiles(t, replay.Batch{Play: demo.Play}, path, path); err != nil {
			t.Errorf("%v:\n%s", err, out)
		}
	}
}

func TestOnlyADemoIsPlayedAt(t *testing.T) {
	server, _ := startDemo(t)
	site := httptest.NewServer(server.Public)
	defer site.Close()
	if _, err := replay.Dial(t.Context(), site.URL); err == nil || !strings.Contains(err.Error(), "is not a demo") {
		t.Errorf("got %v", err)
	}
}
