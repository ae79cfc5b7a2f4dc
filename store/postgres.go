package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// maxReaders bounds the connections that one process reads through.
const maxReaders = 10

// The settings of a session, by what it is for.
const (
	// The statements are written for nested loops over indexes, as SQLite runs them. These settings force such plans,
	// since statistics lag behind a first import. The keepalives end a dead machine's session after 25 seconds.
	everySession = `
		SET jit = off; SET enable_hashjoin = off; SET enable_mergejoin = off; SET enable_seqscan = off;
		SET max_parallel_workers_per_gather = 0; SET random_page_cost = 1.1; SET client_encoding = 'UTF8';
		SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;` + stopWithClient
	// stopWithClient cancels a statement, and frees its locks, once its client is gone. Not every system supports it.
	stopWithClient = `DO $$ BEGIN SET client_connection_check_interval = '2s'; EXCEPTION WHEN invalid_parameter_value THEN NULL; END $$;`
	readerSession  = everySession + `SET default_transaction_read_only = on`
	// A session with a lock blocks others, so these also end if a reply goes unacknowledged or the process hangs.
	writerSession = everySession + `SET tcp_user_timeout = '25s'; SET idle_in_transaction_session_timeout = '2min'; SET lock_timeout = '1min'`
	holderSession = everySession + `SET tcp_user_timeout = '25s'; SET idle_session_timeout = '30s'`
)

// postgresDialect is the dialect of a PostgreSQL server.
type postgresDialect struct {
	// holders has a connection for each job's lock.
	holders *sql.DB
	// schema has the tables. Another in the same database is another installation.
	schema string
}

// OpenPostgres opens the PostgreSQL database at a postgres:// URL, and upgrades
// it. No error has the URL's password.
func OpenPostgres(ctx context.Context, url string, opts ...Option) (*Store, error) {
	config, err := parsePostgresURL(url)
	if err != nil {
		return nil, err
	}
	d := &postgresDialect{holders: postgresPool(config, holderSession)}
	d.holders.SetMaxIdleConns(1)
	d.holders.SetConnMaxIdleTime(10 * time.Second)
	s := newStore(d, postgresPool(config, writerSession), postgresPool(config, readerSession))
	s.reader.SetMaxOpenConns(maxReaders)
	s.reader.SetMaxIdleConns(maxReaders)
	s.reader.SetConnMaxIdleTime(5 * time.Minute)
	err = d.findSchema(ctx, s.reader)
	if err == nil {
		err = s.start(ctx, applyOptions(opts), func(ctx context.Context) (bool, error) { return postgresSchema.apply(ctx, s.writer) })
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the PostgreSQL database %q at %s:%d: %w", config.Database, config.Host, config.Port, explain(err)), s.Close())
	}
	return s, nil
}

// Shared reports whether the database is PostgreSQL, which servers on several machines may use at once.
func (s *Store) Shared() bool {
	_, shared := s.dialect.(*postgresDialect)
	return shared
}

func (d *postgresDialect) findSchema(ctx context.Context, db *sql.DB) error {
	const oldest = 14
	var release int
	var encoding string
	err := db.QueryRowContext(ctx, `
		SELECT coalesce(current_schema(), ''), current_setting('server_version_num')::int / 10000, current_setting('server_encoding')`,
	).Scan(&d.schema, &release, &encoding)
	switch {
	case err != nil:
		return err
	case release < oldest:
		return fmt.Errorf("the server is PostgreSQL %d, and Seenit needs %d or later", release, oldest)
	case encoding != "UTF8":
		return fmt.Errorf("its encoding is %s: create it with ENCODING 'UTF8'", encoding)
	case d.schema == "":
		return errors.New("its search_path names no schema that exists and that this user may use")
	}
	return nil
}

func (d *postgresDialect) Close() error { return d.holders.Close() }

func (*postgresDialect) clock() string {
	return `CAST(extract(epoch FROM clock_timestamp()) AS BIGINT)`
}

// lookups leaves it to the driver to prepare statements.
func (*postgresDialect) lookups(reader *sql.DB) querier { return reader }

func (*postgresDialect) restoreRemedy() string {
	return "pg_restore --clean --dbname URL FILE"
}

// begin asks for READ COMMITTED, since at a higher level it would not see what was written while it waited for the lock.
func (d *postgresDialect) begin(ctx context.Context, writer *sql.DB) (*sql.Tx, error) {
	tx, err := writer.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return nil, err
	}
	if _, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, d.lockKey("write")); err != nil {
		_ = tx.Rollback() // the connection may be gone
		return nil, err
	}
	return tx, nil
}

func (*postgresDialect) execEach(ctx context.Context, tx *sql.Tx, statement string, rows [][]any) error {
	_, err := tx.ExecContext(ctx, statement, pipeline(rows))
	return err
}

// checkStorage finds nothing: the server looks after its files.
func (*postgresDialect) checkStorage(context.Context, *sql.DB) ([]Fault, error) { return nil, nil }

// wipe frees the old rows, and replaces the planner's samples of them. Their bytes
// stay until they are overwritten: VACUUM FULL would stop every replica while it ran.
func (*postgresDialect) wipe(ctx context.Context, writer *sql.DB) error {
	return vacuum(ctx, writer, "ANALYZE")
}

// wipeAfterUpgrade writes each table to new files, which locks it meanwhile.
func (*postgresDialect) wipeAfterUpgrade(ctx context.Context, writer *sql.DB) error {
	return withShortLockTimeout(ctx, writer, `SET lock_timeout = %d`, func(conn *sql.Conn) error { return vacuum(ctx, conn, "FULL, ANALYZE") })
}

func vacuum(ctx context.Context, db session, options string) error {
	tables, err := queryAll(ctx, db, oneColumn[string], `SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `VACUUM (`+options+`) `+quoted(tables...))
	if postgresCode(err) == postgresLockTimeout {
		return errLongRead
	}
	return err
}
