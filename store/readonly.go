package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

// ReadOnly is a data folder's database, as it is: it is neither migrated nor upgraded,
// and can be read from a disk that is full or read-only.
type ReadOnly struct {
	path   string
	db     *sql.DB
	folder *flock.Flock
	// outdated is set if Open would migrate the database or redact it again, and unwritable if its folder takes no new file.
	outdated, unwritable bool
}

// OpenReadOnly opens the SQLite database in dir, with what is only in its write-ahead log.
func OpenReadOnly(ctx context.Context, dir string) (*ReadOnly, error) {
	return openReadOnly(ctx, dir, isWritable(dir))
}

func openReadOnly(ctx context.Context, dir string, writable bool) (*ReadOnly, error) {
	r := &ReadOnly{path: filepath.Join(dir, databaseFile), unwritable: !writable}
	if _, err := os.Stat(r.path); err != nil {
		return nil, fmt.Errorf("there is no database to read: %w", err)
	}
	// Where the lock's file cannot be made, no restore can run either.
	r.folder, _ = shareFolder(ctx, dir)
	if err := r.open(ctx); err != nil {
		return nil, errors.Join(r.readError(err), r.Close())
	}
	return r, nil
}

// open connects through SQLite's -wal and -shm files, as usual. If the disk has no room for
// them, it locks other processes out and reads without them.
func (r *ReadOnly) open(ctx context.Context) error {
	if !r.unwritable || !r.claim(ctx) {
		if err := refuseNewer(ctx, r.path); err != nil {
			return err
		}
		return r.connect(ctx, "")
	}
	if log, err := os.Stat(r.path + "-wal"); err != nil || log.Size() == 0 {
		return r.connect(ctx, "&immutable=1")
	}
	// In exclusive mode SQLite indexes the log in memory, but a file that is open for reading cannot take that lock.
	noLocks := "unix-none"
	if runtime.GOOS == "windows" {
		noLocks = "win32-none"
	}
	return r.connect(ctx, "&vfs="+noLocks+"&_pragma=locking_mode(EXCLUSIVE)")
}

// claim reports whether no other process has the database open. If so, it holds the folder's lock where it can.
func (r *ReadOnly) claim(ctx context.Context) bool {
	_ = r.folder.Close() // closing unlocks even if it fails
	alone, err := r.folder.TryLock()
	if err != nil { // with no lock file, the -shm file shows whether the database is open
		return !exists(r.path + "-shm")
	}
	if !alone {
		_, _ = r.folder.TryRLockContext(ctx, lockRetry) // it was shared a moment ago
	}
	return alone
}

func (r *ReadOnly) connect(ctx context.Context, options string) (err error) {
	r.db, err = connect(r.path, "mode=ro&_pragma=temp_store(MEMORY)"+options)
	if err != nil {
		return err
	}
	version, err := schemaVersion(ctx, r.db)
	if err != nil {
		return err
	}
	latest, err := sqliteSchema.latest()
	if err != nil || version != latest {
		r.outdated = true
		return errors.Join(err, sqliteSchema.checkVersion(version))
	}
	return r.db.QueryRowContext(ctx, `SELECT rules <> $1 FROM redaction`, rulesVersion).Scan(&r.outdated)
}

// Upgradable reports whether Open would upgrade the database, and its folder is writable.
func (r *ReadOnly) Upgradable() bool { return r.outdated && !r.unwritable }

// readError labels an error as one of reading the database, as opposed to writing the copy.
func (r *ReadOnly) readError(err error) error { return fmt.Errorf("read %s: %w", r.path, explain(err)) }

// Close closes the database.
func (r *ReadOnly) Close() (err error) {
	if r.db != nil {
		err = r.db.Close()
	}
	return errors.Join(err, r.folder.Close())
}

// Reports is like Store.Reports. If the database is outdated, it redacts each report with the current rules.
func (r *ReadOnly) Reports(ctx context.Context) iter.Seq2[*Report, error] {
	s := &Store{reader: r.db, lookups: r.db}
	return func(yield func(*Report, error) bool) {
		redactor, err := s.Redactor(ctx)
		if err != nil {
			yield(nil, r.readError(err))
			return
		}
		h := &fieldRedactor{Redactor: redactor}
		for report, err := range s.Reports(ctx) {
			if err != nil {
				err = r.readError(err)
			} else if r.outdated {
				h.report(report)
				each(&report.History, h.edit)
			}
			if !yield(report, err) {
				return
			}
		}
	}
}
