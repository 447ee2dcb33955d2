package twilio

import (
	"cmp"
	"context"
	"errors"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/audio"
)

// source is where a call's next TwiML comes from. The zero source hangs up.
type source struct {
	target
	// fields are names and values to add to the request.
	fields []string
	inline *document
	// afterInput says that the call waited on the way here, so this is no tight loop.
	afterInput bool
}

// follow runs TwiML until there is no more or the line is cut.
func (c *Call) follow(next source) {
	for hops := 0; c.line.Err() == nil; hops++ {
		ctx, cancel := context.WithCancel(c.line)
		c.update(func() {
			if c.redirected != nil {
				next, c.redirected = *c.redirected, nil
			}
			c.interrupt = cancel
		})
		if next.afterInput {
			hops = 0
		}
		if hops > maxRedirects {
			c.t.record(c.sid, faultf(0, "TwiML redirects in a loop"))
			next = source{}
		}
		if next.url == "" && next.inline == nil {
			cancel()
			return
		}
		next = c.runSource(ctx, next)
		cancel()
	}
}

func (c *Call) runSource(ctx context.Context, from source) source {
	doc, err := from.inline, error(nil)
	if doc == nil {
		doc, err = c.t.fetch(ctx, from.target, c.form(from.fields...), voiceSchema())
	}
	if err != nil {
		return c.fail(from, err)
	}
	if len(doc.verbs) > 0 && doc.verbs[0].name == "Reject" && c.answered.IsZero() {
		c.update(func() { c.status = "busy" })
		return source{}
	}
	c.update(func() {
		if c.answered.IsZero() {
			c.status, c.answered = "in-progress", time.Now()
		}
	})
	waited := false
	for _, verb := range doc.verbs {
		next, err := c.runVerb(ctx, doc, verb)
		waited = waited || verb.name == "Gather" || verb.name == "Pause" && !c.t.cfg.Instant
		if err != nil {
			return c.fail(from, err)
		}
		if next != nil {
			next.afterInput = waited
			return *next
		}
		if ctx.Err() != nil {
			break
		}
	}
	return source{}
}

// fail records a fault, and moves to the fallback URL if there is one left to try.
func (c *Call) fail(from source, err error) (next source) {
	fault, ok := errors.AsType[Fault](err)
	if !ok {
		return source{}
	}
	c.t.record(c.sid, fault)
	c.update(func() {
		if c.fallback.url == "" || c.fallback == from.target {
			c.hearText("An application error has occurred. Goodbye.")
			return
		}
		next = source{target: c.fallback, fields: []string{"ErrorCode", strconv.Itoa(fault.Code), "ErrorUrl", from.url}}
	})
	return next
}

// runVerb returns nil to go on to the next verb.
func (c *Call) runVerb(ctx context.Context, doc *document, verb *node) (*source, error) {
	switch verb.name {
	case "Say":
		c.update(func() { c.hearText(verb.text) })
	case "Play":
		return nil, c.play(ctx, doc.resolve(http.MethodGet, verb.text))
	case "Pause":
		return nil, c.elapse(ctx, time.Duration(verb.number("length", 1))*time.Second)
	case "Gather":
		return c.runGather(ctx, doc, verb)
	case "Connect":
		c.runStream(ctx, verb.children[0])
		return c.action(doc, verb)
	case "Dial":
		return c.runDial(ctx, doc, verb)
	case "Redirect":
		return doc.leadTo(verb.attrs["method"], verb.text)
	case "Hangup", "Reject":
		return &source{}, nil
	}
	return nil, nil
}

func (d *document) leadTo(method, ref string, fields ...string) (*source, error) {
	to := d.resolve(method, ref)
	if !isCallbackURL(to.url) {
		return nil, faultf(11100, "%q is not an absolute URL, and inline TwiML has no base", ref)
	}
	return &source{target: to, fields: fields}, nil
}

// action leads to the action of a <Connect> or <Dial>, which is requested even after a hang-up.
func (c *Call) action(doc *document, verb *node, fields ...string) (*source, error) {
	if verb.attrs["action"] == "" {
		return nil, nil
	}
	next, err := doc.leadTo(verb.attrs["method"], verb.attrs["action"], fields...)
	if err == nil && c.line.Err() != nil {
		c.t.notify(c.sid, next.target, c.form(fields...))
	}
	return next, err
}

func (c *Call) elapse(ctx context.Context, d time.Duration) error {
	if c.t.cfg.Instant {
		return ctx.Err()
	}
	return sleep(ctx, d)
}

func (c *Call) play(ctx context.Context, from target) error {
	ulaw, err := c.t.fetchAudio(ctx, from)
	if err != nil {
		return err
	}
	due := time.Now()
	for frame := range slices.Chunk(ulaw, frameBytes) {
		c.update(func() {
			c.noteReply()
			c.heard.Audio = append(c.heard.Audio, frame...)
		})
		due = due.Add(frameTime)
		if err := c.elapse(ctx, time.Until(due)); err != nil {
			return err
		}
	}
	return nil
}

// fetchAudio returns a <Play> file as mu-law.
func (t *Twilio) fetchAudio(ctx context.Context, from target) ([]byte, error) {
	file := Webhook{Method: from.method, URL: from.url}
	if err := t.exchange(ctx, &file); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if file.Status != http.StatusOK {
		return nil, faultf(11200, "%s answered %d", from.url, file.Status)
	}
	switch kind, _, _ := mime.ParseMediaType(file.ContentType); kind {
	case "audio/ulaw":
		return []byte(file.Body), nil
	case "audio/wav", "audio/wave", "audio/x-wav":
		pcm, rate, err := audio.DecodeWAV(strings.NewReader(file.Body))
		if err != nil {
			return nil, faultf(12300, "%s: %v", from.url, err)
		}
		resampler := audio.NewResampler(rate, audio.SampleRate)
		return audio.AppendULaw(nil, resampler.Flush(resampler.Append(nil, pcm))), nil
	}
	return nil, faultf(12300, "the stand-in plays audio/wav and audio/ulaw, and %s is %q", from.url, file.ContentType)
}
