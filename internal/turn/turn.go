// Package turn decides when a caller has finished, when they interrupt, and
// what they had heard by then.
//
// A Machine does no I/O and reads no clock: its time is the 20 ms frames that
// it is given. It is not safe for concurrent use.
package turn

import (
	"time"

	"github.com/settleline/settleline/internal/audio"
)

// Frame is the length of one step of a Machine.
const Frame = 20 * time.Millisecond

// DefaultPatience is how long a silence lasts before it is reported.
const DefaultPatience = 6 * time.Second

// Spans of time, in frames.
const (
	// onset is the shortest sound that is not a click.
	onset = int(60 * time.Millisecond / Frame)
	// leadIn is kept before a sound, since soft consonants go undetected.
	leadIn = int(200 * time.Millisecond / Frame)
	// leadOut is kept after one, for a last syllable that trails off.
	leadOut = int(300 * time.Millisecond / Frame)
	// bargeIn is how much voice stops the agent.
	bargeIn = int(240 * time.Millisecond / Frame)
	// shortPause starts a transcription, and ends a Complete answer.
	shortPause = int(100 * time.Millisecond / Frame)
	// fullPause ends an answer that MayContinue.
	fullPause = int(460 * time.Millisecond / Frame)
	// longPause ends an Unfinished answer.
	longPause = int(2500 * time.Millisecond / Frame)
	// longestAnswer bounds the audio that a call holds.
	longestAnswer = int(30 * time.Second / Frame)
	// lastWords is the end of a prompt, when its question is already clear.
	lastWords = int(time.Second / Frame)
	// markGrace is how long a mark may be overdue before it is given up.
	markGrace = int(3 * time.Second / Frame)
)

// After maxResumes false alarms in one prompt, only words can stop it.
const maxResumes = 2

// Effects is what a Machine asks of its host. The methods must not block or
// call the Machine.
type Effects interface {
	// Speak plays the prompt from the given part on. The host reports its
	// progress with Sent, AllSent and Played.
	Speak(from int)
	// Clear stops the playing, after which the host reports no more of it.
	Clear()
	// Transcribe asks for the words in ulaw, to be given to Transcribed. It is
	// not called again until they are.
	Transcribe(ulaw []byte)
	// Answer ends the turn. The host follows it with Begin.
	Answer(Answer)
	// Finish follows a Final prompt, and says whether it was played to its end.
	Finish(heard bool)
}

// Prompt is what the agent says, and the answer that it waits for.
type Prompt struct {
	Parts []string
	// MustHear is how many of the parts must be played for an answer to be Heard.
	MustHear int
	// Final means that no answer is wanted, and that nothing interrupts.
	Final bool
	// Keys is how many keys make a whole answer, or 0 if that varies.
	Keys int
	// Patience replaces DefaultPatience.
	Patience time.Duration
	// Progress judges a transcript. Nil means MayContinue.
	Progress func(transcript string) Progress
}

// Progress is how far a transcript has got towards an answer.
type Progress int

// The stages of an answer.
const (
	MayContinue Progress = iota
	Complete
	Unfinished
)

// Kind says what ended a turn.
type Kind string

// The ways a turn ends.
const (
	Speech  Kind = "speech"
	Keys    Kind = "keys"
	Silence Kind = "silence"
)

// Answer is the caller's turn.
type Answer struct {
	Kind Kind
	Text string
	// Heard reports that the MustHear parts had been played before it began.
	Heard bool
	// Quiet is the time since the last voiced frame or key.
	Quiet time.Duration
}

// phase is what the agent is doing.
type phase int

const (
	// thinking is the time between an answer and the next prompt.
	thinking phase = iota
	speaking
	// stopped is a prompt that was interrupted, and may yet resume.
	stopped
	listening
)

