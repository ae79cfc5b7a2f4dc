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
func relistAll(ctx context.Context, migration *sql.Tx) error {
	tx := &writeTx{Tx: migration}
	columns := func(key *Key) []any { return []any{&key.Tracker, &key.ID} }
	for _, key := range selectAll(ctx, tx, columns, `SELECT tracker, id FROM reports WHERE num IN (SELECT report FROM edits)`) {
		if err := relist(ctx, tx, key); !errors.Is(err, errDamaged) {
			tx.check(err)
		}
	}
	return tx.err
}

// relist brings a report's unlisted column in line with its content and history.
func relist(ctx context.Context, tx *writeTx, key Key) error {
	var (
		num      Num
		unlisted bool
		r        Report
	)
	err := tx.QueryRowContext(ctx, `SELECT num, unlisted, content FROM reports WHERE tracker = $1 AND id = $2`, key.Tracker, key.ID).Scan(&num, &unlisted, reportColumn(&r))
	if err != nil {
		return err
	}
	r.History, err = readHistory(ctx, tx, key)
	if err != nil || r.IsUnlisted() == unlisted {
		return err
	}
	tx.exec(ctx, `UPDATE reports SET unlisted = NOT unlisted WHERE num = $1`, num)
	analyseAgain(ctx, tx, num)
	return nil
}
