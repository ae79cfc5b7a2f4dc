package store

import "context"

// PendingFetch is a request to fetch a bug, made when a webhook says that it has changed.
type PendingFetch struct {
	Source, ID string
	times      int64
}

// AddPendingFetch asks for a source's bug to be fetched.
func (s *Store) AddPendingFetch(ctx context.Context, source, id string) error {
	if err := checkName("id", id); err != nil {
		return err
	}
	_, err := s.exec(ctx, `
		INSERT INTO wakes (source, id, times) VALUES ($1, $2, 1) ON CONFLICT (source, id) DO UPDATE SET times = wakes.times + 1`, source, id)
	return err
}

// PendingFetches returns a source's pending fetches.
func (s *Store) PendingFetches(ctx context.Context, source string) ([]PendingFetch, error) {
	columns := func(f *PendingFetch) []any { return []any{&f.Source, &f.ID, &f.times} }
	return queryAll(ctx, s.reader, columns, `SELECT source, id, times FROM wakes WHERE source = $1 ORDER BY id`, source)
}

// FinishFetch deletes a pending fetch, unless it was requested again after it was read.
func (s *Store) FinishFetch(ctx context.Context, f PendingFetch) error {
	_, err := s.exec(ctx, `DELETE FROM wakes WHERE source = $1 AND id = $2 AND times = $3`, f.Source, f.ID, f.times)
	return err
}
