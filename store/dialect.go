package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"time"
)

// dialect is all that the store does differently on SQLite and on PostgreSQL.
// Every other statement is written so that both take it.
type dialect interface {
	io.Closer
	// begin starts a transaction once no other writer, in any process, has one.
	// So it sees all that was written before, and changes commit in the order of their numbers.
	begin(ctx context.Context, writer *sql.DB) (*sql.Tx, error)
	// execEach runs a statement for each list of arguments, in their order.
	execEach(ctx context.Context, tx *sql.Tx, statement string, rows [][]any) error
	// lookups returns the quickest way to run the same short queries again and again.
	lookups(reader *sql.DB) querier
	// lock tries to take a job's lock, and returns a nil unlock if someone else has it. It calls
	// lost if the lock is lost later.
	lock(ctx context.Context, job string, lost func(error)) (unlock func(), err error)
	// clock returns an SQL expression for the database's time in Unix seconds, which is the same for every replica.
	clock() string
	// checkStorage returns the faults in the database's files.
	checkStorage(ctx context.Context, reader *sql.DB) ([]Fault, error)
	// restoreRemedy is the command that puts a backup in place.
	restoreRemedy() string
	// wipe erases deleted data from the database's files, as far as the database allows.
	wipe(ctx context.Context, writer *sql.DB) error
	// wipeAfterUpgrade is wipe at start-up: it may block other processes, and does not wait long for their locks.
	wipeAfterUpgrade(ctx context.Context, writer *sql.DB) error
}

// session is a pool of one connection, or a connection.
type session interface {
	querier
	ExecContext(ctx context.Context, statement string, args ...any) (sql.Result, error)
}

var errLongRead = errors.New("a long read, such as an export or a backup, keeps old pages in the database's files: try again when it has ended")

// withShortLockTimeout runs fn on a connection with a short lock timeout. setTimeout is the statement
// that sets it, with a %d for milliseconds.
func withShortLockTimeout(ctx context.Context, writer *sql.DB, setTimeout string, fn func(*sql.Conn) error) error {
	const timeout = 2 * time.Second
	conn, err := writer.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, fmt.Sprintf(setTimeout, timeout.Milliseconds())); err != nil {
		return err
	}
	err = fn(conn)
	_, resetErr := conn.ExecContext(context.WithoutCancel(ctx), fmt.Sprintf(setTimeout, writeTimeout.Milliseconds()))
	return errors.Join(err, resetErr)
}
