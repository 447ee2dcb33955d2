package twilio

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

func (t *Twilio) createMessage(r *http.Request) (resource, error) {
	form := r.PostForm
	err := checkParams(form, map[string]param{
		"To":               {ok: isE164, bad: 21211, missing: 21604},
		"From":             {ok: oneOf(t.cfg.Number), bad: 21606, missing: 21603},
		"Body":             {ok: upTo(maxText), bad: 21617, missing: 21602},
		"StatusCallback":   {ok: isCallbackURL, bad: 21609},
		"ValidityPeriod":   {ok: between(1, 36000)},
		"Attempt":          {ok: between(1, maxInt)},
		"SmartEncoded":     {ok: isBool},
		"ContentRetention": {ok: oneOf("retain", "discard")},
		"AddressRetention": {ok: oneOf("retain", "obfuscate")},
		"RiskCheck":        {ok: oneOf("enable", "disable")},
	})
	if err != nil {
		return nil, err
	}
	if form.Get("To") == t.cfg.Number {
		return nil, faultf(21266, "'To' and 'From' numbers cannot be the same")
	}
	m, sent := t.Phone(form.Get("To")).receive(form.Get("Body"), target{url: form.Get("StatusCallback")}, true)
	if !sent {
		return nil, refusal{http.StatusBadRequest, 21610, "Attempt to send to unsubscribed recipient"}
	}
	return t.messageResource(m), nil
}

func (t *Twilio) fetchMessage(r *http.Request) (resource, error) {
	m, err := find(t, t.messages, r)
	if err != nil {
		return nil, err
	}
	return t.messageResource(*m), nil
}

