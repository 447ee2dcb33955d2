package speech_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/sandbox/speech"
)

const sentence = "You owe ₹1,250.75 to A & B <Ltd>. Pay it all?"

func silence(n int) []byte { return bytes.Repeat([]byte{audio.Silence}, n) }

func TestAnyTextSurvivesAtAnyOffset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for offset := range 200 {
		text := make([]rune, 1+random.IntN(8))
		for i := range text {
			text[i] = random.Int32N(0x1000)
		}
		got := speech.Decode(slices.Concat(silence(offset), speech.Encode(string(text)), silence(offset)))
		if got != string(text) {
			t.Fatalf("at offset %d got %q, want %q", offset, got, string(text))
		}
	}
}

func TestDecode(t *testing.T) {
	noise := make([]byte, 16000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	whole := speech.Encode("pay ₹5")
	for name, c := range map[string]struct {
		ulaw []byte
		want string
	}{
		"pieces":         {slices.Concat(speech.Encode("nine four"), silence(1234), speech.Encode("one"), speech.Encode("7")), "nine four one 7"},
		"cut in a rune":  {whole[:len(whole)-700], "pay "},
		"cut, then more": {slices.Concat(whole[:2230], speech.Encode("no")), "pay no"},
		"late start":     {whole[640:], "pay ₹5"},
		"noise":          {noise, ""},
	} {
		if got := speech.Decode(c.ulaw); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAShortWordIsLongAndLoudEnoughToDetect(t *testing.T) {
	pcm := audio.AppendPCM(nil, speech.Encode("no"))
	if len(pcm) != 300*8 {
		t.Errorf("lasts %d samples, want 300 ms", len(pcm))
	}
	for frame := range slices.Chunk(pcm, 160) {
		if peak := slices.Max(frame); peak < 4000 {
			t.Errorf("a frame peaks at %d", peak)
		}
	}
}

func TestDelayAndFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ears speech.Transcriber
		ears.Delay = time.Second
		start := time.Now()
		if text, err := ears.Transcribe(t.Context(), speech.Encode("yes")); text != "yes" || time.Since(start) != time.Second {
			t.Errorf("got %q, %v after %v", text, err, time.Since(start))
		}
		var voice speech.Voice
		voice.SetDown(true)
		if _, err := voice.Speak(t.Context(), "hello"); !errors.Is(err, speech.ErrDown) || voice.Requests() != 1 {
			t.Errorf("got %v after %d requests", err, voice.Requests())
		}
	})
}

func TestOpenAISpeechSurvivesTheTelephone(t *testing.T) {
	var ears speech.Transcriber
	server := httptest.NewServer(speech.OpenAI(&ears, new(speech.Voice)))
	defer server.Close()
	cfg := openai.DefaultConfig("key")
	cfg.BaseURL = server.URL + "/v1"
	client := openai.NewClientWithConfig(cfg)

	spoken, err := client.CreateSpeech(t.Context(), openai.CreateSpeechRequest{Model: "tts-1", Voice: "alloy", Input: sentence, ResponseFormat: "pcm"})
	if err != nil {
		t.Fatal(err)
	}
	defer spoken.Close()
	raw, err := io.ReadAll(spoken)
	if err != nil {
		t.Fatal(err)
	}
	down := audio.NewResampler(24000, audio.SampleRate)
	line := audio.AppendPCM(nil, audio.AppendULaw(silence(37), down.Flush(down.AppendBytes(nil, raw))))
	up := audio.NewResampler(audio.SampleRate, 16000)
	wav := audio.EncodeWAV(up.Flush(up.Append(nil, line)), 16000)

	transcribe := func(file io.Reader) (openai.AudioResponse, error) {
		return client.CreateTranscription(t.Context(), openai.AudioRequest{Model: "whisper-1", FilePath: "turn.wav", Reader: file})
	}
	if heard, err := transcribe(bytes.NewReader(wav)); heard.Text != sentence {
		t.Errorf("got %q, %v", heard.Text, err)
	}
	if _, err := transcribe(strings.NewReader("this is not audio")); err == nil || !strings.Contains(err.Error(), "not a WAV") {
		t.Errorf("a file that is not WAV gave %v", err)
	}
	ears.SetDown(true)
	if _, err := transcribe(bytes.NewReader(wav)); err == nil || !strings.Contains(err.Error(), "503") {
		t.Errorf("a service that is down gave %v", err)
	}
}
