package telephony_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/settleline/settleline/internal/sandbox/memnet"
	"github.com/settleline/settleline/internal/sandbox/speech"
	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/telephony"
)

const (
	accountSID = "AC00000000000000000000000000000001"
	authToken  = "0123456789abcdef0123456789abcdef"
	business   = "+12025550100"
	borrower   = "+12025550123"
	staff      = "+12025550199"
	publicURL  = "https://agent.example.com"

	disclosure = "This is A & B <Ltd>, and this call is transcribed for our records."
	question   = "What is your ZIP code?"
	farewell   = "Thank you for calling. A receipt will follow by text message in a few minutes. Have a good rest of the day. Goodbye."
	voicemail  = "Please ring us back."
	briefing   = "Jane Doe wants a person."
)

// parrot is an Agent that repeats what it is told, and knows a few commands.
type parrot struct {
	mu       sync.Mutex
	replies  map[string][]telephony.Reply // by call, then turn
	attached map[string]bool
	seen
}

// seen is what an agent has been given, without the repeats of a turn.
type seen struct {
	calls        []telephony.Call
	inputs       []telephony.Input
	texts        []telephony.Text
	callStatuses []telephony.CallStatus
	textStatuses []telephony.TextStatus
}

func (p *parrot) saw() seen {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.seen
}

func zipCode() *telephony.Listen {
	return &telephony.Listen{Keys: 5, Hints: []string{"ZIP, code", ""}, Progress: func(transcript string) telephony.Progress {
		switch words := len(strings.Fields(transcript)); {
		case !strings.HasPrefix(transcript, "nine"):
			return telephony.MayContinue
		case words < 5:
			return telephony.Unfinished
		}
		return telephony.Complete
	}}
}

func (p *parrot) Answer(_ context.Context, call telephony.Call) (telephony.Reply, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	reply := telephony.Reply{Listen: zipCode(), Parts: []telephony.Part{{Text: disclosure, MustHear: true, Fixed: true}, {Text: question}}}
	if call.Machine {
		reply = telephony.Reply{Parts: []telephony.Part{{Text: voicemail}}}
	}
	if p.replies[call.SID] == nil {
		p.calls, p.replies[call.SID] = append(p.calls, call), []telephony.Reply{reply}
	}
	return reply, nil
}

func (p *parrot) Attach(_ context.Context, sid string) (telephony.Reply, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.replies[sid] == nil || p.attached[sid] {
		return telephony.Reply{}, telephony.ErrUnknownCall
	}
	p.attached[sid] = true
	return p.replies[sid][0], nil
}

func (p *parrot) Respond(_ context.Context, in telephony.Input) (telephony.Reply, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	replies := p.replies[in.CallSID]
	if in.Turn+1 < len(replies) {
		return replies[in.Turn+1], nil
	}
	p.inputs = append(p.inputs, in)
	reply := telephony.Reply{Turn: len(replies), Listen: zipCode(), Parts: []telephony.Part{{Text: "Got " + string(in.Kind) + " " + in.Text + "."}}}
	switch in.Text {
	case "fail":
		return telephony.Reply{}, speech.ErrDown
	case "panic":
		panic("the agent has a bug")
	case "slowly":
		reply.Parts[0].Slow = true
	case "goodbye":
		reply.Parts, reply.Listen = []telephony.Part{{Text: farewell}}, nil
	case "a person":
		reply.Listen, reply.Transfer = nil, &telephony.Transfer{Number: staff, Briefing: briefing}
	}
	p.replies[in.CallSID] = append(replies, reply)
	return reply, nil
}

func (p *parrot) Resume(_ context.Context, sid string, farewellHeard bool) (telephony.Reply, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	replies := p.replies[sid]
	if replies == nil {
		return telephony.Reply{}, telephony.ErrUnknownCall
	}
	reply := replies[len(replies)-1]
	if farewellHeard {
		reply.Parts = nil
	}
	return reply, nil
}

func (p *parrot) CallProgressed(_ context.Context, status telephony.CallStatus) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.callStatuses = append(p.callStatuses, status)
	return nil
}

func (p *parrot) Text(_ context.Context, text telephony.Text) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.texts = append(p.texts, text)
	return text.Body, nil
}

