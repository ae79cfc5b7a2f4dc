package store

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrFull means that a write found no room, and changed nothing.
var ErrFull = errors.New("the disk is full")

var errBusy = fmt.Errorf("%w with another long write, so nothing was changed: try again", ErrBusy)

// WrapDiskFull wraps an operating system's out-of-space error in ErrFull, and returns any other error
// unchanged. It compares messages, since some libraries keep only the text of a cause.
func WrapDiskFull(err error) error {
	if err == nil || errors.Is(err, ErrFull) {
		return err
	}
	causes := []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG}
	if runtime.GOOS == "windows" {
		const handleDiskFull, diskFull = 39, 112
		causes = append(causes, handleDiskFull, diskFull)
	}
	if slices.ContainsFunc(causes, func(cause syscall.Errno) bool { return strings.Contains(err.Error(), cause.Error()) }) {
		return full(err)
	}
	return err
}

func full(err error) error { return fmt.Errorf("%w: make room and try again (%w)", ErrFull, err) }

// sqliteCode returns the primary and the extended result code of an error, or zeros.
func sqliteCode(err error) (primary, extended int) {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff, failure.Code()
	}
	return 0, 0
}

// The codes of PostgreSQL's errors that are told apart.
const (
	postgresLockTimeout    = "55P03"
	postgresDiskFull       = "53100"
	postgresDataCorrupted  = "XX001"
	postgresIndexCorrupted = "XX002"
)

func postgresCode(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}

func isDamage(err error) bool {
	if code := postgresCode(err); code != "" {
		return code == postgresDataCorrupted || code == postgresIndexCorrupted
	}
	primary, _ := sqliteCode(err)
	return primary == sqlite3.SQLITE_CORRUPT || primary == sqlite3.SQLITE_NOTADB
}

// isWritable reports whether a folder has room for a file the size of SQLite's new -wal and
// -shm files. It removes its probe.
func isWritable(dir string) bool {
	file, err := os.CreateTemp(dir, ".probe-*")
	if err != nil {
		return false
	}
	defer os.Remove(file.Name())
	_, err = file.Write(make([]byte, 64<<10))
	return errors.Join(err, file.Close()) == nil
}

// isReadFailure reports whether SQLite failed on what it read, and not on what it wrote.
func isReadFailure(err error) bool {
	_, extended := sqliteCode(err)
	return isDamage(err) || slices.Contains([]int{sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_IOERR_SHORT_READ, sqlite3.SQLITE_IOERR_CORRUPTFS}, extended)
}

// explain adds advice to a database error that is caused by its disk or its lock. An error is explained only once.
func explain(err error) error {
	_, done := errors.AsType[explained](err)
	if explanation := explanationOf(err); explanation != nil && !done {
		return explained{explanation}
	}
	return err
}

type explained struct{ error }

func (e explained) Unwrap() error { return e.error }

func explanationOf(err error) error {
	switch primary, extended := sqliteCode(err); {
	case postgresCode(err) == postgresDiskFull, primary == sqlite3.SQLITE_FULL, extended == sqlite3.SQLITE_IOERR_SHMSIZE:
		return full(err)
	case primary == sqlite3.SQLITE_BUSY, postgresCode(err) == postgresLockTimeout:
		return errBusy
	case primary == sqlite3.SQLITE_READONLY, primary == sqlite3.SQLITE_CANTOPEN:
		return fmt.Errorf("the folder is read-only, or this user lacks the rights to it or its files (%w)", err)
	case extended == sqlite3.SQLITE_IOERR_WRITE: // SQLite does not say which
		return fmt.Errorf("the disk refused a write: it is failing, or a quota or a limit on file size is reached (%w)", err)
	case primary != 0 && isDamage(err):
		return fmt.Errorf("the database is damaged: put a backup in its place with 'seenit restore --force FILE' (%w)", err)
	}
	return nil
}
