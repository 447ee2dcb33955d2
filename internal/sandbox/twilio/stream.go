package twilio

import (
	"bytes"
	"time"

	"github.com/gorilla/websocket"

	"github.com/settleline/settleline/internal/audio"
)

const (
	bytesPerMilli = 8
	frameTime     = 20 * time.Millisecond
	frameBytes    = 160
	maxBuffered   = 10 * 60 * audio.SampleRate
	// voicedLevel is the mean amplitude above which a frame counts as the caller's voice.
	voicedLevel = 300
)

// stream is a two-way media stream. Its state, and every method in this file, is under the Call's lock.
type stream struct {
	call *Call
	sid  string
	conn *websocket.Conn

	outbox           [][]byte
	sequence, frames int
	pongs            int
	stopped          bool

	// voice and microphone are the caller's audio yet to be sent. The first drowns the second.
	voice, microphone []byte
	// buffered is the agent's audio yet to be played, and marks wait within it.
	buffered []byte
	marks    []pendingMark
	// received and played count the agent's bytes. Cleared ones count as played.
	received, played int
	// commands counts the server's messages, and unmarked says that the last was audio.
	commands int
	unmarked bool

	// owed says that the caller has had the last word.
	owed bool
	// lastSound is the last frame in which either side was heard, and lastOverlap in which both were.
	lastSound, lastOverlap int
}

type pendingMark struct {
	name string
	at   int
}

// tick passes 20 ms: a frame goes each way.
func (s *stream) tick() {
	if s.stopped {
		return
	}
	frame := s.nextFrame()
	s.sendMedia(frame)
	s.frames++
	if voiced(frame) {
		s.callerSounded()
	}
	if n := min(frameBytes, len(s.buffered)); n > 0 {
		s.call.heard.Audio = append(s.call.heard.Audio, s.buffered[:n]...)
		s.lastSound = s.frames
		s.advance(n)
	}
}

func (s *stream) nextFrame() []byte {
	frame := bytes.Repeat([]byte{audio.Silence}, frameBytes)
	if len(s.microphone) >= frameBytes {
		s.microphone = s.microphone[copy(frame, s.microphone):]
	}
	s.voice = s.voice[copy(frame, s.voice):]
	return frame
}

func (s *stream) callerSounded() {
	s.call.spoke, s.lastSound = time.Now(), s.frames
	if len(s.buffered) > 0 {
		s.lastOverlap = s.frames
	} else {
		s.owed = true
	}
}

// advance takes n bytes off the buffer, and returns the marks that they held back.
func (s *stream) advance(n int) {
	s.buffered, s.played = s.buffered[n:], s.played+n
	for len(s.marks) > 0 && s.marks[0].at <= s.played {
		mark, _ := shift(&s.marks)
		s.call.heard.Marks = append(s.call.heard.Marks, mark.name)
		s.sendFields("mark", map[string]string{"name": mark.name})
	}
}

func (s *stream) obey(cmd command) error {
	if s.stopped {
		return nil
	}
	s.commands++
	s.unmarked = cmd.event == "media"
	switch cmd.event {
	case "media":
		if len(s.buffered)+len(cmd.audio) > maxBuffered {
			return faultf(31931, "over ten minutes of audio is buffered")
		}
		if len(s.buffered) == 0 && (s.owed || s.received == 0) {
			s.call.noteReply()
		}
		s.buffered, s.received, s.owed = append(s.buffered, cmd.audio...), s.received+len(cmd.audio), false
	case "mark":
		s.marks = append(s.marks, pendingMark{cmd.mark, s.received})
		s.advance(0)
	case "clear":
		if len(s.buffered) > 0 {
			s.call.heard.Cleared, s.owed = true, true
		}
		s.advance(len(s.buffered))
	}
	return nil
}

func (s *stream) press(key string) {
	s.sendFields("dtmf", map[string]string{"track": "inbound_track", "digit": key})
	s.callerSounded()
}

// stop ends the stream, and loses the audio that has not played.
func (s *stream) stop() {
	s.sendFields("stop", map[string]string{"accountSid": s.call.t.cfg.AccountSID, "callSid": s.call.sid})
	s.stopped, s.voice, s.buffered = true, nil, nil
	s.call.stream, s.call.transport = nil, Between
}

func voiced(frame []byte) bool {
	var pcm [frameBytes]int16
	sum := 0
	for _, sample := range audio.AppendPCM(pcm[:0], frame) {
		sum += max(int(sample), -int(sample))
	}
	return sum > voicedLevel*frameBytes
}

func framesIn(d time.Duration) int { return int(d / frameTime) }
