package turn

import (
	"strings"
	"time"
)

const (
	// lastKeyPause follows the key that completes an answer. More keys within
	// it mean a longer number, such as a card's, which must stay in one piece.
	lastKeyPause = int(800 * time.Millisecond / Frame)
	keyPause     = int(3 * time.Second / Frame)
	maxKeys      = 64
)

// entry is the keys pressed towards one answer.
type entry struct {
	pressed string
	heard   bool
	closed  bool
	quiet   int // frames since the last key
}

// Entry returns the answer in a run of keys. Where a fixed number of keys is
// wanted, * starts the entry again; elsewhere it may be a decimal point, and
// stays. A * with nothing after it is returned alone.
func Entry(keys string, want int) string {
	star := strings.LastIndexByte(keys, '*')
	if want == 0 || star < 0 {
		return keys
	}
	return keys[min(star+1, len(keys)-1):]
}

// Key takes a key press.
func (m *Machine) Key(key byte) {
	// A lone # closes an entry that has already been taken.
	if m.prompt.Final || m.keys.closed || key == '#' && m.keys.pressed == "" {
		return
	}
	if m.keys.pressed == "" {
		m.keys.heard = m.heard()
	}
	if key != '#' {
		m.keys.pressed += string(key)
	}
	m.keys.closed = key == '#' || len(m.keys.pressed) == maxKeys
	m.keys.quiet, m.speech = 0, nil
	m.judgeKeys()
}

func (m *Machine) tickKeys() {
	if m.keys.pressed != "" {
		m.keys.quiet++
		m.judgeKeys()
	}
}

func (m *Machine) judgeKeys() {
	if m.phase == thinking {
		return
	}
	m.interrupt()
	text, pause := Entry(m.keys.pressed, m.prompt.Keys), keyPause
	if len(text) == m.prompt.Keys {
		pause = lastKeyPause
	}
	if m.keys.closed || m.keys.quiet >= pause {
		m.answer(Keys, text, m.keys.heard, m.keys.quiet)
	}
}
