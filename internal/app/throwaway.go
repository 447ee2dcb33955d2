package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/secret"
)

// The business of the sample book.
const (
	SampleBusiness = "Riverbend Water"
	SampleNumber   = "+14155550100"
)

// OpenThrowaway opens a core on a database of the given accounts, which Close
// deletes. It takes sandbox payments only.
func OpenThrowaway(ctx context.Context, o Options, accounts []book.Record) (*Core, error) {
	dir, err := os.MkdirTemp("", "settleline-")
	if err != nil {
		return nil, err
	}
	remove := func() error { return os.RemoveAll(dir) }
	o.DatabaseURL, o.SecretKey, o.Processor = filepath.Join(dir, "throwaway.db"), secret.Generate(), "sandbox"
	core, err := Open(ctx, o)
	if err != nil {
		return nil, errors.Join(err, remove())
	}
	core.closers = append([]func() error{remove}, core.closers...)
	if err := core.Book.Add(ctx, accounts...); err != nil {
		return nil, errors.Join(err, core.Close())
	}
	return core, nil
}
