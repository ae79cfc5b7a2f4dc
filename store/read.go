package store

import (
	"context"
	"database/sql"
	"iter"
	"slices"
)

// Report returns the report with the key, without its History, or an ErrNotFound.
func (s *Store) Report(ctx context.Context, key Key) (*Report, error) {
	var content []byte
	err := s.reader.QueryRowContext(ctx, `SELECT content FROM reports WHERE tracker = $1 AND id = $2`, key.Tracker, key.ID).Scan(&content)
	if err != nil {
		return nil, notFound(err, "report "+key.String())
	}
	return decode(content)
}

// CheckExists returns an ErrNotFound unless a report is stored.
func (s *Store) CheckExists(ctx context.Context, key Key) error { return mustExist(ctx, s.reader, key) }

// KeyAt returns the key of the report with an id and a URL, in whichever tracker, or an ErrNotFound.
func (s *Store) KeyAt(ctx context.Context, id, url string) (Key, error) {
	key := Key{ID: id}
	err := s.reader.QueryRowContext(ctx, `SELECT tracker FROM reports WHERE id = $1 AND url = $2 ORDER BY num LIMIT 1`, id, url).Scan(&key.Tracker)
	return key, notFound(err, "the report at "+url)
}

// Reports yields every report with its History, in the order of their keys. It ends after an error.
func (s *Store) Reports(ctx context.Context) iter.Seq2[*Report, error] {
	return func(yield func(*Report, error) bool) {
		if err := s.eachReport(ctx, func(r *Report) bool { return yield(r, nil) }); err != nil {
			yield(nil, err)
		}
	}
}

func (s *Store) eachReport(ctx context.Context, visit func(*Report) bool) error {
	taught, err := s.Histories(ctx)
	if err != nil {
		return err
	}
	histories := map[Key]History{}
	for _, t := range taught {
		histories[t.Key] = t.History
	}
	rows, err := s.reader.QueryContext(ctx, `SELECT content FROM reports ORDER BY tracker, id`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		r, err := scanReport(rows)
		if err != nil {
			return err
		}
		if r.History = histories[r.Key]; !visit(r) {
			return nil
		}
	}
	return rows.Err()
}

func scanReport(rows *sql.Rows) (*Report, error) {
	content, err := scanValue[[]byte](rows)
	if err != nil {
		return nil, err
	}
	return decode(content)
}

// Contents returns those of the numbered reports that exist, in no order and not yet decoded.
func (s *Store) Contents(ctx context.Context, nums []Num) ([]Change, error) {
	rows, err := s.reader.QueryContext(ctx, `SELECT change, num, tracker, id, digest, content FROM reports WHERE num IN `+numList(nums))
	if err != nil {
		return nil, err
	}
	return collect(rows, scanChange)
}

// Tracker is a source of reports, with how many it gave.
type Tracker struct {
	Name    string `json:"name"`
	Reports int    `json:"reports"`
}

// countedTrackers are the trackers as of a change, or a little later.
type countedTrackers struct {
	change   int64
	trackers []Tracker
}

// Trackers lists the trackers by name. Counting reads every report's key, so the result is cached until the next change.
func (s *Store) Trackers(ctx context.Context) ([]Tracker, error) {
	latest, err := s.LatestChange(ctx)
	if err != nil {
		return nil, err
	}
	counted := s.counted.Load()
	if counted == nil || counted.change != latest {
		counted = &countedTrackers{change: latest}
		if counted.trackers, err = s.countTrackers(ctx); err != nil {
			return nil, err
		}
		s.counted.Store(counted)
	}
	return slices.Clone(counted.trackers), nil
}

func (s *Store) countTrackers(ctx context.Context) ([]Tracker, error) {
	rows, err := s.reader.QueryContext(ctx, `
		SELECT tracker, listed FROM (
			SELECT tracker, count(*) - (SELECT count(*) FROM reports u WHERE u.tracker = r.tracker AND u.unlisted) AS listed FROM reports r GROUP BY tracker
		) AS counted WHERE listed > 0 ORDER BY tracker`)
	if err != nil {
		return nil, err
	}
	return collect(rows, func(rows *sql.Rows) (t Tracker, err error) {
		err = rows.Scan(&t.Name, &t.Reports)
		return t, err
	})
}