func (t *Twilio) redactMessage(r *http.Request) (resource, error) {
	m, err := find(t, t.messages, r)
	if err != nil {
		return nil, err
	}
	if err := checkParams(r.PostForm, map[string]param{"Body": {ok: oneOf("")}}); err != nil || !r.PostForm.Has("Body") {
		return nil, faultf(20001, "Body must be given, and empty")
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	m.Body = ""
	return t.messageResource(*m), nil
}

func (t *Twilio) messageResource(m Message) resource {
	res := t.newResource("Messages", m.SID, m.created)
	res["body"], res["status"], res["error_code"] = m.Body, m.status, nil
	res["num_segments"], res["num_media"] = strconv.Itoa(segments(m.Body)), strconv.Itoa(len(m.Media))
	res["from"], res["to"], res["direction"] = t.cfg.Number, m.Number, "outbound-api"
	if m.Sender == Borrower {
		res["from"], res["to"], res["direction"] = m.Number, t.cfg.Number, "inbound"
	}
	if m.code != 0 {
		res["error_code"] = m.code
	}
	return res
}

// callParams are those that creating and updating a call share.
func callParams() map[string]param {
	return map[string]param{
		"Url": {ok: isCallbackURL, bad: 21205}, "Method": {ok: isMethod},
		"Twiml":       {ok: upTo(4000), bad: 32018},
		"FallbackUrl": {ok: isCallbackURL, bad: 21205}, "FallbackMethod": {ok: isMethod},
		"StatusCallback": {ok: isCallbackURL, bad: 21609}, "StatusCallbackMethod": {ok: isMethod},
		"TimeLimit": {ok: between(1, 86400)},
	}
}

func (t *Twilio) createCall(r *http.Request) (resource, error) {
	params := callParams()
	params["To"] = param{ok: isE164, bad: 21211, missing: 21201}
	params["From"] = param{ok: oneOf(t.cfg.Number), bad: 21210, missing: 21213}
	params["Timeout"] = param{ok: between(1, 600)}
	params["Record"] = param{ok: isBool}
	params["StatusCallbackEvent"] = param{ok: oneOf("initiated", "ringing", "answered", "completed"), bad: 21626, list: true}
	params["MachineDetection"] = param{ok: oneOf("Enable", "DetectMessageEnd"), bad: 21234}
	params["MachineDetectionTimeout"] = param{ok: between(3, 59)}
	params["MachineDetectionSpeechThreshold"] = param{ok: between(1000, 6000)}
	params["MachineDetectionSpeechEndThreshold"] = param{ok: between(500, 5000)}
	params["MachineDetectionSilenceTimeout"] = param{ok: between(2000, 10000)}
	params["AsyncAmd"] = param{ok: isBool}
	params["AsyncAmdStatusCallback"] = param{ok: isCallbackURL, bad: 21609}
	params["AsyncAmdStatusCallbackMethod"] = param{ok: isMethod}
	if err := checkParams(r.PostForm, params); err != nil {
		return nil, err
	}
	first, err := sourceOf(r.PostForm)
	if err != nil {
		return nil, err
	}
	return t.placeCall(r.PostForm, first), nil
}

// sourceOf finds a request's TwiML. Url wins over Twiml.
func sourceOf(form url.Values) (source, error) {
	switch {
	case form.Has("Url"):
		return source{target: target{form.Get("Method"), form.Get("Url")}}, nil
	case form.Has("Twiml"):
		doc, err := parseTwiML("", form.Get("Twiml"), voiceSchema())
		return source{inline: doc}, err
	}
	return source{}, faultf(21205, "Url or Twiml is required")
}

func (t *Twilio) fetchCall(r *http.Request) (resource, error) {
	c, err := find(t, t.calls, r)
	if err != nil {
		return nil, err
	}
	return c.resource(), nil
}

func (t *Twilio) updateCall(r *http.Request) (resource, error) {
	c, err := find(t, t.calls, r)
	if err != nil {
		return nil, err
	}
	form, params := r.PostForm, callParams()
	params["Status"] = param{ok: oneOf("canceled", "completed")}
	if err := checkParams(form, params); err != nil {
		return nil, err
	}
	switch {
	case form.Has("Url") && form.Has("Twiml"):
		return nil, faultf(20001, "Url and Twiml cannot both be given")
	case form.Has("Status"):
		if form.Get("Status") == "completed" || c.Transport() == Ringing {
			c.hangUp("canceled")
		}
	case form.Has("Url") || form.Has("Twiml"):
		next, err := sourceOf(form)
		if err != nil {
			return nil, err
		}
		if !c.redirect(next) {
			return nil, refusal{http.StatusBadRequest, 21220, "Call is not in-progress. Cannot redirect."}
		}
	}
	c.update(func() { c.setCallbacks(form) })
	return c.resource(), nil
}

func (c *Call) resource() resource {
	c.mu.Lock()
	defer c.mu.Unlock()
	res := c.t.newResource("Calls", c.sid, c.created)
	res["from"], res["to"], res["direction"], res["status"] = c.from, c.to, c.direction, c.status
	res["queue_time"], res["duration"], res["answered_by"] = "0", nil, nil
	if c.transport == Ended {
		res["duration"] = strconv.Itoa(c.seconds)
	}
	if c.answeredBy != "" {
		res["answered_by"] = c.answeredBy
	}
	return res
}

func (t *Twilio) newResource(kind, sid string, created time.Time) resource {
	return resource{
		"sid": sid, "account_sid": t.cfg.AccountSID, "api_version": apiVersion, "price": nil, "price_unit": "USD",
		"date_created": rfc2822(created), "date_updated": rfc2822(time.Now()),
		"uri": "/" + apiVersion + "/Accounts/" + t.cfg.AccountSID + "/" + kind + "/" + sid + ".json",
	}
}

func find[T any](t *Twilio, bySID map[string]*T, r *http.Request) (*T, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if sid, ok := strings.CutSuffix(r.PathValue("file"), ".json"); ok && bySID[sid] != nil {
		return bySID[sid], nil
	}
	return nil, notFound(r)
}

func rfc2822(t time.Time) string { return t.UTC().Format(time.RFC1123Z) }
