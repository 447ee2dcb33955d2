package twilio

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	webhookTimeout  = 15 * time.Second
	maxResponse     = 40 << 20
	signatureHeader = "X-Twilio-Signature"
)

// Webhook is one request to the server, and its answer.
type Webhook struct {
	Method string
	URL    string
	Form   url.Values
	// Repeat marks the second delivery under DeliverTwice.
	Repeat bool

	// Status is zero if there was no answer.
	Status      int
	ContentType string
	Body        string
	Took        time.Duration
}

// Sign returns the X-Twilio-Signature of a request.
func Sign(authToken, address string, form url.Values) string {
	mac := hmac.New(sha1.New, []byte(authToken))
	mac.Write([]byte(address))
	for _, name := range slices.Sorted(maps.Keys(form)) {
		for _, value := range slices.Compact(slices.Sorted(slices.Values(form[name]))) {
			mac.Write([]byte(name + value))
		}
	}
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// Post signs a webhook of the caller's making and sends it to a path, or a URL, of
// the server. The answer is returned whatever its status, and is not followed.
func (t *Twilio) Post(ctx context.Context, path string, form url.Values) (Webhook, error) {
	if strings.HasPrefix(path, "/") {
		path = t.hook(path).url
	}
	return t.send(ctx, target{url: path}, form, false)
}

// target is where a webhook goes. An empty method is POST.
type target struct{ method, url string }

func (t *Twilio) hook(path string) target {
	return target{url: strings.TrimSuffix(t.cfg.PublicURL, "/") + path}
}

func newClient(cfg Config) *http.Client {
	client := http.Client{Transport: &http.Transport{DialContext: cfg.Dial, DisableKeepAlives: true}}
	if cfg.Client != nil {
		client = *cfg.Client
	}
	// Twilio would follow with a GET and lose the fields, so a redirect is left to fail.
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client
}

// notify sends a callback whose answer is not followed.
func (t *Twilio) notify(sid string, to target, form url.Values) {
	if to.url != "" {
		_, err := t.deliver(t.ctx, to, form)
		t.record(sid, err)
	}
}

// deliver sends a webhook, twice if so asked, and expects success.
func (t *Twilio) deliver(ctx context.Context, to target, form url.Values) (Webhook, error) {
	first, err := t.send(ctx, to, form, false)
	if err != nil {
		return first, err
	}
	if first.Status/100 != 2 {
		return first, faultf(11200, "%s answered %d", to.url, first.Status)
	}
	t.mu.Lock()
	twice := t.twice
	t.mu.Unlock()
	if !twice {
		return first, nil
	}
	second, err := t.send(ctx, to, form, true)
	if err == nil && (second.Status != first.Status || second.Body != first.Body) {
		t.record(cmp.Or(form.Get("CallSid"), form.Get("MessageSid")), faultf(0,
			"%s answered %d %q, and its repeat %d %q", to.url, first.Status, first.Body, second.Status, second.Body))
	}
	return first, err
}

func (t *Twilio) send(ctx context.Context, to target, form url.Values, repeat bool) (Webhook, error) {
	hook := Webhook{Method: cmp.Or(to.method, http.MethodPost), URL: to.url, Form: form, Repeat: repeat}
	started := time.Now()
	err := t.exchange(ctx, &hook)
	if err != nil && ctx.Err() != nil {
		return hook, ctx.Err()
	}
	hook.Took = time.Since(started)
	if t.cfg.Observe != nil {
		t.cfg.Observe(hook)
	}
	return hook, err
}

// exchange makes the request in hook and fills in the answer.
func (t *Twilio) exchange(ctx context.Context, hook *Webhook) error {
	ctx, cancel := context.WithTimeout(ctx, webhookTimeout)
	defer cancel()
	req, err := t.signedRequest(ctx, hook)
	if err != nil {
		return err
	}
	resp, err := t.client.Do(req)
	if err != nil {
		return faultf(11205, "%v", err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxResponse))
	if err != nil {
		return faultf(11200, "read the answer of %s: %v", hook.URL, err)
	}
	hook.Status, hook.ContentType, hook.Body = resp.StatusCode, resp.Header.Get("Content-Type"), string(body)
	return nil
}

func (t *Twilio) signedRequest(ctx context.Context, hook *Webhook) (*http.Request, error) {
	u, err := url.Parse(hook.URL)
	if err != nil || !isHTTP(u) || u.Host != t.public.Host {
		return nil, faultf(11100, "%q is not a URL of the server", hook.URL)
	}
	u.User, u.Fragment = nil, ""
	fields := hook.Form
	if hook.Method == http.MethodGet {
		u.RawQuery = strings.Trim(u.RawQuery+"&"+fields.Encode(), "&")
		fields = nil
	}
	signed := *u
	if u.Scheme == "https" && hook.Form.Has("CallSid") {
		signed.Host = strings.TrimSuffix(u.Host, ":"+u.Port()) // Voice leaves the port out.
	}
	if t.cfg.Dial != nil {
		u.Scheme = "http"
	}
	req, err := http.NewRequestWithContext(ctx, hook.Method, u.String(), strings.NewReader(fields.Encode()))
	if err != nil {
		return nil, faultf(11100, "%v", err)
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8")
	req.Header.Set("User-Agent", "TwilioProxy/1.1")
	req.Header.Set(signatureHeader, Sign(t.cfg.AuthToken, signed.String(), fields))
	return req, nil
}

// formOf builds a form from names and values in turn.
func formOf(pairs ...string) url.Values {
	return with(url.Values{}, pairs...)
}

func with(form url.Values, pairs ...string) url.Values {
	for pair := range slices.Chunk(pairs, 2) {
		form.Set(pair[0], pair[1])
	}
	return form
}
