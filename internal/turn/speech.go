package turn

import (
	"slices"
	"strings"

	"github.com/settleline/settleline/internal/audio"
)

// utterance is what the caller has said towards one answer.
type utterance struct {
	heard bool
	// overlaps means that it began while the agent spoke, so may be an echo.
	overlaps bool
	// early means that it began before the question was clear.
	early bool

	// audio has its pauses shortened. It is always transcribed whole, since a
	// recogniser makes far more mistakes on the pieces.
	audio []byte
	// take is the transcription of all of audio. More voice makes it nil again.
	take *take

	age, voiced, quiet int // in frames
}

// take is one transcription, which is accepted only if no voice has followed it.
type take struct {
	// size is how much of the audio it covers.
	size int
	done bool
	// words is empty if the sound was not meant as an answer.
	words    string
	progress Progress
}

// listen takes one frame, which is nil if no audio came.
func (m *Machine) listen(frame []byte, voiced bool) {
	if m.prompt.Final || len(m.keys.pressed) > 0 || m.speech != nil && m.speech.age >= longestAnswer {
		voiced = false
	}
	if len(m.recent)+len(frame) > cap(m.recent) {
		m.recent = slices.Delete(m.recent, 0, audio.FrameSize)
	}
	m.recent = append(m.recent, frame...)
	if voiced {
		m.run++
	} else {
		m.run = 0
	}
	if m.run >= onset {
		m.hearVoice()
	} else if u := m.speech; u != nil {
		u.age++
		u.quiet++
		if u.quiet <= leadOut {
			m.keepRecent()
		}
	}
}

func (m *Machine) hearVoice() {
	if m.speech == nil {
		overlaps := m.phase == speaking
		m.speech = &utterance{heard: m.heard(), overlaps: overlaps, early: overlaps && !m.questionIsClear()}
	}
	u := m.speech
	if m.run == onset {
		u.voiced += onset - 1
	}
	u.age++
	u.voiced++
	u.quiet, u.take = 0, nil
	m.keepRecent()
	if u.voiced >= bargeIn && m.resumes < maxResumes {
		m.interrupt()
	}
}

func (m *Machine) keepRecent() {
	m.speech.audio = append(m.speech.audio, m.recent...)
	m.recent = m.recent[:0]
}

// questionIsClear reports whether a "yes" over the prompt could be its answer:
// the prompt is nearly over, or only the question after a read-back is left.
func (m *Machine) questionIsClear() bool {
	afterReadBack := m.prompt.MustHear > 0 && m.heard() && m.played == len(m.prompt.Parts)-1
	return afterReadBack || m.output.complete && len(m.output.levels) <= lastWords
}

// Transcribed takes the words that Effects.Transcribe asked for.
func (m *Machine) Transcribed(text string) {
	t := m.pending
	m.pending = nil
	if u := m.speech; u != nil && t != nil && u.take == t {
		t.done = true
		if m.IsMeant(text) {
			t.words = strings.TrimSpace(text)
		}
		if t.words != "" && m.prompt.Progress != nil {
			t.progress = m.prompt.Progress(t.words)
		}
	}
	m.judgeSpeech()
}

// Unanswered returns the audio of speech that has not yet ended a turn, or nil.
func (m *Machine) Unanswered() []byte {
	if m.speech == nil {
		return nil
	}
	return m.speech.audio
}

// IsMeant reports whether text, the words of the Unanswered speech, is addressed to the agent.
func (m *Machine) IsMeant(text string) bool {
	u, words := m.speech, split(text)
	switch {
	case only(words, isFiller):
		return false
	case u.early && only(split(agreement.ReplaceAllString(text, " ")), isAcknowledgement):
		return false
	default:
		return !u.overlaps || !quotes(words, m.prompt.Parts)
	}
}

// judgeSpeech acts on a pause.
func (m *Machine) judgeSpeech() {
	u := m.speech
	if u == nil || m.phase == thinking || m.run > 0 || u.quiet < shortPause {
		return
	}
	switch t := u.take; {
	case u.early && u.voiced < bargeIn:
		// Too brief to be an interruption, unless it goes on.
		if u.quiet >= fullPause {
			m.dismiss()
		}
	case t == nil:
		if m.pending == nil {
			u.take = &take{size: len(u.audio)}
			m.pending = u.take
			m.effects.Transcribe(slices.Clip(u.audio))
		}
	case !t.done, t.progress != Complete && u.quiet < fullPause:
	case t.words == "":
		m.dismiss()
	case t.progress == Unfinished && t.size < len(u.audio):
		u.take = nil // The rest may be in the lead-out.
	case t.progress != Unfinished || u.quiet >= longPause:
		m.answer(Speech, t.words, u.heard, u.quiet)
	}
}

// dismiss forgets a sound that was no answer, and resumes if it stopped the agent.
func (m *Machine) dismiss() {
	m.speech = nil
	if m.phase == stopped {
		m.resumes++
		m.speak()
	}
}
