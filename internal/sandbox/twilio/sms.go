package twilio

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

// Sender is who wrote a text.
type Sender string

// Network is Twilio itself, answering STOP, START or HELP.
const (
	Borrower Sender = "borrower"
	Agent    Sender = "agent"
	Network  Sender = "network"
)

// Message is one text.
type Message struct {
	SID    string
	Sender Sender
	// Number is the borrower's, whichever way the text went.
	Number string
	Body   string
	// Media holds the content type of each attachment.
	Media []string

	created time.Time
	status  string
	code    int
}

// Link returns the first web address in the text, if there is one.
func (m Message) Link() string {
	for word := range strings.FieldsSeq(m.Body) {
		if isCallbackURL(word) {
			return strings.TrimRight(word, ".,")
		}
	}
	return ""
}

// Text sends a text, with an attachment for each content type in media. It returns
// the server's TwiML replies, joined by newlines; the Network's are only in Thread.
func (p *Phone) Text(ctx context.Context, body string, media ...string) (reply string, err error) {
	if !upTo(maxText)(body) {
		return "", fmt.Errorf("a text holds at most %d characters", maxText)
	}
	in := Message{SID: newSID("SM"), Sender: Borrower, Number: p.number, Body: body, Media: media, created: time.Now(), status: "received"}
	if len(media) > 0 {
		in.SID = newSID("MM")
	}
	p.t.update(func() {
		p.t.messages[in.SID] = new(in)
		p.thread = append(p.thread, in)
		if answer := p.obeyKeyword(body); answer != "" {
			p.thread = append(p.thread, Message{SID: newSID("SM"), Sender: Network, Number: p.number, Body: answer})
		}
	})
	replies, err := p.followSMS(ctx, in)
	p.t.record(in.SID, err)
	return strings.Join(replies, "\n"), err
}

// obeyKeyword needs the lock. It returns Twilio's own answer, if it has one.
func (p *Phone) obeyKeyword(body string) string {
	switch word := strings.ToUpper(strings.TrimSpace(body)); word {
	case "STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT":
		p.optedOut = true
		return "You are unsubscribed and will get no more texts from this number. Reply START to resubscribe."
	case "START", "UNSTOP", "YES":
		if p.optedOut {
			p.optedOut = false
			return "You are subscribed to texts from this number again. Reply HELP for help or STOP to unsubscribe."
		}
	case "HELP", "INFO":
		if !p.optedOut {
			return "Reply STOP to unsubscribe. Message and data rates may apply."
		}
	}
	return ""
}

func (p *Phone) followSMS(ctx context.Context, in Message) (replies []string, err error) {
	t := p.t
	form := formOf("MessageSid", in.SID, "SmsSid", in.SID, "SmsMessageSid", in.SID, "AccountSid", t.cfg.AccountSID,
		"From", p.number, "To", t.cfg.Number, "Body", in.Body, "SmsStatus", "received", "ApiVersion", apiVersion,
		"NumSegments", strconv.Itoa(segments(in.Body)), "NumMedia", strconv.Itoa(len(in.Media)), "FromCity", "", "ToCity", "")
	for i, kind := range in.Media {
		n := strconv.Itoa(i)
		with(form, "MediaContentType"+n, kind, "MediaUrl"+n, "https://media.invalid/"+in.SID+"/"+newSID("ME"))
	}
	to := t.hook(smsPath)
	for range maxRedirects {
		doc, err := t.fetch(ctx, to, form, smsSchema())
		if err != nil {
			return replies, err
		}
		redirect := slices.IndexFunc(doc.verbs, func(verb *node) bool { return verb.name == "Redirect" })
		if redirect < 0 {
			return append(replies, p.reply(doc, doc.verbs)...), nil
		}
		replies = append(replies, p.reply(doc, doc.verbs[:redirect])...)
		to = doc.resolve(doc.verbs[redirect].attrs["method"], doc.verbs[redirect].text)
	}
	return replies, faultf(0, "TwiML redirects in a loop")
}

// reply sends <Message> verbs, and returns the bodies that reached this phone.
func (p *Phone) reply(doc *document, verbs []*node) (bodies []string) {
	for _, verb := range verbs {
		if from := verb.attrs["from"]; from != "" && from != p.t.cfg.Number {
			p.t.record("", faultf(21606, "<Message> is from a number that is not the account's"))
			continue
		}
		var callback target
		if ref := cmp.Or(verb.attrs["statusCallback"], verb.attrs["action"]); ref != "" {
			callback = doc.resolve(verb.attrs["method"], ref)
		}
		to := p.t.Phone(cmp.Or(verb.attrs["to"], p.number))
		if _, sent := to.receive(verb.text, callback, false); !sent {
			p.t.record("", faultf(21610, "<Message> to a number that has opted out"))
		} else if to == p {
			bodies = append(bodies, verb.text)
		}
	}
	return bodies
}

// receive takes a text from the server, unless the phone has opted out.
func (p *Phone) receive(body string, callback target, viaAPI bool) (queued Message, sent bool) {
	t := p.t
	queued = Message{SID: newSID("SM"), Sender: Agent, Number: p.number, Body: body, created: time.Now(), status: "queued"}
	final := queued
	t.update(func() {
		if sent = !p.optedOut; !sent {
			return
		}
		t.messages[final.SID] = &final
		t.callbacks++
		if viaAPI {
			final.code, _ = shift(&t.undelivered)
		}
		if final.code != 0 {
			final.status = "undelivered"
			return
		}
		final.status = "delivered"
		p.thread = append(p.thread, final)
		if viaAPI {
			p.unread = append(p.unread, final)
		}
	})
	done := func() { t.update(func() { t.callbacks-- }) }
	if sent && !t.spawn(func() { t.reportDelivery(final, callback); done() }) {
		done()
	}
	return queued, sent
}

func (t *Twilio) reportDelivery(m Message, callback target) {
	for _, status := range []string{"sent", m.status} {
		form := formOf("MessageSid", m.SID, "SmsSid", m.SID, "MessageStatus", status, "SmsStatus", status,
			"AccountSid", t.cfg.AccountSID, "From", t.cfg.Number, "To", m.Number, "ApiVersion", apiVersion)
		if status == "undelivered" {
			form.Set("ErrorCode", strconv.Itoa(m.code))
		}
		t.notify(m.SID, callback, form)
	}
}

// segments counts the parts that a text is sent in.
func segments(body string) int {
	const (
		gsmBeyondASCII = "£¥èéùìòÇØøÅåΔΦΓΛΩΠΨΣΘΞÆæßÉ¤¡ÄÖÑÜ§¿äöñüà\n\r"
		gsmEscaped     = "^{}\\[]~|€\f"
	)
	units, whole, part := 0, 160, 153
	for _, r := range body {
		if strings.ContainsRune(gsmEscaped, r) {
			units++
		} else if (r < ' ' || r > 'z' || r == '`') && !strings.ContainsRune(gsmBeyondASCII, r) {
			units, whole, part = len(utf16.Encode([]rune(body))), 70, 67
			break
		}
		units++
	}
	if units <= whole {
		return 1
	}
	return (units + part - 1) / part
}
