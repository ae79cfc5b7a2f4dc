package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// queryAll runs a query and scans every row of its result. Unless it fails, the list is never nil.
func queryAll[T any](ctx context.Context, db querier, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		one, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

// queryOne runs a query and returns its first row, or an ErrNotFound that says what is missing.
func queryOne[T any](ctx context.Context, db querier, scan func(*sql.Rows) (*T, error), what, query string, args ...any) (*T, error) {
	all, err := queryAll(ctx, db, scan, query, args...)
	if err == nil && len(all) == 0 {
		err = notFound(sql.ErrNoRows, what)
	}
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// execAll runs statements in order, each with the same arguments.
func execAll(ctx context.Context, tx *sql.Tx, statements []string, args ...any) error {
	for _, statement := range statements {
		if _, err := tx.ExecContext(ctx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}

// scanValue scans a row of one column.
func scanValue[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// notFound turns the error for a missing row into an ErrNotFound that names it.
func notFound(err error, what string) error {
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("%s was %w", what, ErrNotFound)
	}
	return err
}

func affected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// numList writes the right side of an IN. No report has the number 0, which keeps it from being empty.
func numList(nums []Num) string {
	var b strings.Builder
	b.WriteString("(0")
	for _, num := range nums {
		b.WriteString("," + strconv.FormatInt(int64(num), 10))
	}
	return b.String() + ")"
}

// parameters returns a list of count placeholders, such as ($1,$2).
func parameters(count int) string {
	list := make([]string, count)
	for i := range list {
		list[i] = "$" + strconv.Itoa(i+1)
	}
	return "(" + strings.Join(list, ",") + ")"
}

// jsonColumn scans a column of JSON into a value.
type jsonColumn[T any] struct{ into *T }

// Scan implements sql.Scanner.
func (c jsonColumn[T]) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), c.into)
}

// unixSeconds converts a time for a column. The zero time becomes 0.
func unixSeconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}

func fromUnixSeconds(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}

func now() int64 { return time.Now().Unix() }

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// quoted returns a list of table or column names, quoted for both databases.
func quoted(names ...string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = pgx.Identifier{name}.Sanitize()
	}
	return strings.Join(list, ", ")
}

// updateWithJSON runs a statement with a value's JSON as $1 and a row's key as $2.
func updateWithJSON[V, K any](ctx context.Context, tx *sql.Tx, statement string, value V, key K) error {
	content, err := json.Marshal(value)
	if err == nil {
		_, err = tx.ExecContext(ctx, statement, string(content), key)
	}
	return err
}
