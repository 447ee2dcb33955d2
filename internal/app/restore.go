package app

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/store"
)

// Restore fills a new database from a backup. What happened after the backup is
// unknown to it, so outreach is stopped and nothing that was queued is sent.
func Restore(ctx context.Context, s config.Settings, path string) error {
	if _, err := os.Stat(keyFile(s)); s.SecretKey == "" && err != nil {
		return fmt.Errorf("a backup needs its key: set SETTLELINE_SECRET_KEY, or put the key file at %s", keyFile(s))
	}
	if err := store.Restore(ctx, s.DatabaseURL, path); err != nil {
		return err
	}
	core, err := Open(ctx, Options{Settings: s})
	if err == nil {
		err = errors.Join(
			core.Contact.ChangeSwitches(ctx, func(sw *contact.Switches) { sw.Stopped = true }),
			core.DB.Write(ctx, func(tx *store.Tx) error { return tx.DoubtQueuedAttempts(core.Now()) }),
			core.Close(),
		)
	}
	if err != nil {
		return fmt.Errorf("%w\nthe copy is not safe to serve from; remove it, and restore again", err)
	}
	return nil
}

func keyFile(s config.Settings) string { return s.DatabaseURL + ".key" }
