// Package browsertest drives a headless Chromium from tests. A step that fails ends the test.
package browsertest

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/settleline/settleline/internal/testneed"
)

const stepTimeout = time.Minute

// Browser is one tab. Its selectors are CSS.
type Browser struct {
	t   testing.TB
	ctx context.Context
}

// Open starts Chromium, with a fake microphone that beeps, until the test ends. Without Chromium it skips the test.
func Open(t testing.TB) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testneed.Program(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.NoSandbox, // CI runs as root, and the pages are our own.
		chromedp.Flag("use-fake-device-for-media-stream", true),
		chromedp.Flag("use-fake-ui-for-media-stream", true),
		chromedp.Flag("mute-audio", true),
	)
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	// The browser lives as long as the context of its first step, so that one has no deadline.
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank")); err != nil {
		t.Fatalf("start Chromium: %v", err)
	}
	return &Browser{t, ctx}
}

// Run runs any chromedp action.
func Run[T any](b *Browser, what string, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, stepTimeout)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatalf("%s: %v", what, err)
	}
	return result
}

// Eval returns the value of a JavaScript expression.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	return Run(b, expression, chromedp.Evaluate[T](expression))
}

// Visit loads a page.
func (b *Browser) Visit(url string) {
	b.t.Helper()
	Run(b, "visit "+url, chromedp.Navigate(url))
}

// Resize sets the viewport, and the colour scheme: "light" or "dark".
func (b *Browser) Resize(width, height int64, scheme string) {
	b.t.Helper()
	Run(b, "resize", chromedp.EmulateViewport(width, height))
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		b.t.Fatalf("set the colour scheme: %v", err)
	}
}

// Screenshot saves the whole page among the test's artifacts, which go test -artifacts keeps.
func (b *Browser) Screenshot(name string) {
	b.t.Helper()
	png := Run(b, "screenshot", chromedp.FullScreenshot(100))
	if err := os.WriteFile(filepath.Join(b.t.ArtifactDir(), name+".png"), png, 0o600); err != nil {
		b.t.Fatal(err)
	}
}
