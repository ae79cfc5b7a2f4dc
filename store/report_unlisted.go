package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
)

// IsUnlisted reports whether a report, whose History must be loaded, is left out of search and answers. The hints report
// always is. So is a stub or a recorded issue once the edit that it was created for has been undone.
func (r *Report) IsUnlisted() bool {
	first := slices.IndexFunc(r.History, func(e Edit) bool { return e.Correction != nil })
	recorded := r.Tracker == LocalTracker && first >= 0 && r.History[first].Correction.Excerpt == r.Body
	if !recorded && (!r.Stub || len(r.History) == 0) {
		return r.Key == HintsKey
	}
	return !slices.ContainsFunc(r.History.InForce(), func(e Edit) bool {
		return e.Rule != nil || (e.Correction != nil && e.Correction.Same) || (r.Stub && e.Note != nil)
	})
}

// relistAll calls relist for every report that has a history. It skips damaged reports, which Check finds.
func relistAll(ctx context.Context, tx *sql.Tx) error {
	scan := func(rows *sql.Rows) (key Key, err error) {
		err = rows.Scan(&key.Tracker, &key.ID)
		return key, err
	}
	keys, err := queryAll(ctx, tx, scan, `SELECT tracker, id FROM reports WHERE num IN (SELECT report FROM edits)`)
	for _, key := range keys {
		if err := relist(ctx, tx, key); err != nil && !errors.Is(err, errDamaged) {
			return err
		}
	}
	return err
}

// relist brings a report's unlisted column in line with its content and history.
func relist(ctx context.Context, tx *sql.Tx, key Key) error {
	var (
		num      Num
		unlisted bool
		content  []byte
	)
	err := tx.QueryRowContext(ctx, `SELECT num, unlisted, content FROM reports WHERE tracker = $1 AND id = $2`, key.Tracker, key.ID).Scan(&num, &unlisted, &content)
	if err != nil {
		return err
	}
	r, err := decode(content)
	if err != nil {
		return err
	}
	r.History, err = readHistory(ctx, tx, key)
	if err != nil || r.IsUnlisted() == unlisted {
		return err
	}
	if _, err := tx.ExecContext(ctx, `UPDATE reports SET unlisted = NOT unlisted WHERE num = $1`, num); err != nil {
		return err
	}
	return analyseAgain(ctx, tx, num)
}
