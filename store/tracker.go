package store

import (
	"context"
	"database/sql"
	"slices"
)

// TrackerDetail is what an admin sees of one tracker.
type TrackerDetail struct {
	Tracker
	// Kind is the kind of tracker that most of its reports came from, or else its name.
	Kind string `json:"-"`
	Site Site   `json:"site"`
	// WithoutURL counts the reports that have no address.
	WithoutURL int `json:"without_url"`
	// Sources names those that file their reports under it.
	Sources []string `json:"sources"`
}

// Tracker describes a tracker, or returns an ErrNotFound if it has no report.
func (s *Store) Tracker(ctx context.Context, name string) (*TrackerDetail, error) {
	t := &TrackerDetail{Tracker: Tracker{Name: name}, Sources: []string{}}
	err := s.reader.QueryRowContext(ctx, `
		SELECT count(*), count(*) FILTER (WHERE url = ''), coalesce((SELECT page FROM sites WHERE tracker = $1), ''),
			coalesce((SELECT source FROM reports WHERE tracker = $1 AND source <> '' GROUP BY source ORDER BY count(*) DESC LIMIT 1), $1)
		FROM reports WHERE tracker = $1 AND NOT unlisted`, name).Scan(&t.Reports, &t.WithoutURL, &t.Site, &t.Kind)
	if err == nil && t.Reports == 0 {
		err = sql.ErrNoRows
	}
	if err != nil {
		return nil, notFound(err, "tracker "+name)
	}
	sources, err := sourcesOf(ctx, s.reader, name)
	for _, src := range sources {
		t.Sources = append(t.Sources, src.Name)
	}
	return t, err
}

// rewriteTracker calls fn for each report of a tracker, in transactions that are short enough for other writers.
func (s *Store) rewriteTracker(ctx context.Context, tracker string, fn func(*writeTx, *Report)) error {
	const batchSize = 200
	for after, more := "", true; more; {
		err := s.write(ctx, func(tx *writeTx) error {
			reports := selectAll(ctx, tx, oneReport, `SELECT content FROM reports WHERE tracker = $1 AND id > $2 ORDER BY id LIMIT $3`, tracker, after, batchSize)
			more = len(reports) == batchSize
			for _, r := range reports {
				after = r.ID
				fn(tx, &r)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// replaceReport stores a report in the row of a key, which may have another tracker.
func replaceReport(ctx context.Context, tx *writeTx, key Key, r *Report) {
	e := tx.encode(*r)
	tx.exec(ctx, `UPDATE changes SET latest = latest + 1`)
	tx.exec(ctx, `
		UPDATE reports SET change = (SELECT latest FROM changes), guessed = guessed AND tracker = $3,
			tracker = $3, digest = $4, url = $5, title = $6, project = $7, created = $8, content = $9
		WHERE tracker = $1 AND id = $2`, key.Tracker, key.ID, r.Tracker, e.digest, r.URL, r.Title, r.Project, unixSeconds(r.Created), e.content)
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
		counted.trackers, err = s.countTrackers(ctx)
		if err != nil {
			return nil, err
		}
		s.counted.Store(counted)
	}
	return slices.Clone(counted.trackers), nil
}

func (s *Store) countTrackers(ctx context.Context) ([]Tracker, error) {
	return queryAll(ctx, s.reader, func(t *Tracker) []any { return []any{&t.Name, &t.Reports} }, `
		SELECT tracker, listed FROM (
			SELECT tracker, count(*) - (SELECT count(*) FROM reports u WHERE u.tracker = r.tracker AND u.unlisted) AS listed FROM reports r GROUP BY tracker
		) AS counted WHERE listed > 0 ORDER BY tracker`)
}
