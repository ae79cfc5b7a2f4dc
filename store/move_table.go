package store

import (
	"context"
	"database/sql"
)

// table describes a SQLite table for Move.
type table struct {
	name    string
	columns []column
	rows    int
	// lastNumber is the highest that AUTOINCREMENT gave out, even if that row is gone.
	lastNumber int64
}

type column struct{ name, kind string }

// sqliteTables returns the store's tables, with those that refer to another last.
func sqliteTables(ctx context.Context, tx *sql.Tx) ([]table, error) {
	tables, err := queryAll(ctx, tx, func(t *table) []any { return []any{&t.name, &t.lastNumber} }, `
		SELECT t.name, coalesce((SELECT seq FROM sqlite_sequence s WHERE s.name = t.name), 0) FROM sqlite_schema t
		WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' AND t.name <> 'goose_db_version'
		ORDER BY EXISTS (SELECT 1 FROM pragma_foreign_key_list(t.name)), t.rowid`)
	for i := 0; i < len(tables) && err == nil; i++ {
		err = tables[i].describe(ctx, tx)
	}
	return tables, err
}

func (t *table) describe(ctx context.Context, tx *sql.Tx) (err error) {
	if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM `+quoted(t.name)).Scan(&t.rows); err != nil {
		return err
	}
	t.columns, err = queryAll(ctx, tx, func(c *column) []any { return []any{&c.name, &c.kind} }, `SELECT name, type FROM pragma_table_info($1)`, t.name)
	return err
}

// convert gives a row's values the types that its columns declare, and returns the length of its texts and blobs.
func (t *table) convert(values []any) (length int) {
	for i := range values {
		switch value := values[i].(type) {
		case int64:
			if t.columns[i].kind == "BOOLEAN" {
				values[i] = value != 0
			}
		case string:
			length += len(value)
		case []byte:
			length += len(value)
			if value == nil { // an empty blob, which would pass for NULL
				values[i] = []byte{}
			}
		}
	}
	return length
}
