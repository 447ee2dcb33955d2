package twilio

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// runDial rings the staff. Once they are connected, the call stays Transferred until the caller hangs up.
func (c *Call) runDial(ctx context.Context, doc *document, verb *node) (*source, error) {
	callerID := verb.attrs["callerId"]
	if !slices.Contains([]string{"", c.from, c.to}, callerID) {
		return nil, faultf(13214, "<Dial> has a callerId that is neither the account's nor the caller's")
	}
	number := verb
	if len(verb.children) > 0 {
		number = verb.children[0]
	}
	var staff Pickup
	c.t.update(func() { staff = c.t.staff })
	c.update(func() { c.heard.Dialed = number.text })
	leg := newSID("CA")
	if !staff.answers() {
		return c.action(doc, verb, "DialCallSid", leg, "DialCallStatus", string(staff), "DialBridged", "false")
	}
	bridged, started := true, time.Now()
	if ref := number.attrs["url"]; ref != "" {
		legFields := []string{"CallSid", leg, "ParentCallSid", c.sid, "To", number.text, "Called", number.text, "Direction", "outbound-dial"}
		bridged = c.whisper(ctx, doc.resolve(number.attrs["method"], ref), legFields, staff == Person)
	}
	if bridged {
		c.update(func() { c.transport = Transferred })
		<-ctx.Done()
		c.update(func() { c.transport = Between })
	}
	return c.action(doc, verb, "DialCallSid", leg, "DialCallStatus", "completed", "DialBridged", strconv.FormatBool(bridged),
		"DialCallDuration", strconv.Itoa(int(time.Since(started)/time.Second)))
}

// whisper runs the TwiML that only the staff hear, and reports whether they are then connected.
func (c *Call) whisper(ctx context.Context, to target, legFields []string, pressesKey bool) bool {
	next := &source{target: to}
	for range maxRedirects {
		doc, err := c.t.fetch(ctx, next.target, with(c.form(legFields...), next.fields...), whisperSchema())
		if err == nil {
			next, err = c.whisperVerbs(doc, pressesKey)
		}
		c.t.record(c.sid, err)
		if err != nil || next == nil || next.url == "" {
			return err == nil && next == nil
		}
	}
	c.t.record(c.sid, faultf(0, "TwiML redirects in a loop"))
	return false
}

func (c *Call) whisperVerbs(doc *document, pressesKey bool) (*source, error) {
	for _, verb := range doc.verbs {
		if verb.name == "Say" || verb.name == "Gather" {
			c.update(func() { c.heard.Whisper = strings.TrimSpace(c.heard.Whisper + " " + verb.text) })
		}
		switch method := verb.attrs["method"]; {
		case verb.name == "Hangup":
			return &source{}, nil
		case verb.name == "Redirect":
			return doc.leadTo(method, verb.text)
		case verb.name == "Gather" && pressesKey:
			return doc.leadTo(method, verb.attrs["action"], "Digits", "1")
		case verb.name == "Gather" && verb.attrs["actionOnEmptyResult"] == "true":
			return doc.leadTo(method, verb.attrs["action"])
		}
	}
	return nil, nil
}

func whisperSchema() schema {
	s := voiceSchema()
	s["Response"] = element{children: []string{"Say", "Play", "Pause", "Gather", "Redirect", "Hangup"}}
	return s
}
