// Package egress keeps the process's requests to an allowlist, and writes the same list for squid.
package egress

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ErrDenied is the error of a request to a host that is not listed.
var ErrDenied = errors.New("not on the egress allowlist")

// List is the places that may be reached. The zero value denies all.
type List struct{ places []place }

// place is a port on one host or, if the host starts with a dot, on a domain and all under it.
type place struct{ host, port string }

func (p place) String() string { return net.JoinHostPort(p.host, p.port) }

func (p place) covers(other place) bool {
	return p.port == other.port && (p.host == other.host || p.host[0] == '.' && strings.HasSuffix("."+other.host, p.host))
}

var hostName = regexp.MustCompile(`^\.?[a-z0-9_][a-z0-9_-]*(\.[a-z0-9_-]+)*$`)

// Parse reads entries, each a URL, a host or a host:port. A bare host means port 443.
func Parse(entries ...string) (List, error) {
	var list List
	for _, entry := range entries {
		address := strings.TrimSpace(entry)
		if !strings.Contains(address, "://") {
			address = "https://" + strings.TrimPrefix(address, "*")
		}
		u, err := url.Parse(address)
		if err != nil || !placeOf(u).valid() {
			return List{}, fmt.Errorf("%q is not a host such as api.example.com, .example.com or example.com:8443", entry)
		}
		if p := placeOf(u); !slices.Contains(list.places, p) {
			list.places = append(list.places, p)
		}
	}
	return list, nil
}

func placeOf(u *url.URL) place {
	usual := "443"
	if u.Scheme == "http" || u.Scheme == "ws" {
		usual = "80"
	}
	return place{strings.TrimSuffix(strings.ToLower(u.Hostname()), "."), cmp.Or(u.Port(), usual)}
}

func (p place) valid() bool {
	port, err := strconv.ParseUint(p.port, 10, 16)
	return err == nil && port > 0 && (hostName.MatchString(p.host) || net.ParseIP(p.host) != nil)
}

// Client returns a client that reaches only the list, through the environment's proxy if it names one.
func (l List) Client() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// Hundreds of calls share one speech service, and net/http would keep two connections to it.
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, 256
	// Proxy is the one hook that net/http and the WebSocket dialler both ask before every request, redirects included.
	transport.Proxy = func(r *http.Request) (*url.URL, error) {
		if to := placeOf(r.URL); !slices.ContainsFunc(l.places, func(p place) bool { return p.covers(to) }) {
			return nil, fmt.Errorf("%s is %w; list it under egress in the policy file", to, ErrDenied)
		}
		return http.ProxyFromEnvironment(r)
	}
	return &http.Client{Transport: transport}
}
