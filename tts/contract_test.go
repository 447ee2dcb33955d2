package tts

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/audio"
)

// forEachService runs a test against each service's stand-in.
func forEachService(t *testing.T, key string, answer reply, test func(*testing.T, Voice)) {
	for name, service := range services() {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(service.standIn(t, answer))
			defer server.Close()
			test(t, service.connect(server.URL, key))
		})
	}
}

func listen(ctx context.Context, voice Voice, text string) ([]byte, error) {
	stream, err := voice.Speak(ctx, text)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return io.ReadAll(stream)
}

func send(w http.ResponseWriter, data []byte) {
	_, _ = w.Write(data)
	w.(http.Flusher).Flush()
}

// expectTone fails unless the voice gives the stand-in's tone, with no click and nothing lost.
func expectTone(t *testing.T, voice Voice, text string) {
	t.Helper()
	ulaw, err := listen(t.Context(), voice, text)
	want := tone(audio.SampleRate)
	if err != nil || len(ulaw) != len(want) {
		t.Fatalf("got %d samples, %v; want %d", len(ulaw), err, len(want))
	}
	for i, sample := range audio.AppendPCM(nil, ulaw) {
		if off := int(sample) - int(want[i]); off < -700 || off > 700 {
			t.Fatalf("sample %d is %d, want about %d", i, sample, want[i])
		}
	}
}

func TestWordsGoOutAndTelephoneAudioComesBack(t *testing.T) {
	forEachService(t, testKey, func(w http.ResponseWriter, _ *http.Request, words string, second []byte) {
		if words != `"A & B" is owed forty dollars.` {
			t.Errorf("the service was asked for %q", words)
		}
		for chunk := range slices.Chunk(second, 333) {
			send(w, chunk)
		}
	}, func(t *testing.T, voice Voice) { expectTone(t, voice, `"A & B" is owed $40.`) })
}

func TestAudioFlowsBeforeItsEndAndCancellingStopsIt(t *testing.T) {
	forEachService(t, testKey, func(w http.ResponseWriter, r *http.Request, _ string, second []byte) {
		send(w, second[:len(second)/10])
		<-r.Context().Done()
	}, func(t *testing.T, voice Voice) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		stream, err := voice.Speak(ctx, "Hello.")
		if err != nil {
			t.Fatal(err)
		}
		defer stream.Close()
		if _, err := io.ReadFull(stream, make([]byte, 640)); err != nil {
			t.Fatal(err)
		}
		cancel()
		if _, err := io.ReadAll(stream); !errors.Is(err, context.Canceled) {
			t.Errorf("after cancelling, got %v", err)
		}
	})
}

func TestBrokenAnswersAreErrors(t *testing.T) {
	for want, answer := range map[string]reply{
		"no audio": func(http.ResponseWriter, *http.Request, string, []byte) {},
		"mpeg": func(w http.ResponseWriter, _ *http.Request, _ string, second []byte) {
			w.Header().Set("Content-Type", "audio/mpeg")
			send(w, second)
		},
		"unexpected EOF": func(w http.ResponseWriter, _ *http.Request, _ string, second []byte) {
			send(w, second)
			panic(http.ErrAbortHandler)
		},
		"HTTP 502": func(w http.ResponseWriter, _ *http.Request, words string, _ []byte) {
			http.Error(w, words, http.StatusBadGateway)
		},
	} {
		t.Run(want, func(t *testing.T) {
			forEachService(t, testKey, answer, func(t *testing.T, voice Voice) { expectFailure(t, voice, want) })
		})
	}
}

func TestAWrongKeyIsNamed(t *testing.T) {
	forEachService(t, "wrong", nil, func(t *testing.T, voice Voice) {
		expectFailure(t, voice, "HTTP 401 Unauthorized (invalid_api_key)")
	})
}

func expectFailure(t *testing.T, voice Voice, want string) {
	t.Helper()
	_, err := listen(t.Context(), voice, "private words")
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "private") {
		t.Errorf("got %v, want %q and none of the words", err, want)
	}
}

func TestBlankTextMakesNoRequest(t *testing.T) {
	forEachService(t, "wrong", nil, func(t *testing.T, voice Voice) {
		if ulaw, err := listen(t.Context(), voice, " \n"); len(ulaw) != 0 || err != nil {
			t.Errorf("got %d bytes, %v", len(ulaw), err)
		}
	})
}

func TestAWAVInPlaceOfPCMDoesNotClick(t *testing.T) {
	const list, formatEnd = "LIST\x06\x00\x00\x00INFO\x7f\x7f", 36
	for _, rate := range []int{8000, 22050, 24000} {
		wav := audio.EncodeWAV(tone(rate), rate)
		wav = slices.Concat(wav[:formatEnd], []byte(list), wav[formatEnd:], []byte(list))
		server := httptest.NewServer(openAIStandIn(t, func(w http.ResponseWriter, _ *http.Request, _ string, _ []byte) {
			send(w, wav[:2])
			send(w, wav[2:])
		}))
		t.Cleanup(server.Close)
		expectTone(t, services()["openai"].connect(server.URL, testKey), "Hello.")
	}
}
