// Package speechapi holds what the clients of every speech service share.
package speechapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"
)

// idleConnections lets hundreds of calls reuse their connections; net/http keeps two.
const idleConnections = 256

// Client returns a copy of given, or a new client if that is nil. Its requests
// end within timeout, unless given has a time-out of its own.
func Client(given *http.Client, timeout time.Duration) *http.Client {
	if given != nil {
		client := *given
		client.Timeout = cmp.Or(client.Timeout, timeout)
		return &client
	}
	return &http.Client{Timeout: timeout, Transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: idleConnections,
		IdleConnTimeout:     90 * time.Second,
	}}
}

// OpenAI returns a client of the server at baseURL, or of OpenAI if that is empty.
func OpenAI(baseURL, apiKey string, client *http.Client) *openai.Client {
	config := openai.DefaultConfig(apiKey)
	config.BaseURL = cmp.Or(strings.TrimRight(baseURL, "/"), config.BaseURL)
	config.HTTPClient = client
	return openai.NewClientWithConfig(config)
}

// Refusal describes a failed request by its status and the service's own code,
// if any. The service's message is left out: it may quote a borrower, and errors are logged.
func Refusal(status int, code string) error {
	if code != "" {
		return fmt.Errorf("HTTP %d %s (%s)", status, http.StatusText(status), code)
	}
	return fmt.Errorf("HTTP %d %s", status, http.StatusText(status))
}

// OpenAIError turns an answer that go-openai rejected into a Refusal, and returns any other error as it is.
func OpenAIError(err error) error {
	// A RequestError can wrap an APIError that has no status, so it is tried first.
	if failed, ok := errors.AsType[*openai.RequestError](err); ok {
		return Refusal(failed.HTTPStatusCode, "")
	}
	if failed, ok := errors.AsType[*openai.APIError](err); ok {
		code, _ := failed.Code.(string)
		return Refusal(failed.HTTPStatusCode, code)
	}
	return err
}

// Endpoint returns the address of path under /v1, whether or not baseURL already ends in /v1.
func Endpoint(baseURL, path string, query url.Values) string {
	return strings.TrimSuffix(strings.TrimRight(baseURL, "/"), "/v1") + "/v1/" + path + "?" + query.Encode()
}
