package store

import (
	"context"
	"database/sql"
)

// Wake is a request to fetch a bug, made when a webhook says that it has changed.
type Wake struct {
	Source, ID string
	times      int64
}

// AddWake asks for a source's bug to be fetched.
func (s *Store) AddWake(ctx context.Context, source, id string) error {
	if err := checkName("id", id); err != nil {
		return err
	}
	_, err := s.exec(ctx, `
		INSERT INTO wakes (source, id, times) VALUES ($1, $2, 1) ON CONFLICT (source, id) DO UPDATE SET times = wakes.times + 1`, source, id)
	return err
}

// Wakes returns a source's pending fetches.
func (s *Store) Wakes(ctx context.Context, source string) ([]Wake, error) {
	scan := func(rows *sql.Rows) (w Wake, err error) {
		err = rows.Scan(&w.Source, &w.ID, &w.times)
		return w, err
	}
	return queryAll(ctx, s.reader, scan, `SELECT source, id, times FROM wakes WHERE source = $1 ORDER BY id`, source)
}

// EndWake deletes a pending fetch, unless it was requested again after it was read.
func (s *Store) EndWake(ctx context.Context, w Wake) error {
	_, err := s.exec(ctx, `DELETE FROM wakes WHERE source = $1 AND id = $2 AND times = $3`, w.Source, w.ID, w.times)
	return err
}
