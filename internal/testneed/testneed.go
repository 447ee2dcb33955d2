// Package testneed lets a test say what it needs beyond Go. A missing need
// skips the test, or fails it when SETTLELINE_TEST_ALL is 1.
package testneed

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// All reports whether every test must run, and may download what it needs.
func All() bool { return os.Getenv("SETTLELINE_TEST_ALL") == "1" }

// Missing skips the test for want of what, or fails it if every test must run.
func Missing(t testing.TB, what string) {
	t.Helper()
	if All() {
		t.Fatalf("SETTLELINE_TEST_ALL is set, but this test needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// Speech skips the test unless it may set up the local speech models.
func Speech(t testing.TB) {
	t.Helper()
	if !All() {
		t.Skip("needs the local speech models (about 600 MB); set SETTLELINE_TEST_ALL=1 to allow the download")
	}
}

// Program returns the path of the first of names that is on PATH.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, names[0]+" on PATH")
	return ""
}

// Shared returns the path of a file in the folder of outside test data that
// lies beside the repository. That data is not ours to ship, so its absence
// always skips.
func Shared(t testing.TB, name string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(here), "..", "..", "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs the outside test data ../shared/%s", name)
	}
	return path
}
