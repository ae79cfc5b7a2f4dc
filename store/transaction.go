package store

import (
	"context"
	"database/sql"
)

// writeTx is a write's transaction. The first statement that fails rolls it back, and is the write's
// error whatever follows from that, so a series of statements needs no check between them.
type writeTx struct {
	*sql.Tx
	dialect dialect
	err     error
}

// run calls fn, and commits unless that or a statement failed.
func (tx *writeTx) run(fn func(*writeTx) error) error {
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	tx.check(fn(tx))
	if tx.err != nil {
		return tx.err
	}
	return tx.Commit()
}

// check fails the write if err is set.
func (tx *writeTx) check(err error) {
	if err != nil && tx.err == nil {
		tx.err = err
		_ = tx.Rollback() // the failure may have ended it already
	}
}

// exec runs a statement, and returns how many rows it changed.
func (tx *writeTx) exec(ctx context.Context, statement string, args ...any) (changed int64) {
	result, err := tx.ExecContext(ctx, statement, args...)
	if err == nil {
		changed, err = result.RowsAffected()
	}
	tx.check(err)
	return changed
}

// execEach runs a statement for each list of arguments, in their order.
func (tx *writeTx) execEach(ctx context.Context, statement string, rows [][]any) {
	if len(rows) > 0 {
		tx.check(tx.dialect.execEach(ctx, tx.Tx, statement, rows))
	}
}

// selectAll is queryAll within a write, which fails if the query does.
func selectAll[T any](ctx context.Context, tx *writeTx, columns func(*T) []any, query string, args ...any) []T {
	all, err := queryAll(ctx, tx, columns, query, args...)
	tx.check(err)
	return all
}
