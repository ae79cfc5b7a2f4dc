// Package store is Seenit's source of truth: the reports and their histories, in SQL. It removes
// secrets on every write, and numbers every change so that the index can follow.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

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
	// writeTimeout is how long a write waits for this process's other writes, and then again for other processes'.
	writeTimeout = time.Minute
)

// Store is the database: SQLite in a data folder, or PostgreSQL. Several processes may have it open.
type Store struct {
	dialect dialect
	// There is one writer at a time, so writes queue for a single connection that
	// takes the lock up front, while reads use a pool.
	writer, reader *sql.DB
	// lookups is the reader for the queries that each paste makes. Each has a fixed text, and reads few rows.
	lookups querier
	// turn is held by the write that has the writer.
	turn *semaphore.Weighted
	// key seals the sources' secrets. Only PostgreSQL may have none.
	key *sealingKey
	// hashing limits concurrent password hashes, to bound their memory.
	hashing  *semaphore.Weighted
	compiled atomic.Pointer[compiledPatterns]
	counted  atomic.Pointer[countedTrackers]
	// useFailedAt is when recording a token's use last failed, in Unix seconds.
	useFailedAt atomic.Int64
}

func newStore(d dialect, writer, reader *sql.DB) *Store {
	writer.SetMaxOpenConns(1)
	return &Store{
		dialect: d, writer: writer, reader: reader, lookups: d.lookups(reader),
		turn: semaphore.NewWeighted(1), hashing: semaphore.NewWeighted(2),
	}
}

// Close closes the database.
func (s *Store) Close() error {
	return errors.Join(s.reader.Close(), s.writer.Close(), s.dialect.Close())
}

// Ping returns an error unless the database answers a read. It does not wait for writers.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.LatestChange(ctx)
	return explain(err)
}

// exec runs one statement as write would, and returns how many rows it changed.
func (s *Store) exec(ctx context.Context, statement string, args ...any) (changed int64, err error) {
	err = s.write(ctx, func(tx *writeTx) error {
		changed = tx.exec(ctx, statement, args...)
		return nil
	})
	return changed, err
}

// execExisting is exec for a statement that must change a row. If it changes none, the error is an ErrNotFound that says what is missing.
func (s *Store) execExisting(ctx context.Context, what, statement string, args ...any) error {
	changed, err := s.exec(ctx, statement, args...)
	if err == nil && changed == 0 {
		err = sql.ErrNoRows
	}
	return notFound(err, what)
}

// write runs fn in a transaction, which it commits if fn succeeds.
func (s *Store) write(ctx context.Context, fn func(*writeTx) error) error {
	waiting, stop := context.WithTimeout(ctx, writeTimeout)
	defer stop()
	if s.turn.Acquire(waiting, 1) != nil {
		return cmp.Or(ctx.Err(), errBusy)
	}
	defer s.turn.Release(1)
	tx, err := s.dialect.begin(ctx, s.writer)
	if err != nil {
		return explain(err)
	}
	return explain((&writeTx{Tx: tx, dialect: s.dialect}).run(fn))
}

// An Option configures how a database is opened.
type Option func(*options)

type options struct {
	secretKey string
	keyFolder string
	log       *slog.Logger
	dropIndex func() error
}

func applyOptions(list []Option) options {
	o := options{log: slog.New(slog.DiscardHandler), dropIndex: func() error { return nil }}
	for _, set := range list {
		set(&o)
	}
	return o
}

// WithSecretKey gives the key that seals the sources' secrets, in place of the KeyFile. An empty one is none.
func WithSecretKey(key string) Option { return func(o *options) { o.secretKey = key } }

// WithKeyFolder names the data folder whose KeyFile still seals a PostgreSQL database's secrets after Move.
func WithKeyFolder(dir string) Option { return func(o *options) { o.keyFolder = dir } }

// WithLog sets the logger for upgrades.
func WithLog(log *slog.Logger) Option { return func(o *options) { o.log = log } }

// WithIndexRemover sets the function that removes the index's files after an upgrade has redacted the reports again.
func WithIndexRemover(remove func() error) Option { return func(o *options) { o.dropIndex = remove } }
