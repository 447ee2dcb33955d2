package telephony

import (
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"time"
)

// Config sets up a Server.
type Config struct {
	// PublicURL is the address Twilio uses, and so the one it signs. If it has a
	// path, the proxy in front must remove that path.
	PublicURL  string
	AccountSID string
	AuthToken  string
	// Number is the Twilio number, shown as the caller when a call is transferred.
	Number string
	Agent  Agent
	// Transcriber puts calls on a media stream. When it is nil they use <Gather>.
	Transcriber Transcriber
	// Voice is required on a media stream. Under <Gather> it replaces <Say>.
	Voice Voice
	// Phrases speaks the Fixed parts, and may cache them. Nil means Voice.
	Phrases Voice
	// MaxStreams is how many calls may stream at once; later ones use <Gather>.
	// Zero means 500.
	MaxStreams int
	// Logger never receives numbers or words. Nil logs nothing.
	Logger *slog.Logger
	// Observe, if set, is given the timing of each streamed turn. It is called
	// from many goroutines and must not block.
	Observe func(TurnTiming)
}

// TurnTiming is the delay before the reply to one streamed turn, by stage.
// The stages follow one another and add up to Total.
type TurnTiming struct {
	CallSID string
	// Turn is that of the Input.
	Turn int
	Kind InputKind
	// Waiting is the time spent making sure that the caller had finished, less
	// what Transcription overlapped.
	Waiting time.Duration
	// Transcription is how long the accepted transcript took.
	Transcription time.Duration
	// Agent is how long Agent.Respond took.
	Agent time.Duration
	// Synthesis is how long the reply's first audio took.
	Synthesis time.Duration
	// Total runs from the caller's last voiced frame or key to our first audio.
	Total time.Duration
}

const defaultMaxStreams = 500

// check reports every fault in the configuration at once.
func (c Config) check() error {
	faults := []error{checkAccount(c.AccountSID, c.AuthToken, c.Number)}
	if c.Agent == nil {
		faults = append(faults, errors.New("an Agent is required"))
	}
	if c.Transcriber != nil && c.Voice == nil {
		faults = append(faults, errors.New("a media stream needs a Voice as well as a Transcriber"))
	}
	if c.MaxStreams < 0 {
		faults = append(faults, errors.New("the stream limit cannot be negative"))
	}
	return errors.Join(faults...)
}

func checkAccount(accountSID, authToken, number string) error {
	var faults []error
	if accountSID == "" {
		faults = append(faults, errors.New("the Twilio account SID is required"))
	}
	if authToken == "" {
		faults = append(faults, errors.New("the Twilio auth token is required"))
	}
	if number == "" {
		faults = append(faults, errors.New("the Twilio number is required"))
	}
	return errors.Join(faults...)
}

// parseBase reads an address that paths are appended to, and drops its final slash.
func parseBase(name, address string) (url.URL, error) {
	base, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" ||
		base.User != nil || strings.ContainsAny(address, "?#") {
		return url.URL{}, fmt.Errorf("the %s must look like https://host or https://host/path, with no query or password", name)
	}
	return *base, nil
}

// address joins a base, a route and a query whose empty values are left out.
func address(base, route string, query url.Values) string {
	for name := range query {
		if query.Get(name) == "" {
			query.Del(name)
		}
	}
	if len(query) == 0 {
		return base + route
	}
	return base + route + "?" + query.Encode()
}
