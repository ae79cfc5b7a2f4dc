package store

import (
	"cmp"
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

	"github.com/seenit-kb/seenit/store/lists"
)

// errEnough ends eachRow early, without an error.
var errEnough = errors.New("enough rows")

// eachRow runs a query. For each row of its result, it scans the columns into the same variables and calls visit.
func eachRow(ctx context.Context, db querier, into []any, visit func() error, query string, args ...any) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for err == nil && rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return cmp.Or(errors.Unwrap(err), err) // without the column's number, since users see that a report is damaged
		}
		err = visit()
	}
	if errors.Is(err, errEnough) {
		return nil
	}
	return cmp.Or(err, rows.Err())
}

// queryAll returns a T for each row of a query's result. columns says where in a T each column goes. The list is never nil.
func queryAll[T any](ctx context.Context, db querier, columns func(*T) []any, query string, args ...any) ([]T, error) {
	var row, blank T
	all := []T{}
	err := eachRow(ctx, db, columns(&row), func() error {
		all, row = append(all, row), blank
		return nil
	}, query, args...)
	return all, err
}

// queryPointers is queryAll for a list of pointers.
func queryPointers[T any](ctx context.Context, db querier, columns func(*T) []any, query string, args ...any) ([]*T, error) {
	all, err := queryAll(ctx, db, columns, query, args...)
	pointers := make([]*T, len(all))
	for i := range all {
		pointers[i] = &all[i]
	}
	return pointers, err
}

// queryMap is queryAll for rows whose first column is a key.
func queryMap[K comparable, T any](ctx context.Context, db querier, columns func(*T) []any, query string, args ...any) (map[K]T, error) {
	var key K
	var row T
	all := map[K]T{}
	return all, eachRow(ctx, db, append([]any{&key}, columns(&row)...), func() error {
		all[key] = row
		return nil
	}, query, args...)
}

// queryOne returns the first row of a query's result, or an ErrNotFound that says what is missing.
func queryOne[T any](ctx context.Context, db querier, columns func(*T) []any, what, query string, args ...any) (*T, error) {
	var row T
	if err := db.QueryRowContext(ctx, query, args...).Scan(columns(&row)...); err != nil {
		return nil, notFound(err, what)
	}
	return &row, nil
}

// queryValue returns the result of a query for one value.
func queryValue[T any](ctx context.Context, db querier, query string, args ...any) (value T, err error) {
	err = db.QueryRowContext(ctx, query, args...).Scan(&value)
	return value, err
}

// oneColumn and oneJSON are for rows of a single column.
func oneColumn[T any](value *T) []any { return []any{value} }
func oneJSON[T any](value *T) []any   { return []any{jsonColumn{value}} }

// notFound turns the error for a missing row into an ErrNotFound that names it.
func notFound(err error, what string) error {
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("%s was %w", what, ErrNotFound)
	}
	return err
}

// numList writes the right side of an IN. No report has the number 0, which keeps it from being empty.
func numList(nums []Num) string {
	return "(0" + strings.Join(lists.Map(nums, func(num Num) string { return "," + strconv.FormatInt(int64(num), 10) }), "") + ")"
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
func arguments(texts []string) []any { return lists.Map(texts, func(text string) any { return text }) }

// pointersTo returns the places into which to scan a column for each of some values.
func pointersTo[T any](values []T) (into []any) {
	for i := range values {
		into = append(into, &values[i])
	}
	return into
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

// scanner scans a column of type S by calling a function.
type scanner[S any] func(S) error

// Scan implements sql.Scanner.
func (take scanner[S]) Scan(column any) error {
	var value sql.Null[S]
	if err := value.Scan(column); err != nil {
		return err
	}
	return take(value.V)
}

// converted scans a column into a variable of another type.
func converted[S, T any](into *T, convert func(S) T) scanner[S] {
	return func(value S) error {
		*into = convert(value)
		return nil
	}
}

// timeColumn scans a column of Unix seconds, in which 0 is the zero time.
func timeColumn(into *time.Time) sql.Scanner { return converted(into, fromUnixSeconds) }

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
	return strings.Join(lists.Map(names, func(name string) string { return pgx.Identifier{name}.Sanitize() }), ", ")
}
