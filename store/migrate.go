package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations
var migrations embed.FS

// schema is one database's migrations.
type schema struct {
	dialect goose.Dialect
	folder  string
	// unlisting is the version of the one migration that is written in Go, which fills the unlisted column.
	unlisting int64
}

var (
	sqliteSchema   = schema{goose.DialectSQLite3, "migrations", 11}
	postgresSchema = schema{goose.DialectPostgres, "migrations/postgres", 5}
)

// apply brings a database's schema up to date, and reports whether it had none. The caller has the upgradeJob.
func (s schema) apply(ctx context.Context, db *sql.DB) (created bool, err error) {
	provider, err := s.migrator(db)
	if err != nil {
		return false, err
	}
	current, err := provider.GetDBVersion(ctx)
	if err != nil {
		return false, err
	}
	if err := s.checkVersion(current); err != nil {
		return false, err
	}
	_, err = provider.Up(ctx)
	return current == 0, err
}

func (s schema) migrator(db *sql.DB) (*goose.Provider, error) {
	files, err := fs.Sub(migrations, s.folder)
	if err != nil {
		return nil, err
	}
	unlisting := goose.NewGoMigration(s.unlisting, &goose.GoFunc{RunTx: relistAll}, nil)
	return goose.NewProvider(s.dialect, db, files, goose.WithDisableGlobalRegistry(true), goose.WithGoMigrations(unlisting))
}

// refuseNewer returns an error if the schema is from a newer release. It runs before the writer
// opens the database, which would set its journal mode and checkpoint its log. An unreadable
// database passes, since it may be new or need a writer to recover it.
func refuseNewer(ctx context.Context, path string) error {
	db, err := inspect(path)
	if err != nil {
		return err
	}
	defer db.Close()
	if version, err := schemaVersion(ctx, db); err == nil {
		return sqliteSchema.checkVersion(version)
	}
	return nil
}

// inspect opens a database so that nothing is written to it. Even a reader would
// leave a log beside one that has none, unless told that it is immutable.
func inspect(path string) (*sql.DB, error) {
	if exists(path + "-wal") {
		return connect(path, "mode=ro")
	}
	return connect(path, "mode=ro&immutable=1")
}

func schemaVersion(ctx context.Context, db *sql.DB) (int64, error) {
	return queryValue[int64](ctx, db, `SELECT max(version_id) FROM goose_db_version`)
}

// latest returns the version of the last migration.
func (s schema) latest() (int64, error) {
	files, err := fs.Glob(migrations, s.folder+"/*.sql")
	if err != nil {
		return 0, err
	}
	return goose.NumericComponent(files[len(files)-1])
}

// checkVersion refuses the schema of a newer release.
func (s schema) checkVersion(version int64) error {
	known, err := s.latest()
	if err == nil && version > known {
		err = fmt.Errorf("its schema is version %d, and this Seenit knows only up to %d: use a newer release", version, known)
	}
	return err
}