func (p *parrot) TextProgressed(_ context.Context, status telephony.TextStatus) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.textStatuses = append(p.textStatuses, status)
	return nil
}

// rig is a Server and a Client joined to the stand-in Twilio in memory.
type rig struct {
	t        *testing.T
	agent    *parrot
	ears     *speech.Transcriber
	voice    *speech.Voice
	config   telephony.Config
	server   *telephony.Server
	client   *telephony.Client
	twilio   *twilio.Twilio
	listener *memnet.Listener
}

type option func(*telephony.Config)

func withSay(c *telephony.Config)  { c.Transcriber, c.Voice = nil, nil }
func withPlay(c *telephony.Config) { c.Transcriber = nil }
func withStream(*telephony.Config) {}

// run runs a test on a fake clock, and fails it for anything that Twilio would reject.
func run(t *testing.T, configure option, test func(*rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(newRig(t, configure)) })
}

func onEveryTransport(t *testing.T, test func(*rig)) {
	t.Helper()
	for name, configure := range map[string]option{"say": withSay, "play": withPlay, "stream": withStream} {
		t.Run(name, func(t *testing.T) { run(t, configure, test) })
	}
}

func newRig(t *testing.T, configure option) *rig {
	r := &rig{
		t: t, ears: &speech.Transcriber{}, voice: &speech.Voice{}, listener: memnet.Listen(),
		agent: &parrot{replies: map[string][]telephony.Reply{}, attached: map[string]bool{}},
	}
	r.ears.Delay, r.voice.Delay = 250*time.Millisecond, 100*time.Millisecond
	r.config = telephony.Config{
		PublicURL: publicURL, AccountSID: accountSID, AuthToken: authToken, Number: business,
		Agent: r.agent, Transcriber: r.ears, Voice: r.voice,
	}
	configure(&r.config)
	var err error
	r.server, err = telephony.NewServer(r.config)
	r.ok(err)
	r.twilio, err = twilio.New(twilio.Config{
		AccountSID: accountSID, AuthToken: authToken, Number: business, PublicURL: publicURL, Dial: r.listener.Dial,
	})
	r.ok(err)
	rest := memnet.Listen()
	r.serve(r.listener, r.server)
	r.serve(rest, r.twilio)
	r.client, err = telephony.NewClient(telephony.ClientConfig{
		AccountSID: accountSID, AuthToken: authToken, Number: business,
		BaseURL: "http://twilio.example.com/", PublicURL: publicURL, HTTPClient: rest.Client(),
	})
	r.ok(err)
	t.Cleanup(func() {
		for _, fault := range r.twilio.Faults() {
			t.Errorf("Twilio would reject: %v", fault)
		}
		r.twilio.Close()
		r.ok(r.server.Shutdown(context.Background()))
	})
	return r
}

func (r *rig) serve(listener *memnet.Listener, handler http.Handler) {
	server := &http.Server{Handler: handler}
	go func() { _ = server.Serve(listener) }()
	r.t.Cleanup(func() { _ = server.Close() })
}

func (r *rig) ok(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// dial rings in and listens to the greeting.
func (r *rig) dial() *twilio.Call {
	r.t.Helper()
	call := r.twilio.Phone(borrower).Dial()
	r.hear(call, disclosure+" "+question)
	return call
}

func (r *rig) hear(call *twilio.Call, want string) twilio.Heard {
	r.t.Helper()
	heard, err := call.Listen(r.t.Context())
	if err != nil || heard.Text != want {
		r.t.Fatalf("heard %q (error %v), want %q", heard.Text, err, want)
	}
	return heard
}

func (r *rig) exchange(call *twilio.Call, say, want string) twilio.Heard {
	r.t.Helper()
	r.ok(call.Say(r.t.Context(), say))
	return r.hear(call, want)
}

func (r *rig) wantTransport(call *twilio.Call, want twilio.Transport) {
	r.t.Helper()
	if got := call.Transport(); got != want {
		r.t.Fatalf("the call is on %s, want %s", got, want)
	}
}

func (r *rig) wantInputs(want ...telephony.Input) {
	r.t.Helper()
	got := slices.Clone(r.agent.saw().inputs)
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(telephony.Input{}, "CallSID"), cmpopts.EquateEmpty()); diff != "" {
		r.t.Errorf("inputs (-want +got):\n%s", diff)
	}
}
