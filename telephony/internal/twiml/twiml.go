// Package twiml writes the TwiML that Settleline uses. twilio-go's own writer
// capitalises SSML tags, which Twilio rejects, and orders attributes at random.
package twiml

import (
	"encoding/xml"
	"net/http"
)

// Verb is one instruction to Twilio.
type Verb interface{ verb() }

// Say speaks Text, or the text of Prosody, in one of Twilio's voices.
type Say struct {
	XMLName xml.Name `xml:"Say"`
	Voice   string   `xml:"voice,attr"`
	Text    string   `xml:",chardata"`
	Prosody *Prosody `xml:"prosody"`
}

// Prosody changes the pace of the words within it.
type Prosody struct {
	Rate string `xml:"rate,attr"`
	Text string `xml:",chardata"`
}

// Play plays an audio file.
type Play struct {
	XMLName xml.Name `xml:"Play"`
	URL     string   `xml:",chardata"`
}

// Gather plays a prompt that can be interrupted and posts the answer to Action.
type Gather struct {
	XMLName             xml.Name `xml:"Gather"`
	Input               string   `xml:"input,attr"`
	Action              string   `xml:"action,attr"`
	ActionOnEmptyResult bool     `xml:"actionOnEmptyResult,attr"`
	Timeout             int      `xml:"timeout,attr"`
	SpeechTimeout       int      `xml:"speechTimeout,attr"`
	NumDigits           int      `xml:"numDigits,attr,omitempty"`
	Hints               string   `xml:"hints,attr,omitempty"`
	Prompt              []Verb
}

// Connect holds the call on a two-way stream until the socket closes.
type Connect struct {
	XMLName xml.Name `xml:"Connect"`
	Stream  Stream   `xml:"Stream"`
}

// Stream is a WebSocket address and a value for its start message.
type Stream struct {
	URL       string    `xml:"url,attr"`
	Parameter Parameter `xml:"Parameter"`
}

// Parameter is a named value passed to a stream.
type Parameter struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// Dial joins the caller to another number and posts the outcome to Action.
type Dial struct {
	XMLName  xml.Name `xml:"Dial"`
	Action   string   `xml:"action,attr"`
	CallerID string   `xml:"callerId,attr"`
	Timeout  int      `xml:"timeout,attr"`
	Number   Number   `xml:"Number"`
}

// Number is who to dial. They alone hear the TwiML at URL.
type Number struct {
	URL    string `xml:"url,attr,omitempty"`
	Number string `xml:",chardata"`
}

// Redirect carries on with the TwiML at URL.
type Redirect struct {
	XMLName xml.Name `xml:"Redirect"`
	URL     string   `xml:",chardata"`
}

// Hangup ends the call.
type Hangup struct {
	XMLName xml.Name `xml:"Hangup"`
}

// Message answers a text.
type Message struct {
	XMLName xml.Name `xml:"Message"`
	Body    string   `xml:",chardata"`
}

func (Say) verb()      {}
func (Play) verb()     {}
func (Gather) verb()   {}
func (Connect) verb()  {}
func (Dial) verb()     {}
func (Redirect) verb() {}
func (Hangup) verb()   {}
func (Message) verb()  {}

// Write answers a webhook with verbs.
func Write(w http.ResponseWriter, verbs ...Verb) error {
	body, err := xml.Marshal(struct {
		XMLName xml.Name `xml:"Response"`
		Verbs   []Verb
	}{Verbs: verbs})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/xml; charset=utf-8")
	_, err = w.Write(append([]byte(xml.Header), body...))
	return err
}
