package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
)

// Successor returns a signature's current id: itself while a report has it, or else what later extractors made of it in
// most reports. If the chain ends at a report that no longer has the failure, that report's key is returned too.
func (s *Store) Successor(ctx context.Context, id string) (successor string, last *Key, err error) {
	return successorIn(ctx, s.reader, id)
}

func successorIn(ctx context.Context, db querier, id string) (successor string, last *Key, err error) {
	for seen := []string{}; !slices.Contains(seen, id); id = successor {
		seen, last = append(seen, id), new(Key)
		err := db.QueryRowContext(ctx, `
			SELECT t.successor, r.tracker, r.id FROM (
				SELECT successor, count(*) AS reports, min(report) AS report FROM retired WHERE signature = $1 GROUP BY successor
			) AS t JOIN reports r ON r.num = t.report
			WHERE NOT EXISTS (SELECT 1 FROM failures WHERE signature = $1)
			ORDER BY t.successor = '', t.reports DESC, t.report LIMIT 1`, id).Scan(&successor, &last.Tracker, &last.ID)
		switch {
		case errors.Is(err, sql.ErrNoRows):
			return id, nil, nil
		case err != nil || successor == "":
			return id, last, err
		}
	}
	return id, last, nil
}

// SuccessorsByReport returns what later extractors made of a signature in each report that had it.
func (s *Store) SuccessorsByReport(ctx context.Context, id string) (map[Num]string, error) {
	successors := map[Num]string{}
	var report Num
	var successor string
	return successors, eachRow(ctx, s.reader, []any{&report, &successor}, func() error {
		successors[report] = successor
		return nil
	}, `
		WITH RECURSIVE chain (report, signature) AS (
			SELECT report, successor FROM retired WHERE signature = $1
			UNION SELECT t.report, t.successor FROM retired t JOIN chain c ON c.report = t.report AND c.signature = t.signature
		) SELECT c.report, c.signature FROM chain c JOIN failures f ON f.report = c.report AND f.signature = c.signature`, id)
}

// passOnSightings gives the sightings of the signatures that some reports were the last to have to their successors.
func passOnSightings(ctx context.Context, tx *writeTx, reports []Num) {
	for _, old := range selectAll(ctx, tx, oneColumn[string], `
		SELECT DISTINCT t.signature FROM retired t JOIN sighted s ON s.signature = t.signature WHERE t.report IN `+numList(reports)) {
		successor, _, err := successorIn(ctx, tx, old)
		tx.check(err)
		if successor != old {
			moveSightings(ctx, tx, old, successor)
		}
	}
}

// MoveSightings gives the sightings of some old signatures to their successors, except for those that a report still has.
func (s *Store) MoveSightings(ctx context.Context, successors map[string]string) error {
	for old, successor := range successors {
		sighted, err := queryAll(ctx, s.reader, oneColumn[string], `
			SELECT signature FROM sighted WHERE signature = $1 AND NOT EXISTS (SELECT 1 FROM failures WHERE signature = $1)`, old)
		if err == nil && len(sighted) > 0 {
			err = s.write(ctx, func(tx *writeTx) error {
				moveSightings(ctx, tx, old, successor)
				return nil
			})
		}
		if err != nil {
			return fmt.Errorf("move the sightings of %s: %w", old, err)
		}
	}
	return nil
}

func moveSightings(ctx context.Context, tx *writeTx, old, successor string) {
	tx.exec(ctx, `
		INSERT INTO sighted (signature, template, sightings, latest, known)
		SELECT CAST($2 AS TEXT), coalesce((SELECT template FROM signatures WHERE signature = $2), template), sightings, latest, known FROM sighted WHERE signature = $1
		ON CONFLICT (signature) DO UPDATE SET sightings = sighted.sightings + excluded.sightings,
			known = CASE WHEN excluded.latest > sighted.latest THEN excluded.known ELSE sighted.known END,
			latest = CASE WHEN excluded.latest > sighted.latest THEN excluded.latest ELSE sighted.latest END`, old, successor)
	tx.exec(ctx, `UPDATE sightings SET signature = $2 WHERE signature = $1`, old, successor)
	tx.exec(ctx, `DELETE FROM sighted WHERE signature = $1`, old)
}
