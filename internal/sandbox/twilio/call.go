package twilio

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"time"
)

// Transport is what a call is connected to.
type Transport string

// A call is Between while TwiML is fetched or played, and nothing listens to the caller.
const (
	Ringing     Transport = "ringing"
	Between     Transport = "between"
	Gather      Transport = "gather"
	Stream      Transport = "stream"
	Transferred Transport = "transferred"
	Ended       Transport = "ended"
)

// ErrEnded is returned for speaking into, or answering, a call that is over.
var ErrEnded = errors.New("the call has ended")

// Call is the borrower's end of a call.
type Call struct {
	t                        *Twilio
	sid, from, to, direction string
	created                  time.Time
	// line ends when either side hangs up.
	line    context.Context
	cutLine context.CancelFunc

	monitor
	transport Transport
	gather    *gather
	stream    *stream
	heard     Heard
	// spoke is when the caller last made a sound that has had no reply.
	spoke time.Time
	// lastNext is the transport that Next last reported.
	lastNext Transport

	status, answeredBy string
	answered           time.Time
	seconds            int
	// interrupt stops the running TwiML, in favour of redirected.
	interrupt  context.CancelFunc
	redirected *source

	fallback, statusCallback target
	statusEvents             []string
	sequence                 int
	detection                detection
}

func (t *Twilio) newCall(from, to, direction string) *Call {
	c := &Call{t: t, sid: newSID("CA"), from: from, to: to, direction: direction, created: time.Now(), transport: Between}
	c.line, c.cutLine = context.WithCancel(t.ctx)
	return c
}

// SID returns the call's CallSid.
func (c *Call) SID() string { return c.sid }

// Transport says what the call is connected to now.
func (c *Call) Transport() Transport {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.transport
}

// HangUp ends the call, and returns once the server has been told.
func (c *Call) HangUp(ctx context.Context) error {
	c.hangUp("busy")
	return c.await(ctx, func() bool { return c.transport == Ended })
}

// hangUp ends the call, with the given status if nobody has answered it.
func (c *Call) hangUp(unanswered string) {
	c.update(func() {
		if c.transport == Ringing {
			c.transport, c.status = Between, unanswered
		}
		c.cutLine()
	})
}

// start runs the call's life in its own goroutine.
func (c *Call) start(life func()) {
	c.t.update(func() { c.t.calls[c.sid] = c })
	if !c.t.spawn(func() { life(); c.finish() }) {
		c.finish()
	}
}

func (c *Call) finish() {
	c.update(func() {
		c.cutLine()
		c.transport = Between
		if slices.Contains([]string{"queued", "initiated", "ringing", "in-progress"}, c.status) {
			c.status = "completed"
		}
		if !c.answered.IsZero() {
			c.seconds = int(time.Since(c.answered)/time.Second) + 1
		}
	})
	c.report("completed")
	c.update(func() { c.transport = Ended })
}

// report sends the status callback for an event, if the server asked for it.
func (c *Call) report(event string) {
	form := c.form("CallbackSource", "call-progress-events", "Timestamp", rfc2822(time.Now()))
	var to target
	c.update(func() {
		if slices.Contains(c.statusEvents, event) {
			to = c.statusCallback
			form.Set("SequenceNumber", strconv.Itoa(c.sequence))
			c.sequence++
		}
		if event == "completed" {
			with(form, "CallDuration", strconv.Itoa(c.seconds), "Duration", strconv.Itoa((c.seconds+59)/60))
		}
	})
	c.t.notify(c.sid, to, form)
}

// form returns the fields of every voice webhook, and those given.
func (c *Call) form(pairs ...string) url.Values {
	c.mu.Lock()
	defer c.mu.Unlock()
	form := formOf("CallSid", c.sid, "AccountSid", c.t.cfg.AccountSID, "From", c.from, "To", c.to, "Caller", c.from,
		"Called", c.to, "CallStatus", c.status, "Direction", c.direction, "ApiVersion", apiVersion, "FromCity", "", "ToCity", "")
	if c.status == "in-progress" && c.line.Err() != nil {
		form.Set("CallStatus", "completed")
	}
	if c.answeredBy != "" && !c.detection.async {
		form.Set("AnsweredBy", c.answeredBy)
	}
	return with(form, pairs...)
}

// setCallbacks needs the lock.
func (c *Call) setCallbacks(form url.Values) {
	if form.Has("StatusCallback") {
		c.statusCallback = target{form.Get("StatusCallbackMethod"), form.Get("StatusCallback")}
	}
	if form.Has("FallbackUrl") {
		c.fallback = target{form.Get("FallbackMethod"), form.Get("FallbackUrl")}
	}
}

// redirect replaces the running TwiML, and reports whether the call was in progress.
func (c *Call) redirect(next source) (ok bool) {
	c.update(func() {
		if ok = c.status == "in-progress" && c.line.Err() == nil; ok {
			c.redirected, c.transport = &next, Between
			if c.interrupt != nil {
				c.interrupt()
			}
		}
	})
	return ok
}
