package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// parsePostgresURL quotes nothing of a URL that it refuses, since any part of that may be the password.
func parsePostgresURL(url string) (*pgx.ConnConfig, error) {
	const form = "postgres://USER:PASSWORD@HOST:PORT/DATABASE?OPTIONS"
	if !strings.HasPrefix(url, "postgres://") && !strings.HasPrefix(url, "postgresql://") {
		return nil, fmt.Errorf("%w database URL: it must have the form %s", ErrInvalid, form)
	}
	config, err := pgx.ParseConfig(url)
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%w database URL: %w", ErrInvalid, unreadable)
	}
	// A bare @ or / in a password leaves the rest of it in the host or the database.
	if _, rest, _ := strings.Cut(url, "://"); err != nil || strayAt(rest) {
		return nil, fmt.Errorf("%w database URL: it must have the form %s, with libpq's options, and with any @ / ? or %% in a part percent-encoded", ErrInvalid, form)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "seenit"
	}
	// Many statements have a list of numbers in their text, so preparing them would waste the server's memory. In
	// this mode each is also planned for its arguments and the tables' current sizes.
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	return config, nil
}

// strayAt reports whether a URL without its scheme has an @ other than the one before its host.
func strayAt(url string) bool {
	user, rest, found := strings.Cut(url, "@")
	return found && (strings.ContainsAny(user, "/?") || strings.Contains(rest, "@"))
}

// postgresPool returns a pool whose sessions start with some settings. It connects when it is first used.
func postgresPool(config *pgx.ConnConfig, settings string) *sql.DB {
	return sql.OpenDB(postgresConnector{stdlib.GetConnector(*config), settings})
}

type postgresConnector struct {
	driver.Connector
	settings string
}

// Connect implements driver.Connector.
func (c postgresConnector) Connect(ctx context.Context) (driver.Conn, error) {
	plain, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	conn := postgresConn{plain.(*stdlib.Conn), c.settings == readerSession}
	if _, err := conn.ExecContext(ctx, c.settings, nil); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// postgresConn is pgx's connection, made to take every argument that SQLite takes, and pipelines.
type postgresConn struct {
	*stdlib.Conn
	readOnly bool
}

// pipeline, as a statement's only argument, runs it for each list of arguments in one round trip.
type pipeline [][]any

// CheckNamedValue implements driver.NamedValueChecker.
func (postgresConn) CheckNamedValue(arg *driver.NamedValue) (err error) {
	if _, ok := arg.Value.(pipeline); !ok {
		arg.Value, err = postgresValue(arg.Value)
	}
	return err
}

// postgresValue replaces what PostgreSQL refuses in a text, NUL and invalid UTF-8,
// with a control character. No name has one, so a look-up finds nothing.
func postgresValue(arg any) (any, error) {
	const substitute = "\x1a"
	value, err := driver.DefaultParameterConverter.ConvertValue(arg)
	if text, ok := value.(string); ok {
		value = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", substitute), substitute)
	}
	return value, err
}

// ExecContext implements driver.ExecerContext.
func (c postgresConn) ExecContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Result, error) {
	if len(args) == 1 {
		if rows, ok := args[0].Value.(pipeline); ok {
			return driver.ResultNoRows, rows.send(ctx, c.Conn.Conn(), statement)
		}
	}
	return c.Conn.ExecContext(ctx, statement, args)
}

func (p pipeline) send(ctx context.Context, conn *pgx.Conn, statement string) (err error) {
	if _, err := conn.Prepare(ctx, statement, statement); err != nil { // once for each connection
		return err
	}
	var batch pgx.Batch
	for _, args := range p {
		values := make([]any, len(args))
		for i, arg := range args {
			values[i], err = postgresValue(arg)
			if err != nil {
				return err
			}
		}
		batch.Queue(statement, values...)
	}
	return conn.SendBatch(ctx, &batch).Close()
}

// QueryContext implements driver.QueryerContext.
func (c postgresConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := c.Conn.QueryContext(ctx, query, args)
	if c.readOnly {
		err = c.retryIfLost(ctx, err)
	}
	return rows, err
}

// BeginTx implements driver.ConnBeginTx.
func (c postgresConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	tx, err := c.Conn.BeginTx(ctx, options)
	return tx, c.retryIfLost(ctx, err)
}

// retryIfLost turns a lost connection, as after a server restart, into driver.ErrBadConn, so that the
// pool retries on another. Only calls that are safe to repeat may use it.
func (c postgresConn) retryIfLost(ctx context.Context, err error) error {
	if err != nil && ctx.Err() == nil && c.Conn.Conn().IsClosed() {
		return fmt.Errorf("%w: %w", driver.ErrBadConn, err)
	}
	return err
}
