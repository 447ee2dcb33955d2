// Package memo remembers values for a short time.
package memo

import (
	"sync"
	"time"
)

// Table is a map that forgets each entry a fixed time after it was added. It
// is safe for concurrent use.
type Table[K comparable, V any] struct {
	life    time.Duration
	mu      sync.Mutex
	entries map[K]V
}

// New returns a Table whose entries last for life.
func New[K comparable, V any](life time.Duration) *Table[K, V] {
	return &Table[K, V]{life: life, entries: map[K]V{}}
}

// Get returns the value for key, if it is still remembered.
func (t *Table[K, V]) Get(key K) (V, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	value, ok := t.entries[key]
	return value, ok
}

// Keep stores value unless key already has one, and returns the one that stays.
func (t *Table[K, V]) Keep(key K, value V) V {
	t.mu.Lock()
	defer t.mu.Unlock()
	if first, ok := t.entries[key]; ok {
		return first
	}
	t.entries[key] = value
	time.AfterFunc(t.life, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.entries, key)
	})
	return value
}
