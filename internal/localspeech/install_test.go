package localspeech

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
)

func modelPart(root string, build func(dir string) error) []part {
	return []part{{name: "model", dir: filepath.Join(root, "model"), downloadMB: 7, diskMB: 7, build: func(_ context.Context, dir string) error {
		return errors.Join(os.Mkdir(filepath.Join(dir, "weights"), 0o700), build(dir))
	}}}
}

func TestManyStartsInstallOnce(t *testing.T) {
	root := t.TempDir()
	var builds atomic.Int32
	parts := modelPart(root, func(string) error {
		builds.Add(1)
		if len(missing(modelPart(root, nil))) == 0 {
			return errors.New("the part can be seen before it is whole")
		}
		return nil
	})
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			if err := install(t.Context(), root, parts, io.Discard); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if _, err := os.Stat(filepath.Join(root, "model", "weights")); err != nil || builds.Load() != 1 {
		t.Errorf("built %d times: %v", builds.Load(), err)
	}
}

func TestOnlyFirstUseShowsTheNoticeAndTheBar(t *testing.T) {
	root := t.TempDir()
	var first, second strings.Builder
	for _, out := range []io.Writer{&first, &second} {
		if err := install(t.Context(), root, modelPart(root, func(string) error { return nil }), out); err != nil {
			t.Fatal(err)
		}
	}
	if !strings.Contains(first.String(), "about 7 MB") || !strings.Contains(first.String(), "100%") || second.Len() > 0 {
		t.Errorf("first use printed %q, and the second %q", &first, &second)
	}
}

func TestAFailedOrCrashedInstallIsDoneAgain(t *testing.T) {
	root, offline := t.TempDir(), errors.New("offline")
	if err := install(t.Context(), root, modelPart(root, func(string) error { return offline }), io.Discard); !errors.Is(err, offline) {
		t.Fatalf("got %v", err)
	}
	if err := os.MkdirAll(filepath.Join(root, "model.partial", "weights"), 0o700); err != nil {
		t.Fatal(err)
	}
	rebuilt := false
	if err := install(t.Context(), root, modelPart(root, func(string) error { rebuilt = true; return nil }), io.Discard); err != nil || !rebuilt {
		t.Errorf("rebuilt %t: %v", rebuilt, err)
	}
}

func TestWaitingForTheLockCanBeGivenUp(t *testing.T) {
	root := t.TempDir()
	lock, err := acquire(t.Context(), root, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var out strings.Builder
	if err := install(ctx, root, modelPart(root, nil), &out); !errors.Is(err, context.Canceled) || !strings.Contains(out.String(), "Waiting") {
		t.Errorf("printed %q and gave %v", &out, err)
	}
}

func TestWithoutPythonTheErrorSaysWhatToRun(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Start(t.Context(), Config{CacheDir: t.TempDir()})
	if err == nil || !strings.Contains(err.Error(), pythonInWords) || !strings.Contains(err.Error(), installUV()) {
		t.Errorf("got %v", err)
	}
}

func TestAMissingModelsFolderIsNamedBeforeAnyDownload(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Start(t.Context(), Config{CacheDir: t.TempDir(), ModelsDir: "no-such-folder"})
	if !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "no-such-folder") {
		t.Errorf("got %v", err)
	}
}
