package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/seenit-kb/seenit/store/redact"
)

// abandonedAfter is how long a running import may go without saving progress before it is considered
// interrupted. It is measured on the database's clock, since replicas' clocks may differ.
const abandonedAfter = 90 * time.Second

// AddImport adds an import to the history and returns its id.
func (s *Store) AddImport(ctx context.Context, im *Import) (id int64, err error) {
	err = s.writeImport(ctx, im, func(tx *sql.Tx, status jsonColumn) error {
		return tx.QueryRowContext(ctx, `INSERT INTO imports (touched, status) VALUES (`+s.dialect.clock()+`, $1) RETURNING id`, status).Scan(&id)
	})
	return id, err
}

// SaveImport saves an import's progress or result.
func (s *Store) SaveImport(ctx context.Context, im *Import) error {
	return s.writeImport(ctx, im, func(tx *sql.Tx, status jsonColumn) error {
		_, err := tx.ExecContext(ctx, `UPDATE imports SET touched = `+s.dialect.clock()+`, status = $1 WHERE id = $2`, status, im.ID)
		return err
	})
}

func (s *Store) writeImport(ctx context.Context, im *Import, save func(tx *sql.Tx, status jsonColumn) error) error {
	var hidden *Import
	return s.writeRedacted(ctx, func(redactor *redact.Redactor) error {
		hidden = im.Clone()
		(&fieldRedactor{Redactor: redactor}).importStatus(hidden)
		return nil
	}, func(tx *sql.Tx) error { return save(tx, jsonColumn{hidden}) })
}

func (s *Store) selectImports() string {
	return `SELECT status, id, touched, ` + s.dialect.clock() + `, (SELECT count(*) FROM signatures WHERE import = imports.id) FROM imports `
}

// Import returns the import with an id, or an ErrNotFound.
func (s *Store) Import(ctx context.Context, id int64) (*Import, error) {
	return queryOne(ctx, s.reader, scanImport, fmt.Sprint("import ", id), s.selectImports()+`WHERE id = $1`, id)
}

// Imports returns the latest imports, newest first.
func (s *Store) Imports(ctx context.Context, limit int) ([]*Import, error) {
	return queryAll(ctx, s.reader, scanImport, s.selectImports()+`ORDER BY id DESC LIMIT $1`, limit)
}

func scanImport(rows *sql.Rows) (*Import, error) {
	var im Import
	var touched, now time.Time
	// The status comes first, since the id and the count replace those in it.
	if err := rows.Scan(jsonColumn{&im}, &im.ID, timeColumn{&touched}, timeColumn{&now}, &im.Signatures); err != nil {
		return nil, err
	}
	if im.State == Running && now.Sub(touched) > abandonedAfter {
		im.State, im.Finished = Interrupted, touched
	}
	return im.Clone(), nil
}
