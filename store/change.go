package store

import (
	"bytes"
	"context"
	"slices"
	"sync"
)

// Num is a report's number within one database. Derived data refers to it.
type Num int64

// Change is a report that was added, updated or deleted.
type Change struct {
	// Number orders all changes. A report keeps only its latest.
	Number int64
	Num    Num
	Key    Key
	// Digest changes with the report's content.
	Digest  []byte
	content []byte
}

// Deleted reports whether the report is gone, or unlisted. Only its Num is then known.
func (c Change) Deleted() bool { return c.content == nil }

// Report decodes the changed report. That is the costly part of reading a
// change, so it is left for the caller to spread over its workers.
func (c Change) Report() (*Report, error) { return decode(c.content) }

// Changes returns the next changes after a change number, oldest first. It
// returns fewer than limit when they are large, and none only at the end.
func (s *Store) Changes(ctx context.Context, after int64, limit int) ([]Change, error) {
	const maxBytes = 8 << 20
	var changes []Change
	var c Change
	size := 0
	err := eachRow(ctx, s.reader, c.columns(), func() error {
		changes, size = append(changes, c), size+len(c.content)
		if size >= maxBytes {
			return errEnough
		}
		return nil
	}, `
		SELECT c.change, c.num, coalesce(r.tracker, ''), coalesce(r.id, ''), r.digest, r.content FROM (
			SELECT change, num FROM (SELECT change, num FROM reports WHERE change > $1 ORDER BY change LIMIT $2) AS written
			UNION ALL SELECT change, num FROM (SELECT change, num FROM tombstones WHERE change > $1 ORDER BY change LIMIT $2) AS deleted
			ORDER BY change LIMIT $2
		) AS c LEFT JOIN reports r ON r.change = c.change AND NOT r.unlisted
		ORDER BY c.change`, after, limit)
	return changes, err
}

func (c *Change) columns() []any {
	return []any{&c.Number, &c.Num, &c.Key.Tracker, &c.Key.ID, &c.Digest, &c.content}
}

// LatestChange returns the number of the last change, or 0 if there was none.
func (s *Store) LatestChange(ctx context.Context) (int64, error) {
	return queryValue[int64](ctx, s.reader, `SELECT latest FROM changes`)
}

// CountChanges returns how many reports were changed or deleted after a change number.
func (s *Store) CountChanges(ctx context.Context, after int64) (int, error) {
	return queryValue[int](ctx, s.lookups, `
		SELECT (SELECT count(*) FROM reports WHERE change > $1) + (SELECT count(*) FROM tombstones WHERE change > $1)`, after)
}

// plainBuffers hold a report's JSON for as long as LacksDigits reads it.
var plainBuffers = sync.Pool{New: func() any { return new([]byte) }}

// LacksDigits reports whether any of the runs of digits is absent from the changed report. JSON never escapes a
// digit, so it searches the raw JSON, which is several times faster than decoding.
func (c Change) LacksDigits(runs []string) bool {
	if len(runs) == 0 {
		return false
	}
	buffer := plainBuffers.Get().(*[]byte)
	defer plainBuffers.Put(buffer)
	plain, err := decompressor.DecodeAll(c.content, (*buffer)[:0])
	if err != nil { // Change.Report returns this error
		return false
	}
	*buffer = plain
	return slices.ContainsFunc(runs, func(run string) bool { return !bytes.Contains(plain, []byte(run)) })
}
