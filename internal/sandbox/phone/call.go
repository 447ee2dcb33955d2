package phone

import (
	"context"
	"slices"
	"time"

	"github.com/gorilla/websocket"

	"github.com/settleline/settleline/internal/sandbox/twilio"
)

const captionInterval = 300 * time.Millisecond

func (h *handset) watchRings(ctx context.Context) {
	for {
		call, err := h.phone.WaitRing(ctx)
		if err != nil {
			return
		}
		h.take(ctx, call)
	}
}

// take makes a call the handset's own, or turns it away if there is one already.
func (h *handset) take(ctx context.Context, call *twilio.Call) {
	if !h.call.CompareAndSwap(nil, call) {
		h.complain(call.HangUp(ctx))
		return
	}
	h.send(event{Kind: "call"})
	h.workers.Go(func() {
		h.relay(ctx, call)
		h.complain(call.HangUp(context.WithoutCancel(ctx))) // Closing the page hangs up.
		h.call.Store(nil)
		h.send(event{Kind: "state", Text: string(twilio.Ended)})
	})
	if h.cfg.Transcript != nil {
		h.workers.Go(func() { h.caption(ctx, call) })
	}
}

// relay passes what the caller hears to the page, until the call ends.
func (h *handset) relay(ctx context.Context, call *twilio.Call) {
	var state twilio.Transport
	for state != twilio.Ended {
		heard, err := call.Next(ctx)
		if err != nil {
			return
		}
		if len(heard.Audio) > 0 {
			h.write(websocket.BinaryMessage, heard.Audio)
		}
		if heard.Text != "" {
			h.send(event{Kind: "caption", Lines: []Line{{twilio.Agent, heard.Text}}})
		}
		if heard.Transport != state && heard.Transport != twilio.Ended {
			h.send(event{Kind: "state", Text: string(heard.Transport)})
		}
		state = heard.Transport
	}
}

// caption follows the server's transcript while the call is on a stream, and once more as it leaves.
func (h *handset) caption(ctx context.Context, call *twilio.Call) {
	ticker := time.NewTicker(captionInterval)
	defer ticker.Stop()
	var shown []Line
	for before := twilio.Between; before != twilio.Ended && ctx.Err() == nil; <-ticker.C {
		now := call.Transport()
		if now == twilio.Stream || before == twilio.Stream {
			// A failed look-up is tried again at the next tick.
			if lines, err := h.cfg.Transcript(ctx, call.SID()); err == nil && !slices.Equal(lines, shown) {
				h.send(event{Kind: "transcript", Lines: lines})
				shown = lines
			}
		}
		before = now
	}
}
