package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/seenit-kb/seenit/store/lists"
)

// Move copies all that the data folder dir holds to the empty PostgreSQL database at a
// URL, or on any failure nothing, and returns the rows of each table, which it has counted
// in both. Nothing may have the folder open. Its files stay as they are. If a secret
// key is given, the sources' secrets arrive sealed under that and not under the folder's.
func Move(ctx context.Context, dir, url string, opts ...Option) (counts []Tally, err error) {
	if !Exists(dir) {
		return nil, fmt.Errorf("there is no knowledge base in %s", dir)
	}
	lock, err := claimFolder(dir)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	path := filepath.Join(dir, databaseFile)
	source, err := inspect(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	snapshot, err := source.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, explain(err))
	}
	defer func() { _ = snapshot.Rollback() }() // it has only read
	if err := checkMovable(ctx, source); err != nil {
		return nil, fmt.Errorf("%s: %w", path, explain(err))
	}
	tables, err := sqliteTables(ctx, snapshot)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, explain(err))
	}

	target, err := OpenPostgres(ctx, url, WithSecretKey(applyOptions(opts).secretKey))
	if err != nil {
		return nil, err
	}
	defer target.Close()
	folderKey, err := findKey("", dir)
	if err != nil {
		return nil, err
	}
	err = target.write(ctx, func(tx *writeTx) error {
		err := mover{snapshot, tx}.move(ctx, tables)
		if err == nil && target.key != nil {
			reseal(ctx, tx, folderKey, target.key)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return lists.Map(tables, func(t table) Tally { return Tally{Name: t.name, Count: t.rows} }), nil
}

// checkMovable refuses any schema but today's, since migrating would change the files.
func checkMovable(ctx context.Context, db *sql.DB) error {
	version, err := schemaVersion(ctx, db)
	if err != nil {
		return err
	}
	known, err := sqliteSchema.latest()
	if err == nil && version < known {
		return errors.New("it is from an older release: run 'seenit check' on it first, without --database, to bring it up to date")
	}
	return errors.Join(err, sqliteSchema.checkVersion(version))
}

// mover copies tables between two transactions.
type mover struct {
	from *sql.Tx
	to   *writeTx
}

func (m mover) move(ctx context.Context, tables []table) error {
	// The migrations insert one row into each of these tables.
	seeded := []string{"changes", "indexing", "redaction"}
	for _, t := range tables {
		var used bool
		if err := m.to.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM `+quoted(t.name)+`)`).Scan(&used); err != nil {
			return err
		}
		if used && !slices.Contains(seeded, t.name) {
			return fmt.Errorf("%w: the PostgreSQL database is not empty, since it has %s; move to a new one before any server starts on it", ErrConflict, t.name)
		}
	}
	m.to.exec(ctx, `TRUNCATE `+quoted(seeded...))
	for _, t := range tables {
		m.to.check(m.copyRows(ctx, t))
		m.to.check(m.finish(ctx, t))
		if m.to.err != nil {
			m.to.err = fmt.Errorf("move %s: %w", t.name, m.to.err)
			return m.to.err
		}
	}
	m.to.exec(ctx, `UPDATE indexing SET latest = '', earlier = '', outgoing = '', derived = 0, installation = ''`)
	return nil
}

func (m mover) copyRows(ctx context.Context, t table) error {
	const maxRows, maxBytes = 1000, 8 << 20
	columns := quoted(lists.Map(t.columns, func(c column) string { return c.name })...)
	insert := `INSERT INTO ` + quoted(t.name) + ` (` + columns + `) VALUES ` + parameters(len(t.columns))
	row, size := make([]any, len(t.columns)), 0
	var batch [][]any
	err := eachRow(ctx, m.from, pointersTo(row), func() error {
		size += t.convert(row)
		batch = append(batch, slices.Clone(row))
		if len(batch) == maxRows || size >= maxBytes {
			m.to.execEach(ctx, insert, batch)
			batch, size = nil, 0
		}
		return m.to.err
	}, `SELECT `+columns+` FROM `+quoted(t.name))
	m.to.execEach(ctx, insert, batch)
	return err
}

// finish verifies a copied table's row count, analyses it for the planner, and continues its sequence from SQLite's.
func (m mover) finish(ctx context.Context, t table) error {
	var arrived int
	if err := m.to.QueryRowContext(ctx, `SELECT count(*) FROM `+quoted(t.name)).Scan(&arrived); err != nil {
		return err
	}
	if arrived != t.rows {
		return fmt.Errorf("%d of its %d rows arrived", arrived, t.rows)
	}
	m.to.exec(ctx, `ANALYZE `+quoted(t.name))
	m.to.exec(ctx, `
		SELECT setval(pg_get_serial_sequence($1, attname), $2, FALSE) FROM pg_attribute
		WHERE attrelid = to_regclass($1) AND attidentity <> ''`, quoted(t.name), t.lastNumber+1)
	return nil
}
