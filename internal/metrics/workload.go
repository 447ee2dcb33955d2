package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/settleline/settleline/internal/store"
)

var (
	databaseUp = prometheus.NewDesc("settleline_database_up", "Whether the database answered this scrape.", nil, nil)
	openCases  = prometheus.NewDesc("settleline_open_cases", "The cases that wait for staff, over all nodes.", []string{"kind"}, nil)
	sends      = prometheus.NewDesc("settleline_recent_sends", "The sends that are queued or left in the last hour, over all nodes.", []string{"channel", "status"}, nil)
)

// workload collects what all nodes share.
type workload struct {
	db  *store.DB
	now func() time.Time
}

func (workload) Describe(out chan<- *prometheus.Desc) {
	out <- databaseUp
	out <- openCases
	out <- sends
}

func (w workload) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	gauge := func(desc *prometheus.Desc, value int, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
	}
	load, err := store.Get(ctx, w.db, func(tx *store.Tx) (store.Workload, error) { return tx.Workload(w.now().Add(-time.Hour)) })
	if err != nil {
		gauge(databaseUp, 0)
		return
	}
	gauge(databaseUp, 1)
	for _, c := range load.Cases {
		gauge(openCases, c.Open, c.Kind)
	}
	for _, s := range load.Sends {
		gauge(sends, s.Count, s.Channel, s.Status)
	}
}
