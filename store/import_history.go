package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"github.com/seenit-kb/seenit/store/redact"
)

// abandonedAfter is how long a running import may go without saving progress before it is considered
// interrupted. It is measured on the database's clock, since replicas' clocks may differ.
const abandonedAfter = 90 * time.Second

// AddImport adds an import to the history and returns its id.
func (s *Store) AddImport(ctx context.Context, im *Import) (id int64, err error) {
	err = s.writeImport(ctx, im, func(tx *sql.Tx, status string) error {
		return tx.QueryRowContext(ctx, `INSERT INTO imports (touched, status) VALUES (`+s.dialect.clock()+`, $1) RETURNING id`, status).Scan(&id)
	})
	return id, err
}

// SaveImport saves an import's progress or result.
func (s *Store) SaveImport(ctx context.Context, im *Import) error {
	return s.writeImport(ctx, im, func(tx *sql.Tx, status string) error {
		_, err := tx.ExecContext(ctx, `UPDATE imports SET touched = `+s.dialect.clock()+`, status = $1 WHERE id = $2`, status, im.ID)
		return err
	})
}

func (s *Store) writeImport(ctx context.Context, im *Import, save func(tx *sql.Tx, status string) error) error {
	var status []byte
	return s.writeRedacted(ctx, func(redactor *redact.Redactor) (err error) {
		hidden := im.Clone()
		(&fieldRedactor{Redactor: redactor}).importStatus(hidden)
		status, err = json.Marshal(hidden)
		return err
	}, func(tx *sql.Tx) error { return save(tx, string(status)) })
}

func (s *Store) selectImports() string {
	return `SELECT id, touched, ` + s.dialect.clock() + `, status, (SELECT count(*) FROM signatures WHERE import = imports.id) FROM imports `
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
	var (
		im               Import
		id, touched, now int64
		status           []byte
		signatures       int
	)
	if err := rows.Scan(&id, &touched, &now, &status, &signatures); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(status, &im); err != nil {
		return nil, err
	}
	im.ID, im.Signatures = id, signatures
	if last := fromUnixSeconds(touched); im.State == Running && fromUnixSeconds(now).Sub(last) > abandonedAfter {
		im.State, im.Finished = Interrupted, last
	}
	return im.Clone(), nil
}
