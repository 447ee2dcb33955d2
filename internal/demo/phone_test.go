package demo

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/sandbox/billing"
	"github.com/settleline/settleline/internal/sandbox/browsertest"
	"github.com/settleline/settleline/internal/testneed"
)

// startPhone runs a demo until the test ends, and returns the address that it prints.
func startPhone(t *testing.T, o Options) string {
	t.Helper()
	printed, out := io.Pipe()
	o.Out, o.NoSamples = out, true
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() {
		ended <- Run(ctx, o)
		out.Close()
	}()
	t.Cleanup(func() {
		stop()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if line := strings.TrimSpace(lines.Text()); strings.HasPrefix(line, "http://") {
			go func() { _, _ = io.Copy(io.Discard, printed) }()
			return line
		}
	}
	t.Fatal("the demo printed no address")
	return ""
}

// callUntilLink plays Maria Garcia, by typed speech and keypad.
func callUntilLink(b *browsertest.Browser, heardOut func()) {
	b.WaitText("#captions", "full name")
	heardOut()
	b.Type("#say input", "My name is Maria Garcia.\r")
	b.WaitText("#captions", "ZIP code")
	for _, key := range "94117#" {
		b.Click(`#keypad [value="` + string(key) + `"]`)
	}
	b.WaitText("#captions", "$486.20")
	heardOut()
	b.Type("#say input", "I can pay two hundred dollars.\r")
	b.WaitText("#captions", "Is that right?")
	// A slow machine can pause inside the read-back, and a key pressed then has it read again.
	const captions = `document.getElementById("captions").innerText`
	const sent = captions + `.includes("link is on its way")`
	for tries := 1; tries <= 3 && !browsertest.Eval[bool](b, sent); tries++ {
		heardOut()
		b.Click(`#keypad [value="1"]`)
		b.Wait(fmt.Sprintf(`%s || %s.split("hear this to the end").length > %d`, sent, captions, tries))
	}
	b.WaitText("#thread", "pay $200.00 securely")
	b.WaitText("#captions", "link is on its way")
}

func payLatestLink(b *browsertest.Browser) {
	b.Visit(browsertest.Eval[string](b, `[...document.querySelectorAll("#thread a")].at(-1).href`))
	b.Resize(375, 667, "light")
	b.Screenshot("pay")
	b.Type("#cardholder_name", "Maria Garcia")
	b.Type("#card_number", billing.TestCard)
	b.Type("#expiry", testExpiry)
	b.Type("#cvv", testCode)
	b.Click("button")
	b.WaitText("h1.paid", "Payment received")
	b.Screenshot("paid")
}

func TestTheBrowserPhoneTextsToAPaidBillAndIsRung(t *testing.T) {
	b := browsertest.Open(t)
	address := startPhone(t, withoutSpeech(t, Options{}))
	b.Visit(address)
	b.WaitText("#answers", "$486.20")
	b.Click("#callMe")
	b.Click("#answer")
	b.WaitText("#captions", "May I speak with Maria Garcia?")
	b.Type("#say input", "Speaking\r")
	b.WaitText("#captions", "right person")
	b.Click("#hangUp")

	b.Click("#textMe")
	for _, turn := range [][2]string{
		{"a message for Maria Garcia", "Hi"}, {"full name", "Maria Garcia"}, {"ZIP code", "94117"}, {"$486.20", "all of it"}, {"Is that right?", "Y"},
	} {
		b.WaitText("#thread", turn[0])
		b.Type("#text input", turn[1]+"\r")
	}
	b.WaitText("#thread", "securely at")
	payLatestLink(b)
	b.Visit(address)
	b.WaitText("#thread", "Transaction ID")
	b.WaitText("#answers", "$0.00")
	b.Click("#callMe")
	b.WaitText("#error", "nothing is owed")
	b.Screenshot("phone-narrow")
}

// timeSound makes the page note when it last had audio, so that a test can wait for the agent to finish.
const timeSound = `{
	const start = AudioBufferSourceNode.prototype.start;
	AudioBufferSourceNode.prototype.start = function (...args) { window.lastSound = Date.now(); return start.apply(this, args); };
	document.getElementById("mute").checked = true;
}`

func TestTheBrowserPhoneCallsWithRealSpeech(t *testing.T) {
	testneed.Speech(t)
	b := browsertest.Open(t)
	b.Resize(1280, 900, "light")
	b.Visit(startPhone(t, Options{NeedSpeech: true}))
	b.WaitText("#answers", "$486.20")
	browsertest.Eval[bool](b, timeSound)
	b.Click("#dial")
	callUntilLink(b, func() {
		browsertest.Eval[bool](b, `window.lastSound = undefined, true`)
		b.Wait(`Date.now() - window.lastSound > 1000`)
	})
	b.Screenshot("phone")
}
