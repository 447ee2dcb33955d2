package turn_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/testneed"
	"github.com/settleline/settleline/internal/turn"
)

func TestEchoNeitherStopsNorAnswers(t *testing.T) {
	l := newLine(t)
	l.speakerphone(200*ms, -20)
	l.words = "yes"
	l.begin(readBack())
	l.quiet(7 * time.Second)
	l.want()
}

func TestACallerIsHeardOverEcho(t *testing.T) {
	l := newLine(t)
	l.speakerphone(200*ms, -20)
	l.begin(readBack())
	l.quiet(time.Second)
	l.say(time.Second, "Wait a moment")
	l.quiet(time.Second)
	l.want("clear", `speech "Wait a moment" heard=false`)
}

func recordings(t *testing.T, set string) [][]byte {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(testneed.Shared(t, "data/audio/"+set), "*.wav"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no recordings in %s: %v", set, err)
	}
	var clips [][]byte
	for _, path := range paths {
		wav, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pcm, _, err := audio.DecodeWAV(bytes.NewReader(wav))
		if err != nil {
			t.Fatal(err)
		}
		clips = append(clips, audio.AppendULaw(nil, pcm[:len(pcm)-len(pcm)%audio.FrameSize]))
	}
	return clips
}

// playRecording begins a prompt in a recorded voice, with every sound transcribed as an answer.
func playRecording(t *testing.T, clip []byte) *line {
	l := newLine(t)
	l.voice, l.words = func(string) []byte { return clip }, "no"
	l.begin(turn.Prompt{Parts: []string{"recording"}, Patience: time.Minute})
	return l
}

func TestEchoOfRealSpeech(t *testing.T) {
	clips := recordings(t, "phone_sentences")
	for _, room := range []struct {
		delay    time.Duration
		decibels float64
	}{{200 * ms, -20}, {333 * ms, -15}, {610 * ms, -25}} {
		fooled := 0
		for _, clip := range clips {
			l := playRecording(t, clip)
			l.speakerphone(room.delay, room.decibels)
			l.quiet(12 * time.Second)
			fooled += min(1, len(l.events))
		}
		t.Logf("%v at %v dB: %d of %d prompts stopped or answered by their echo", room.delay, room.decibels, fooled, len(clips))
		if fooled > len(clips)/40 {
			t.Fail()
		}
	}
}

func TestRealCallersCanInterrupt(t *testing.T) {
	prompts, callers := recordings(t, "phone_sentences"), recordings(t, "phone_words")
	for _, echo := range []bool{false, true} {
		stopped := 0
		for i, caller := range callers {
			l := playRecording(t, slices.Repeat(prompts[i%len(prompts)], 3))
			if echo {
				l.speakerphone(200*ms, -20)
			}
			l.quiet(time.Second)
			l.send(caller)
			if slices.Contains(l.events, "clear") {
				stopped++
			}
		}
		t.Logf("echo %v: %d of %d callers stopped the prompt with a word or two", echo, stopped, len(callers))
		if stopped < len(callers)*9/10 {
			t.Fail()
		}
	}
}

func TestRealShortWordsAreHeard(t *testing.T) {
	clips := recordings(t, "fsdd")
	for i, clip := range clips {
		l := newLine(t)
		l.ask(turn.Prompt{})
		l.words = "two"
		l.send(clip)
		l.quiet(time.Second)
		if len(l.events) != 1 {
			t.Errorf("clip %d of %d: events = %q, want one answer", i, len(clips), l.events)
		}
	}
}

type noEffects struct{}

func (noEffects) Speak(int)          {}
func (noEffects) Clear()             {}
func (noEffects) Transcribe([]byte)  {}
func (noEffects) Answer(turn.Answer) {}
func (noEffects) Finish(bool)        {}

func TestAQuietFrameAllocatesNothing(t *testing.T) {
	m, frame := turn.New(noEffects{}), silence(turn.Frame)
	m.Begin(turn.Prompt{Patience: time.Hour})
	if n := testing.AllocsPerRun(500, func() { m.Hear(frame) }); n != 0 {
		t.Errorf("%v allocations per frame", n)
	}
}

func BenchmarkHear(b *testing.B) {
	m, frame := turn.New(noEffects{}), silence(turn.Frame)
	b.ReportAllocs()
	for b.Loop() {
		m.Hear(frame)
	}
}
