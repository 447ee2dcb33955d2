package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"
)

// Backup writes a consistent copy to a new file, while others go on writing. PostgreSQL's is made by pg_dump.
func (db *DB) Backup(ctx context.Context, path string) error {
	return createWhole(path, func(partial string) error {
		if db.pool != nil {
			return runPostgresTool(ctx, "pg_dump", db.pool.Config().ConnString(), "--format=custom", "--file="+partial)
		}
		return copySQLite(ctx, db.path, partial)
	})
}

// Restore fills a database from a backup. It refuses one that already holds anything.
func Restore(ctx context.Context, address, path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil {
		return err
	}
	if !IsPostgres(address) {
		if _, err := os.Stat(address + "-wal"); err == nil {
			return fmt.Errorf("%s-wal belongs to an earlier database; stop the server and move it away with that database", address)
		}
		return createWhole(address, func(partial string) error { return copySQLite(ctx, path, partial) })
	}
	conn, err := pgx.Connect(ctx, address)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var used bool
	if err := conn.QueryRow(ctx, `SELECT to_regclass('goose_db_version') IS NOT NULL`).Scan(&used); err != nil {
		return err
	} else if used {
		return errors.New("the database is not empty; restore into a new one")
	}
	return runPostgresTool(ctx, "pg_restore", address, "--no-owner", "--single-transaction", path)
}

// createWhole has write fill an empty private file, which takes its name only once it is whole.
func createWhole(path string, write func(partial string) error) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists, and is never overwritten; move it away or choose another name", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := write(file.Name()); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func copySQLite(ctx context.Context, from, to string) error {
	conn, err := sql.Open("sqlite", sqliteName(from)+"&mode=ro")
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, `SELECT COUNT(*) FROM goose_db_version, postings WHERE FALSE`); err != nil {
		return fmt.Errorf("%s is not a Settleline database in SQLite's format: %w", from, err)
	}
	_, err = conn.ExecContext(ctx, `VACUUM INTO $1`, to)
	return err
}

// runPostgresTool keeps the password off the command line, where other users could read it.
func runPostgresTool(ctx context.Context, tool, address string, args ...string) error {
	u, err := url.Parse(address)
	if err != nil {
		return errors.New("DATABASE_URL is not a URL") // the parser's message quotes the password
	}
	env := os.Environ()
	if password, set := u.User.Password(); set {
		env, u.User = append(env, "PGPASSWORD="+password), url.User(u.User.Username())
	}
	query := u.Query()
	query.Del("pool_max_conns") // which only pgx knows
	u.RawQuery = query.Encode()
	cmd := exec.CommandContext(ctx, tool, append([]string{"--no-password", "--dbname=" + u.String()}, args...)...)
	cmd.Env = env
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s, of PostgreSQL's client programs: %w %s", tool, err, bytes.TrimSpace(output))
	}
	return nil
}

// DoubtQueuedAttempts marks what a backup had queued as unknown, since it may have left afterwards.
func (tx *Tx) DoubtQueuedAttempts(now time.Time) error {
	return tx.exec(`UPDATE attempts SET status = 'unknown', sent_at = $1 WHERE status = 'queued'`, now)
}
