package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"database/sql/driver"
	"encoding/binary"
	"sync"
	"time"
)

// A lock's holder notices a lost connection within the sum of these, well before the server frees the lock.
const (
	heartbeat        = 2 * time.Second
	heartbeatTimeout = 10 * time.Second
)

// lockKey numbers an advisory lock. Those belong to the whole database, so the schema is part of it.
func (d *postgresDialect) lockKey(name string) int64 {
	sum := sha256.Sum256([]byte("seenit\x00" + d.schema + "\x00" + name))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

func (d *postgresDialect) lock(ctx context.Context, job string, lost func(error)) (unlock func(), err error) {
	conn, err := d.holders.Conn(ctx)
	if err != nil {
		return nil, err
	}
	key, locked := d.lockKey("job "+job), false
	if err := conn.QueryRowContext(ctx, `SELECT pg_try_advisory_lock($1)`, key).Scan(&locked); err != nil {
		discardConn(conn)
		return nil, err
	}
	if !locked {
		return nil, conn.Close()
	}
	released := make(chan struct{})
	var keeper sync.WaitGroup
	keeper.Go(func() {
		// The lock outlasts ctx, so that its holder can finish under it.
		if err := keepLock(context.WithoutCancel(ctx), conn, key, released); err != nil {
			lost(err)
			discardConn(conn)
		}
	})
	return func() {
		close(released)
		keeper.Wait()
	}, nil
}

// keepLock sends heartbeats on a lock's connection until released is closed, and then unlocks and closes it.
func keepLock(ctx context.Context, conn *sql.Conn, key int64, released <-chan struct{}) error {
	send := func(statement string, args ...any) error {
		ctx, cancel := context.WithTimeout(ctx, heartbeatTimeout)
		defer cancel()
		_, err := conn.ExecContext(ctx, statement, args...)
		return err
	}
	for {
		select {
		case <-released:
			if err := send(`SELECT pg_advisory_unlock($1)`, key); err != nil {
				return err
			}
			return conn.Close()
		case <-time.After(heartbeat):
			if err := send(`SELECT 1`); err != nil {
				return err
			}
		}
	}
}

// discardConn ends a session, and any lock with it, where Close would return it to its pool.
func discardConn(conn *sql.Conn) { _ = conn.Raw(func(any) error { return driver.ErrBadConn }) }
