// Package metrics is what Prometheus is told. No label holds anything about a person.
package metrics

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/telephony"
)

// Metrics is one node's. As a handler it serves them.
type Metrics struct {
	http.Handler
	turns, requests *prometheus.HistogramVec
	streams         prometheus.Gauge
}

// New returns metrics that also read the work in hand from the database, at each scrape.
func New(db *store.DB, now func() time.Time) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), workload{db, now})
	add := promauto.With(registry)
	return &Metrics{
		Handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		turns: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "settleline_turn_seconds", Help: "The delay before each streamed reply, by stage.",
			Buckets: []float64{.005, .025, .1, .2, .3, .4, .5, .65, .8, 1, 1.5, 2.5, 5},
		}, []string{"stage"}),
		requests: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "settleline_request_seconds", Help: "How long the public listener took to answer.",
		}, []string{"route", "code"}),
		streams: add.NewGauge(prometheus.GaugeOpts{Name: "settleline_streams", Help: "The media streams that are open on this node."}),
	}
}

// ObserveTurn records a streamed turn.
func (m *Metrics) ObserveTurn(t telephony.TurnTiming) {
	for stage, took := range map[string]time.Duration{
		"waiting": t.Waiting, "transcription": t.Transcription, "agent": t.Agent, "synthesis": t.Synthesis, "total": t.Total,
	} {
		m.turns.WithLabelValues(stage).Observe(took.Seconds())
	}
}

// Measure is chi middleware. It labels a request by its route's pattern, since a path may hold a token.
func (m *Metrics) Measure(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Upgrade") != "" {
			m.streams.Inc()
			defer m.streams.Dec()
			next.ServeHTTP(w, r)
			return
		}
		began, watched := time.Now(), middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		next.ServeHTTP(watched, r)
		route, code := cmp.Or(chi.RouteContext(r.Context()).RoutePattern(), "none"), cmp.Or(watched.Status(), http.StatusOK)
		m.requests.WithLabelValues(route, strconv.Itoa(code)).Observe(time.Since(began).Seconds())
	})
}
