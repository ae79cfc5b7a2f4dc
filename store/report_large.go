package store

import (
	"context"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/semaphore"
)

// largeReport is the size of a report's JSON above which readers take turns.
const largeReport = 512 << 10

// largeReads bounds the large reports that are in memory, where each takes a few
// times its size. Memory is the process's, so all stores share it.
var largeReads = semaphore.NewWeighted(2)

// WithReport calls use with the report that Report would return. Only a few large reports are loaded at
// once, which bounds memory for any number of callers. Others may be waiting, so use must not block on
// a client or call WithReport. It should copy what it keeps.
func (s *Store) WithReport(ctx context.Context, key Key, use func(*Report) error) error {
	content, err := s.smallContent(ctx, key)
	if err != nil {
		return err
	}
	var r *Report
	if content != nil {
		r, err = decode(content)
	} else {
		if err := largeReads.Acquire(ctx, 1); err != nil {
			return err
		}
		defer largeReads.Release(1)
		r, err = s.Report(ctx, key)
	}
	if err != nil {
		return err
	}
	return use(r)
}

// IsLarge reports whether WithReport would make a report wait for its turn.
func (s *Store) IsLarge(ctx context.Context, key Key) (bool, error) {
	content, err := s.smallContent(ctx, key)
	return content == nil, err
}

// smallContent returns a report's stored form, or nil if the report is large.
func (s *Store) smallContent(ctx context.Context, key Key) ([]byte, error) {
	var content []byte
	err := s.lookups.QueryRowContext(ctx, `SELECT CASE WHEN length(content) <= $3 THEN content END FROM reports WHERE tracker = $1 AND id = $2`,
		key.Tracker, key.ID, largeReport).Scan(&content)
	if err != nil {
		return nil, notFound(err, "report "+key.String())
	}
	var frame zstd.Header
	if frame.Decode(content) == nil && frame.FrameContentSize > largeReport {
		return nil, nil
	}
	return content, nil
}
