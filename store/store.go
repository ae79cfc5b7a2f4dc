// Package store is Seenit's source of truth: the reports and their histories, in SQL. It removes
// secrets on every write, and numbers every change so that the index can follow.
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
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/semaphore"
	_ "modernc.org/sqlite" // registers the driver
)

// The kinds of error that callers tell apart.
var (
	ErrNotFound = errors.New("not found")
	ErrInvalid  = errors.New("invalid")
	ErrConflict = errors.New("conflict")
	// ErrBusy means that a write waited too long for other writers, and changed nothing.
	ErrBusy = errors.New("the database is busy")
)

const (
	databaseFile = "seenit.db"
	// folderLock is the file on which every process with the database open holds a shared lock.
	// Restore and Move lock it exclusively.
	folderLock = "seenit.lock"
	lockRetry  = 20 * time.Millisecond
	// writePatience is how long a write waits for this process's other writes, and then again for other processes'.
	writePatience = time.Minute
)

// Store is the database: SQLite in a data folder, or PostgreSQL. Several processes may have it open.
type Store struct {
	dialect dialect
	// There is one writer at a time, so writes queue for a single connection that
	// takes the lock up front, while reads use a pool.
	writer, reader *sql.DB
	// turn is held by the write that has the writer.
	turn *semaphore.Weighted
	// key seals the sources' secrets. Only PostgreSQL may have none.
	key *sealingKey
	// hashing limits concurrent password hashes, to bound their memory.
	hashing  *semaphore.Weighted
	compiled atomic.Pointer[compiledPatterns]
	counted  atomic.Pointer[countedTrackers]
	// useRefused is when recording a token's use last failed, in Unix seconds.
	useRefused atomic.Int64
}

func newStore(d dialect, writer, reader *sql.DB) *Store {
	writer.SetMaxOpenConns(1)
	return &Store{dialect: d, writer: writer, reader: reader, turn: semaphore.NewWeighted(1), hashing: semaphore.NewWeighted(2)}
}

// Open opens the SQLite database in dir, creating both if need be, and upgrades it.
func Open(ctx context.Context, dir string, opts ...Option) (*Store, error) {
	o := gather(opts)
	o.keyFolder = dir
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", NameFull(err))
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
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, NameFull(explain(err))), s.Close())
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
		return nil, NameFull(err)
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
		RawQuery: fmt.Sprintf("_pragma=busy_timeout(%d)&%s", writePatience.Milliseconds(), options),
	}
	return sql.Open("sqlite", file.String())
}

// Close closes the database.
func (s *Store) Close() error {
	return errors.Join(s.reader.Close(), s.writer.Close(), s.dialect.Close())
}

// Ping returns an error unless the database answers a read. It does not wait for writers.
func (s *Store) Ping(ctx context.Context) error {
	var latest int64
	return explain(s.reader.QueryRowContext(ctx, `SELECT latest FROM changes`).Scan(&latest))
}

// exec runs one statement as write would, and returns how many rows it changed.
func (s *Store) exec(ctx context.Context, statement string, args ...any) (changed int64, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		changed, err = affected(tx.ExecContext(ctx, statement, args...))
		return err
	})
	return changed, err
}

// write runs fn in a transaction, which it commits if fn succeeds.
func (s *Store) write(ctx context.Context, fn func(*sql.Tx) error) error {
	waiting, stop := context.WithTimeout(ctx, writePatience)
	defer stop()
	if s.turn.Acquire(waiting, 1) != nil {
		return cmp.Or(ctx.Err(), errBusy)
	}
	defer s.turn.Release(1)
	tx, err := s.dialect.begin(ctx, s.writer)
	if err != nil {
		return explain(err)
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if err := fn(tx); err != nil {
		return explain(err)
	}
	return explain(tx.Commit())
}
