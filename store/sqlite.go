package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // registers the driver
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
	prepared, err := tx.PrepareContext(ctx, statement)
	if err != nil {
		return err
	}
	defer prepared.Close()
	// Watching a context takes a goroutine for each row. When the write's context ends, the transaction does.
	unwatched := context.WithoutCancel(ctx)
	for _, args := range rows {
		if _, err := prepared.ExecContext(unwatched, args...); err != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	return nil
}

func (sqliteDialect) lookups(reader *sql.DB) querier {
	return &preparedQueries{pool: reader, statements: map[string]*sql.Stmt{}}
}

func (d sqliteDialect) lock(_ context.Context, job string, _ func(error)) (unlock func(), err error) {
	file := flock.New(filepath.Join(filepath.Dir(d.folder.Path()), job+".lock"))
	if locked, err := file.TryLock(); err != nil || !locked {
		return nil, WrapDiskFull(err)
	}
	return func() { _ = file.Close() }, nil // closing unlocks even if it fails
}

func (d sqliteDialect) checkStorage(ctx context.Context, reader *sql.DB) ([]Fault, error) {
	findings, err := queryAll(ctx, reader, oneColumn[string], fmt.Sprintf(`PRAGMA integrity_check(%d)`, maxFaults))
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
	return withShortLockTimeout(ctx, writer, `PRAGMA busy_timeout = %d`, func(conn *sql.Conn) error { return rewrite(ctx, conn) })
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

// Open opens the SQLite database in dir, creating both if need be, and upgrades it.
func Open(ctx context.Context, dir string, opts ...Option) (*Store, error) {
	o := applyOptions(opts)
	o.keyFolder = dir
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", WrapDiskFull(err))
	}
	path := filepath.Join(dir, databaseFile)
	// With synchronous(FULL) a commit is on the disk before it is acknowledged.
	writer, err := connect(path, "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)&_pragma=cache_size(-32000)")
	if err != nil {
		return nil, err
	}
	reader, err := connect(path, "_pragma=query_only(1)&_pragma=cache_size(-24000)")
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	reader.SetMaxIdleConns(4)

	folder, err := shareFolder(ctx, dir)
	s := newStore(sqliteDialect{folder}, writer, reader)
	if err == nil {
		err = s.start(ctx, o, func(ctx context.Context) (created bool, err error) {
			if err := refuseNewer(ctx, path); err != nil {
				return false, err
			}
			return sqliteSchema.apply(ctx, writer)
		})
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, WrapDiskFull(explain(err))), s.Close())
	}
	return s, nil
}

// Exists reports whether a folder has a database.
func Exists(dir string) bool { return exists(filepath.Join(dir, databaseFile)) }

// shareFolder waits for any restore to end, and keeps the next from starting until the lock is closed.
func shareFolder(ctx context.Context, dir string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, folderLock))
	_, err := lock.TryRLockContext(ctx, lockRetry)
	return lock, err
}

// claimFolder keeps everyone else from the database until the lock is closed, or fails if someone has it open.
func claimFolder(dir string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, folderLock))
	if locked, err := lock.TryLock(); err != nil {
		return nil, WrapDiskFull(err)
	} else if !locked {
		return nil, errors.New("a server or another seenit command is using the data folder: stop it first")
	}
	return lock, nil
}

// connect returns a pool, which touches the file only when it is first used.
func connect(path, options string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	file := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: fmt.Sprintf("_pragma=busy_timeout(%d)&%s", writeTimeout.Milliseconds(), options),
	}
	return sql.Open("sqlite", file.String())
}
