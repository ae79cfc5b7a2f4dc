package store

import (
	"context"
	"slices"

	"github.com/seenit-kb/seenit/store/lists"
)

// removalRow is a Removal as the table has it.
type removalRow struct {
	reason  RemovalReason
	removed int64
	// was has the report's name, kind of tracker and time of filing.
	was cleanEntry
}

// findRemovals loads the removals of the ids, and those of deleted trackers.
func (w *reportWriter) findRemovals(ctx context.Context, ids []string) {
	ids = append(slices.Clip(ids), "")
	for _, id := range ids {
		delete(w.removals, id)
	}
	columns := func(r *removalRow) []any {
		return []any{&r.was.ID, &r.was.Tracker, &r.reason, &r.removed, &r.was.Source, &r.was.guessed, timeColumn(&r.was.Created)}
	}
	found := selectAll(ctx, w.tx, columns, `
		SELECT id, tracker, reason, removed, source, guessed, created FROM removals WHERE id IN `+parameters(len(ids))+` ORDER BY id, tracker`, arguments(ids)...)
	for _, r := range found {
		w.removals[r.was.ID] = append(w.removals[r.was.ID], &r)
	}
}

// removalsOf returns the removals of an entry's tracker, and of the report that it would add.
func (w *reportWriter) removalsOf(a *cleanEntry) []*removalRow {
	found := lists.Filter(w.removals[""], func(r *removalRow) bool { return r.was.Tracker == a.Tracker })
	for _, r := range w.removals[a.ID] {
		if r.was.Tracker == a.Tracker || r.was.mayShareBug(a) {
			found = append(found, r)
		}
	}
	return found
}

// removalEffect returns Deleted or SkippedPrivate for an entry whose report was removed and may not return, and
// otherwise Added. An export made before the tracker hid a bug cannot bring it back.
func (w *reportWriter) removalEffect(a *cleanEntry) Effect {
	for _, r := range w.removalsOf(a) {
		switch {
		case r.reason == DeletedByAdmin && !w.batch.Undelete:
			return Deleted
		case r.reason == HiddenInTracker && w.batch.Import != 0 && !w.batch.Private && unixSeconds(a.Updated) <= r.removed:
			return SkippedPrivate
		}
	}
	return Added
}

// endRemovals ends the removals of a report that is being added, and reports whether an admin had deleted it.
func (w *reportWriter) endRemovals(ctx context.Context, r *row, a *cleanEntry) (undeleted bool) {
	for _, removal := range w.removalsOf(a) {
		undeleted = undeleted || removal.reason == DeletedByAdmin
		if removal.was.ID != "" {
			r.returnsFrom = append(r.returnsFrom, removal.was.Key)
		} else {
			w.tx.check(undelete(ctx, w.tx, removal.was.Key))
		}
		id := removal.was.ID
		w.removals[id] = slices.DeleteFunc(w.removals[id], func(other *removalRow) bool { return other == removal })
	}
	return undeleted
}

// restoreHistory moves the edits that were kept for a removed report to a stored one, and deletes the removal.
func restoreHistory(ctx context.Context, tx *writeTx, was, now Key) {
	restored := tx.exec(ctx, `
		INSERT INTO edits (report, id, made, content)
		SELECT r.num, k.edit, k.made, k.content FROM kept_edits k, reports r WHERE k.tracker = $1 AND k.id = $2 AND r.tracker = $3 AND r.id = $2
		ORDER BY k.num ON CONFLICT DO NOTHING`, was.Tracker, was.ID, now.Tracker)
	if restored > 0 {
		bumpEditVersion(ctx, tx)
	}
	tx.exec(ctx, `DELETE FROM kept_edits WHERE tracker = $1 AND id = $2`, was.Tracker, was.ID)
	dropRemoval(ctx, tx, was)
}
