package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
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

// eachRow runs a query. For each row of its result, it scans the columns into the same variables and calls visit.
func eachRow(ctx context.Context, db querier, into []any, visit func() error, query string, args ...any) error {
	_, err := queryAll(ctx, db, func(rows *sql.Rows) (none struct{}, err error) {
		if err := rows.Scan(into...); err != nil {
			return none, err
		}
		return none, visit()
	}, query, args...)
	return err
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

// arguments returns texts as the arguments of a statement.
func arguments(texts []string) (args []any) {
	for _, text := range texts {
		args = append(args, text)
	}
	return args
}

// jsonColumn is a column of JSON. It passes a value to a statement, or scans into what a pointer refers to.
type jsonColumn struct{ value any }

// Scan implements sql.Scanner.
func (c jsonColumn) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), c.value)
}

// Value implements driver.Valuer.
func (c jsonColumn) Value() (driver.Value, error) {
	text, err := json.Marshal(c.value)
	return string(text), err
}

// timeColumn scans a column of Unix seconds, in which 0 is the zero time.
type timeColumn struct{ into *time.Time }

// Scan implements sql.Scanner.
func (c timeColumn) Scan(column any) error {
	var seconds sql.NullInt64
	err := seconds.Scan(column)
	*c.into = fromUnixSeconds(seconds.Int64)
	return err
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
