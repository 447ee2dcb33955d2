package localspeech

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = 200 * time.Millisecond

// part is a folder that is either whole or absent.
type part struct {
	name, dir string
	// The sizes are estimates, for the notice and the progress bar.
	downloadMB, diskMB int64
	// build fills an empty folder, which is then renamed to dir.
	build func(ctx context.Context, dir string) error
}

// install builds the parts that are missing from root. Any number of processes may try at once.
func install(ctx context.Context, root string, parts []part, out io.Writer) error {
	if len(missing(parts)) == 0 {
		return nil
	}
	lock, err := acquire(ctx, root, out)
	if err != nil {
		return err
	}
	defer lock.Close()
	parts = missing(parts) // The lock's last holder may have built them.
	announce(out, root, parts)
	for _, p := range parts {
		if err := p.install(ctx, out); err != nil {
			return fmt.Errorf("install %s: %w", p.name, err)
		}
	}
	return nil
}

func missing(parts []part) []part {
	return slices.DeleteFunc(slices.Clone(parts), func(p part) bool {
		_, err := os.Stat(p.dir)
		return err == nil
	})
}

func acquire(ctx context.Context, root string, out io.Writer) (*flock.Flock, error) {
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, fmt.Errorf("%w\nSet XDG_CACHE_HOME to a folder that you can write to", err)
	}
	lock := flock.New(filepath.Join(root, "install.lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		fmt.Fprintln(out, "Waiting for another process that is setting up local speech.")
		_, err = lock.TryLockContext(ctx, lockRetry)
	}
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", root, err)
	}
	return lock, nil
}

func (p part) install(ctx context.Context, out io.Writer) error {
	partial := p.dir + ".partial"
	if err := os.RemoveAll(partial); err != nil { // A crash may have left one.
		return err
	}
	if err := os.Mkdir(partial, 0o700); err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	if err := showProgress(out, p, partial, func() error { return p.build(ctx, partial) }); err != nil {
		return err
	}
	return os.Rename(partial, p.dir)
}
