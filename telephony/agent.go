package telephony

import (
	"context"
	"errors"
	"io"
	"time"
)

// Agent holds the conversations behind a Twilio number. Twilio repeats,
// delays and reorders its requests, so every method must be safe to repeat.
type Agent interface {
	// Answer opens a call and returns the greeting. For a call that is
	// already open it returns the same greeting.
	Answer(ctx context.Context, call Call) (Reply, error)
	// Attach claims a call for a media stream and returns its greeting. It
	// succeeds once per call, and returns ErrUnknownCall after that.
	Attach(ctx context.Context, callSID string) (Reply, error)
	// Respond takes one turn. An input that answers an earlier turn changes
	// nothing and gets the reply it got the first time.
	Respond(ctx context.Context, in Input) (Reply, error)
	// Resume returns what to say on a call whose stream has ended: the open
	// question again, or, if the conversation is over, a reply that only
	// hangs up or transfers. farewellHeard says whether a closing reply was
	// played to its end; if it was not, its words are returned too.
	Resume(ctx context.Context, callSID string, farewellHeard bool) (Reply, error)
	// CallProgressed reports a call's status callback.
	CallProgressed(ctx context.Context, status CallStatus) error
	// Text answers a text. An empty answer sends nothing.
	Text(ctx context.Context, text Text) (string, error)
	// TextProgressed reports the delivery status of a text that we sent.
	TextProgressed(ctx context.Context, status TextStatus) error
}

// ErrUnknownCall is returned by an Agent for a call that it does not hold.
var ErrUnknownCall = errors.New("telephony: no such call")

// Call is a call that has just been connected.
type Call struct {
	SID string
	// Party is the other end's number in E.164, or empty when it is withheld.
	Party string
	// Ref is the reference given to Client.Call. It is empty on inbound calls.
	Ref string
	// Machine reports that an answering machine or a fax picked up.
	Machine bool
	// Streamed reports that the call starts on a media stream.
	Streamed bool
}

// InputKind says what ended the caller's turn.
type InputKind string

// The ways a turn ends.
const (
	Speech  InputKind = "speech"
	Keys    InputKind = "keys"
	Silence InputKind = "silence"
	// TransferFailed means that nobody answered the number a Reply dialled.
	TransferFailed InputKind = "transfer_failed"
	// LastWords is speech that the end of a stream cut short. It may be half a
	// sentence, and the reply is not spoken.
	LastWords InputKind = "last_words"
)

// Input is one turn by the caller.
type Input struct {
	CallSID string
	// Turn is that of the Reply being answered.
	Turn int
	Kind InputKind
	// Text is the transcript, or the keys pressed without the closing #.
	Text string
	// Heard reports that every MustHear part of that Reply had been played to
	// its end before the caller began.
	Heard bool
}

// Reply is what the agent says next, and what happens after it.
type Reply struct {
	Turn  int
	Parts []Part
	// Listen describes the awaited answer. When it is nil the call is
	// transferred if Transfer is set, and ends otherwise.
	Listen   *Listen
	Transfer *Transfer
}

// Part is a sentence or a few, synthesized as one piece.
type Part struct {
	Text string
	// MustHear marks a disclosure or a read-back.
	MustHear bool
	// Fixed marks words that are the same for every caller, so may be cached.
	Fixed bool
	// Slow asks for a slower delivery.
	Slow bool
}

// Listen tells turn-taking what the agent is waiting for.
type Listen struct {
	// Keys is how many key presses make a whole answer; 0 waits for # or a pause.
	Keys int
	// Patience is how long a silence lasts before it is reported; 0 is the default.
	Patience time.Duration
	// Hints are words that the recogniser should favour.
	Hints []string
	// Progress judges the transcript so far. Nil treats everything as MayContinue.
	Progress func(transcript string) Progress
}

// Progress is how far a transcript has got towards the awaited answer.
type Progress int

// The stages of an answer.
const (
	// MayContinue is an answer that could be whole, such as a year or a name.
	MayContinue Progress = iota
	// Complete is an answer that cannot go on, such as all five digits of a ZIP code.
	Complete
	// Unfinished words, such as "nine four one", wait for their rest.
	Unfinished
)

// Transfer hands the call to a person.
type Transfer struct {
	Number string
	// Briefing is spoken to whoever answers, before the caller is joined.
	Briefing string
}

// CallStatus is a call's status callback.
type CallStatus struct {
	SID string
	Ref string
	// Status is Twilio's word: ringing, in-progress, completed, busy and so on.
	Status   string
	Duration time.Duration
}

// Keyword is a one-word text that Twilio acts on and answers by itself.
type Keyword string

// The keywords, each standing for all its synonyms. A bare YES is not among
// them: it is an answer, and restores no consent.
const (
	Stop  Keyword = "STOP"
	Start Keyword = "START"
	Help  Keyword = "HELP"
)

// Text is an incoming message.
type Text struct {
	SID  string
	From string
	Body string
	// Media is the number of attachments. They are never fetched.
	Media   int
	Keyword Keyword
}

// TextStatus is a sent text's status callback.
type TextStatus struct {
	SID string
	// Ref is the reference given to Client.Text.
	Ref string
	// Status is Twilio's word: sent, delivered, undelivered, failed and so on.
	Status    string
	ErrorCode int
}

// Transcriber turns one utterance of 8 kHz mu-law audio into words.
type Transcriber interface {
	Transcribe(ctx context.Context, ulaw []byte) (string, error)
}

// Voice turns words into a stream of headerless 8 kHz mu-law audio.
type Voice interface {
	Speak(ctx context.Context, text string) (io.ReadCloser, error)
}
