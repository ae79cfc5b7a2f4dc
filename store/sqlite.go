package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// sqliteDialect is the dialect of a data folder.
type sqliteDialect struct {
	// folder is this process's share of the folderLock.
	folder *flock.Flock
}

func (d sqliteDialect) Close() error { return d.folder.Close() }

func (sqliteDialect) clock() string { return `unixepoch()` }

func (sqliteDialect) restoreRemedy() string { return "seenit restore --force FILE" }

// begin relies on the writer's _txlock=immediate.
func (sqliteDialect) begin(ctx context.Context, writer *sql.DB) (*sql.Tx, error) {
	return writer.BeginTx(ctx, nil)
}

func (sqliteDialect) execEach(ctx context.Context, tx *sql.Tx, statement string, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	prepared, err := tx.PrepareContext(ctx, statement)
	if err != nil {
		return err
	}
	defer prepared.Close()
	for _, args := range rows {
		if _, err := prepared.ExecContext(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

func (d sqliteDialect) lock(_ context.Context, job string, _ func(error)) (unlock func(), err error) {
	file := flock.New(filepath.Join(filepath.Dir(d.folder.Path()), job+".lock"))
	if locked, err := file.TryLock(); err != nil || !locked {
		return nil, NameFull(err)
	}
	return func() { _ = file.Close() }, nil // closing unlocks even if it fails
}

func (d sqliteDialect) checkStorage(ctx context.Context, reader *sql.DB) ([]Fault, error) {
	rows, err := reader.QueryContext(ctx, fmt.Sprintf(`PRAGMA integrity_check(%d)`, maxFaults))
	if err != nil {
		return nil, err
	}
	findings, err := collect(rows, scanValue[string])
	if err != nil {
		return nil, err
	}
	if findings[0] != "ok" {
		return []Fault{{"the database file is damaged: " + strings.ReplaceAll(strings.Join(findings, "; "), "\n", " "), d.restoreRemedy()}}, nil
	}
	return nil, nil
}

func (sqliteDialect) wipe(ctx context.Context, writer *sql.DB) error { return rewrite(ctx, writer) }

func (sqliteDialect) wipeAfterUpgrade(ctx context.Context, writer *sql.DB) error {
	return impatiently(ctx, writer, `PRAGMA busy_timeout = %d`, func(conn *sql.Conn) error { return rewrite(ctx, conn) })
}

// rewrite erases deleted rows from SQLite's files, where they linger in free space and in the
// write-ahead log. VACUUM copies the database to the log, so the log is emptied first, to check that
// it can be, and again afterwards, even if VACUUM filled the disk.
func rewrite(ctx context.Context, db session) error {
	if err := emptyLog(ctx, db); err != nil {
		return err
	}
	_, err := db.ExecContext(ctx, `VACUUM`)
	return cmp.Or(err, emptyLog(ctx, db))
}

func emptyLog(ctx context.Context, db session) error {
	var busy, pages, moved int
	if err := db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &pages, &moved); err != nil {
		return err
	}
	if busy != 0 {
		return errLongRead
	}
	return nil
}
