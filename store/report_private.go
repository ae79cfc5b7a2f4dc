package store

import (
	"context"
	"slices"
)

// privateStatus is the Status that distinguishes a private marker from a fragment. No cleaned text has a NUL.
const privateStatus = "\x00private"

// asPrivateMarker reduces a private entry to a marker: a fragment with only its key and dates. The marker keeps
// out the bug's comments, whose records do not say that they are private.
func (e Entry) asPrivateMarker() Entry {
	e.Report, e.Fragment = Report{Key: e.Key, Created: e.Created, Updated: e.Updated}, true
	return e
}

func (a *cleanEntry) isPrivateMarker() bool { return a.Status == privateStatus }

// mayShareBug reports whether two entries with one id can be about the same bug.
func (a *cleanEntry) mayShareBug(other *cleanEntry) bool {
	if bothDated(&a.Report, &other.Report) && a.Created.Sub(other.Created).Abs() > zoneSlack {
		return false
	}
	return a.Tracker == other.Tracker || ((a.guessed || other.guessed) && a.Source == other.Source)
}

// markPrivate stores a private bug's marker, and deletes the fragments that were waiting for the bug.
func (w *reportWriter) markPrivate(ctx context.Context, a *cleanEntry) {
	if a.Source == "" {
		return // only trackers export fragments
	}
	for _, f := range w.waiting(ctx, a.ID) {
		if !f.isPrivateMarker() && f.mayShareBug(a) {
			w.dropFragment(ctx, f)
		}
	}
	mark := a.Report
	mark.Status = privateStatus
	w.saveFragment(ctx, a, mark)
}

// isKnownPrivate reports whether an entry is a fragment or an older record of a bug that is marked private. A later
// record of the bug deletes the marker, as does an import that admits private bugs.
func (w *reportWriter) isKnownPrivate(ctx context.Context, a *cleanEntry) (private bool) {
	for _, mark := range slices.DeleteFunc(w.waiting(ctx, a.ID), func(f *cleanEntry) bool { return !f.isPrivateMarker() || !f.mayShareBug(a) }) {
		if w.batch.Private || a.AllComments || (!a.Fragment && a.Updated.After(mark.Updated)) {
			w.dropFragment(ctx, mark)
		} else {
			private = a.Fragment || (!a.Updated.IsZero() && a.Updated.Before(mark.Updated))
		}
	}
	return private
}

// applyPrivate marks a bug as private, and withdraws its stored report. A stored report that is as recent
// as the entry stays, since an import that admitted private bugs stored it.
func (w *reportWriter) applyPrivate(ctx context.Context, r *row, a *cleanEntry) (Effect, error) {
	w.markPrivate(ctx, a)
	if r.digest == nil {
		return SkippedPrivate, nil
	}
	if err := r.load(); err != nil {
		return Rejected, err
	}
	if r.Stub {
		return SkippedPrivate, nil
	}
	if !r.Updated.IsZero() && !a.Updated.After(r.Updated) {
		return StoredBefore, nil
	}
	r.private = true
	return Withdrawn, nil
}
