package localspeech

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/testneed"
	"github.com/settleline/settleline/tts"
)

func TestRealModels(t *testing.T) {
	testneed.Speech(t)
	log := make(logLines, 8)
	w, err := Start(t.Context(), Config{CallerVoice: true, Logger: log.logger()})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()

	t.Run("the caller is understood", func(t *testing.T) {
		for said, want := range map[string]string{
			"Yes, please.":                        "yes please",
			"Maria Garcia.":                       "maria garcia",
			"March fourth, nineteen eighty five.": "march 4 1985",
			"Nine four one one seven.":            "94117",
			"I can pay two hundred dollars.":      "i can pay 200",
		} {
			expectHeard(t, w, say(t, w.CallerVoice(), said), want)
		}
	})
	t.Run("the agent is understood", func(t *testing.T) {
		for said, want := range map[string]string{
			"Your balance is $1,250.75.":          "your balance is 125075",
			"It is due on Friday, March 5, 2027.": "it is due on friday march 5 2027",
			"Please call 988.":                    "please call 988",
			"The number ends in 0 1 4 2.":         "the number ends in 0142",
		} {
			expectHeard(t, w, say(t, w.Voice(), said), want)
		}
	})
	t.Run("speech past the short window is heard to its end", func(t *testing.T) {
		pause := bytes.Repeat([]byte{audio.Silence}, 31*audio.SampleRate)
		first, last := say(t, w.CallerVoice(), "Maria Garcia."), say(t, w.CallerVoice(), "I can pay two hundred dollars.")
		for _, gap := range [][]byte{pause[:9*audio.SampleRate], pause} {
			expectHeard(t, w, bytes.Join([][]byte{first, last}, gap), "maria garcia i can pay 200")
		}
	})
	t.Run("line noise is no words", func(t *testing.T) {
		random, hiss := rand.New(rand.NewPCG(1, 2)), make([]int16, audio.SampleRate)
		for i := range hiss {
			hiss[i] = int16(100 * random.NormFloat64())
		}
		expectHeard(t, w, audio.AppendULaw(nil, hiss), "")
	})
	t.Run("recorded people's ZIP codes", func(t *testing.T) { testRecordedZIPCodes(t, w) })
	t.Run("the voice is the same after a restart", func(t *testing.T) {
		before := say(t, w.Voice(), "Hello. Who is speaking?")
		if err := w.supervisor.current.Load().cmd.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		log.expect(t, "restarting")
		log.expect(t, "restarted")
		if !bytes.Equal(before, say(t, w.Voice(), "Hello. Who is speaking?")) {
			t.Error("the audio differs")
		}
	})
	t.Run("the worker's own tests", testPython)
}

func testPython(t *testing.T) {
	files, err := newLayout(Config{})
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), interpreter(files.packagesDir()), "-B", "-m", "unittest", "discover", "-s", "../workertest")
	cmd.Dir, cmd.Env = "worker", append(quietEnvironment(), "WHISPER_DIR="+files.whisperDir())
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func testRecordedZIPCodes(t *testing.T, w *Worker) {
	dir := testneed.Shared(t, "data/audio/an4")
	right, total := 0, 0
	for line := range bytes.Lines(readFile(t, filepath.Join(dir, "labels.jsonl"))) {
		var clip struct{ File, Want, Kind string }
		if err := json.Unmarshal(line, &clip); err != nil {
			t.Fatal(err)
		}
		if clip.Kind != "zip" || clip.Want == "" {
			continue
		}
		pcm, _, err := audio.DecodeWAV(bytes.NewReader(readFile(t, filepath.Join(dir, clip.File))))
		if err != nil {
			t.Fatal(err)
		}
		total++
		if heard := hear(t, w, audio.AppendULaw(nil, pcm)); plain(heard) == clip.Want {
			right++
		} else {
			t.Logf("heard %q for %s", heard, clip.Want)
		}
	}
	t.Logf("%d of %d ZIP codes came back as their digits", right, total)
	if total == 0 || right*10 < total*9 {
		t.Error("want at least nine in ten")
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func say(t *testing.T, voice tts.Voice, text string) []byte {
	t.Helper()
	stream, err := voice.Speak(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Close()
	ulaw, err := io.ReadAll(stream)
	if err != nil {
		t.Fatal(err)
	}
	return ulaw
}

func hear(t *testing.T, w *Worker, ulaw []byte) string {
	t.Helper()
	text, err := w.Transcriber().Transcribe(t.Context(), ulaw)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func expectHeard(t *testing.T, w *Worker, ulaw []byte, want string) {
	t.Helper()
	if got := hear(t, w, ulaw); plain(got) != plain(want) {
		t.Errorf("heard %q, want %q", got, want)
	}
}

// plain drops what Whisper writes now one way, now another: case, punctuation, spacing and "5th" for "5".
func plain(text string) string {
	return regexp.MustCompile(`(\d)th|[^a-z\d]`).ReplaceAllString(strings.ToLower(text), "$1")
}
