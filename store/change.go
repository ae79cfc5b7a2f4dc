package store

import (
	"bytes"
	"context"
	"database/sql"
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
	rows, err := s.reader.QueryContext(ctx, `
		SELECT c.change, c.num, coalesce(r.tracker, ''), coalesce(r.id, ''), r.digest, r.content FROM (
			SELECT change, num FROM (SELECT change, num FROM reports WHERE change > $1 ORDER BY change LIMIT $2) AS written
			UNION ALL SELECT change, num FROM (SELECT change, num FROM tombstones WHERE change > $1 ORDER BY change LIMIT $2) AS deleted
			ORDER BY change LIMIT $2
		) AS c LEFT JOIN reports r ON r.change = c.change AND NOT r.unlisted
		ORDER BY c.change`, after, limit)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var changes []Change
	for size := 0; size < maxBytes && rows.Next(); {
		c, err := scanChange(rows)
		if err != nil {
			return nil, err
		}
		changes, size = append(changes, c), size+len(c.content)
	}
	return changes, rows.Err()
}

func scanChange(rows *sql.Rows) (c Change, err error) {
	err = rows.Scan(&c.Number, &c.Num, &c.Key.Tracker, &c.Key.ID, &c.Digest, &c.content)
	return c, err
}

// LatestChange returns the number of the last change, or 0 if there was none.
func (s *Store) LatestChange(ctx context.Context) (latest int64, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT latest FROM changes`).Scan(&latest)
	return latest, err
}

// CountChanges returns how many reports were changed or deleted after a change number.
func (s *Store) CountChanges(ctx context.Context, after int64) (count int, err error) {
	err = s.reader.QueryRowContext(ctx, `
		SELECT (SELECT count(*) FROM reports WHERE change > $1) + (SELECT count(*) FROM tombstones WHERE change > $1)`, after).Scan(&count)
	return count, err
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
