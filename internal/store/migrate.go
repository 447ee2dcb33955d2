package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"text/template"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"
)

// Each migration is a template, filled in by a dialect.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

// dialect supplies the few words of DDL on which the two databases differ.
type dialect struct {
	Postgres     bool
	Serial, Blob string
}

// AppendOnly returns the triggers that refuse any change to a table's rows.
func (d dialect) AppendOnly(table string) string {
	if d.Postgres {
		return fmt.Sprintf(`CREATE TRIGGER %[1]s_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %[1]s EXECUTE FUNCTION refuse_change();`, table)
	}
	const trigger = `CREATE TRIGGER %[1]s_no_%[2]s BEFORE %[2]s ON %[1]s BEGIN SELECT RAISE(ABORT, '%[1]s is append-only'); END;`
	return fmt.Sprintf(trigger, table, "update") + fmt.Sprintf(trigger, table, "delete")
}

func (db *DB) migrate(ctx context.Context) error {
	unlock, err := db.lockSchema(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	name, words := goose.DialectSQLite3, dialect{Serial: "INTEGER PRIMARY KEY", Blob: "BLOB"}
	if db.pool != nil {
		name, words = goose.DialectPostgres, dialect{Postgres: true, Serial: "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY", Blob: "BYTEA"}
	}
	migrations, err := loadMigrations(words)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(name, db.writer, nil, goose.WithGoMigrations(migrations...), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	has, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if has > known {
		return fmt.Errorf("its schema is version %d, and this release knows only %d; upgrade Settleline", has, known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	queue, err := rivermigrate.New(db.driver, nil)
	if err != nil {
		return err
	}
	_, err = queue.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

func loadMigrations(words dialect) ([]*goose.Migration, error) {
	names, err := fs.Glob(migrationFiles, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	var migrations []*goose.Migration
	for _, name := range names {
		version, err := goose.NumericComponent(name)
		if err != nil {
			return nil, err
		}
		migrations = append(migrations, goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			var statements strings.Builder
			if err := template.Must(template.ParseFS(migrationFiles, name)).Execute(&statements, words); err != nil {
				return err
			}
			_, err := tx.ExecContext(ctx, statements.String())
			return err
		}}, nil))
	}
	return migrations, nil
}

// lockSchema keeps other processes from migrating at the same time.
func (db *DB) lockSchema(ctx context.Context) (unlock func(), err error) {
	if db.pool == nil {
		lock := flock.New(db.path + ".lock")
		return func() { lock.Close() }, lock.Lock()
	}
	conn, err := db.pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	session := conn.Hijack() // closing the session frees its lock
	if _, err := session.Exec(ctx, `SELECT pg_advisory_lock(hashtextextended('settleline schema', 0))`); err != nil {
		return nil, errors.Join(err, session.Close(ctx))
	}
	return func() { session.Close(ctx) }, nil
}
