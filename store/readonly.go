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
	// outdated is set if Open would migrate it or redact it again, and stuck if its disk would not let it.
	outdated, stuck bool
}

// OpenReadOnly opens the SQLite database in dir, with what is only in its write-ahead log.
func OpenReadOnly(ctx context.Context, dir string) (*ReadOnly, error) {
	return openReadOnly(ctx, dir, isWritable(dir))
}

func openReadOnly(ctx context.Context, dir string, writable bool) (*ReadOnly, error) {
	r := &ReadOnly{path: filepath.Join(dir, databaseFile), stuck: !writable}
	if _, err := os.Stat(r.path); err != nil {
		return nil, fmt.Errorf("there is no database to read: %w", err)
	}
	// Where the lock's file cannot be made, no restore can run either.
	r.folder, _ = shareFolder(ctx, dir)
	if err := r.open(ctx); err != nil {
		return nil, errors.Join(r.blame(err), r.Close())
	}
	return r, nil
}

// open reads as SQLite ordinarily does, through side files that readers share with writers.
// Where there is no room for those, it keeps all others out and does without.
func (r *ReadOnly) open(ctx context.Context) error {
	if !r.stuck || !r.claim(ctx) {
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

// claim reports whether nobody else has the database open, and then keeps it so if it can.
func (r *ReadOnly) claim(ctx context.Context) bool {
	_ = r.folder.Close() // closing lets go even if it fails
	alone, err := r.folder.TryLock()
	if err != nil { // whoever has it open has this file
		return !exists(r.path + "-shm")
	}
	if !alone {
		_, _ = r.folder.TryRLockContext(ctx, lockRetry) // it was shared a moment ago
	}
	return alone
}

func (r *ReadOnly) connect(ctx context.Context, options string) (err error) {
	if r.db, err = connect(r.path, "mode=ro&_pragma=temp_store(MEMORY)"+options); err != nil {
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

// Upgradable reports whether Open has an upgrade to do, on a disk that is not known to refuse it.
func (r *ReadOnly) Upgradable() bool { return r.outdated && !r.stuck }

// blame says that an error is the database's, and not that of where its rows were going.
func (r *ReadOnly) blame(err error) error { return fmt.Errorf("read %s: %w", r.path, explain(err)) }

// Close closes the database.
func (r *ReadOnly) Close() (err error) {
	if r.db != nil {
		err = r.db.Close()
	}
	return errors.Join(err, r.folder.Close())
}

// Reports is the Store's. Those of an outdated database are redacted by today's rules on their way out.
func (r *ReadOnly) Reports(ctx context.Context) iter.Seq2[*Report, error] {
	s := &Store{reader: r.db}
	return func(yield func(*Report, error) bool) {
		redactor, err := s.Redactor(ctx)
		if err == nil {
			h := &hider{Redactor: redactor}
			err = s.eachReport(ctx, func(report *Report) bool {
				if r.outdated {
					h.report(report)
					for i := range report.History {
						h.edit(&report.History[i])
					}
				}
				return yield(report, nil)
			})
		}
		if err != nil {
			yield(nil, r.blame(err))
		}
	}
}
