package tts

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
)

// echo is a voice whose audio is its text. With failure set, the audio breaks off.
type echo struct {
	calls   atomic.Int32
	failure error
}

func (e *echo) Speak(_ context.Context, text string) (io.ReadCloser, error) {
	e.calls.Add(1)
	var ulaw io.Reader = strings.NewReader(text)
	if e.failure != nil {
		ulaw = io.MultiReader(io.LimitReader(ulaw, 1), iotest.ErrReader(e.failure))
	}
	return io.NopCloser(ulaw), nil
}

func expectEcho(t *testing.T, voice Voice, text string) {
	t.Helper()
	if got, err := listen(t.Context(), voice, text); string(got) != text || err != nil {
		t.Errorf("got %.20q, %v; want %.20q", got, err, text)
	}
}

func (e *echo) expectCalls(t *testing.T, want int32) {
	t.Helper()
	if got := e.calls.Load(); got != want {
		t.Errorf("the voice was asked %d times, want %d", got, want)
	}
}

func TestPhrasesAreKeptByIdentityAndText(t *testing.T) {
	voice, dir := new(echo), filepath.Join(t.TempDir(), "phrases")
	first := NewCache(voice, dir, "one")
	if err := first.Warm(t.Context(), []string{"Hello.", "../Goodbye.", "Hello."}); err != nil {
		t.Fatal(err)
	}
	expectEcho(t, first, "Thanks.")
	restarted := NewCache(voice, dir, "one")
	for _, text := range []string{"Hello.", "../Goodbye.", "Thanks."} {
		expectEcho(t, restarted, text)
	}
	voice.expectCalls(t, 3)
	expectEcho(t, NewCache(voice, dir, "two"), "Hello.")
	voice.expectCalls(t, 4)
}

func TestPartOfAPhraseIsNeverKept(t *testing.T) {
	voice := &echo{failure: errors.New("cut off")}
	cache := NewCache(voice, t.TempDir(), "one")
	if err := cache.Warm(t.Context(), []string{"Hello."}); !errors.Is(err, voice.failure) {
		t.Errorf("Warm gave %v", err)
	}
	if _, err := listen(t.Context(), cache, "Hello."); !errors.Is(err, voice.failure) {
		t.Errorf("Speak gave %v", err)
	}
	voice.failure = nil
	interrupted, err := cache.Speak(t.Context(), "Hello.")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := interrupted.Read(make([]byte, 2)); err != nil {
		t.Fatal(err)
	}
	interrupted.Close()
	expectEcho(t, cache, "Hello.")
	voice.expectCalls(t, 4)
}

func TestAFailingDiskIsReportedAndMemoryStillServes(t *testing.T) {
	voice, notAFolder := new(echo), filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(notAFolder, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	cache := NewCache(voice, notAFolder, "one")
	if err := cache.Warm(t.Context(), []string{"Hello.", "Goodbye."}); err == nil {
		t.Error("Warm reported nothing")
	}
	for _, text := range []string{"Hello.", "Goodbye.", "Thanks.", "Thanks."} {
		expectEcho(t, cache, text)
	}
	voice.expectCalls(t, 3)
}

func TestCachesSharingAFolderSeeOnlyWholePhrases(t *testing.T) {
	dir, long := t.TempDir(), strings.Repeat("la", 20000)
	var all sync.WaitGroup
	for range 16 {
		all.Go(func() { expectEcho(t, NewCache(new(echo), dir, "one"), long) })
	}
	all.Wait()
	if files, err := os.ReadDir(dir); len(files) != 1 || err != nil {
		t.Errorf("the folder holds %v, %v", files, err)
	}
}