// Machine takes turns for one call.
type Machine struct {
	effects Effects

	prompt  Prompt
	phase   phase
	output  output
	played  int // parts whose marks have come back
	resumes int
	waited  int // frames since the prompt ended

	frames   framer
	meter    audio.Meter
	detector audio.Detector
	echo     echo
	run      int    // consecutive voiced frames
	recent   []byte // the latest audio that no utterance holds

	speech *utterance
	// pending is the take that is being transcribed, if any.
	pending *take
	keys    entry
}

// New returns a Machine that waits for its first prompt.
func New(effects Effects) *Machine {
	return &Machine{effects: effects, echo: newEcho(), recent: make([]byte, 0, (leadIn+onset)*audio.FrameSize)}
}

// Begin starts a prompt.
func (m *Machine) Begin(prompt Prompt) {
	m.prompt, m.played, m.resumes = prompt, 0, 0
	// Whatever the caller has begun was begun before any of this was played.
	m.keys.heard = m.heard()
	if m.speech != nil {
		m.speech.heard, m.speech.early = m.heard(), len(prompt.Parts) > 0
	}
	if prompt.Final {
		m.speech, m.keys = nil, entry{}
	}
	m.speak()
}

// Hear takes the caller's audio, in pieces of any size.
func (m *Machine) Hear(ulaw []byte) {
	for frame := m.frames.next(&ulaw); frame != nil; frame = m.frames.next(&ulaw) {
		level := m.meter.Level(frame)
		voiced := m.detector.Voiced(level)
		m.echo.record(m.output.advance(), level, voiced)
		m.listen(frame, voiced && !m.echo.explains(m.phase == speaking))
		m.tick()
	}
}

// Idle passes a frame for which no audio came: some lines send none in silence.
func (m *Machine) Idle() {
	m.echo.record(m.output.advance(), audio.Quiet, false)
	m.listen(nil, false)
	m.tick()
}

// Sent reports audio of the prompt that has been queued for playing.
func (m *Machine) Sent(ulaw []byte) { m.output.queue(ulaw) }

// AllSent reports that the prompt's last audio has been queued.
func (m *Machine) AllSent() { m.output.complete = true }

// Played reports that a part has been played to its end.
func (m *Machine) Played(part int) {
	if m.phase != speaking && m.phase != listening || part != m.played {
		return
	}
	m.played++
	if m.phase == speaking && m.played == len(m.prompt.Parts) {
		m.endPrompt()
	}
}

func (m *Machine) heard() bool { return m.played >= m.prompt.MustHear }

// speak plays the parts that have not been heard, each from its start.
func (m *Machine) speak() {
	if m.played == len(m.prompt.Parts) {
		m.endPrompt()
		return
	}
	m.phase, m.output = speaking, output{}
	m.effects.Speak(m.played)
}

func (m *Machine) endPrompt() {
	m.phase, m.output, m.waited = listening, output{}, 0
	if m.prompt.Final {
		m.phase = thinking
		m.effects.Finish(m.played == len(m.prompt.Parts))
	}
}

// interrupt stops the agent if it is speaking.
func (m *Machine) interrupt() {
	if m.phase == speaking {
		m.phase, m.output = stopped, output{}
		m.effects.Clear()
	}
}

// tick runs the timers.
func (m *Machine) tick() {
	if m.phase == speaking && m.output.overdue >= markGrace {
		m.endPrompt()
	}
	m.waited++
	m.tickKeys()
	m.judgeSpeech()
	patience := m.prompt.Patience
	if patience <= 0 {
		patience = DefaultPatience
	}
	idle := m.phase == listening && m.speech == nil && m.run == 0 && len(m.keys.pressed) == 0
	if idle && m.waited >= int(patience/Frame) {
		m.answer(Silence, "", m.heard(), 0)
	}
}

func (m *Machine) answer(kind Kind, text string, heard bool, quiet int) {
	m.interrupt()
	m.phase, m.speech, m.keys = thinking, nil, entry{}
	m.effects.Answer(Answer{Kind: kind, Text: text, Heard: heard, Quiet: time.Duration(quiet) * Frame})
}
