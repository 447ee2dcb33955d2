// Package twilio is a strict stand-in for Twilio, written from its documents
// alone. Towards the server it signs webhooks, follows TwiML, runs media streams
// and answers the REST API, noting as a Fault whatever Twilio would reject. A
// test or the demo plays the borrower through a Phone.
package twilio

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/settleline/settleline/internal/sandbox/speech"
)

// The webhooks that an operator sets on the business number.
const (
	voicePath       = "/twilio/voice"
	voiceStatusPath = "/twilio/voice/status"
	smsPath         = "/twilio/sms"
)

const apiVersion = "2010-04-01"

// DialFunc opens a connection, as net.Dialer.DialContext does.
type DialFunc func(ctx context.Context, network, addr string) (net.Conn, error)

// DialTo returns a DialFunc that always connects to one TCP address.
func DialTo(addr string) DialFunc {
	return func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", addr)
	}
}

// Config describes one Twilio account with one number. The first four fields are required.
type Config struct {
	AccountSID string
	AuthToken  string
	// Number is the business's, in E.164.
	Number string
	// PublicURL is where the server is reached. No other host is ever requested.
	// If it is http, streams are not encrypted either, and may be ws.
	PublicURL string

	// Dial, if set, carries every request to the server without TLS, as a tunnel would.
	Dial DialFunc
	// Client, if set, sends the webhooks.
	Client *http.Client

	// Instant runs calls faster than real time: a stream's clock then moves only
	// during a method of its Call. Inside testing/synctest real time is just as quick.
	Instant bool
	// Lead is the most silence that an instant call sends ahead of a reply. It must
	// outlast the server's end of turn and not its silence timeout. The default is 3.5 s.
	Lead time.Duration
	// Waiting, if set, says whether what has played on a stream is the agent's whole
	// turn. Twilio's protocol does not, so otherwise Listen judges by a lull.
	Waiting func(Heard) bool

	// Voice gives the borrower's words as mu-law. The default is speech.Encode.
	Voice func(ctx context.Context, text string) ([]byte, error)
	// Decode gives the words in the agent's mu-law. The default is speech.Decode.
	Decode func(ulaw []byte) string
	// Observe, if set, sees each webhook once it is answered, from any goroutine.
	Observe func(Webhook)
}

// Fault is something the server did that Twilio would reject or warn of.
type Fault struct {
	// Code is Twilio's error code, or zero where it has none.
	Code int
	// SID is that of the call or message, if there is one.
	SID    string
	Detail string
}

func (f Fault) Error() string { return fmt.Sprintf("twilio %d: %s", f.Code, f.Detail) }

func faultf(code int, format string, args ...any) Fault {
	return Fault{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// Twilio is the stand-in. As an http.Handler it serves the REST API.
type Twilio struct {
	cfg    Config
	public *url.URL
	client *http.Client
	api    http.Handler

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	monitor
	faults      []Fault
	requests    []Request
	phones      map[string]*Phone
	calls       map[string]*Call
	messages    map[string]*Message
	callbacks   int
	failures    []Failure
	undelivered []int
	twice       bool
	staff       Pickup
	standing    Standing
	hooks       url.Values
}

// New returns a stand-in, which the caller must Close.
func New(cfg Config) (*Twilio, error) {
	public, err := url.Parse(cfg.PublicURL)
	if err != nil || !isHTTP(public) {
		return nil, fmt.Errorf("stand-in Twilio: %q is not an http or https URL", cfg.PublicURL)
	}
	if cfg.AccountSID == "" || cfg.AuthToken == "" || !isE164(cfg.Number) {
		return nil, errors.New("stand-in Twilio: needs an account SID, an auth token and an E.164 number")
	}
	t := &Twilio{
		cfg: withDefaults(cfg), public: public, client: newClient(cfg), staff: Person, hooks: url.Values{},
		phones: map[string]*Phone{}, calls: map[string]*Call{}, messages: map[string]*Message{},
	}
	t.ctx, t.stop = context.WithCancel(context.Background())
	t.api = t.routes()
	return t, nil
}

func withDefaults(cfg Config) Config {
	if cfg.Lead == 0 {
		cfg.Lead = 3500 * time.Millisecond
	}
	if cfg.Voice == nil {
		cfg.Voice = func(_ context.Context, text string) ([]byte, error) { return speech.Encode(text), nil }
	}
	if cfg.Decode == nil {
		cfg.Decode = speech.Decode
	}
	return cfg
}

// Close cuts off every call, sends nothing more, and waits for its goroutines.
func (t *Twilio) Close() {
	t.update(t.stop)
	t.running.Wait()
}

// Faults returns everything so far that Twilio would have rejected.
func (t *Twilio) Faults() []Fault {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.faults)
}

// Flush waits until the status callbacks of every text sent so far are answered.
func (t *Twilio) Flush(ctx context.Context) error {
	return t.await(ctx, func() bool { return t.callbacks == 0 })
}

// record notes err if it is a Fault. Anything else is a request that we gave up ourselves.
func (t *Twilio) record(sid string, err error) {
	if fault, ok := errors.AsType[Fault](err); ok {
		fault.SID = sid
		t.update(func() { t.faults = append(t.faults, fault) })
	}
}

// spawn runs f in a goroutine that Close waits for, and reports false after Close.
func (t *Twilio) spawn(f func()) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ctx.Err() != nil {
		return false
	}
	t.running.Go(f)
	return true
}

func newSID(prefix string) string {
	var id [16]byte
	rand.Read(id[:])
	return prefix + hex.EncodeToString(id[:])
}
