package twilio

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxSay  = 3000 // Polly's limit, the lowest of the voices'
	maxText = 1600
	maxInt  = 1<<31 - 1
)

// element is what TwiML allows in one element. What Twilio has and the stand-in
// cannot act on is left out, so that using it fails.
type element struct {
	attrs    map[string]check
	children []string
	text     bool
}

// schema holds the elements by name.
type schema map[string]element

func smsSchema() schema {
	return schema{
		"Response": {children: []string{"Message", "Redirect"}},
		"Message": {text: true, children: []string{"Body", "Media"}, attrs: map[string]check{
			"to": isE164, "from": isE164, "action": anything, "statusCallback": anything, "method": isMethod,
		}},
		"Body":     {text: true},
		"Media":    {text: true},
		"Redirect": {text: true, attrs: map[string]check{"method": isMethod}},
	}
}

func voiceSchema() schema {
	ssml := []string{"break", "emphasis", "lang", "p", "phoneme", "prosody", "s", "say-as", "sub", "w"}
	s := schema{
		"Response": {children: []string{"Say", "Play", "Pause", "Gather", "Connect", "Dial", "Redirect", "Hangup", "Reject"}},
		"Say":      {text: true, children: ssml, attrs: map[string]check{"voice": isVoice, "language": anything, "loop": between(0, maxInt)}},
		"Play":     {text: true, attrs: map[string]check{"loop": between(0, maxInt)}},
		"Pause":    {attrs: map[string]check{"length": between(0, maxInt)}},
		"Gather":   {children: []string{"Say", "Play", "Pause"}, attrs: gatherAttrs()},
		"Connect":  {children: []string{"Stream"}, attrs: map[string]check{"action": anything, "method": isMethod}},
		"Stream": {children: []string{"Parameter"}, attrs: map[string]check{
			"url": anything, "name": anything, "track": oneOf("inbound_track"),
			"statusCallback": isCallbackURL, "statusCallbackMethod": isMethod,
		}},
		"Parameter": {attrs: map[string]check{"name": anything, "value": anything}},
		"Dial": {text: true, children: []string{"Number"}, attrs: map[string]check{
			"action": anything, "method": isMethod, "timeout": between(5, 600), "timeLimit": between(1, 86400),
			"callerId": isE164, "answerOnBridge": isBool, "hangupOnStar": isBool, "ringTone": anything,
		}},
		"Number":   {text: true, attrs: map[string]check{"url": anything, "method": isMethod, "sendDigits": anything}},
		"Redirect": {text: true, attrs: map[string]check{"method": isMethod}},
		"Hangup":   {},
		"Reject":   {attrs: map[string]check{"reason": oneOf("rejected", "busy")}},
	}
	ssmlAttrs := map[string][]string{
		"break": {"strength", "time"}, "emphasis": {"level"}, "lang": {"lang"}, "phoneme": {"alphabet", "ph"},
		"prosody": {"volume", "rate", "pitch"}, "say-as": {"interpret-as", "format"}, "sub": {"alias"}, "w": {"role"},
	}
	for _, name := range ssml {
		s[name] = element{text: true, children: ssml, attrs: map[string]check{}}
		for _, attr := range ssmlAttrs[name] {
			s[name].attrs[attr] = anything
		}
	}
	return s
}

func gatherAttrs() map[string]check {
	return map[string]check{
		"action": anything, "method": isMethod, "actionOnEmptyResult": isBool,
		"input":   oneOf("dtmf", "speech", "dtmf speech", "speech dtmf"),
		"timeout": between(0, maxInt), "numDigits": between(1, maxInt),
		"speechTimeout": func(v string) bool { return v == "auto" || between(0, maxInt)(v) },
		"finishOnKey":   func(v string) bool { return len(v) <= 1 && strings.Contains(keypad, v) },
		"language":      anything, "profanityFilter": isBool, "hints": areHints,
		"speechModel": oneOf("default", "phone_call", "numbers_and_commands", "experimental_conversations",
			"experimental_utterances", "googlev2_long", "googlev2_short", "googlev2_telephony",
			"googlev2_telephony_short", "deepgram_nova-2", "deepgram_nova-3"),
	}
}

func isVoice(voice string) bool {
	return voice == "man" || voice == "woman" || strings.HasPrefix(voice, "Polly.") || strings.HasPrefix(voice, "Google.")
}

func areHints(list string) bool {
	hints := strings.Split(list, ",")
	return len(hints) <= 500 && !slices.ContainsFunc(hints, func(hint string) bool { return !upTo(100)(hint) })
}

// validate checks an element and all that is in it.
func (s schema) validate(n *node) error {
	allowed := s[n.name]
	for name, value := range n.attrs {
		if ok := allowed.attrs[name]; ok == nil || !ok(value) {
			return faultf(12200, "<%s> cannot have %s=%q", n.name, name, value)
		}
	}
	if !allowed.text && n.hasOwnText {
		return faultf(12200, "<%s> cannot hold text", n.name)
	}
	for _, child := range n.children {
		if !slices.Contains(allowed.children, child.name) {
			return faultf(12200, "<%s> cannot hold <%s>", n.name, child.name)
		}
		if err := s.validate(child); err != nil {
			return err
		}
	}
	return validateMeaning(n)
}

// validateMeaning holds the rules that span more than one attribute or child.
func validateMeaning(n *node) error {
	switch length := utf8.RuneCountInString(n.text); {
	case n.name == "Say" && length == 0 && len(n.children) == 0:
		return faultf(13520, "<Say> is empty")
	case n.name == "Say" && length > maxSay:
		return faultf(13521, "<Say> has %d characters", length)
	case n.name == "Play" && length == 0:
		return faultf(13420, "<Play> has no URL")
	case n.name == "Gather" && n.attrs["speechModel"] != "" && n.attrs["speechTimeout"] == "auto":
		return faultf(13335, "<Gather> with a speechModel needs a whole number as speechTimeout")
	case n.name == "Connect" && len(n.children) != 1:
		return faultf(12200, "<Connect> needs one <Stream>")
	case n.name == "Stream" && strings.Contains(n.attrs["url"], "?"):
		return faultf(31923, "a <Stream> URL cannot have a query")
	case n.name == "Parameter" && (n.attrs["name"] == "" || !upTo(499)(n.attrs["name"]+n.attrs["value"])):
		return faultf(12200, "<Parameter> needs a name, and under 500 characters with its value")
	case (n.name == "Number" || n.name == "Dial" && len(n.children) == 0) && !isE164(n.text):
		return faultf(13223, "cannot dial %q", n.text)
	case n.name == "Message" && length == 0:
		return faultf(14103, "<Message> is empty")
	case n.name == "Message" && length > maxText:
		return faultf(21617, "<Message> has %d characters", length)
	}
	return nil
}
