package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// collect scans every row of a query's result. The list is never nil.
func collect[T any](rows *sql.Rows, scan func(*sql.Rows) (T, error)) ([]T, error) {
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

// one scans the only row of a query's result, or returns an ErrNotFound that names what is missing.
func one[T any](rows *sql.Rows, scan func(*sql.Rows) (*T, error), what string) (*T, error) {
	all, err := collect(rows, scan)
	if err == nil && len(all) == 0 {
		err = notFound(sql.ErrNoRows, what)
	}
	if err != nil {
		return nil, err
	}
	return all[0], nil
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
