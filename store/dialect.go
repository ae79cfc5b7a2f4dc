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
	// lock takes a job's lock unless it is taken, and then returns a nil unlock. It calls lost if the lock slips away.
	lock(ctx context.Context, job string, lost func(error)) (unlock func(), err error)
	// clock is an expression for the Unix seconds by the database's own clock, which all who use it agree on.
	clock() string
	// checkStorage returns the faults of what lies beneath the rows.
	checkStorage(ctx context.Context, reader *sql.DB) ([]Fault, error)
	// restoreRemedy is the command that puts a backup in place.
	restoreRemedy() string
	// wipe drops from the database's files, as far as it can, what is in no row any more.
	wipe(ctx context.Context, writer *sql.DB) error
	// wipeAfterUpgrade is wipe for a start: it may hold others up, and does not wait long for them.
	wipeAfterUpgrade(ctx context.Context, writer *sql.DB) error
}

// session is a pool of one connection, or a connection.
type session interface {
	querier
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
	ExecContext(ctx context.Context, statement string, args ...any) (sql.Result, error)
}

var errLongRead = errors.New("a long read, such as an export or a backup, keeps old pages in the database's files: try again when it has ended")

// impatiently runs fn on a connection that soon gives up on a lock. setTimeout is the statement for that, with a %d for milliseconds.
func impatiently(ctx context.Context, writer *sql.DB, setTimeout string, fn func(*sql.Conn) error) error {
	const patience = 2 * time.Second
	conn, err := writer.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, fmt.Sprintf(setTimeout, patience.Milliseconds())); err != nil {
		return err
	}
	err = fn(conn)
	_, resetErr := conn.ExecContext(context.WithoutCancel(ctx), fmt.Sprintf(setTimeout, writePatience.Milliseconds()))
	return errors.Join(err, resetErr)
}
