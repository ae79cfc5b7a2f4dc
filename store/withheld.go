package store

import (
	"context"
	"slices"
)

// markStatus is the Status that distinguishes a private marker from a fragment. No cleaned text has a NUL.
const markStatus = "\x00private"

// asMark reduces a private entry to a marker: a fragment with only its key and dates. The marker keeps
// out the bug's comments, whose records do not say that they are private.
func (e Entry) asMark() Entry {
	e.Report, e.Fragment = Report{Key: e.Key, Created: e.Created, Updated: e.Updated}, true
	return e
}

func (a *arrival) isMark() bool { return a.Status == markStatus }

// mayShareBug reports whether two entries with one id can be about the same bug.
func (a *arrival) mayShareBug(other *arrival) bool {
	if bothDated(&a.Report, &other.Report) && a.Created.Sub(other.Created).Abs() > zoneSlack {
		return false
	}
	return a.Tracker == other.Tracker || ((a.guessed || other.guessed) && a.Source == other.Source)
}

// mark stores a private bug's marker, and deletes the fragments that were waiting for the bug.
func (w *reportWriter) mark(ctx context.Context, a *arrival) error {
	if a.Source == "" {
		return nil // only trackers export fragments
	}
	waiting, err := w.waiting(ctx, a.ID)
	for _, f := range waiting {
		if err == nil && !f.isMark() && f.mayShareBug(a) {
			err = w.release(ctx, f)
		}
	}
	if err != nil {
		return err
	}
	mark := a.Report
	mark.Status = markStatus
	return w.saveFragment(ctx, a, mark)
}

// screen reports whether an entry is a fragment or an older record of a bug that is marked private. A later
// record of the bug deletes the marker, as does an import that admits private bugs.
func (w *reportWriter) screen(ctx context.Context, a *arrival) (withheld bool, err error) {
	waiting, err := w.waiting(ctx, a.ID)
	for _, mark := range slices.DeleteFunc(waiting, func(f *arrival) bool { return !f.isMark() || !f.mayShareBug(a) }) {
		if err == nil && (w.batch.Private || a.AllComments || (!a.Fragment && a.Updated.After(mark.Updated))) {
			err = w.release(ctx, mark)
		} else {
			withheld = a.Fragment || (!a.Updated.IsZero() && a.Updated.Before(mark.Updated))
		}
	}
	return withheld, err
}
