package e2e

import (
	"bytes"
	"context"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// weather decides what goes wrong between the nodes and everything else.
type weather struct {
	calm            atomic.Bool
	mu              sync.Mutex
	random          *rand.Rand
	failed, repeats atomic.Int64
}

func (w *weather) below(n int) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.random.IntN(n)
}

// unreliable makes one request in eight to a provider go wrong, half of those after it took effect.
func (w *weather) unreliable(provider http.Handler) http.Handler {
	return http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		fault := w.below(32)
		if fault >= 4 || w.calm.Load() {
			provider.ServeHTTP(out, r)
			return
		}
		w.failed.Add(1)
		switch fault {
		case 0:
			out.WriteHeader(http.StatusTooManyRequests)
		case 1:
			out.WriteHeader(http.StatusInternalServerError)
		case 2:
			provider.ServeHTTP(httptest.NewRecorder(), r)
			out.WriteHeader(http.StatusInternalServerError)
		case 3:
			provider.ServeHTTP(httptest.NewRecorder(), r)
			<-r.Context().Done()
		}
	})
}

// balancer sends each request to a node at random, dead or alive. It delivers every status
// callback late, and a third of all webhooks again later still, which shuffles them.
type balancer struct {
	*weather
	ctx   context.Context
	proxy httputil.ReverseProxy
	late  sync.WaitGroup
}

func newBalancer(ctx context.Context, w *weather, nodes []*site) *balancer {
	return &balancer{weather: w, ctx: ctx, proxy: httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: *nodes[w.below(len(nodes))].addr.Load()})
		},
		Transport: &http.Transport{DisableKeepAlives: true},
		ErrorLog:  log.New(io.Discard, "", 0),
	}}
}

func (b *balancer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || strings.HasPrefix(r.URL.Path, "/pay/") || b.calm.Load() {
		b.proxy.ServeHTTP(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	if b.below(3) == 0 {
		b.repeats.Add(1)
		b.deliverLate(r, body)
	}
	if strings.HasSuffix(r.URL.Path, "/status") {
		b.deliverLate(r, body)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	b.proxy.ServeHTTP(w, r)
}

func (b *balancer) deliverLate(r *http.Request, body []byte) {
	again := r.Clone(b.ctx)
	again.Body = io.NopCloser(bytes.NewReader(body))
	b.late.Go(func() {
		time.Sleep(time.Duration(b.below(1500)) * time.Millisecond)
		b.proxy.ServeHTTP(httptest.NewRecorder(), again)
	})
}
