package twilio

import (
	"context"
	"errors"
	"net/url"
	"strconv"
	"time"
)

// Pickup is what becomes of a ringing phone.
type Pickup string

// Unclear is picked up by something that machine detection cannot place, or has yet to: see Detect.
const (
	Person   Pickup = "human"
	Machine  Pickup = "machine"
	Fax      Pickup = "fax"
	Unclear  Pickup = "unknown"
	Busy     Pickup = "busy"
	NoAnswer Pickup = "no-answer"
	Failed   Pickup = "failed"
)

func (p Pickup) answers() bool { return p != Busy && p != NoAnswer && p != Failed }

// detection is the answering-machine detection that a call asked for.
type detection struct {
	mode     string
	async    bool
	callback target
}

func (d detection) verdict(pickup Pickup) string {
	switch {
	case d.mode == "":
		return ""
	case pickup != Machine:
		return string(pickup)
	case d.mode == "Enable":
		return "machine_start"
	}
	return "machine_end_beep"
}

// placeCall starts the call of a valid REST request, and returns it as queued.
func (t *Twilio) placeCall(form url.Values, first source) resource {
	c := t.newCall(form.Get("From"), form.Get("To"), "outbound-api")
	c.status, c.transport = "queued", Ringing
	c.setCallbacks(form)
	if c.statusEvents = form["StatusCallbackEvent"]; c.statusEvents == nil {
		c.statusEvents = []string{"completed"}
	}
	c.detection = detection{
		mode: form.Get("MachineDetection"), async: form.Get("AsyncAmd") == "true",
		callback: target{form.Get("AsyncAmdStatusCallbackMethod"), form.Get("AsyncAmdStatusCallback")},
	}
	seconds, err := strconv.Atoi(form.Get("Timeout"))
	if err != nil {
		seconds = 60
	}
	queued := c.resource()
	c.start(func() {
		if c.ring(time.Duration(seconds) * time.Second) {
			c.report("answered")
			c.follow(first)
		}
	})
	return queued
}

// ring reports whether the call was answered in time.
func (c *Call) ring(timeout time.Duration) (answered bool) {
	for _, status := range []string{"initiated", "ringing"} {
		c.update(func() {
			if c.transport == Ringing {
				c.status = status
			}
		})
		if c.line.Err() != nil {
			return false
		}
		c.report(status)
	}
	phone := c.t.Phone(c.to)
	c.t.update(func() { phone.ringing = append(phone.ringing, c) })
	ctx, cancel := context.WithTimeout(c.line, timeout)
	defer cancel()
	if c.await(ctx, func() bool { return c.transport != Ringing }) != nil {
		c.hangUp(string(NoAnswer))
	}
	c.update(func() { answered = c.status == "in-progress" })
	return answered
}

// Answer picks up a ringing call, or leaves it Busy, Failed or with NoAnswer
// and returns once the server has been told so.
func (c *Call) Answer(ctx context.Context, pickup Pickup) error {
	if !pickup.answers() {
		c.hangUp(string(pickup))
		return c.HangUp(ctx)
	}
	err, async := ErrEnded, c.detection.async
	c.update(func() {
		if c.transport == Ringing {
			c.transport, c.status, c.answered, err = Between, "in-progress", time.Now(), nil
			c.answeredBy = c.detection.verdict(pickup)
		}
	})
	if err != nil || !async || pickup == Unclear {
		return err
	}
	// The TwiML runs first, as it does while Twilio is still listening.
	if err := c.await(ctx, func() bool { return c.transport != Between }); err != nil {
		return err
	}
	return c.Detect(ctx, pickup)
}

// Detect delivers the verdict of AsyncAmd now, on a call that was answered as Unclear.
func (c *Call) Detect(ctx context.Context, pickup Pickup) error {
	if !c.detection.async || c.detection.mode == "" {
		return errors.New("the call did not ask for asynchronous machine detection")
	}
	verdict := c.detection.verdict(pickup)
	var took time.Duration
	c.update(func() { c.answeredBy, took = verdict, time.Since(c.answered) })
	_, err := c.t.deliver(ctx, c.detection.callback, formOf("CallSid", c.sid, "AccountSid", c.t.cfg.AccountSID,
		"AnsweredBy", verdict, "MachineDetectionDuration", strconv.FormatInt(took.Milliseconds(), 10)))
	c.t.record(c.sid, err)
	return err
}
