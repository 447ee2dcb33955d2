package twilio

import (
	"maps"
	"net/http"
)

const (
	numberSID  = "PN00000000000000000000000000000001"
	serviceSID = "MG00000000000000000000000000000001"
)

// Standing is how far the account has been set up. It is only reported: calls and texts flow regardless.
type Standing struct {
	Trial bool
	// Registration is the status of the number's campaign or toll-free verification, if it has one.
	Registration string
}

// SetStanding changes what the API says of the account.
func (t *Twilio) SetStanding(s Standing) { t.update(func() { t.standing = s }) }

func (t *Twilio) currentStanding() Standing {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.standing
}

func (t *Twilio) fetchAccount(*http.Request) (resource, error) {
	account := resource{"sid": t.cfg.AccountSID, "friendly_name": "Stand-in", "status": "active", "type": "Full"}
	if t.currentStanding().Trial {
		account["type"] = "Trial"
	}
	return account, nil
}

func (t *Twilio) listNumbers(r *http.Request) (resource, error) {
	return page("incoming_phone_numbers", r.Form.Get("PhoneNumber") == t.cfg.Number, t.numberResource()), nil
}

func (t *Twilio) updateNumber(r *http.Request) (resource, error) {
	address, method := param{ok: isCallbackURL, bad: 21402}, param{ok: isMethod, bad: 21403}
	err := checkParams(r.PostForm, map[string]param{
		"VoiceUrl": address, "VoiceMethod": method, "SmsUrl": address, "SmsMethod": method, "StatusCallback": address, "StatusCallbackMethod": method,
		"VoiceApplicationSid": {ok: oneOf("")}, "SmsApplicationSid": {ok: oneOf("")},
	})
	if err != nil {
		return nil, err
	}
	t.update(func() { maps.Copy(t.hooks, r.PostForm) })
	return t.numberResource(), nil
}

func (t *Twilio) numberResource() resource {
	t.mu.Lock()
	defer t.mu.Unlock()
	return resource{
		"sid": numberSID, "phone_number": t.cfg.Number,
		"voice_url": t.hooks.Get("VoiceUrl"), "voice_method": t.hooks.Get("VoiceMethod"),
		"sms_url": t.hooks.Get("SmsUrl"), "sms_method": t.hooks.Get("SmsMethod"),
		"status_callback": t.hooks.Get("StatusCallback"), "status_callback_method": t.hooks.Get("StatusCallbackMethod"),
	}
}

func (t *Twilio) listServices(*http.Request) (resource, error) {
	return page("services", t.currentStanding().Registration != "", resource{"sid": serviceSID, "use_inbound_webhook_on_number": true}), nil
}

func (t *Twilio) listSenders(*http.Request) (resource, error) {
	return page("phone_numbers", true, resource{"sid": numberSID, "phone_number": t.cfg.Number}), nil
}

func (t *Twilio) listCampaigns(*http.Request) (resource, error) {
	return page("compliance", true, resource{"campaign_status": t.currentStanding().Registration}), nil
}

func (t *Twilio) listVerifications(r *http.Request) (resource, error) {
	status := t.currentStanding().Registration
	return page("verifications", status != "" && r.Form.Get("TollfreePhoneNumberSid") == numberSID, resource{"status": status}), nil
}

// page is a list of one item or none.
func page(key string, present bool, item resource) resource {
	items := []resource{}
	if present {
		items = append(items, item)
	}
	return resource{key: items}
}
