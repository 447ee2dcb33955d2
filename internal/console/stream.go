package console

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/collect/access"
)

const (
	eventStream = "text/event-stream"
	// The database's pulse is taken every pulseEvery. A page is drawn again every redrawEvery even
	// without one, for what moves with the clock and for a transaction that committed out of order.
	pulseEvery  = 400 * time.Millisecond
	redrawEvery = 10 * time.Second
	// restFactor keeps a page that is slow to draw from taking more than a share of a core.
	restFactor = 4
)

// stream sends a page as server-sent events, each the page's HTML as a JSON string. It reads only the database, so any node's changes show.
func stream[T any](c *Console, w http.ResponseWriter, r *http.Request, s screen, load func(*http.Request) (T, error)) error {
	draw := func() (string, error) {
		f, err := c.frame(r, s)
		if err != nil {
			return "", err
		}
		data, err := load(r)
		if err != nil {
			return "", err
		}
		var html strings.Builder
		f.Key = "" // the page keeps its own
		err = templates()[s.template].ExecuteTemplate(&html, "body", view[T]{f, data})
		return html.String(), err
	}
	var sent string
	err := c.watch(r.Context(), func() error {
		html, err := draw()
		if err != nil {
			return err
		}
		event := ": no change\n\n"
		if html != sent {
			text, _ := json.Marshal(html) // a string cannot fail
			event, sent = fmt.Sprintf("data: %s\n\n", text), html
		}
		w.Header().Set("Content-Type", eventStream)
		w.Header().Set("X-Accel-Buffering", "no")
		_, _ = fmt.Fprint(w, event) // the flush reports a client that has gone
		return http.NewResponseController(w).Flush()
	})
	if sent != "" {
		return nil // the browser asks again, and is told then what is wrong
	}
	return err
}

// watch calls changed at once and after each change, until it fails, ctx ends or the user is signed out.
func (c *Console) watch(ctx context.Context, changed func() error) error {
	var drawnPulse int64
	var drawnAt time.Time
	for {
		began := time.Now()
		pulse, err := c.Desk.Pulse(ctx)
		if err == nil && (pulse != drawnPulse || began.Sub(drawnAt) >= redrawEvery) {
			if drawnPulse, drawnAt, err = pulse, began, c.stillSignedIn(ctx); err == nil {
				err = changed()
			}
		}
		if err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(max(pulseEvery, restFactor*time.Since(began))):
		}
	}
}

func (c *Console) stillSignedIn(ctx context.Context) error {
	if _, found, err := c.sessions.Store.Find(c.sessions.Token(ctx)); err != nil {
		return err
	} else if !found {
		return access.ErrUnknown
	}
	_, err := c.signedIn(ctx)
	return err
}
