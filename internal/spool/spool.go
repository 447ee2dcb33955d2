// Package spool keeps a long sequence compressed in memory, so that it can be
// read several times without personal data touching the disk.
package spool

import (
	"bytes"
	"compress/flate"
	"encoding/gob"
	"fmt"
)

const blockSize = 8192

// Spool is a list that only grows. T must suit encoding/gob. The zero value is empty.
type Spool[T any] struct {
	blocks [][]byte
	tail   []T
	packer *flate.Writer
}

// Len returns the number of values.
func (s *Spool[T]) Len() int { return len(s.blocks)*blockSize + len(s.tail) }

// Add appends a value.
func (s *Spool[T]) Add(value T) (err error) {
	if s.tail = append(s.tail, value); len(s.tail) < blockSize {
		return nil
	}
	var block bytes.Buffer
	if s.packer != nil {
		s.packer.Reset(&block)
	} else if s.packer, err = flate.NewWriter(&block, flate.BestSpeed); err != nil {
		return err
	}
	if err := gob.NewEncoder(s.packer).Encode(s.tail); err != nil {
		return fmt.Errorf("spooling: %w", err)
	}
	if err := s.packer.Close(); err != nil {
		return err
	}
	s.blocks, s.tail = append(s.blocks, bytes.Clone(block.Bytes())), s.tail[:0]
	return nil
}

// Each calls fn with all the values in order, a few thousand at a time.
func (s *Spool[T]) Each(fn func([]T) error) error {
	for _, block := range s.blocks {
		var values []T
		if err := gob.NewDecoder(flate.NewReader(bytes.NewReader(block))).Decode(&values); err != nil {
			return fmt.Errorf("unspooling: %w", err)
		}
		if err := fn(values); err != nil {
			return err
		}
	}
	if len(s.tail) == 0 {
		return nil
	}
	return fn(s.tail)
}
