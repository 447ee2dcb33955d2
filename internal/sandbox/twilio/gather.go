package twilio

import (
	"cmp"
	"context"
	"strings"
	"time"
)

// gather is a <Gather> that is waiting. Its state is under the Call's lock.
type gather struct {
	verb   *node
	digits string
	// pause submits the digits when the caller stops pressing keys.
	pause *time.Timer
	// result carries the fields for the action, or none for silence.
	result chan []string
}

func (g *gather) takes(input string) bool {
	return strings.Contains(cmp.Or(g.verb.attrs["input"], "dtmf"), input)
}

// runGather plays the prompt whole, then waits for as long as the caller likes:
// it times out only on StaySilent, so that a slow test or typist is not cut off.
func (c *Call) runGather(ctx context.Context, doc *document, verb *node) (*source, error) {
	for _, prompt := range verb.children {
		if _, err := c.runVerb(ctx, doc, prompt); err != nil {
			return nil, err
		}
	}
	g := &gather{verb: verb, result: make(chan []string, 1)}
	c.update(func() {
		if ctx.Err() == nil {
			c.gather, c.transport = g, Gather
		}
	})
	select {
	case fields := <-g.result:
		if fields == nil && verb.attrs["actionOnEmptyResult"] != "true" {
			return nil, nil
		}
		return doc.leadTo(verb.attrs["method"], verb.attrs["action"], fields...)
	case <-ctx.Done():
		c.update(func() { c.submit(g) })
		return nil, ctx.Err()
	}
}

// submit needs the lock. It ends g, unless that has been done.
func (c *Call) submit(g *gather, fields ...string) {
	if c.gather != g {
		return
	}
	if g.pause != nil {
		g.pause.Stop()
	}
	if fields == nil && g.digits != "" {
		fields = []string{"Digits", g.digits}
	}
	c.gather, c.transport, c.spoke = nil, Between, time.Now()
	g.result <- fields
}

// gatherKey needs the lock.
func (c *Call) gatherKey(g *gather, key string) {
	if c.gather != g {
		return
	}
	finish, set := g.verb.attrs["finishOnKey"]
	if key == finish || !set && key == "#" {
		c.submit(g)
		return
	}
	g.digits += key
	if len(g.digits) == g.verb.number("numDigits", 0) {
		c.submit(g)
		return
	}
	if g.pause != nil {
		g.pause.Stop()
	}
	timeout := time.Duration(g.verb.number("timeout", 5)) * time.Second
	g.pause = time.AfterFunc(timeout, func() { c.update(func() { c.submit(g) }) })
}
