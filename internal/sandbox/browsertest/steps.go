package browsertest

import (
	"context"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

const pollEvery = 20 * time.Millisecond

// await returns the first value of an expression that is not null, on a page that has loaded.
// It asks from outside the page, so that the wait outlives a change of page.
func await[T any](b *Browser, what, expression string) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, stepTimeout)
	defer cancel()
	ask := chromedp.Evaluate[[]T](`document.readyState == "complete" ? [` + expression + `].filter((value) => value != null) : []`)
	var fault error
	for ; ctx.Err() == nil; time.Sleep(pollEvery) {
		values, err := chromedp.Run(ctx, ask)
		if len(values) > 0 {
			return values[0]
		} else if ctx.Err() == nil {
			fault = err
		}
	}
	b.t.Fatalf("%s: timed out (last error: %v) on a page that says:\n%s", what, fault, Eval[string](b, "document.body.innerText"))
	panic("unreachable")
}

// Wait waits until a JavaScript condition holds.
func (b *Browser) Wait(condition string) {
	b.t.Helper()
	await[bool](b, "wait for "+condition, "("+condition+") ? true : null")
}

// WaitText waits until an element shows some text.
func (b *Browser) WaitText(selector, text string) {
	b.t.Helper()
	b.Wait(fmt.Sprintf("document.querySelector(%q)?.innerText.includes(%q)", selector, text))
}

type point struct{ X, Y float64 }

// centre finds where a click would land on an element, or null while it is hidden, covered or disabled.
const centre = `((element) => {
	if (!element?.checkVisibility() || element.matches(":disabled")) return null;
	element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
	const box = element.getClientRects()[0], x = box.x + box.width / 2, y = box.y + box.height / 2;
	return element.contains(document.elementFromPoint(x, y)) ? { x, y } : null;
})(document.querySelector(%q))`

func (b *Browser) reach(selector string) point {
	b.t.Helper()
	return await[point](b, "reach "+selector, fmt.Sprintf(centre, selector))
}

// Press holds the mouse button down on an element, once a user could.
// It aims at a place and not at a node, as a user does, because a live page may replace the node.
func (b *Browser) Press(selector string) (release func()) {
	b.t.Helper()
	at := b.reach(selector)
	Run(b, "press "+selector, chromedp.MouseEvent(chromedp.MousePressed, at.X, at.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	return func() {
		b.t.Helper()
		Run(b, "release "+selector, chromedp.MouseEvent(chromedp.MouseReleased, at.X, at.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	}
}

// Focus moves the keyboard to an element, once a user could.
func (b *Browser) Focus(selector string) {
	b.t.Helper()
	b.reach(selector)
	Eval[bool](b, fmt.Sprintf("document.querySelector(%q).focus(), true", selector))
}

// HoldSpace is Press for the keyboard.
func (b *Browser) HoldSpace(selector string) (release func()) {
	b.t.Helper()
	send := func(kind input.DispatchKeyEventType) {
		b.t.Helper()
		space := input.DispatchKeyEventParams{Type: kind, Key: " ", Code: "Space", WindowsVirtualKeyCode: ' '}
		if _, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, space); err != nil {
			b.t.Fatalf("%s on %s: %v", kind, selector, err)
		}
	}
	b.Focus(selector)
	send("keyDown")
	return func() { send("keyUp") }
}

// Click presses an element and lets go.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.Press(selector)()
}

// Type types into an element, once a user could. "\r" is the Enter key.
func (b *Browser) Type(selector, keys string) {
	b.t.Helper()
	b.Focus(selector)
	Run(b, "type into "+selector, chromedp.KeyEvent(keys))
}

// Choose gives a file to a file input.
func (b *Browser) Choose(selector, file string) {
	b.t.Helper()
	b.reach(selector)
	Run(b, "choose "+file, chromedp.SetUploadFiles(chromedp.CSS(selector), []string{file}))
}
