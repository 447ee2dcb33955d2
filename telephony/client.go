package telephony

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"time"

	twilio "github.com/twilio/twilio-go/client"
	api "github.com/twilio/twilio-go/rest/api/v2010"
)

const (
	sendTimeout = 15 * time.Second
	maxValidity = 10 * time.Hour
	// Detection gives up on a greeting longer than this.
	greetingSeconds = 55
	// Someone who picks up and says nothing is greeted after this long.
	silentPickupMillis = 3000
)

// Twilio's messages quote the number that they refuse, and errors get logged.
var quotedNumber = regexp.MustCompile(`\+?\(?[0-9][0-9 ().-]{5,}[0-9]`)

// ClientConfig sets up a Client.
type ClientConfig struct {
	AccountSID string
	AuthToken  string
	// Number is the Twilio number that calls and texts come from.
	Number string
	// BaseURL replaces https://api.twilio.com.
	BaseURL string
	// PublicURL is the address of the Server that takes the calls and callbacks.
	PublicURL string
	// HTTPClient is optional. Its redirects are never followed.
	HTTPClient *http.Client
}

// Client places calls and sends texts. Twilio cannot recognise a repeated
// request, so each send is one POST that is never retried.
type Client struct {
	config ClientConfig
	public string
	api    url.URL
	http   http.Client
}

// NewClient returns a Client, or an error that lists every fault in config.
func NewClient(config ClientConfig) (*Client, error) {
	public, publicErr := parseBase("public URL", config.PublicURL)
	base, baseErr := parseBase("Twilio base URL", cmp.Or(config.BaseURL, "https://api.twilio.com"))
	if err := errors.Join(publicErr, baseErr, checkAccount(config.AccountSID, config.AuthToken, config.Number)); err != nil {
		return nil, fmt.Errorf("telephony: %w", err)
	}
	c := &Client{config: config, public: public.String(), api: base, http: *cmp.Or(config.HTTPClient, &http.Client{})}
	c.http.Timeout = cmp.Or(c.http.Timeout, sendTimeout)
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c, nil
}

// Call rings a number and returns the call's SID. ref comes back in Call.Ref
// and CallStatus.Ref.
//
// Agent.Answer is called once Twilio knows who picked up: just after a
// person's hello, or with Call.Machine set when a voicemail greeting has ended.
func (c *Client) Call(ctx context.Context, to, ref string) (sid string, err error) {
	params := new(api.CreateCallParams).
		SetTo(to).
		SetFrom(c.config.Number).
		SetUrl(c.callback(routeVoice, ref)).
		SetStatusCallback(c.callback(routeCallStatus, ref)).
		SetStatusCallbackEvent([]string{"initiated", "ringing", "answered", "completed"}).
		SetMachineDetection("DetectMessageEnd").
		SetMachineDetectionTimeout(greetingSeconds).
		SetMachineDetectionSilenceTimeout(silentPickupMillis)
	return c.send(ctx, func(service *api.ApiService) (*string, error) {
		call, err := service.CreateCall(params)
		if err != nil {
			return nil, err
		}
		return call.Sid, nil
	})
}

// Text sends a text and returns its SID. ref comes back in TextStatus.Ref.
// Twilio drops the text if it is still queued after validFor; zero means
// Twilio's limit of ten hours.
func (c *Client) Text(ctx context.Context, to, body, ref string, validFor time.Duration) (sid string, err error) {
	if validFor < 0 {
		return "", errors.New("telephony: the text has already expired")
	}
	params := new(api.CreateMessageParams).
		SetTo(to).
		SetFrom(c.config.Number).
		SetBody(body).
		SetStatusCallback(c.callback(routeTextStatus, ref))
	if validFor > 0 {
		params.SetValidityPeriod(int(math.Ceil(min(validFor, maxValidity).Seconds())))
	}
	return c.send(ctx, func(service *api.ApiService) (*string, error) {
		message, err := service.CreateMessage(params)
		if err != nil {
			return nil, err
		}
		return message.Sid, nil
	})
}

// Redact erases a text's body from Twilio's own log. It is safe to repeat.
func (c *Client) Redact(ctx context.Context, messageSID string) error {
	_, err := c.send(ctx, func(service *api.ApiService) (*string, error) {
		_, err := service.UpdateMessage(messageSID, new(api.UpdateMessageParams).SetBody(""))
		return &messageSID, err
	})
	return err
}

func (c *Client) callback(route, ref string) string {
	return address(c.public, route, url.Values{"ref": {ref}})
}

func (c *Client) send(ctx context.Context, create func(*api.ApiService) (*string, error)) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, c.http.Timeout)
	defer cancel()
	client, post := c.rest(ctx, c.api)
	sid, err := create(api.NewApiServiceWithClient(client))
	if err == nil && sid != nil && *sid != "" {
		return *sid, nil
	}
	return "", post.explain(cmp.Or(err, errors.New("the answer has no SID")))
}

// rest returns a client for one use, since twilio-go takes no context and hides the HTTP status.
func (c *Client) rest(ctx context.Context, base url.URL) (*twilio.Client, *attempt) {
	post := &attempt{ctx: ctx, base: base, next: cmp.Or(c.http.Transport, http.DefaultTransport)}
	httpClient := c.http
	httpClient.Transport, httpClient.Timeout = post, 0
	client := &twilio.Client{Credentials: twilio.NewCredentials(c.config.AccountSID, c.config.AuthToken), HTTPClient: &httpClient}
	client.SetAccountSid(c.config.AccountSID)
	return client, post
}

// attempt is the transport for one POST, and remembers how far it got.
type attempt struct {
	ctx    context.Context
	base   url.URL
	next   http.RoundTripper
	begun  bool
	status int
}

func (a *attempt) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(a.ctx)
	req.URL.Scheme, req.URL.Host, req.Host = a.base.Scheme, a.base.Host, ""
	req.URL.Path = a.base.Path + req.URL.Path
	req.GetBody = nil // Without it net/http cannot send the request again.
	a.begun = true
	resp, err := a.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close() // twilio-go leaves the body of an error open.
	a.status = resp.StatusCode
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxBody))
	if err != nil {
		return nil, err
	}
	buffered := *resp
	buffered.Body = io.NopCloser(bytes.NewReader(body))
	return &buffered, nil
}

// explain says what a failure means for the sender.
func (a *attempt) explain(err error) error {
	code := 0
	if refusal, ok := errors.AsType[*twilio.TwilioRestError](err); ok {
		code = refusal.Code
		err = fmt.Errorf("error %d from Twilio: %s", code, quotedNumber.ReplaceAllString(refusal.Message, "[number]"))
	}
	network, _ := errors.AsType[*net.OpError](err)
	switch {
	case a.status == http.StatusTooManyRequests, network != nil && network.Op == "dial":
		return fmt.Errorf("%w: %w", ErrBusy, err)
	case !a.begun, a.status >= http.StatusMultipleChoices && a.status < http.StatusInternalServerError:
		return classify(code, err)
	default:
		return fmt.Errorf("%w: %w", ErrOutcomeUnknown, err)
	}
}
