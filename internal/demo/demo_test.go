package demo

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/testneed"
)

// withoutSpeech names a models folder that is not there, so set-up fails before it downloads anything.
func withoutSpeech(t *testing.T, o Options) Options {
	o.ModelsDir = filepath.Join(t.TempDir(), "absent")
	return o
}

// playOnce returns what the demo printed, on one line.
func playOnce(t *testing.T, o Options) string {
	t.Helper()
	var out strings.Builder
	o.Out, o.Once = &out, true
	if err := Run(t.Context(), o); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	t.Log(out.String())
	return strings.Join(strings.Fields(out.String()), " ")
}

func wantPaidBills(t *testing.T, story string) {
	t.Helper()
	for _, words := range []string{
		"what is your full name?", "Your balance is $486.20", "pay $486.20 securely at http://127.0.0.1:", "Transaction ID",
		"Your payment of $486.20 has arrived", "Goodbye", "ACC2001: $486.20 before, $0.00 now",
		"Robert Chen", "we received your payment of $1,733.75", "ACC2004: $1,733.75 before, $0.00 now", "Both bills are paid",
	} {
		_, rest, found := strings.Cut(story, words)
		if !found {
			t.Fatalf("%q is missing, or out of order", words)
		}
		story = rest
	}
}

func TestWithoutSpeechTheSamplesRunOverGather(t *testing.T) {
	for _, setting := range []string{"DATABASE_URL", "SETTLELINE_STT", "SETTLELINE_POLICY", "TWILIO_BASE_URL", "TWILIO_EDGE", "TWILIO_REGION"} {
		t.Setenv(setting, "ignored")
	}
	recordings := t.TempDir()
	story := playOnce(t, withoutSpeech(t, Options{RecordDir: recordings}))
	wantPaidBills(t, story)
	if files, err := os.ReadDir(recordings); len(files) != 2 {
		t.Errorf("recorded %v, %v; want the call and the texts", files, err)
	}
	if !strings.Contains(story, "open the models folder") || !strings.Contains(story, "<Gather>") {
		t.Error("it does not say why there is no audio")
	}
	if beforeLink, _, _ := strings.Cut(story, "Your link is on its way"); len(regexp.MustCompile(`[.?] Maria `).FindAllString(beforeLink, -1)) != 4 {
		t.Error("the link did not take four answers")
	}
}

func TestWithRealSpeechTheSamplesEndPaid(t *testing.T) {
	testneed.Speech(t)
	story := playOnce(t, Options{NeedSpeech: true})
	wantPaidBills(t, story)
	if delays := regexp.MustCompile(`Agent \d+\.\d s`).FindAllString(story, -1); len(delays) < 4 {
		t.Errorf("only %d replies came as audio", len(delays))
	}
}

func TestSpeechCanBeRequired(t *testing.T) {
	err := Run(t.Context(), withoutSpeech(t, Options{Out: io.Discard, Once: true, NeedSpeech: true}))
	if err == nil || !strings.Contains(err.Error(), "local speech") {
		t.Errorf("got %v", err)
	}
}

func TestAnAddressInUseIsNamed(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	err = Run(t.Context(), withoutSpeech(t, Options{Out: io.Discard, PhoneAddr: taken.Addr().String()}))
	if err == nil || !strings.Contains(err.Error(), "the phone") || !strings.Contains(err.Error(), taken.Addr().String()) {
		t.Errorf("got %v", err)
	}
}

func TestAnUnpaidBillIsAFailure(t *testing.T) {
	s, err := openStage(t.Context(), withoutSpeech(t, Options{}), newPrinter(io.Discard))
	if err != nil {
		t.Fatal(err)
	}
	defer s.close()
	maria, err := s.cast(t.Context(), callerAccount)
	if err != nil {
		t.Fatal(err)
	}
	if err := s.showBalance(t.Context(), maria); err == nil || err.Error() != "Maria Garcia still owes $486.20" {
		t.Errorf("got %v", err)
	}
}

func TestLinksToAContainerUseLoopback(t *testing.T) {
	for address, want := range map[*net.TCPAddr]string{
		{IP: net.IPv4zero, Port: 8080}: "http://127.0.0.1:8080", {IP: net.IPv6zero, Port: 8080}: "http://127.0.0.1:8080",
		{IP: net.IPv6loopback, Port: 81}: "http://[::1]:81",
	} {
		if got := urlOf(address); got != want {
			t.Errorf("%s gives %s, want %s", address, got, want)
		}
	}
}
