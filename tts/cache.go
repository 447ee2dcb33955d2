package tts

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/settleline/settleline/tts/internal/spoken"
)

// Cache is a Voice that keeps all that it says, in memory and on disk, for
// good. Give it only phrases that are the same for every caller, and send
// personal sentences to the voice itself.
type Cache struct {
	voice         Voice
	dir, identity string

	mu      sync.RWMutex
	phrases map[string][]byte
}

// NewCache keeps voice's phrases in dir, which several processes may share, or
// in memory alone if dir is empty. identity names the service, model and voice,
// so that a change to any of them never plays the old audio.
func NewCache(voice Voice, dir, identity string) *Cache {
	return &Cache{voice: voice, dir: dir, identity: identity, phrases: map[string][]byte{}}
}

// Speak plays a kept phrase at once. A new one is streamed from the voice, and
// kept if it is read to its end.
func (c *Cache) Speak(ctx context.Context, text string) (io.ReadCloser, error) {
	if ulaw, ok := c.lookUp(text); ok {
		return io.NopCloser(bytes.NewReader(ulaw)), nil
	}
	stream, err := c.voice.Speak(ctx, text)
	if err != nil {
		return nil, err
	}
	return &recorder{ReadCloser: stream, whole: func(ulaw []byte) {
		_ = c.keep(text, ulaw) // A full disk must not fail a call; Warm reports it.
	}}, nil
}

// Warm makes the phrases that are not yet kept, one at a time and in order. It
// stops at the voice's first failure. If only the disk fails, it keeps every
// phrase in memory and then reports that.
func (c *Cache) Warm(ctx context.Context, phrases []string) error {
	var diskErr error
	for _, text := range phrases {
		if _, ok := c.lookUp(text); ok {
			continue
		}
		ulaw, err := c.synthesize(ctx, text)
		if err != nil {
			return fmt.Errorf("prepare a phrase: %w", err)
		}
		if err := c.keep(text, ulaw); err != nil {
			diskErr = fmt.Errorf("save a phrase: %w", err)
		}
	}
	return diskErr
}

func (c *Cache) synthesize(ctx context.Context, text string) ([]byte, error) {
	stream, err := c.voice.Speak(ctx, text)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return io.ReadAll(stream)
}

func (c *Cache) lookUp(text string) ([]byte, bool) {
	c.mu.RLock()
	ulaw, ok := c.phrases[text]
	c.mu.RUnlock()
	if ok || c.dir == "" {
		return ulaw, ok
	}
	ulaw, err := os.ReadFile(c.path(text))
	if err != nil || len(ulaw) == 0 {
		return nil, false
	}
	c.remember(text, ulaw)
	return ulaw, true
}

func (c *Cache) remember(text string, ulaw []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.phrases[text] = ulaw
}

func (c *Cache) keep(text string, ulaw []byte) error {
	if len(ulaw) == 0 {
		return nil
	}
	c.remember(text, ulaw)
	if c.dir == "" {
		return nil
	}
	return writeWhole(c.path(text), ulaw)
}

// path depends on the words as spoken, so that a better reading replaces the old one.
func (c *Cache) path(text string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", c.identity, spoken.Words(text)))
	return filepath.Join(c.dir, fmt.Sprintf("%x.ulaw", sum))
}

// writeWhole lets no other process, and no restart after a crash, see part of a file.
func writeWhole(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "*.partial")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// recorder passes a stream on, and hands over a copy if it ends well.
type recorder struct {
	io.ReadCloser
	heard []byte
	whole func([]byte)
}

func (r *recorder) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	r.heard = append(r.heard, p[:n]...)
	if errors.Is(err, io.EOF) {
		r.whole(r.heard)
	}
	if err != nil {
		r.whole = func([]byte) {}
	}
	return n, err
}
