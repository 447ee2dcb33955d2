package turn_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/turn"
)

const ms = time.Millisecond

// line is the host of a Machine, in frame time: it plays each word of a prompt
// for 300 ms, returns marks, and transcribes from a script.
type line struct {
	t *testing.T
	*turn.Machine
	now    time.Duration
	events []string
	at     map[string]time.Duration // when each event last happened

	prompt  turn.Prompt
	voice   func(part string) []byte
	start   int // the part that Speak asked for, or -1
	playing []byte
	marks   map[int]int // frames left until each part's mark
	noMarks bool

	words       string // what a transcription of the latest sound gives
	delay       time.Duration
	transcript  string
	due         time.Duration // zero when nothing is in flight
	transcribed [][]byte

	echo     []byte // audio on its way back to us
	echoGain float64
}

func newLine(t *testing.T) *line {
	l := &line{t: t, start: -1, delay: 240 * ms, at: map[string]time.Duration{}}
	l.voice = func(part string) []byte { return tone(time.Duration(len(strings.Fields(part))) * 300 * ms) }
	l.Machine = turn.New(l)
	l.quiet(200 * ms)
	return l
}

func samples(d time.Duration) int { return int(d * audio.SampleRate / time.Second) }

func tone(d time.Duration) []byte {
	pcm := make([]int16, samples(d))
	for i := range pcm {
		pcm[i] = int16(6000 * math.Sin(float64(i)*math.Pi/4))
	}
	return audio.AppendULaw(nil, pcm)
}

func silence(d time.Duration) []byte { return bytes.Repeat([]byte{audio.Silence}, samples(d)) }

func (l *line) note(format string, args ...any) {
	event := fmt.Sprintf(format, args...)
	l.events, l.at[event] = append(l.events, event), l.now
}

func (l *line) Speak(from int)    { l.start = from; l.note("speak %d", from) }
func (l *line) Clear()            { l.playing, l.marks = nil, nil; l.note("clear") }
func (l *line) Finish(heard bool) { l.note("finish heard=%v", heard) }
func (l *line) Answer(a turn.Answer) {
	l.note("%s %q heard=%v", a.Kind, a.Text, a.Heard)
}

func (l *line) Transcribe(ulaw []byte) {
	if l.due != 0 {
		l.t.Error("two transcriptions are in flight")
	}
	l.transcript, l.due, l.transcribed = l.words, l.now+l.delay, append(l.transcribed, ulaw)
}

// begin starts a prompt and forgets the events so far.
func (l *line) begin(p turn.Prompt) {
	l.prompt = p
	l.Begin(p)
	l.events = nil
}

// ask plays a prompt to its end.
func (l *line) ask(p turn.Prompt) {
	p.Parts = []string{"Well?"}
	l.begin(p)
	l.quiet(500 * ms)
}

func (l *line) quiet(d time.Duration) { l.send(silence(d)) }

// say makes a sound, after which the utterance so far reads as words.
func (l *line) say(d time.Duration, words string) {
	l.words = words
	l.send(tone(d))
}

func (l *line) press(keys string, gap time.Duration) {
	for _, key := range []byte(keys) {
		l.Key(key)
		l.quiet(gap)
	}
}

func (l *line) send(ulaw []byte) {
	for frame := range slices.Chunk(ulaw, audio.FrameSize) {
		l.synthesize()
		l.now += turn.Frame
		l.Hear(l.withEcho(frame))
		l.play()
		if l.due != 0 && l.now >= l.due {
			l.due = 0
			l.Transcribed(l.transcript)
		}
	}
}

func (l *line) synthesize() {
	if l.start < 0 {
		return
	}
	l.marks = map[int]int{}
	for part := l.start; part < len(l.prompt.Parts); part++ {
		l.playing = append(l.playing, l.voice(l.prompt.Parts[part])...)
		l.marks[part] = len(l.playing) / audio.FrameSize
	}
	l.Sent(l.playing)
	l.AllSent()
	l.start = -1
}

func (l *line) play() {
	l.playing = l.playing[min(len(l.playing), audio.FrameSize):]
	for part := range l.marks {
		if l.marks[part]--; l.marks[part] == 0 && !l.noMarks {
			l.Played(part)
		}
	}
}

func (l *line) speakerphone(delay time.Duration, decibels float64) {
	l.echo, l.echoGain = silence(delay), math.Pow(10, decibels/20)
}

func (l *line) withEcho(frame []byte) []byte {
	if l.echo == nil {
		return frame
	}
	n := min(len(l.playing), len(frame))
	l.echo = slices.Concat(l.echo, l.playing[:n], bytes.Repeat([]byte{audio.Silence}, len(frame)-n))
	pcm := audio.AppendPCM(nil, frame)
	for i, sample := range audio.AppendPCM(nil, l.echo[:len(frame)]) {
		pcm[i] = int16(max(-32768, min(32767, float64(pcm[i])+float64(sample)*l.echoGain)))
	}
	l.echo = l.echo[len(frame):]
	return audio.AppendULaw(nil, pcm)
}

func (l *line) want(events ...string) {
	l.t.Helper()
	if !slices.Equal(l.events, events) {
		l.t.Fatalf("events = %q, want %q", l.events, events)
	}
}

// wantAfter checks that the last event came exactly so long after since.
func (l *line) wantAfter(since, want time.Duration) {
	l.t.Helper()
	last := l.events[len(l.events)-1]
	if got := l.at[last] - since; got != want {
		l.t.Errorf("%s came after %v, want %v", last, got, want)
	}
}
